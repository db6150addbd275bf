import { table } from "../cli/terminal.ts";
import { TrustCommand } from "../cli/trust-command.ts";
import { authStatus, type AuthStatus as Status } from "../controller/providers/auth-status.ts";

export default class AuthStatus extends TrustCommand {
  static override summary = "Show which model providers are set up, and which one is the default.";
  static override description =
    "It says where each key comes from. It never shows a key or sends one anywhere.";
  static override examples = ["trust auth-status", "trust auth-status --json"];

  async run(): Promise<void> {
    await this.parse(AuthStatus);
    this.print(await authStatus(), asText);
  }
}

function asText(status: Status): string {
  const rows = status.providers.map(({ provider, state, detail, remedy }) => [
    provider,
    state,
    remedy ? `${detail.replace(/\.$/, "")}. ${remedy}` : detail,
  ]);
  const choice = status.default
    ? `Runs use ${status.default}, unless --provider or config.yaml names another.`
    : "There is no default provider yet.";
  return `${table(rows)}\n\n${choice}`;
}
