import type { Expression, Node } from "oxc-parser";
import { cached } from "../../cached.ts";
import { emptyMembers, type Members, protocol, type Ref, refs } from "../../terms.ts";
import { readExpression } from "./expressions.ts";
import { readFunction } from "./functions.ts";
import type { Reader } from "./reader.ts";
import { isFunctionLiteral, type NodeOf, pathOf, uncast } from "./syntax.ts";

type Assignment = NodeOf<"AssignmentExpression">;

/** Reads an assignment, which in several forms declares something. */
export function readAssignment(reader: Reader, node: Assignment): Ref {
  const { out } = reader;
  const path = pathOf(node.left);
  const declared = path === undefined ? undefined : readDeclaring(reader, node, path);
  if (declared !== undefined) return declared;

  if (path !== undefined) reader.forget(path);
  const target = readExpression(reader, node.left);
  const value = readExpression(reader, node.right, target);

  if (node.left.type === "Identifier") reader.assign(out.scope.visible(node.left.name), value);
  return value;
}

function readDeclaring(reader: Reader, node: Assignment, path: string): Ref | undefined {
  const { out } = reader;
  const [root = "", ...rest] = path.replace(/^module\.exports\b/, "exports").split(".");
  const [name] = rest.slice(-1);

  if (root === "exports" && rest.length <= 1 && out.scope.visible(root) === undefined) {
    return readExport(reader, node, name);
  }
  if (name === undefined || node.operator !== "=") return undefined;
  if (root === "this") return rest.length === 1 ? readField(reader, node, name) : undefined;

  if (rest[0] === "prototype" && rest.length <= 2) return readPrototype(reader, node, root, rest[1]);
  const isDeclaration = rest.length === 1 && out.scope === out.fileScope && isFunctionLiteral(node.right);
  return isDeclaration ? readAttached(reader, node, root, name) : undefined;
}

/** `module.exports = …` and `exports.name = …`. */
function readExport(reader: Reader, node: Assignment, name: string | undefined): Ref {
  const { out } = reader;
  const { right } = node;
  const ownName = "id" in right ? right.id?.name : undefined;

  const isAlias = pathOf(right) !== undefined || right.type === "AssignmentExpression";
  const isTable = name === undefined && !isFunctionLiteral(right) && right.type !== "ClassExpression";
  const value =
    isAlias || isTable
      ? readExpression(reader, right)
      : declareValue(reader, node, { name: name ?? ownName ?? "default", exported: true });

  // Compiled modules start with `exports.a = exports.b = void 0`.
  if (right.type !== "UnaryExpression") out.exports.names[name ?? protocol.wholeModule] = out.alias(value);
  return value;
}

/** `this.name = …`, in a JavaScript class or constructor function, or to a field with no type. */
function readField(reader: Reader, node: Assignment, name: string): Ref | undefined {
  const { fields } = reader.receiver;
  if (!fields) return undefined;

  const earlier = fields.members[name];
  if (earlier === undefined && reader.isJavaScript) {
    if (isFunctionLiteral(node.right)) {
      fields.members[name] = declareValue(reader, node, { name, container: fields.container });
      return fields.members[name];
    }
    const spec = { name, container: fields.container, span: node, nameSpan: nameOf(node) };
    fields.members[name] = reader.out.declare({ ...spec, kind: "property" }, () => reader.evolve());
  }

  reader.forget(`this.${name}`);
  const value = readExpression(reader, node.right, reader.out.member(reader.receiver.value, name));
  reader.assign(fields.members[name], value);
  return value;
}

/** `Type.prototype.name = …` and `Type.prototype = { … }`. */
function readPrototype(reader: Reader, node: Assignment, type: string, name: string | undefined): Ref {
  const { out } = reader;

  if (name === undefined) {
    const value = readExpression(reader, node.right);
    attach(reader, type, "prototype", value);
    return value;
  }

  const members = prototypeMembers(reader, type);
  const self = out.add({ kind: "call", callee: out.name(type), args: [], constructs: true });
  const isAlias = pathOf(node.right) !== undefined;
  members[name] = isAlias
    ? readExpression(reader, node.right)
    : declareValue(reader, node, { name, container: type }, self);
  return members[name];
}

/** The members of the objects that a constructor function makes. */
export function prototypeMembers(reader: Reader, type: string): Members {
  return cached(reader.prototypes, type, () => {
    const members = emptyMembers();
    attach(reader, type, "prototype", reader.out.add({ kind: "shape", members, bases: [] }));
    return members;
  });
}

/** `holder.name = function …`, at the top of a file. */
function readAttached(reader: Reader, node: Assignment, holder: string, name: string): Ref {
  const { out } = reader;
  const method = declareValue(reader, node, { name, container: holder }, out.name(holder));

  attach(reader, holder, name, method);
  return method;
}

function attach(reader: Reader, holder: string, name: string, member: Ref): void {
  const { out } = reader;

  out.later(() => {
    const ref = out.scope.visible(holder) ?? refs.unknown;
    const declaration = out.terms[ref];
    if (declaration?.kind !== "declaration" || declaration.alias) return;

    const members = cached(reader.attached, ref, () => {
      const added = emptyMembers();
      const shape = out.add({ kind: "shape", members: added, bases: [] });
      declaration.value = out.intersection([declaration.value, shape]);
      return added;
    });
    const earlier = members[name];
    members[name] =
      earlier !== undefined && name === "prototype" ? out.intersection([earlier, member]) : member;
  });
}

interface Naming {
  name: string;
  container?: string;
  exported?: boolean;
}

function declareValue(reader: Reader, node: Assignment, naming: Naming, self?: Ref): Ref {
  const { right } = node;
  const kind = kindOfValue(right, naming.container !== undefined);
  const bodyStart = isFunctionLiteral(right) ? right.body?.start : undefined;

  return reader.out.declare({ ...naming, kind, span: node, nameSpan: nameOf(node), bodyStart }, () => {
    if (self === undefined || right.type !== "FunctionExpression") return readExpression(reader, right);
    return readFunction(reader, right, { receiver: { value: self } });
  });
}

function nameOf({ left }: Assignment): Node {
  return left.type === "MemberExpression" ? left.property : left;
}

export function kindOfValue(
  node: Expression | null,
  isMember: boolean,
): "class" | "method" | "function" | "property" | "variable" {
  const value = node && uncast(node);

  if (value?.type === "ClassExpression") return "class";
  if (isFunctionLiteral(value)) return isMember ? "method" : "function";
  return isMember ? "property" : "variable";
}
