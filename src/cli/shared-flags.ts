import { Flags } from "@oclif/core";
import { providerNames } from "../controller/providers/model.ts";

const helpGroup = "GLOBAL";

export const sharedFlags = {
  provider: Flags.option({ options: providerNames })({
    char: "p",
    summary: "The model provider.",
    helpGroup,
  }),
  model: Flags.string({ summary: "The model for every role.", helpGroup }),
  headless: Flags.boolean({ summary: "Print plain lines, and ask no questions.", helpGroup }),
  json: Flags.boolean({ summary: "Print the result as one JSON document.", helpGroup }),
};

/** oclif wants the command's name first, but shared flags may also stand before it. */
export function commandFirst(argv: string[]): string[] {
  let start = 0;
  while (sharedFlagWidth(argv[start]) > 0) start += sharedFlagWidth(argv[start]);

  const flags = argv.slice(0, start);
  const rest = argv.slice(start);
  const firstFlag = rest.findIndex((word) => word.startsWith("-"));
  const end = firstFlag === -1 ? rest.length : firstFlag;
  return end === 0 ? rest : [...rest.slice(0, end), ...flags, ...rest.slice(end)];
}

function sharedFlagWidth(word = ""): number {
  if (/^(--provider|--model|-p)$/.test(word)) return 2;
  return /^(--(provider|model)=.*|-p.+|--headless|--json)$/.test(word) ? 1 : 0;
}
