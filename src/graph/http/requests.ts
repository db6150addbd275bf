import type { Evidence, Site } from "../facts.ts";
import type { Context } from "../resolve/context.ts";
import { evaluate } from "../resolve/evaluate.ts";
import { termAt } from "../resolve/values.ts";
import type { CallTerm } from "../terms.ts";
import { anyMethod } from "./find.ts";
import { argumentOf, optionOf, originOf, textOf } from "./origins.ts";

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

  const url =
    textOf(context, argumentOf(file, call, 0)) ?? textOf(context, optionOf(context, file, call, "url"));
  if (url === undefined) return [];

  const { line, column, start, end } = site;
  const from = file.facts.symbolKeys[site.from] as string;
  const method = verb.test(client.name) ? client.name : methodOption(context, call);
  return [
    {
      from,
      method: method.toUpperCase(),
      url: baseUrl(context, call) + url,
      evidence: { line, column, start, end },
    },
  ];
}

function methodOption(context: Context, call: CallTerm): string {
  const option = optionOf(context, context.file, call, "method");
  return option ? (textOf(context, option) ?? anyMethod) : "GET";
}

/** The `baseURL` of the `axios.create(…)` that made the client. */
function baseUrl(context: Context, call: CallTerm): string {
  const callee = termAt(context.file, call.callee);
  const ref = callee.kind === "member" ? callee.object : call.callee;
  const { file, term } = originOf(context, { file: context.file, ref });

  return (term.kind === "call" && textOf(context, optionOf(context, file, term, "baseURL"))) || "";
}
