import { expect, it } from "vitest";
import * as z from "zod";
import { parseSpec, renderSpec } from "../../../src/controller/spec/document.ts";
import { planSchema } from "../../../src/controller/spec/plan.ts";
import { javascript } from "../../support/sample-projects.ts";

const text = renderSpec(
  planSchema.parse(javascript.plan),
  "Build a timer\n- AC-9: The request shall stay a quotation.",
);
const read = (source: string) => ({ ...parseSpec("spec.md", source), text: undefined });
const withLine = (line: string) => text.replace("\n\n## Modules", `\n${line}\n\n## Modules`);
const lineOf = (source: string, part: string) => source.slice(0, source.indexOf(part)).split("\n").length;

it("reads back what it writes", () => {
  expect(read(text)).toMatchObject({
    name: "timer",
    title: "timer",
    summary: "Turns durations into seconds.",
    criteria: javascript.plan.criteria.map((criterion, index) => ({ number: index + 1, text: criterion })),
  });
});

it.each([
  ["no-break spaces", text.replaceAll(" ", "\u00a0")],
  ["CRLF", text.replaceAll("\n", "\r\n")],
  ["a wrapped criterion", text.replace("the timer shall return its", "\n  the timer shall return its")],
  ["other bullets and emphasis", text.replace("- AC-1:", "* **ac 1** –").replace("- AC-2:", "2. [x] AC2.")],
  ["a heading in another case", text.replace("Acceptance criteria", "ACCEPTANCE CRITERIA:")],
  ["a criterion in a comment", withLine("<!-- - AC-3: The timer shall wait. -->")],
  ["blank lines at the top", `\n\n${text}`],
])("reads a SPEC with %s as the clean one", (_name, source) => {
  expect(read(source)).toEqual(read(text));
});

it.each([
  [withLine("- The timer shall wait."), "- The timer shall wait", "has no number"],
  [withLine("The timer shall wait."), "The timer shall wait", "has no number"],
  [withLine("- AC-2: The timer shall wait."), "AC-2: The timer shall wait", "appears twice"],
  [`${text}\n- AC-3: The timer shall wait.\n`, "AC-3", "outside the criteria"],
  [text.replace("language: javascript", "language: cobol"), "cobol", "language"],
  [text.replace("src/timer.js", "../timer.js"), "../timer.js", "not a path inside the project"],
])("names the line of a mistake (%#)", (source, part, message) => {
  expect(() => read(source)).toThrow(new RegExp(`spec.md:${lineOf(source, part)}: .*${message}`));
});

const module = (name: string, files: string[], depends_on: string[] = []) => ({
  name,
  files,
  depends_on,
  interface: "x",
});

it.each([
  [{ coverage_threshold: 0 }, "coverage_threshold"],
  [{ test_command: "true" }, "test_command"],
  [{ modules: [module("a", ["src/x.js"]), module("b", ["src/X.js"])] }, "belongs to the module a"],
  [{ modules: [module("a", ["src/a.js"], ["b"]), module("b", ["src/b.js"], ["a"])] }, "a is in a cycle"],
  [{ modules: [module("a", ["vitest.config.js"])] }, "configuration"],
  [{ modules: [module("a", ["test/a.test.js"])] }, "it is a test"],
  [{ dependencies: ["https://example.invalid/x.tgz"] }, "not a package's name"],
  [{ criteria: ["It works."] }, "EARS"],
])("refuses a plan with %j", (change, reason) => {
  const { error } = planSchema.safeParse({ ...javascript.plan, ...change });
  expect(z.prettifyError(error)).toContain(reason);
});
