import { describe, expect, it } from "vitest";
import { explain } from "../../src/graph/queries/explain.ts";
import { find } from "../../src/graph/queries/find.ts";
import { impact } from "../../src/graph/queries/impact.ts";
import { ask } from "../../src/graph/queries/query.ts";
import { show } from "../../src/graph/queries/show.ts";
import { trace } from "../../src/graph/queries/trace.ts";
import { graphOf, shop } from "./projects.ts";

const names = (places: { name: string }[]) => places.map(({ name }) => name);

const shapes = {
  "a.ts": `interface Shape { area(): number }
    class Square implements Shape { constructor() { check(); } area() { return side(); } }
    function side() { return 1; } function check() {}
    function total(shape: Shape) { return shape.area(); }
    function make() { return new Square(); }
    function unknown(x) { x.area(); }`,
};

describe("find", () => {
  it("says not found, with suggestions, for a name that only resembles one", async () => {
    const answer = await ask(graphOf(shop), find, { name: "createSesion" });

    expect(answer).toMatchObject({ results: [], suggestions: ["createSession"] });
    await expect(ask(graphOf(shop), impact, { symbol: "createSessions" })).rejects.toMatchObject({
      message: "Not found: createSessions",
      remedy: "Similar names: createSession.",
    });
  });

  it.each(["persist", "pers*", "session.ts:persist", "src/session.ts:8"])("finds %s", async (name) => {
    const { results } = await ask(graphOf(shop), find, { name });
    expect(results).toMatchObject([{ name: "persist", kind: "function", file: "src/session.ts", line: 7 }]);
  });

  it("names a skipped file that holds the name", async () => {
    const graph = graphOf({ "a.ts": "function lost( {", "b.ts": "function other( {" });
    expect((await ask(graph, find, { name: "lost" })).skippedFiles).toMatchObject([{ path: "a.ts" }]);
  });
});

it("shows a symbol's source, links, data flow and unresolved calls", async () => {
  const graph = graphOf(shop);
  const session = await ask(graph, show, { symbol: "createSession" });
  const login = await ask(graph, show, { symbol: "loginHandler" });

  expect(session.source).toMatchObject({
    firstLine: 3,
    text: expect.stringContaining("return persist(user);"),
  });
  expect(names(session.callers.map(({ from }) => from))).toEqual(["loginHandler"]);
  expect(names(session.fedBy.map(({ from }) => from))).toEqual(["validateCredentials"]);
  expect(login.gaps.unresolvedCalls).toMatchObject([
    { evidence: { text: "audit.record(request)", line: 9 } },
  ]);
});

describe("trace", () => {
  it("goes from a browser's request through the route to a function", async () => {
    const { hops } = await ask(graphOf(shop), trace, { from: "submit", to: "persist" });

    expect(hops.map(({ kind, to }) => `${kind} ${to.name}`)).toEqual([
      "fetches_route POST /login",
      "route_to_handler loginHandler",
      "calls createSession",
      "calls persist",
    ]);
  });

  it("passes through interfaces and constructors", async () => {
    const kinds = async (from: string, to: string) =>
      (await ask(graphOf(shapes), trace, { from, to })).hops.map(({ kind }) => kind);

    expect(await kinds("total", "side")).toEqual(["calls", "dispatches_to", "calls"]);
    expect(await kinds("make", "check")).toEqual(["calls", "initialized_by", "calls"]);
  });

  it("lists the unresolved calls that could hide a path, and follows guesses only when asked", async () => {
    const graph = graphOf(shapes);
    const input = { from: "unknown", to: "side" };

    expect(await ask(graph, trace, input)).toMatchObject({
      found: false,
      gaps: { unresolvedCalls: [{ evidence: { text: "x.area()" } }] },
    });
    expect((await ask(graph, trace, { ...input, minConfidence: 0.3 })).hops[0].provenance).toBe("name-guess");
  });
});

describe("impact", () => {
  it("gives dependents, flows and tests", async () => {
    const answer = await ask(graphOf(shop), impact, { symbol: "persist" });

    expect(answer).toMatchObject({
      risk: "MEDIUM",
      testFiles: ["test/auth.test.ts"],
      tests: [{ name: "logs a user in" }],
    });
    expect(names(answer.flows[0].steps)).toEqual(["POST /login", "loginHandler", "createSession", "persist"]);
    expect(names(answer.dependents.map(({ symbol }) => symbol))).toContain("submit");
  });

  it("reaches those who call an implementation through its interface", async () => {
    const answer = await ask(graphOf(shapes), impact, { symbol: "Square.area" });

    expect(names(answer.dependents.map(({ symbol }) => symbol))).toEqual(["Shape.area", "total"]);
    expect(answer).toMatchObject({ risk: "LOW", gaps: { unresolvedCalls: [{ from: { name: "unknown" } }] } });
  });

  it("lists the calls through a Go interface that may reach a method", async () => {
    const graph = graphOf({
      "a.go":
        "package a\ntype Saver interface{ Save() }\ntype Disk int\nfunc (Disk) Save() {}\nfunc f(s Saver) { s.Save() }\n",
    });
    const { gaps } = await ask(graph, impact, { symbol: "Disk.Save" });

    expect(gaps.unresolvedCalls).toMatchObject([{ from: { name: "f" }, evidence: { text: "s.Save()" } }]);
  });

  it("gives a bounded answer for a hub, and says what was cut", async () => {
    const users = Array.from({ length: 3000 }, (_, at) => `function user${at}() { hub(); }`);
    const answer = await ask(graphOf({ "a.ts": ["function hub() {}", ...users].join("\n") }), impact, {
      symbol: "hub",
    });

    expect(answer).toMatchObject({
      risk: "CRITICAL",
      totals: { dependents: 3000 },
      omitted: { dependents: 2980, flows: 2995 },
    });
    expect(impact.render(answer)).toContain("2980 dependents");
    expect(JSON.stringify(answer).length).toBeLessThan(12_000);
  });
});

describe("explain", () => {
  it("answers a plain question in eight sections", async () => {
    const answer = await ask(graphOf(shop), explain, { question: "How does login create a session?" });

    expect(answer.primary_trace.map(({ from, to }) => `${from.name} ${to.name}`).slice(-2)).toEqual([
      "loginHandler createSession",
      "createSession persist",
    ]);
    expect(names(answer.matched_flows[0].steps)).toEqual([
      "POST /login",
      "loginHandler",
      "createSession",
      "persist",
    ]);
    expect(names(answer.related_tests)).toEqual(["logs a user in"]);
    expect(answer.uncertain_steps.unresolvedCalls).toHaveLength(1);
    expect(explain.render(answer).match(/^## /gm)).toHaveLength(8);
  });

  it("takes search syntax in a question as text", async () => {
    const answer = await ask(graphOf(shop), explain, { question: `"persist* NEAR( AND name: ^ ') --` });
    expect(answer.summary.symbols[0].name).toBe("persist");
  });

  it("says so when nothing matches", async () => {
    const answer = await ask(graphOf(shop), explain, { question: "where are invoices?" });
    expect(answer.summary).toEqual({ text: expect.stringContaining("Not found"), symbols: [] });
  });
});
