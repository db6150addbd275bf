import * as z from "zod";
import { counted } from "../../host/units.ts";
import { Budget } from "./budget.ts";
import { gapsFor } from "./gaps.ts";
import { suggestionsFor } from "./lookup.ts";
import { defineQuery } from "./query.ts";
import { edge, flow, gaps, minConfidence, omitted, place, slice, symbol } from "./schemas.ts";
import { type Match, searchSymbols } from "./search.ts";
import { matchedFlows, nearby, primaryTrace } from "./storyline.ts";
import {
  evidenceText,
  flowText,
  gapsText,
  hopsText,
  omittedText,
  paragraphs,
  placeText,
  similarText,
  sliceText,
} from "./text.ts";
import { type EdgeRow, GraphView, type SymbolRow } from "./view.ts";
import { callers, downstream } from "./walk.ts";

const mostItems = 8;
const summarised = 3;
const mostSlices = 4;
const firstSliceLines = 60;
const sliceLines = 20;

const output = z.object({
  summary: z.object({ text: z.string(), symbols: z.array(symbol) }),
  matched_flows: z.array(flow),
  primary_trace: z.array(edge),
  source_slices: z.array(slice),
  evidence: z.array(edge),
  related_tests: z.array(place),
  uncertain_steps: gaps,
  suggested_next_symbols: z.array(place),
  omitted,
});

export const explain = defineQuery({
  name: "explain",
  description:
    "Answer a plain question about the code, with flows, a trace, source, evidence, tests and what is uncertain.",
  input: z.strictObject({ question: z.string().trim().min(1).max(2000), minConfidence }),
  output,

  run(database, input) {
    const view = new GraphView(database, input.minConfidence);
    const budget = new Budget(mostItems);
    const matches = searchSymbols(view, input.question);

    const trace = primaryTrace(view, matches);
    const onTrace = trace.flatMap(({ source, target }) => [source, target]);
    const matched = matches.map((match) => match.symbol.id);
    const subjects = [...new Set([...matched.slice(0, 1), ...onTrace])];
    const shown = withoutNested(view, [...new Set([...subjects, ...matched])]).slice(0, mostSlices);

    const calls = distinctCalls(view, subjects, matched);
    const above = nearby(view, matched.slice(0, 1), callers);
    const tests = nearby(view, subjects, callers).filter(({ id }) => view.symbol(id).kind === "test");
    const next = new Set(
      [...matched, ...calls.map(({ target }) => target)].filter((id) => !shown.includes(id)),
    );

    return {
      summary: {
        text: summaryOf(view, matches, input.question),
        symbols: matched.slice(0, summarised).map((id) => view.describe(id)),
      },
      matched_flows: matchedFlows(view, above, trace),
      primary_trace: trace.map((row) => view.edge(row)),
      source_slices: shown.map((id, position) =>
        view.slice(id, position === 0 ? firstSliceLines : sliceLines),
      ),
      evidence: budget.take("evidence", calls).map((row) => view.edge(row)),
      related_tests: budget.take("relatedTests", tests).map(({ id }) => view.place(id)),
      uncertain_steps: gapsFor(view, budget, { callers: subjects.map((id) => view.symbol(id)) }),
      suggested_next_symbols: [...next].slice(0, mostItems).map((id) => view.place(id)),
      omitted: budget.omitted,
    };
  },

  isNo: ({ summary }) => summary.symbols.length === 0,
  render,
});

/** One call of each of the subjects' callees, with those that the question is about first. */
function distinctCalls(view: GraphView, subjects: number[], matched: number[]): EdgeRow[] {
  const isMatch = ({ target }: EdgeRow): number => Number(matched.includes(target));
  const steps = subjects.flatMap((id) => [...new Map(downstream(view, { id, depth: 0 })).values()]);
  return steps.sort((a, b) => isMatch(b) - isMatch(a));
}

/** Leaves out a symbol whose source is shown as part of an earlier function's. */
function withoutNested(view: GraphView, ids: number[]): number[] {
  const symbols = ids.map((id) => view.symbol(id));

  const shows = (outer: SymbolRow, { file, line }: SymbolRow): boolean =>
    outer.file === file && line >= outer.line && line <= Math.min(outer.endLine, outer.line + sliceLines);

  return symbols
    .filter((one, at) => !symbols.slice(0, at).some((outer) => shows(outer, one)))
    .map(({ id }) => id);
}

function summaryOf(view: GraphView, [best]: Match[], question: string): string {
  if (!best) {
    const longest = question.split(/[^\p{L}\p{N}_]+/u).sort((a, b) => b.length - a.length)[0] || question;
    const similar = suggestionsFor(view, longest);
    return `Not found: no symbol matches the question. ${similarText(similar)}`.trimEnd();
  }

  const { id, name, doc } = best.symbol;
  const distinct = (rows: readonly EdgeRow[], end: "source" | "target"): string =>
    counted(new Set(rows.filter(({ kind }) => kind === "calls").map((row) => row[end])).size, "symbol");

  const basis = best.isNamed ? "is named in the question" : "is the closest match to the question's words";
  const links = `It calls ${distinct(view.edgesFrom(id), "target")} and is called by ${distinct(view.edgesTo(id), "source")}.`;
  return `${name} ${basis}. ${links}${doc ? `\n${doc}` : ""}`;
}

function render(result: z.output<typeof output>): string {
  if (result.summary.symbols.length === 0)
    return paragraphs([result.summary.text], gapsText(result.uncertain_steps));

  const sections = {
    summary: [
      result.summary.text,
      ...result.summary.symbols.map((one) => `${placeText(one)}  ${one.signature}`),
    ],
    matched_flows: result.matched_flows.map(flowText),
    primary_trace: hopsText(result.primary_trace),
    source_slices: result.source_slices.flatMap((one) => [placeText(one.symbol), ...sliceText(one)]),
    evidence: result.evidence.map((one) => `${one.from.name} -> ${one.to.name}  ${evidenceText(one)}`),
    related_tests: result.related_tests.map(placeText),
    uncertain_steps: gapsText(result.uncertain_steps),
    suggested_next_symbols: result.suggested_next_symbols.map(placeText),
  };

  const groups = Object.entries(sections).map(([heading, lines]) => [
    `## ${heading}`,
    ...(lines.length > 0 ? lines : ["(none)"]),
  ]);
  return paragraphs(...groups, omittedText(result.omitted));
}
