import { terminalAttendant } from "../cli/attendant.ts";
import { TrustCommand } from "../cli/trust-command.ts";
import { type Diagnosis, examine } from "../controller/upkeep/doctor.ts";
import { exitCodes } from "../host/errors.ts";

export default class Doctor extends TrustCommand {
  static override summary =
    "Check the engine, the images, NATS, the keys and the disk, and say how to mend each.";
  static override examples = ["trust doctor"];

  async run(): Promise<void> {
    const { flags } = await this.parse(Doctor);
    const checks = await examine(terminalAttendant(flags));
    const ok = checks.every(({ status }) => status !== "failed");

    this.print({ ok, checks }, () => checks.map(describe).join("\n"));
    if (!ok) process.exitCode = exitCodes.no;
  }
}

function describe({ name, status, detail, remedy }: Diagnosis): string {
  const mark = { ok: "✓", warning: "!", failed: "✗" }[status];
  return `${mark} ${name.padEnd(14)}${[detail, remedy ?? []]
    .flat()
    .join("\n")
    .replaceAll("\n", `\n${" ".repeat(16)}`)}`;
}
