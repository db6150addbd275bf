import { Args } from "@oclif/core";
import { terminalAttendant } from "../cli/attendant.ts";
import { abridged, describeEvent, describeResult } from "../cli/run-report.ts";
import { table } from "../cli/terminal.ts";
import { TrustCommand } from "../cli/trust-command.ts";
import { listRuns, type RunSummary, showRun } from "../controller/history.ts";
import { openWorkplace } from "../controller/workplace.ts";

export default class Runs extends TrustCommand {
  static override summary = "List this project's runs, or show what happened in one.";
  static override examples = ["trust runs", "trust runs 3f9a --json"];
  static override args = {
    run: Args.string({ description: "A run's id, or the start of it.", ignoreStdin: true }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Runs);
    const workplace = await openWorkplace(terminalAttendant(flags));
    if (!args.run) return this.print({ runs: listRuns(workplace) }, ({ runs }) => listing(runs));

    this.print(showRun(workplace, args.run), (run) =>
      [
        run.request,
        "",
        ...run.events.flatMap((event) => describeEvent(event) ?? []),
        "",
        describeResult(run),
      ].join("\n"),
    );
  }
}

function listing(runs: RunSummary[]): string {
  if (runs.length === 0) return 'This project has no runs. Start one with `trust develop "REQUEST"`.';

  const rows = runs.map(({ run, status, startedAt, branch = "", request }) => {
    const started = new Date(startedAt).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
    return [run, status, started, branch, abridged(request, 50)];
  });
  return table([["RUN", "STATUS", "STARTED", "BRANCH", "REQUEST"], ...rows]);
}
