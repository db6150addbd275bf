import type { Evidence, Site } from "../facts.ts";
import type { Context } from "../resolve/context.ts";
import { evaluate } from "../resolve/evaluate.ts";
import { termAt } from "../resolve/values.ts";
import type { CallTerm } from "../terms.ts";
import { anyMethod } from "./find.ts";
import { argumentOf, hole, optionOf, originOf, textOf, type Written } from "./origins.ts";

export interface RequestFact {
  /** The key of the symbol that sends it. */
  from: string;
  method: string;
  url: string;
  evidence: Evidence;
}

const verb = /^(get|post|put|patch|delete|head|options)$/;
const clientModules = new Set(["axios", "node-fetch", "cross-fetch", "requests", "httpx"]);
const callable = /^(|default|fetch|request|create)$/;

/** The request that a call sends through `fetch`, axios or the like, if its address is written out. */
export function requestOf(context: Context, site: Site, call: CallTerm): RequestFact[] {
  const { file } = context;
  const client = evaluate(context, file, call.callee);
  if (client.kind !== "external") return [];

  const isFetch = client.module === "" && client.name === "fetch";
  const isFactory = client.name === "create" && !client.derived;
  const sends =
    clientModules.has(client.module) && !isFactory && (verb.test(client.name) || callable.test(client.name));
  if (!isFetch && !sends) return [];

  // Python's clients take `request(method, url)`.
  const urlPosition = client.name === "request" && client.module !== "axios" ? 1 : 0;
  const url =
    textOf(context, argumentOf(file, call, urlPosition)) ??
    textOf(context, optionOf(context, file, call, "url"));
  if (url === undefined) return [];

  const { line, column, start, end } = site;
  const from = file.facts.symbolKeys[site.from] as string;
  const method = verb.test(client.name) ? client.name : methodOption(context, call, urlPosition);
  return [
    {
      from,
      method: method.toUpperCase(),
      url: joinUrl(baseUrl(context, call), url),
      evidence: { line, column, start, end },
    },
  ];
}

/** The method is GET only where all of the options are in sight. */
function methodOption(context: Context, call: CallTerm, urlPosition: number): string {
  const { file } = context;
  const leading = urlPosition > 0 ? argumentOf(file, call, 0) : undefined;
  const option = leading ?? optionOf(context, file, call, "method");
  if (option) return textOf(context, option) ?? anyMethod;

  const isHidden = call.args.some((ref, position) => {
    const { term } = originOf(context, { file, ref });
    return term.kind === "shape" ? term.bases.length > 0 : position > 0;
  });
  return isHidden ? anyMethod : "GET";
}

/** The base address of the `axios.create(…)` or `httpx.Client(…)` that made the client. */
function baseUrl(context: Context, call: CallTerm): string {
  const callee = termAt(context.file, call.callee);
  return baseOf(context, { file: context.file, ref: callee.kind === "member" ? callee.object : call.callee });
}

function baseOf(context: Context, client: Written): string {
  const { file, term } = originOf(context, client);
  if (term.kind !== "call") return "";

  const maker = termAt(file, term.callee);
  if (maker.kind === "member" && /^__a?enter__$/.test(maker.name))
    return context.step("", () => baseOf(context, { file, ref: maker.object }));

  const option = optionOf(context, file, term, "baseURL") ?? optionOf(context, file, term, "base_url");
  return option ? (textOf(context, option) ?? hole) : "";
}

function joinUrl(base: string, url: string): string {
  if (base === "" || /^https?:/.test(url)) return url;
  return `${base.replace(/\/$/, "")}/${url.replace(/^\//, "")}`;
}
