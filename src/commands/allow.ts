import { terminalAttendant } from "../cli/attendant.ts";
import { TrustCommand } from "../cli/trust-command.ts";
import { approve, describeRequests, projectConfigPath } from "../controller/config/policy.ts";
import { openWorkplace } from "../controller/workplace.ts";
import { RefusalError } from "../host/errors.ts";

export default class Allow extends TrustCommand {
  static override summary = "Grant the rights that this project's configuration asks for.";
  static override description =
    "At a terminal it shows them and asks first. When the requests change, they need a new approval.";
  static override examples = ["trust allow"];

  async run(): Promise<void> {
    const { flags } = await this.parse(Allow);
    const workplace = await openWorkplace(terminalAttendant(flags));
    const { project, facts, attendant, requests, approved } = workplace;
    const listed = describeRequests(workplace);

    const answer =
      approved || (await attendant.confirm?.(`${projectConfigPath} asks for:\n${listed}\nGrant that?`));
    if (answer === false) throw new RefusalError("Nothing was granted.", "");

    approve(project, workplace, facts);
    this.print({ granted: requests }, () =>
      listed ? `Granted:\n${listed}` : "This project asks for no rights.",
    );
  }
}
