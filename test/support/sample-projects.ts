import { type Play, submitting, writing } from "./scripted-model.ts";

export interface Sample {
  plan: Record<string, unknown>;
  source: string;
  test: string;
  skeleton: string;
  tests: string;
  right: string;
  /** Passes the first test and fails the second. */
  wrong: string;
}

function planFor(language: string, source: string, dependencies: string[], dev_dependencies: string[] = []) {
  return {
    name: "timer",
    title: "timer",
    summary: "Turns durations into seconds.",
    language,
    dependencies,
    dev_dependencies,
    criteria: [
      "When given a duration, the timer shall return its seconds.",
      "If the duration is empty, then the timer shall return 0.",
    ],
    modules: [{ name: "timer", files: [source], interface: "`seconds(text)` returns a number." }],
  };
}

const nodeTests = (extension: string) => `import { expect, it } from "vitest";
import { seconds } from "../src/timer.${extension}";

it("AC-1: converts minutes", () => expect(seconds("2m")).toBe(120));
it("AC-2: takes nothing as zero", () => expect(seconds("")).toBe(0));
`;

export const typescript: Sample = {
  plan: planFor("typescript", "src/timer.ts", ["ms@2"], ["@types/ms"]),
  source: "src/timer.ts",
  test: "test/timer.test.ts",
  skeleton: 'export function seconds(_text: string): number {\n  throw new Error("not implemented");\n}\n',
  tests: nodeTests("ts"),
  right:
    'import ms from "ms";\n\nexport const seconds = (text: string): number => (text ? ms(text as "1m") / 1000 : 0);\n',
  wrong:
    'import ms from "ms";\n\nexport const seconds = (text: string): number => (text ? ms(text as "1m") / 1000 : -1);\n',
};

export const javascript: Sample = {
  plan: planFor("javascript", "src/timer.js", []),
  source: "src/timer.js",
  test: "test/timer.test.js",
  skeleton: 'export function seconds() {\n  throw new Error("not implemented");\n}\n',
  tests: nodeTests("js"),
  right: "export const seconds = (text) => (text ? Number.parseInt(text, 10) * 60 : 0);\n",
  wrong: "export const seconds = (text) => (text ? Number.parseInt(text, 10) * 60 : -1);\n",
};

export const python: Sample = {
  plan: planFor("python", "src/timer/__init__.py", ["pytimeparse2"]),
  source: "src/timer/__init__.py",
  test: "tests/test_timer.py",
  skeleton: "def seconds(text):\n    raise NotImplementedError\n",
  tests: `from timer import seconds


def test_ac1_converts_minutes():
    assert seconds("2m") == 120


def test_ac2_takes_nothing_as_zero():
    assert seconds("") == 0
`,
  right: "from pytimeparse2 import parse\n\n\ndef seconds(text):\n    return parse(text) if text else 0\n",
  wrong: "from pytimeparse2 import parse\n\n\ndef seconds(text):\n    return parse(text) if text else -1\n",
};

/** Agents that get a sample right at the first try, except where `parts` says otherwise. */
export function playOf(sample: Sample, parts: Play = {}): Play {
  return {
    planner: [submitting(sample.plan)],
    scaffolder: [writing({ [sample.source]: sample.skeleton })],
    tester: [writing({ [sample.test]: sample.tests })],
    implementer: [writing({ [sample.source]: sample.right })],
    repairer: [writing({ [sample.source]: sample.right })],
    ...parts,
  };
}
