import { terminalAttendant } from "../cli/attendant.ts";
import { table } from "../cli/terminal.ts";
import { TrustCommand } from "../cli/trust-command.ts";
import { openWorkplace, projectLanguages } from "../controller/workplace.ts";
import { profiles } from "../languages/profiles.ts";

export default class Languages extends TrustCommand {
  static override summary = "List the languages that trust builds and runs, and those found in this project.";
  static override examples = ["trust languages --json"];

  async run(): Promise<void> {
    const { flags } = await this.parse(Languages);
    const found = await projectLanguages(await openWorkplace(terminalAttendant(flags)));
    const result = {
      languages: profiles.map(({ id, name }) => ({ id, name })),
      detected: found.map(({ id }) => id),
    };

    this.print(result, ({ languages, detected }) =>
      table(languages.map(({ id, name }) => [id, name, detected.includes(id) ? "in this project" : ""])),
    );
  }
}
