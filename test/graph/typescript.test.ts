import { describe, expect, it } from "vitest";
import { allEdges, edgesIn, graphOf } from "./projects.ts";

const mailer = "export class Mailer { send() {} }";

describe("no edge is made", () => {
  it("for a parameter that shadows an import", async () => {
    const calls = await edgesIn({
      "log.ts": "export function log() {}",
      "a.ts": `import { log } from "./log";
        function shadowed(log: () => void) { log(); }
        function plain() { log(); }`,
    });
    expect(calls).toEqual(["plain -> log.ts:log"]);
  });

  it("for the global Response beside a local interface of that name", async () => {
    const edges = await allEdges(
      graphOf({ "a.ts": "interface Response { ok: boolean }\nfunction f() { new Response(); }" }),
    );
    expect(edges).toEqual([]);
  });

  it("for a hoisted var, a catch variable or a later const that shadows a function", async () => {
    const calls = await edgesIn({
      "a.js": `function run() {}
        function a() { run(); if (a) { var run = other; } }
        function b() { try {} catch (run) { run(); } }
        function c(x) { const later = () => run(); const run = x; }`,
    });
    expect(calls).toEqual([]);
  });

  it("for a method of an untyped receiver, except as a guess that has to be asked for", async () => {
    const graph = graphOf({ "a.ts": `${mailer}\nfunction f(x) { x.send(); }` });

    expect(await allEdges(graph)).toEqual([]);
    expect(await allEdges(graph, 0.3)).toMatchObject([
      { to: { name: "Mailer.send" }, provenance: "name-guess", confidence: 0.3 },
    ]);
  });
});

describe("a method call goes to the receiver's type", () => {
  it("when two classes have one method name", async () => {
    const calls = await edgesIn({
      "mailer.ts": `${mailer}\nexport class Sms { send() {} }`,
      "a.ts": `import { Mailer } from "./mailer";
        class Notifier { constructor(private mailer: Mailer) {} send() { this.mailer.send(); } }`,
    });
    expect(calls).toEqual(["Notifier.send -> mailer.ts:Mailer.send"]);
  });

  it.each([
    [
      "an array's callback",
      "function f(all: Mailer[]) { all.filter(Boolean).forEach((one) => one.send()); }",
    ],
    ["a map's entries", "function f(all: Map<string, Mailer>) { for (const [, one] of all) one.send(); }"],
    ["a record", "function f(all: Record<string, Mailer>, key: string) { all[key]?.send(); }"],
    ["await", "declare const made: Promise<Mailer>; async function f() { (await made).send(); }"],
    [
      "a generic class",
      "interface Box<T> { item: T } function f(box: Box<Box<Mailer>>) { box.item.item.send(); }",
    ],
    ["destructuring", "function f({ inner: { one } }: { inner: { one: Mailer } }) { one.send(); }"],
    ["instanceof", "function f(x: unknown) { if (!(x instanceof Mailer)) return; x.send(); }"],
    [
      "a variable that is assigned later",
      "let one; beforeEach(() => { one = new Mailer(); }); function f() { one.send(); }",
    ],
    ["a constraint", "function f<T extends Mailer>(one: T) { one.send(); }"],
    [
      "an inferred type argument",
      "declare function get<T>(type: new () => T): T; function f() { get(Mailer).send(); }",
    ],
    [
      "a type guard",
      "declare function is(x: unknown): x is Mailer; function f(x: unknown) { is(x) && x.send(); }",
    ],
    [
      "the overload that fits",
      `declare function on(name: string): void; declare function on(listen: (one: Mailer) => void): void;
       function f() { on((one) => one.send()); }`,
    ],
    [
      "a fluent method of a base class",
      "class Base { self() { return this; } } class Own extends Base { one = new Mailer(); } function f(own: Own) { own.self().one.send(); }",
    ],
  ])("through %s", async (_, code) => {
    expect(await edgesIn({ "a.ts": `${mailer}\n${code}` })).toContain("f -> a.ts:Mailer.send");
  });

  it("through a constructor function's prototype", async () => {
    const calls = await edgesIn({
      "queue.js": `function Queue() {} Queue.prototype.push = function () { this.flush(); };
        Queue.prototype.flush = function () {}; module.exports = Queue;`,
      "a.js": `const Queue = require("./queue"); function f() { new Queue().push(); }`,
    });
    expect(calls).toEqual([
      "f -> queue.js:Queue",
      "f -> queue.js:Queue.push",
      "Queue.push -> queue.js:Queue.flush",
    ]);
  });
});

describe("imports are followed", () => {
  const lib = "export function impl() {}";
  const user = (specifier: string) => `import { impl } from "${specifier}"; function f() { impl(); }`;

  it("through an alias and an object of methods", async () => {
    const calls = await edgesIn({
      "lib.ts": "function impl() {} export const alias = impl; export const service = { run() {} };",
      "a.ts": `import { alias, service } from "./lib"; function f() { alias(); service.run(); }`,
    });
    expect(calls).toEqual(["f -> lib.ts:impl", "f -> lib.ts:service.run"]);
  });

  it.each([
    ["./a.js that means a.ts", "src/a.ts", { "main.ts": user("./src/a.js") }],
    [
      "a folder's index, with re-exports in a circle",
      "x/a.ts",
      { "main.ts": user("./x"), "x/index.ts": `export * from "."; export * from "./a";` },
    ],
    [
      "tsconfig paths from an extended file with comments",
      "src/a.ts",
      {
        "tsconfig.base.json": `\ufeff{ // shared\r\n"compilerOptions": { "paths": { "@/*": ["./src/*"], }, } }`,
        "app/tsconfig.json": `{ "extends": "../tsconfig.base.json" }`,
        "app/main.ts": user("@/a"),
      },
    ],
    [
      "a referenced tsconfig's baseUrl",
      "src/a.ts",
      {
        "tsconfig.json": `{ "references": [{ "path": "./tsconfig.app.json" }] }`,
        "tsconfig.app.json": `{ "compilerOptions": { "baseUrl": "src" } }`,
        "main.ts": user("a"),
      },
    ],
    [
      "a workspace package that exports its build",
      "packages/core/src/tools/a.ts",
      {
        "packages/core/package.json": `{ "name": "@shop/core", "exports": { "./*": { "import": "./dist/tools/*.js" } } }`,
        "packages/app/main.ts": user("@shop/core/a"),
      },
    ],
    [
      "a package's own imports",
      "src/a.ts",
      { "package.json": `{ "imports": { "#a": "./src/a.js" } }`, "main.ts": user("#a") },
    ],
  ])("for %s", async (_, path, files) => {
    expect(await edgesIn({ ...files, [path]: lib })).toEqual([`f -> ${path}:impl`]);
  });

  it("for a CommonJS module that passes on another, or is filled after it is exported", async () => {
    const calls = await edgesIn({
      "index.js": `module.exports = require("./create");`,
      "create.js": "module.exports = function create() {};",
      "app.js": "var app = (module.exports = {}); app.start = function () {};",
      "a.js": `function f() { require(".")(); require("./app").start(); }`,
    });
    expect(calls).toEqual(["f -> create.js:create", "f -> app.js:app.start"]);
  });

  it("for default exports, renamed re-exports and CommonJS", async () => {
    const calls = await edgesIn({
      "one.ts": "export default function one() {}",
      "two.cjs": "exports.two = function () {}; function three() {} module.exports.three = three;",
      "all.ts": `export { default as first } from "./one"; export * as rest from "./two.cjs";`,
      "a.ts": `import { first, rest } from "./all"; function f() { first(); rest.two(); rest.three(); }`,
    });
    expect(calls).toEqual(["f -> one.ts:one", "f -> two.cjs:two", "f -> two.cjs:three"]);
  });
});

it("puts a chained, a lazily imported and a called-back call at their own lines", async () => {
  const graph = graphOf({
    "lib.ts": "export function makeStore() { return { lookup() {} }; }\nexport function lazy() {}",
    "a.ts": `import { makeStore } from "./lib";
      async function f(items: string[]) {
        makeStore()
          .lookup();
        const { lazy } = await import("./lib");
        items.forEach(() => {
          lazy();
        });
      }`,
  });

  const calls = (await allEdges(graph)).filter(({ kind }) => kind === "calls");
  expect(calls.map(({ from, to, evidence }) => [from.name, to.name, evidence.line, evidence.text])).toEqual([
    ["f", "makeStore", 3, "makeStore()"],
    ["f", "lookup", 4, ".lookup()"],
    ["f", "lazy", 7, "lazy()"],
  ]);
});

it("records inheritance, components and data flow", async () => {
  const files = {
    "a.tsx": `interface Shape { area(): number }
      class Base {}
      class Square extends Base implements Shape { area() { return 1; } }
      const Badge = () => <b />;
      function read() {} function write(_: unknown) {}
      function Page() { const text = read(); write(text); return <Badge />; }`,
  };

  expect(await edgesIn(files, "extends")).toEqual(["Square -> a.tsx:Base"]);
  expect(await edgesIn(files, "implements")).toEqual(["Square -> a.tsx:Shape"]);
  expect(await edgesIn(files, "overrides")).toEqual(["Square.area -> a.tsx:Shape.area"]);
  expect(await edgesIn(files, "flows_to")).toEqual(["read -> a.tsx:write"]);
  expect(await edgesIn(files)).toContain("Page -> a.tsx:Badge");
});

it("reads names that every object has, circular types and very long chains", async () => {
  const calls = await edgesIn({
    "a.ts": `class A extends B { constructor() { super(); } __proto__() {} } class B extends A {}
      type Loop<T> = Loop<T[]>; const x = y, y = x;
      function f(a: A, loop: Loop<A>) { a.__proto__(); a.hasOwnProperty(); loop.z(); x(); }`,
    "b.ts": `function g() {} export const text = ${'"a" + '.repeat(1500)} g();`,
  });
  expect(calls).toEqual(expect.arrayContaining(["f -> a.ts:A.__proto__", "text -> b.ts:g"]));
});

it("lets a spread override the properties before it, and no others", async () => {
  const calls = await edgesIn({
    "a.ts": `const over = { run() {}, last() {} };
const merged = { run() {}, kept() {}, ...over, last() {} };
function use() { merged.run(); merged.kept(); merged.last(); }`,
  });
  expect(calls.toSorted()).toEqual([
    "use -> a.ts:merged.kept",
    "use -> a.ts:merged.last",
    "use -> a.ts:over.run",
  ]);
});

it("reads paths from a base.json that tsconfig.json extends", async () => {
  const calls = await edgesIn({
    "tsconfig.json": '{ "extends": "./base.json" }',
    "base.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    "src/a.ts": "export function a() {}",
    "b.ts": 'import { a } from "@/a";\nfunction b() { a(); }',
  });
  expect(calls).toEqual(["b -> src/a.ts:a"]);
});
