import * as z from "zod";
import { counted } from "../../host/units.ts";
import { Budget } from "./budget.ts";
import { gapsFor } from "./gaps.ts";
import { suggestionsFor } from "./lookup.ts";
import { defineQuery } from "./query.ts";
import { edge, type Flow, flow, gaps, minConfidence, omitted, place, slice, symbol } from "./schemas.ts";
import { type Match, searchSymbols } from "./search.ts";
import {
  evidenceText,
  flowText,
  gapsText,
  hopsText,
  omittedText,
  paragraphs,
  placeText,
  sliceText,
} from "./text.ts";
import { type EdgeRow, GraphView } from "./view.ts";
import { callers, downstream, edgesTo, flowOf, isEntryPoint, type Visit, walk } from "./walk.ts";

const mostItems = 8;
const mostFlows = 3;
const mostSlices = 4;
const sourceLines = 120;
const longestTrace = 6;
const visitsPerWalk = 60;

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
    "Answer a plain question about the code in one step: the symbols that it is about, their flows, a trace, source, evidence, tests and what is uncertain.",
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

    // One call of each callee, with those that the question is about first.
    const steps = subjects.flatMap((id) => downstream(view, { id, depth: 0 })).map(([, row]) => row);
    const calls = [...new Map(steps.map((row) => [`${row.source} ${row.target}`, row])).values()].sort(
      (a, b) => Number(matched.includes(b.target)) - Number(matched.includes(a.target)),
    );
    const above = nearby(view, matched.slice(0, 1), callers);
    const tests = nearby(view, subjects, callers).filter(({ id }) => view.symbol(id).kind === "test");
    const next = new Set(
      [...matched, ...calls.map(({ target }) => target)].filter((id) => !shown.includes(id)),
    );

    return {
      summary: {
        text: summaryOf(view, matches, input.question),
        symbols: matched.slice(0, mostFlows).map((id) => view.describe(id)),
      },
      matched_flows: matchedFlows(view, above, trace),
      primary_trace: trace.map((row) => view.edge(row)),
      source_slices: shown.map((id, position) =>
        view.slice(id, position === 0 ? sourceLines / 2 : sourceLines / 6),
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

/** The start of a walk. An explanation stays near its subject. */
function nearby(view: GraphView, starts: number[], steps: typeof downstream): Visit[] {
  return [...walk(view, starts, steps, { deepest: longestTrace, most: visitsPerWalk })].slice(
    0,
    visitsPerWalk,
  );
}

/** The path that passes through the best of the matches, carried on along the calls of its last symbol. */
function primaryTrace(view: GraphView, matches: Match[]): EdgeRow[] {
  const scores = new Map(matches.map(({ symbol, score }) => [symbol.id, score]));
  const best = matches[0]?.symbol.id;
  const worth = (visit: Visit | undefined): number =>
    visit ? (scores.get(visit.id) ?? 0) + worth(visit.previous) : 0;
  const passesBest = (visit: Visit | undefined): boolean =>
    !!visit && (visit.id === best || passesBest(visit.previous));

  const paths = matches
    .slice(0, mostFlows)
    .flatMap(({ symbol }) => nearby(view, [symbol.id], downstream))
    .filter((visit) => scores.has(visit.id) && passesBest(visit));
  const [chosen] = paths.sort((a, b) => worth(b) / (1 + b.depth / 10) - worth(a) / (1 + a.depth / 10));
  if (!chosen) return [];

  const head = edgesTo(chosen);
  const taken = new Set(head.map(({ source }) => source));
  const onward = nearby(view, [chosen.id], downstream)
    .filter((visit) => visit.depth <= mostFlows && head.length + visit.depth <= longestTrace)
    .map(edgesTo)
    .filter((edges) =>
      edges.every(({ target }) => !taken.has(target) && view.symbol(target).kind !== "class"),
    );
  return [...head, ...(onward.sort((a, b) => b.length - a.length)[0] ?? [])];
}

/** Ways in from entry points to the best match, each continued by the trace. */
function matchedFlows(view: GraphView, above: Visit[], trace: EdgeRow[]): Flow[] {
  const onward = trace.slice(
    Math.max(
      0,
      trace.findIndex(({ source }) => source === above[0]?.id),
    ),
  );
  const tail = onward[0]?.source === above[0]?.id ? onward : [];
  const flows: Flow[] = [];

  for (const visit of above) {
    if (flows.length === mostFlows || !isEntryPoint(view, visit)) continue;

    const edges = [...edgesTo(visit).reverse(), ...tail];
    if (edges.length > 0) flows.push(flowOf(view, edges));
  }
  return flows.length > 0 || trace.length === 0 ? flows : [flowOf(view, trace)];
}

/** Leaves out a symbol whose source is shown as part of an earlier function's. */
function withoutNested(view: GraphView, ids: number[]): number[] {
  const symbols = ids.map((id) => view.symbol(id));

  return symbols
    .filter(({ file, line }, at) =>
      symbols
        .slice(0, at)
        .every(
          (outer) =>
            outer.file !== file ||
            line < outer.line ||
            line > Math.min(outer.endLine, outer.line + sourceLines / 6),
        ),
    )
    .map(({ id }) => id);
}

function summaryOf(view: GraphView, [best]: Match[], question: string): string {
  if (!best) {
    const longest = question.split(/[^\p{L}\p{N}_]+/u).sort((a, b) => b.length - a.length)[0] || question;
    const similar = suggestionsFor(view, longest);
    return `Not found: no symbol matches the question.${similar.length > 0 ? ` Similar names: ${similar.join(", ")}.` : ""}`;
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
