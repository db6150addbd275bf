import { cached } from "../cached.ts";
import type { Evidence, SymbolFact } from "../facts.ts";
import type { SymbolName } from "../resolve/resolve-file.ts";
import type { IndexWriter } from "../store/writer.ts";
import { isTestPath } from "../test-paths.ts";
import { anyMethod, type HttpFacts, type MountFact, type RouteFact } from "./find.ts";
import { joinRoute, RouteTree, requestedSegments, segmentsOf } from "./paths.ts";
import type { RequestFact } from "./requests.ts";

interface Route {
  name: SymbolName;
  method: string;
}

const mostMounts = 16;
const mostCandidates = 5;

/** Gives every route its full path and a symbol, and ties it to its handler and to the requests that reach it. */
export function linkRoutes(writer: IndexWriter): void {
  const files = writer.httpFacts();
  const mounts = new Map<string, MountFact[]>();
  const tree = new RouteTree<Route>();

  writer.clearRoutes();
  for (const mount of files.flatMap(([, facts]) => facts.mounts))
    cached(mounts, mount.child, () => []).push(mount);

  const prefixes = new Map<string, Prefix[]>();
  for (const [path, facts] of files)
    addRoutes(writer, path, facts, (id) => prefixesOf(id, mounts, prefixes), tree);
  for (const [path, { requests }] of files)
    for (const request of requests) addRequest(writer, path, request, tree);
}

interface Prefix {
  text: string;
  replacesBase: boolean;
}

/** What comes before a router's own paths, once for each way in which it is mounted. */
function prefixesOf(id: string, mounts: Map<string, MountFact[]>, known: Map<string, Prefix[]>): Prefix[] {
  const unmounted = [{ text: "", replacesBase: false }];

  return cached(known, id, () => {
    known.set(id, unmounted);
    const found = (mounts.get(id) ?? []).flatMap(({ parent, prefix, replacesBase }) =>
      prefixesOf(parent.id, mounts, known).map((outer) => ({
        text: under(outer, parent.base, prefix),
        replacesBase,
      })),
    );
    return found.length > 0 ? found.slice(0, mostMounts) : unmounted;
  });
}

function under(prefix: Prefix, base: string, path: string): string {
  return joinRoute(prefix.text, prefix.replacesBase ? "" : base, path);
}

function addRoutes(
  writer: IndexWriter,
  path: string,
  { routes }: HttpFacts,
  prefixesFor: (id: string) => Prefix[],
  tree: RouteTree<Route>,
): void {
  for (const [position, route] of routes.entries()) {
    const { router, method, handler } = route;
    const evidence = route.evidence ?? writer.declarationEvidence(path, handler);

    for (const full of new Set(
      prefixesFor(router.id).map((prefix) => under(prefix, router.base, route.path)),
    )) {
      const name = { path, key: `route ${position} ${full}` };
      const provenance = router.framework ? "framework" : "route-shape";

      writer.addSymbol(path, routeSymbol(name, route, full, evidence));
      tree.add(segmentsOf(full), { name, method });
      if (handler)
        writer.addEdge(path, { kind: "route_to_handler", from: name, to: handler, provenance, evidence });
    }
  }
}

function routeSymbol(
  { path, key }: SymbolName,
  route: RouteFact,
  full: string,
  { line, column }: Evidence,
): SymbolFact {
  const name = `${route.method} ${full}`;
  const signature = `${name} (${route.router.framework || "framework not known"})`;
  const place = { line, column, endLine: line, exported: true, test: isTestPath(path) };
  return { key, name, shortName: full, kind: "route", signature, doc: "", ...place };
}

function addRequest(writer: IndexWriter, path: string, request: RequestFact, tree: RouteTree<Route>): void {
  const segments = requestedSegments(request.url);
  if (!segments) return;

  const fits = ({ method }: Route): boolean =>
    [method, request.method].includes(anyMethod) || method === request.method;
  const preferences = [
    ({ name }: Route): boolean => name.path === path,
    ({ name }: Route): boolean => !isTestPath(name.path),
  ];
  const found = preferences.map((prefers) => tree.find(segments, (route) => fits(route) && prefers(route)));
  const routes = found.find((some) => some.length > 0) ?? [];

  const from = { path, key: request.from };
  const provenance = routes.length === 1 ? "path-match" : "ambiguous";
  for (const { name } of routes.slice(0, mostCandidates)) {
    writer.addEdge(path, { kind: "fetches_route", from, to: name, provenance, evidence: request.evidence });
  }
}
