import { places } from "../../protocol/layout.ts";

export interface TestResult {
  file: string;
  name: string;
  /** "broken" is a test that could not be started, whatever the code does. */
  outcome: "passed" | "failed" | "skipped" | "broken";
  message?: string;
}

export interface TestReport {
  tests: TestResult[];
  /** Faults outside any test, such as a file that does not load. */
  errors: { file: string; message: string }[];
}

export interface Finding {
  kind: "syntax" | "types" | "lint";
  file: string;
  line: number;
  message: string;
}

/** A path or file URL from a tool, relative to the project. */
export function projectPath(path: string): string {
  const plain = path.startsWith("file://") ? decodeURIComponent(path.slice("file://".length)) : path;
  return plain.startsWith(`${places.workspace}/`) ? plain.slice(places.workspace.length + 1) : plain;
}
