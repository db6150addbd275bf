import { Scope } from "../../extract/scope.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type FunctionTerm, type Ref, refs } from "../../terms.ts";
import { isPublic } from "./assignments.ts";
import { nameStart, readCall, readCallee, readExpression } from "./expressions.ts";
import type { Reader } from "./reader.ts";
import { readBlock } from "./statements.ts";
import { readType, readTypeParameters } from "./types.ts";

/** The name under which a pytest fixture is bound, which no Python name can collide with. */
export const fixturePrefix = "fixture ";

interface Style {
  /** What the first parameter is, if it takes no argument. */
  receiver: Ref | undefined;
  /** Whether pytest fills the parameters from the fixtures of the same names. */
  takesFixtures: boolean;
}

export function readDecorators(reader: Reader, decorators: SyntaxNode[]): void {
  for (const { children } of decorators) {
    const [value] = children;
    if (value?.type === "call") readCall(reader, value, true);
    else if (value)
      reader.out.site("calls", reader.out.result(readCallee(reader, value)), value, nameStart(value));
  }
}

export function docstring(definition: SyntaxNode): string | undefined {
  const first = definition.field("body")?.children[0]?.children[0];
  const content = first?.type === "string" ? first.child("string_content") : undefined;
  return content?.text.slice(0, 1000).replace(/\s+/g, " ").trim();
}

export function readFunctionDefinition(reader: Reader, node: SyntaxNode, whole: SyntaxNode): void {
  const { out } = reader;
  const nameSpan = node.field("name") ?? node;
  const name = nameSpan.text;
  const decorators = whole === node ? [] : whole.children.slice(0, -1);
  const marks = decorators.map(({ text }) => /^@\s*(?:[\w.]*\.)?(\w+)/.exec(text)?.[1] ?? "");
  const owner = out.scope === reader.class?.scope ? reader.class : undefined;

  const isTest = out.owner.fact.test && name.startsWith("test");
  const style = {
    receiver: receiverOf(reader, name, marks),
    takesFixtures: isTest || marks.includes("fixture"),
  };
  if (marks.includes("overload") && !out.path.endsWith(".pyi")) {
    reader.overloads.set(name, [...(reader.overloads.get(name) ?? []), readFunction(reader, node, style)]);
    return;
  }

  const isProperty = marks.some((mark) => /property$|^(setter|deleter)$/.test(mark));
  const memberKind = isProperty ? "property" : name === "__init__" ? "constructor" : "method";
  const spec = {
    name,
    kind: isTest ? "test" : owner ? memberKind : "function",
    container: owner?.name,
    span: whole,
    nameSpan,
    bodyStart: (node.field("return_type") ?? node.field("parameters"))?.end,
    exported: isPublic(name) && (owner ? out.owner.fact.exported : out.scope === out.fileScope),
    doc: docstring(node),
  } as const;

  const declaration = out.declare(spec, () => {
    readDecorators(reader, decorators);
    const implementation = readFunction(reader, node, style);
    const value = out.intersection([...(reader.overloads.get(name) ?? []), implementation]);
    return isProperty ? out.result(value) : value;
  });
  reader.overloads.delete(name);

  if (marks.includes("setter") || marks.includes("deleter")) return;
  reader.bind(name, declaration);
  if (marks.includes("fixture") && !owner) bindFixture(reader, name, declaration);
  if (owner)
    out.overrides(declaration, out.member(out.add({ kind: "super", of: owner.self }), name), nameSpan);
  if (owner && name === "__init__") out.site("initialized_by", declaration, nameSpan);
}

/** The fixture's own symbol, with the value that it returns or yields. */
function bindFixture(reader: Reader, name: string, fixture: Ref): void {
  const { out } = reader;
  const symbol = out.symbolOf(fixture);
  const value = out.unwrap(out.result(fixture), "__yielded");
  if (symbol) reader.bind(fixturePrefix + name, out.declaration(symbol, value));
}

function receiverOf({ out, class: open }: Reader, name: string, marks: string[]): Ref | undefined {
  if (out.scope !== open?.scope || marks.includes("staticmethod")) return undefined;

  const takesClass = marks.includes("classmethod") || name === "__new__" || name === "__init_subclass__";
  return takesClass ? out.add({ kind: "classOf", value: open.self }) : open.self;
}

export function readLambda(reader: Reader, node: SyntaxNode): Ref {
  return readFunction(reader, node, { receiver: undefined, takesFixtures: false });
}

function readFunction(reader: Reader, node: SyntaxNode, style: Style): Ref {
  const { out, selfName, yields } = reader;
  const scope = new Scope("hoisted", out.scope === reader.class?.scope ? reader.class.outer : out.scope);

  const term = out.scoped("sequential", () => readSignature(reader, node, style, scope));
  reader.yields = [];
  const returns = out.within(scope, () =>
    out.returnsOf(() => {
      const body = node.field("body");
      if (node.type === "lambda") out.returns.push(readExpression(reader, body));
      else readBlock(reader, body);
    }),
  );

  if (!node.field("return_type")) {
    term.returns =
      reader.yields.length > 0 ? out.builtin("Iterator", out.union(reader.yields)) : out.union(returns);
  }
  reader.selfName = selfName;
  reader.yields = yields;
  return out.add(term);
}

/** Annotations and defaults are read outside the function, and the names are bound in its `body`. */
function readSignature(reader: Reader, node: SyntaxNode, style: Style, body: Scope): FunctionTerm {
  const { out } = reader;
  const typeParameters = readTypeParameters(reader, node.field("type_parameters"));
  const term: FunctionTerm = {
    kind: "function",
    typeParameters,
    parameters: [],
    least: 0,
    variadic: false,
    returns: refs.unknown,
  };
  const nodes = node.field("parameters")?.children ?? [];

  for (const [position, parameter] of nodes.entries()) {
    const target = /^(typed|default)/.test(parameter.type) ? (parameter.children[0] ?? parameter) : parameter;
    const isPlain = target.type === "identifier";
    const name = (isPlain ? target : target.children[0])?.text;
    if (name === undefined) continue;

    if (position === 0 && isPlain && style.receiver !== undefined) {
      reader.selfName = name;
      body.names.set(name, out.local(style.receiver));
      continue;
    }

    const value = readParameterValue(reader, parameter, style.takesFixtures ? name : undefined);
    body.names.set(name, out.local(isPlain ? value : out.builtin("dict", value, value)));
    if (isPlain) term.parameters.push(parameter.field("type") ? value : refs.unknown);
    else term.variadic = true;
  }

  if (term.variadic) term.parameters.push(refs.unknown);
  term.returns = readType(reader, node.field("return_type"));
  return term;
}

function readParameterValue(reader: Reader, parameter: SyntaxNode, fixtureName: string | undefined): Ref {
  const { out } = reader;
  const annotation = parameter.field("type");
  const fixture = fixtureName && out.mention(out.name(fixturePrefix + fixtureName), parameter);

  // A default is one of the values that the parameter can have, and says nothing of the others.
  readExpression(reader, parameter.field("value"));
  return annotation ? readType(reader, annotation) : fixture || refs.unknown;
}
