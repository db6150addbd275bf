import type { ObjectMethodProperty, ObjectProperty } from "oxc-parser";
import { emptyMembers, protocol, type Ref, refs } from "../../terms.ts";
import { readExpression } from "./expressions.ts";
import { readFunction } from "./functions.ts";
import type { Reader, Receiver } from "./reader.ts";
import { isFunctionLiteral, keyName, type NodeOf, pathOf, uncast } from "./syntax.ts";

const holders = new Set(["variable", "property"]);
const takesExpectedType = /^(Object|Array|Conditional)Expression$/;

export function readObject(reader: Reader, node: NodeOf<"ObjectExpression">, expected?: Ref): Ref {
  const { out } = reader;
  const ref = out.reserve();
  let members = emptyMembers();
  const bases: Ref[] = [];
  const receiver = { value: expected === undefined ? ref : out.intersection([expected, ref]) };

  for (const property of node.properties) {
    if (property.type === "SpreadElement") {
      // What is spread overrides the properties before it.
      if (Object.keys(members).length > 0) bases.unshift(out.add({ kind: "shape", members, bases: [] }));
      members = emptyMembers();
      bases.unshift(readExpression(reader, property.argument));
      continue;
    }

    const name = keyName(property.key, property.computed);
    if (name === undefined) readExpression(reader, property.key);

    const declaration = readProperty(reader, property, name, receiver, expected);
    if (name !== undefined && property.kind !== "set") members[name] = declaration;
  }
  return out.fill(ref, { kind: "shape", members, bases });
}

function readProperty(
  reader: Reader,
  property: ObjectProperty | ObjectMethodProperty,
  name: string | undefined,
  receiver: Receiver,
  expectedObject?: Ref,
): Ref {
  const { out } = reader;
  const { value } = property;
  const expectedValue = (): Ref | undefined =>
    expectedObject === undefined ? undefined : out.member(expectedObject, name ?? protocol.index);

  if (name !== undefined && isFunctionLiteral(value)) {
    const expected = expectedValue();
    const { kind, shortName, exported } = out.owner.fact;
    const container = holders.has(kind) ? shortName : undefined;
    const place = { span: property, nameSpan: property.key, bodyStart: value.body?.start };

    const declaration = out.declare(
      { ...place, name, kind: "method", container, exported: exported && !!container },
      () => {
        if (expected !== undefined) out.site("overrides", expected, property.key);
        if (value.id) return readExpression(reader, value, expected);

        const isArrow = value.type === "ArrowFunctionExpression";
        const method = readFunction(reader, value, { expected, receiver: isArrow ? undefined : receiver });
        return property.kind === "get" ? out.result(method) : method;
      },
    );
    return container ? declaration : out.mention(declaration, property.key);
  }

  const isTyped = takesExpectedType.test(value.type) || isFunctionLiteral(value);
  const read = readExpression(reader, value, isTyped ? expectedValue() : undefined);
  if (read <= refs.nothing || pathOf(value) !== undefined) return read;

  // What a call made may be a function, which only this property names.
  if (name === undefined || uncast(value).type !== "CallExpression" || out.owner.fact.kind !== "variable")
    return read;
  const container = out.owner.fact.shortName;
  return out.declare(
    { name, kind: "property", container, span: property, nameSpan: property.key },
    () => read,
  );
}
