import type { Role } from "../providers/model.ts";
import implementer from "./prompts/implementer.md?raw";
import planner from "./prompts/planner.md?raw";
import repairer from "./prompts/repairer.md?raw";
import restart from "./prompts/restart.md?raw";
import sandbox from "./prompts/sandbox.md?raw";
import scaffolder from "./prompts/scaffolder.md?raw";
import source from "./prompts/source.md?raw";
import summary from "./prompts/summary.md?raw";
import tester from "./prompts/tester.md?raw";

const prompts: Record<Role, string> = { planner, scaffolder, tester, implementer, repairer };

export const summaryRequest: string = summary;

export const nudges = {
  repeat: "You have made this same call several times in a row. Try something else, or end your turn.",
  output_limit:
    "Your reply was cut at the output limit, and none of its tool calls ran. Work in smaller pieces.",
  malformed_call:
    "Your tool call was malformed and did not run. Send it again, with arguments that fit its schema.",
};

export function systemPrompt(role: Role, values: Record<string, string>): string {
  return fill(
    prompts[role].replace("{{sandbox}}", sandbox.trim()).replace("{{source}}", source.trim()),
    values,
  );
}

/** "de" becomes "German". A name, or anything else that is no language code, stays as it is. */
export function humanLanguage(setting: string): string {
  const isCode = /^[a-z]{2,3}(-[a-z]{2})?$/i.test(setting);
  return (isCode && new Intl.DisplayNames("en", { type: "language" }).of(setting)) || setting;
}

export function restartFrom(task: string, notes: string): string {
  return fill(restart, { task, notes });
}

/** A task as tagged sections. Those with no text are left out. */
export function sections(parts: Record<string, string | undefined>): string {
  const present = Object.entries(parts).filter(([, text]) => text);
  return present.map(([tag, text]) => `<${tag}>\n${text?.trimEnd()}\n</${tag}>`).join("\n\n");
}

/** One pass, so that a value's own braces stay text. */
function fill(template: string, values: Record<string, string>): string {
  return template.trim().replace(/\{\{(\w+)\}\}/g, (_placeholder, name: string) => {
    const value = values[name];
    if (value === undefined) throw new Error(`A prompt needs a value for ${name}.`);
    return value;
  });
}
