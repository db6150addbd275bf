import { Args } from "@oclif/core";
import { providerChoices, providerIn } from "../cli/provider-argument.ts";
import { printProgress } from "../cli/terminal.ts";
import { TrustCommand } from "../cli/trust-command.ts";
import { catalog } from "../controller/providers/catalog.ts";
import { type Logout as LogoutResult, logout } from "../controller/providers/login.ts";

export default class Logout extends TrustCommand {
  static override summary = "Remove a provider's stored API key, or all of them.";
  static override description = "The key itself stays valid until you revoke it with the provider.";
  static override usage = "logout [PROVIDER]";
  static override examples = ["trust logout claude", "trust logout --json"];
  static override args = { provider: Args.string({ description: providerChoices, ignoreStdin: true }) };
  static override strict = false;

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Logout);
    const result = await logout(providerIn(argv, flags.provider));

    this.print(result, asText);
    for (const warning of result.warnings) printProgress(warning);
  }
}

function asText({ removed }: LogoutResult): string {
  const lines = removed.map((provider) => `Removed the key for ${catalog[provider].label}.`);
  return lines.join("\n") || "There was no stored key to remove.";
}
