import { languageOf } from "../languages/table.ts";
import type { Context } from "../resolve/context.ts";
import { evaluate } from "../resolve/evaluate.ts";
import { findMember } from "../resolve/members.ts";
import { fileKey } from "../resolve/read-keys.ts";
import { isNothing, type SourceFile, termAt, type Value } from "../resolve/values.ts";
import { type CallTerm, type Ref, refs } from "../terms.ts";
import { argumentOf, hole, type Origin, optionOf, originOf, textOf, type Written } from "./origins.ts";

export interface Router {
  /** Tells one router from another, across files. */
  id: string;
  /** Empty for a parameter that is only used as a router is. */
  framework: string;
  /** The router's own prefix. */
  base: string;
  /** The path that `route(path)` has fixed for the calls after it. */
  path?: string | undefined;
}

/** By framework: the names under which its package offers routers and their types. */
const routerNames = new Map([
  ["express", /^(|default|Router|:(Express|Application|I?Router))$/],
  ["fastify", /^(|default|[fF]astify|:FastifyInstance)$/],
  ["hono", /^:?Hono$/],
  ["flask", /^(Flask|Blueprint)$/],
  ["fastapi", /^(FastAPI|APIRouter)$/],
]);

/** A framework's own repository, or a vendored copy, declares these classes itself. */
const routerClasses = new Map([
  ["Hono", "hono"],
  ["Flask", "flask"],
  ["FastAPI", "fastapi"],
  ["APIRouter", "fastapi"],
]);

const chaining =
  /^(get|post|put|patch|delete|head|options|all|on|use|route|basePath|register|withTypeProvider)$/;

export function routerOf(context: Context, written: Written): Router | undefined {
  const origin = originOf(context, written);
  return context.once("routers", origin.term, undefined, () => routerFrom(context, origin));
}

function routerFrom(context: Context, { file, ref, term }: Origin): Router | undefined {
  if (term.kind === "call") return madeBy(context, { file, ref }, term);

  const isUntyped = term.kind === "unknown" || term.kind === "parameterOf";
  const framework = term.kind === "instance" ? frameworkOf(evaluate(context, file, term.type)) : undefined;
  const taker = firstParameters(context, file).get(ref);

  if (framework) return { id: idOf(context, { file, ref: taker ?? ref }), framework, base: "" };
  if (!isUntyped || taker === undefined || languageOf(file.path) !== "typescript") return undefined;
  return { id: idOf(context, { file, ref: taker }), framework: "", base: "" };
}

function madeBy(context: Context, written: Written, call: CallTerm): Router | undefined {
  const { file } = written;
  const callee = termAt(file, call.callee);
  const chained = callee.kind === "member" && chaining.test(callee.name) ? callee : undefined;
  const parent = chained && routerOf(context, { file, ref: chained.object });

  if (chained && parent) {
    const path = textOf(context, argumentOf(file, call, 0));
    if (chained.name === "basePath") return { ...parent, base: parent.base + (path ?? "") };
    return chained.name === "route" && call.args.length === 1 ? { ...parent, path } : parent;
  }

  const value = evaluate(context, file, call.callee);
  if (value.kind === "function") return routerOf(context, { file: value.file, ref: value.term.returns });

  const framework = frameworkOf(value);
  if (!framework) return undefined;

  return { id: idOf(context, written), framework, base: prefixOption(context, file, call) ?? "" };
}

/** The prefix that a call's options give, which is a hole if it is not a constant. */
export function prefixOption(context: Context, file: SourceFile, call: CallTerm): string | undefined {
  const option = optionOf(context, file, call, "prefix") ?? optionOf(context, file, call, "url_prefix");
  if (!option || isNothing(evaluate(context, option.file, option.ref))) return undefined;
  return textOf(context, option) ?? hole;
}

function frameworkOf(maker: Value): string | undefined {
  if (maker.kind === "class") {
    const isBlueprint = maker.term.name === "Blueprint" && maker.file.path.includes("flask/");
    return isBlueprint ? "flask" : routerClasses.get(maker.term.name);
  }
  if (maker.kind !== "external") return undefined;

  const [framework = ""] = maker.module.split(/[./]/);
  const isType = maker.name.startsWith(":");
  return (isType || !maker.derived) && routerNames.get(framework)?.test(maker.name) ? framework : undefined;
}

/** The router that a Fastify plugin is given, which is the plugin's first parameter. */
export function pluginRouterId(context: Context, written: Written): string | undefined {
  const { file, ref, term } = originOf(context, written);
  const follow = (next: Written | undefined): string | undefined =>
    next && context.step(undefined, () => pluginRouterId(context, next));

  if (term.kind === "function") return idOf(context, { file, ref });
  // A wrapper such as `fastify-plugin`, and the promise of `import()`.
  if (term.kind === "call") return follow(argumentOf(file, term, 0));
  if (term.kind === "instance") return follow(term.typeArgs?.map((inner) => ({ file, ref: inner }))[0]);

  const [main] = term.kind === "module" ? findMember(context, evaluate(context, file, ref), "default") : [];
  return main?.file && follow(main);
}

/** The id holds a term's position, which any edit of its file may move. */
function idOf(context: Context, { file, ref }: Written): string {
  context.reads.add(fileKey(file.path));
  return `${file.path} ${ref}`;
}

/** From each first parameter to its function. */
function firstParameters(context: Context, file: SourceFile): Map<Ref | undefined, Ref> {
  return context.once("first parameters", file, new Map(), () => {
    const takers = new Map<Ref | undefined, Ref>();
    for (const [ref, term] of file.facts.terms.entries())
      if (term.kind === "function") takers.set(term.parameters[0], ref);

    takers.delete(refs.unknown);
    return takers;
  });
}
