// A vitest reporter. vitest's JSON report leaves out errors that no test handled, so this adds them.
import { existsSync, readFileSync, writeFileSync } from "node:fs";

let unhandledErrors = [];

process.on("exit", () => {
  const path = process.env.REPORT;
  if (!existsSync(path)) return;

  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), unhandledErrors }));
});

function note(_files, errors = []) {
  unhandledErrors = errors.map((error) => String(error.stack ?? error.message ?? error));
}

// The hook was renamed in vitest 3.
export default class {
  onFinished = note;
  onTestRunEnd = note;
}
