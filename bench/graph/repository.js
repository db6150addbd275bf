// What the graph's benchmarks share.
import { execFileSync } from "node:child_process";
import { cpSync, lstatSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const trust = [process.execPath, join(import.meta.dirname, "../../bin/run.js")];

const scratch = mkdtempSync(join(tmpdir(), "trust-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A folder that is removed when the benchmark ends. */
export function scratchFolder() {
  return mkdtempSync(join(scratch, "x"));
}

export function trackedFiles(root) {
  const listing = execFileSync("git", ["ls-files", "-z"], {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return listing.split("\0").slice(0, -1);
}

export function languageOf(path) {
  return /\.(ts|js|py|go|rs)x?$/.exec(path)?.[1];
}

export function mainLanguage(root) {
  const languages = trackedFiles(root).map(languageOf).filter(Boolean);
  const count = (language) => languages.filter((other) => other === language).length;
  return [...new Set(languages)].sort((a, b) => count(b) - count(a))[0];
}

export function isTestFile(path) {
  return /(^|\/)(tests?|__tests__|runtime-tests)\/|[._](test|spec)\.\w+$|(^|\/)test_/.test(path);
}

/** A new repository with a copy of the tracked files under each folder, so that the original is never written to. */
export function copyOf(root, folders = [""]) {
  const copy = scratchFolder();
  const files = trackedFiles(root).filter((path) =>
    lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile(),
  );

  for (const folder of folders) for (const path of files) cpSync(join(root, path), join(copy, folder, path));

  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"];
  for (const args of [["init"], ["add", "--all", "--force"], [...identity, "commit", "--message=Copy"]]) {
    execFileSync("git", args, { cwd: copy, stdio: "ignore" });
  }
  return copy;
}

/** Runs a command under GNU time, and gives its wall seconds, CPU seconds and peak megabytes. */
export function timed(command, options) {
  const report = join(scratch, "time");
  const started = performance.now();

  execFileSync("/usr/bin/time", ["-o", report, "-f", "%U %S %M", ...command], {
    ...options,
    stdio: "ignore",
  });
  const wall = (performance.now() - started) / 1000;

  const [user, system, kilobytes] = readFileSync(report, "utf8").split(" ").map(Number);
  return { wall, cpu: user + system, megabytes: kilobytes / 1024 };
}

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[Math.floor((numbers.length - 1) / 2)];
}
