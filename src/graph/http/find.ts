import type { Evidence, Site } from "../facts.ts";
import { signaturesOf } from "../resolve/calls.ts";
import type { Context } from "../resolve/context.ts";
import { evaluate } from "../resolve/evaluate.ts";
import type { SymbolName } from "../resolve/resolve-file.ts";
import { destinationsOf, isSymbolOtherThanModule } from "../resolve/targets.ts";
import { termAt } from "../resolve/values.ts";
import type { CallTerm } from "../terms.ts";
import { nextRoutes } from "./next.ts";
import { argumentOf, optionOf, originOf, textOf, textsOf, type Written } from "./origins.ts";
import { type RequestFact, requestOf } from "./requests.ts";
import { pluginRouterId, prefixOption, type Router, routerOf } from "./routers.ts";

export interface RouteFact {
  router: Router;
  method: string;
  path: string;
  handler: SymbolName | undefined;
  /** Missing where a file's place and exports make the route. */
  evidence?: Evidence;
}

export interface MountFact {
  parent: Router;
  child: string;
  prefix: string;
  /** Whether the prefix takes the place of the child's own, as Flask's does. */
  replacesBase: boolean;
}

export interface HttpFacts {
  routes: RouteFact[];
  mounts: MountFact[];
  requests: RequestFact[];
}

export const anyMethod = "ANY";

const registers =
  /^(get|post|put|patch|delete|head|options|all|on|route|api_route|add_url_rule|add_api_route)$/;
const mounts = /^(use|route|register|register_blueprint|include_router|mount)$/;

/** The routes that a file registers, the routers that it mounts and the requests that it sends. */
export function findHttp(context: Context): HttpFacts | undefined {
  const { file } = context;
  const found: HttpFacts = { routes: nextRoutes(context), mounts: [], requests: [] };

  for (const site of file.facts.sites) {
    const call = termAt(file, site.term);
    if (site.kind !== "calls" || call.kind !== "call" || call.args.length === 0) continue;

    context.startSite();
    const callee = termAt(file, call.callee);
    const name = callee.kind === "member" ? callee.name : "";
    const mayRoute = callee.kind === "member" && (registers.test(name) || mounts.test(name));
    const router = mayRoute ? routerOf(context, { file, ref: callee.object }) : undefined;

    if (!router) {
      found.requests.push(...requestOf(context, site, call));
      continue;
    }
    const mounted = mounts.test(name) ? mountsOf(context, router, name, call) : [];
    found.mounts.push(...mounted);
    if (mounted.length === 0 && registers.test(name))
      found.routes.push(...routesOf(context, router, name, site, call));
  }
  return found.routes.length + found.mounts.length + found.requests.length > 0 ? found : undefined;
}

function mountsOf(context: Context, parent: Router, name: string, call: CallTerm): MountFact[] {
  const { file } = context;
  const option = prefixOption(context, file, call);
  const prefix = option ?? textOf(context, argumentOf(file, call, 0)) ?? "";
  const replacesBase = name === "register_blueprint" && option !== undefined;

  return call.args.flatMap((ref) => {
    const written = { file, ref };
    const router = name === "register" ? undefined : routerOf(context, written);
    const child = name === "register" ? pluginRouterId(context, written) : router?.framework && router.id;
    return child ? [{ parent, child, prefix, replacesBase }] : [];
  });
}

function routesOf(context: Context, router: Router, name: string, site: Site, call: CallTerm): RouteFact[] {
  const { file } = context;
  const option = (key: string): Written | undefined => optionOf(context, file, call, key);

  const pathArgument = argumentOf(file, call, name === "on" ? 1 : 0);
  const given = textsOf(context, option("url") ?? pathArgument).filter((path) => /^(\/|$)/.test(path));
  const paths = router.path === undefined ? given : [router.path];

  const named = option("handler") ?? option("view_func") ?? option("endpoint");
  const last = call.args.length > 1 || router.path !== undefined ? argumentOf(file, call, -1) : undefined;
  const written = named ?? last;
  if (!call.decorator && !written) return [];

  const holder = { path: file.path, key: file.facts.symbolKeys[site.from] as string };
  const handler = call.decorator || !written ? holder : handlerOf(context, written, holder);
  if (!router.framework && (!handler || (written && isData(context, written)))) return [];

  const { line, column, start, end } = site;
  const evidence = { line, column, start, end };
  return methodsOf(context, name, call).flatMap((method) =>
    paths.map((path) => ({ router, method, path, handler, evidence })),
  );
}

/** A client's `post(path, body)` differs from a router's only in its last argument. */
function isData(context: Context, { file, ref }: Written): boolean {
  const value = evaluate(context, file, ref);
  return /^(instance|primitive|tuple)$/.test(value.kind) && signaturesOf(context, value, false).length === 0;
}

function methodsOf(context: Context, name: string, call: CallTerm): string[] {
  const { file } = context;
  if (name === "all") return [anyMethod];
  if (name !== "on" && !/route|rule/.test(name)) return [name.toUpperCase()];

  const listed = optionOf(context, file, call, "methods") ?? optionOf(context, file, call, "method");
  const methods = textsOf(context, name === "on" ? argumentOf(file, call, 0) : listed);
  return methods.length > 0 || name === "on" ? methods.map((method) => method.toUpperCase()) : ["GET"];
}

/** The function that is named, wrapped or bound. An anonymous one belongs to the symbol around it. */
function handlerOf(context: Context, written: Written, holder: SymbolName): SymbolName | undefined {
  const target = destinationsOf(context, written.file, written.ref).find(isSymbolOtherThanModule);
  if (target) return { path: target.file.path, key: target.key };

  const { file, term } = originOf(context, written);
  if (term.kind === "function") return holder;
  if (term.kind !== "call") return undefined;

  const callee = termAt(file, term.callee);
  const isBound = callee.kind === "member" && /^(bind|as_view)$/.test(callee.name);
  const inner = isBound ? { file, ref: callee.object } : argumentOf(file, term, -1);
  const wrapped = inner && context.step(undefined, () => handlerOf(context, inner, holder));
  return wrapped ?? context.step(undefined, () => handlerOf(context, { file, ref: term.callee }, holder));
}
