// What the graph's benchmarks share.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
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
