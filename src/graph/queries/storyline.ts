import type { Flow } from "./schemas.ts";
import type { Match } from "./search.ts";
import type { EdgeRow, GraphView } from "./view.ts";
import { downstream, edgesTo, flowOf, isEntryPoint, type Steps, type Visit, walk } from "./walk.ts";

const mostFlows = 3;
const mostStarts = 3;
const mostOnwardHops = 3;
const longestTrace = 6;
const visitsPerWalk = 60;

/** The start of a walk. An explanation stays near its subject. */
export function nearby(view: GraphView, starts: number[], steps: Steps): Visit[] {
  const visits = [...walk(view, starts, steps, { deepest: longestTrace, most: visitsPerWalk })];
  return visits.slice(0, visitsPerWalk);
}

/** The path that passes through the best of the matches, carried on along the calls of its last symbol. */
export function primaryTrace(view: GraphView, matches: Match[]): EdgeRow[] {
  const scores = new Map(matches.map(({ symbol, score }) => [symbol.id, score]));
  const best = matches[0]?.symbol.id;
  const worth = (visit: Visit | undefined): number =>
    visit ? (scores.get(visit.id) ?? 0) + worth(visit.previous) : 0;
  const passesBest = (visit: Visit | undefined): boolean =>
    !!visit && (visit.id === best || passesBest(visit.previous));

  const paths = matches
    .slice(0, mostStarts)
    .flatMap(({ symbol }) => nearby(view, [symbol.id], downstream))
    .filter((visit) => scores.has(visit.id) && passesBest(visit));
  const [chosen] = paths.sort((a, b) => worth(b) / (1 + b.depth / 10) - worth(a) / (1 + a.depth / 10));
  if (!chosen) return [];

  const head = edgesTo(chosen);
  const taken = new Set(head.map(({ source }) => source));
  const onward = nearby(view, [chosen.id], downstream)
    .filter((visit) => visit.depth <= mostOnwardHops && head.length + visit.depth <= longestTrace)
    .map(edgesTo)
    .filter((edges) =>
      edges.every(({ target }) => !taken.has(target) && view.symbol(target).kind !== "class"),
    );
  return [...head, ...(onward.sort((a, b) => b.length - a.length)[0] ?? [])];
}

/** Ways in from entry points to the best match, each continued by the trace. */
export function matchedFlows(view: GraphView, above: Visit[], trace: EdgeRow[]): Flow[] {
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
