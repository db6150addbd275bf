import type { Flow } from "./schemas.ts";
import type { EdgeRow, GraphView } from "./view.ts";

/** How a walk reached a symbol. A symbol that it started from has no edge. */
export interface Visit {
  id: number;
  depth: number;
  edge?: EdgeRow;
  previous?: Visit;
}

/** The next symbols from a visit, each with the edge that leads there. */
export type Steps = (view: GraphView, visit: Visit) => [number, EdgeRow][];

const executing = new Set(["calls", "initialized_by", "route_to_handler", "fetches_route"]);
const functionKinds = new Set(["function", "method", "component"]);
const mostVisits = 20_000;

/** What a symbol can cause to run: its callees, the functions that it hands on, and its overriders. */
export const downstream: Steps = (view, { id }) => {
  const runs = ({ kind, target }: EdgeRow): boolean =>
    executing.has(kind) || (kind === "references" && functionKinds.has(view.symbol(target).kind));
  const own = view.edgesFrom(id).filter(runs);
  const overriders = (
    view.symbol(id).kind === "method" ? view.edgesWhere("target = ? AND kind = 'overrides'", id) : []
  ).map(asDispatch);

  const callsFirst = own.sort((a, b) => Number(a.kind === "references") - Number(b.kind === "references"));
  return [...callsFirst, ...overriders].map((edge) => [edge.target, edge]);
};

/** What can cause a symbol to run. */
export const callers: Steps = (view, visit) =>
  upstream(view, visit).filter(([, { kind, target }]) =>
    kind === "references"
      ? functionKinds.has(view.symbol(target).kind)
      : executing.has(kind) || kind === "dispatches_to",
  );

/** What depends on a symbol. Whoever calls a method that it overrides may be calling it. */
export const upstream: Steps = (view, { id, depth, edge: arrival }) => {
  const depends = ({ kind }: EdgeRow): boolean => {
    // A change to a constructor concerns those who construct the class, and not all who name it.
    if (arrival?.kind === "initialized_by") return kind === "calls" || kind === "extends";
    return kind !== "flows_to" && (kind !== "overrides" || depth === 0);
  };

  const overridden =
    view.symbol(id).kind === "method" ? view.edgesWhere("source = ? AND kind = 'overrides'", id) : [];
  return [...view.edgesTo(id).filter(depends), ...overridden.map(asDispatch)].map((edge) => [
    edge.source,
    edge,
  ]);
};

function asDispatch(edge: EdgeRow): EdgeRow {
  return { ...edge, kind: "dispatches_to", source: edge.target, target: edge.source };
}

/** Visits each symbol once, nearest first, up to a depth and a fixed number of symbols. */
export function* walk(
  view: GraphView,
  starts: number[],
  steps: Steps,
  { deepest = Number.POSITIVE_INFINITY, most = mostVisits } = {},
): Generator<Visit> {
  const seen = new Set(starts);
  const visits: Visit[] = [...seen].map((id) => ({ id, depth: 0 }));

  for (const visit of visits) {
    yield visit;
    if (visit.depth >= deepest || seen.size >= most) continue;

    for (const [id, edge] of steps(view, visit)) {
      if (!seen.has(id)) visits.push({ id, depth: visit.depth + 1, edge, previous: visit });
      seen.add(id);
    }
  }
}

export function wasCutShort(visits: Visit[]): boolean {
  return visits.length >= mostVisits;
}

/** The edges from the start of a walk to a visit. */
export function edgesTo(visit: Visit): EdgeRow[] {
  const edges: EdgeRow[] = [];
  for (let at: Visit | undefined = visit; at?.edge; at = at.previous) edges.push(at.edge);
  return edges.reverse();
}

/** A chain of edges, which is as certain as its weakest. */
export function flowOf(view: GraphView, edges: EdgeRow[]): Flow {
  const ids = [...edges.slice(0, 1).map(({ source }) => source), ...edges.map(({ target }) => target)];
  return {
    steps: ids.map((id) => view.place(id)),
    confidence: Math.min(...edges.map(({ confidence }) => confidence)),
  };
}

/** Whether execution starts at a symbol: it is a route, or nothing but tests runs it. */
export function isEntryPoint(view: GraphView, visit: Visit): boolean {
  const { kind, test } = view.symbol(visit.id);
  if (test || !(kind === "route" || kind === "module" || functionKinds.has(kind))) return false;

  return kind === "route" || callers(view, visit).every(([id]) => id === visit.id || view.symbol(id).test);
}
