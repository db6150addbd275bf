import { Args } from "@oclif/core";
import { providerChoices, providerIn } from "../cli/provider-argument.ts";
import { readSecret } from "../cli/secret-input.ts";
import { printProgress } from "../cli/terminal.ts";
import { TrustCommand } from "../cli/trust-command.ts";
import { catalog } from "../controller/providers/catalog.ts";
import { type Login as LoginResult, login } from "../controller/providers/login.ts";
import { UsageError } from "../host/errors.ts";

export default class Login extends TrustCommand {
  static override summary = "Store the API key of a model provider.";
  static override description =
    "The key is read at a hidden prompt, or from standard input. It is checked with the provider if that " +
    "can be reached, and kept under TRUST_HOME in a file that only you can read. Ollama takes no key.";
  static override usage = "login PROVIDER";
  static override examples = ["trust login claude", "trust login google --json < key.txt"];
  static override args = { provider: Args.string({ description: providerChoices, ignoreStdin: true }) };
  static override strict = false;

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Login);
    const provider = providerIn(argv, flags.provider);
    if (!provider)
      throw new UsageError(`Name a provider: ${providerChoices}.`, "For example: trust login claude");

    const result = await login(provider, () =>
      readSecret(`${catalog[provider].label} API key (hidden): `, flags),
    );
    this.print(result, asText);
    for (const warning of result.warnings) printProgress(warning);
  }
}

function asText({ provider, file, verified }: LoginResult): string {
  const { label } = catalog[provider];
  if (!file) return `${label} is running, and takes no key.`;
  return `${verified ? "Checked and stored" : "Stored"} the key for ${label} in ${file}.`;
}
