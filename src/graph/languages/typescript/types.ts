import type {
  Node,
  TSSignature,
  TSType,
  TSTypeAnnotation,
  TSTypeParameterDeclaration,
  TSTypeParameterInstantiation,
} from "oxc-parser";
import { emptyMembers, type Members, protocol, type Ref, refs, typeKey } from "../../terms.ts";
import { addOverload, readSignature } from "./functions.ts";
import type { Reader } from "./reader.ts";
import { childrenOf, keyName, type NodeOf, stringValue } from "./syntax.ts";

/** A term for a value of the annotated type. */
export function readAnnotation(reader: Reader, node: TSTypeAnnotation | null | undefined): Ref | undefined {
  return node ? readType(reader, node.typeAnnotation) : undefined;
}

export function readType(reader: Reader, node: Node): Ref {
  const { out } = reader;
  const read = (type: Node): Ref => readType(reader, type);

  switch (node.type) {
    case "TSTypeReference":
      return readTypeReference(reader, node.typeName, node.typeArguments);
    case "TSStringKeyword":
    case "TSTemplateLiteralType":
      return refs.string;
    case "TSNumberKeyword":
    case "TSBooleanKeyword":
    case "TSBigIntKeyword":
    case "TSSymbolKeyword":
    case "TSTypePredicate":
      return refs.scalar;
    case "TSLiteralType":
      return stringValue(node.literal) === undefined ? refs.scalar : refs.string;
    case "TSUndefinedKeyword":
    case "TSNullKeyword":
    case "TSVoidKeyword":
    case "TSNeverKeyword":
      return refs.nothing;
    case "TSThisType":
      return reader.receiver.value;
    case "TSUnionType":
      return out.union(node.types.map(read));
    case "TSIntersectionType":
      return out.intersection(node.types.map(read));
    case "TSArrayType":
      return out.builtin("Array", read(node.elementType));
    case "TSTupleType":
      return out.tuple(node.elementTypes.map(read));
    case "TSNamedTupleMember":
      return read(node.elementType);
    case "TSRestType":
      return out.member(read(node.typeAnnotation), protocol.element);
    case "TSOptionalType":
    case "TSParenthesizedType":
      return read(node.typeAnnotation);
    case "TSTypeOperator": {
      const operand = read(node.typeAnnotation);
      return node.operator === "keyof" ? refs.string : operand;
    }
    case "TSFunctionType":
      return readSignature(reader, node);
    case "TSConstructorType":
      return shapeWith(reader, protocol.construct, readSignature(reader, node));
    case "TSTypeLiteral":
      return out.add({ kind: "shape", members: readTypeMembers(reader, node.members), bases: [] });
    case "TSTypeQuery":
      return out.local(out.mention(readEntity(reader, node.exprName, false), node));
    case "TSImportType":
      return readImportType(reader, node);
    case "TSIndexedAccessType":
      return out.local(out.member(read(node.objectType), indexName(reader, node.indexType)));
    case "TSConditionalType":
      return reader.block(() => readConditional(reader, node));
    case "TSInferType":
      return reader.bind(typeKey(node.typeParameter.name.name), refs.unknown);
    case "TSMappedType":
      return reader.block(() => readMapped(reader, node));
    default:
      for (const child of childrenOf(node)) read(child);
      return refs.unknown;
  }
}

export function readTypeArguments(reader: Reader, node?: TSTypeParameterInstantiation | null): Ref[] {
  return node?.params.map((type) => readType(reader, type)) ?? [];
}

function readTypeReference(reader: Reader, name: Node, given: TSTypeParameterInstantiation | null): Ref {
  const { out } = reader;
  const typeArgs = readTypeArguments(reader, given);
  const [first] = typeArgs;

  if (name.type === "Identifier" && first !== undefined) {
    if (name.name === "ReturnType") return out.result(first);
    if (name.name === "Awaited") return out.unwrap(first, protocol.awaited);
    if (name.name === "InstanceType")
      return out.add({ kind: "call", callee: first, args: [], constructs: true });
  }
  return out.instance(out.mention(readEntity(reader, name, true), name), typeArgs);
}

/** A dotted name, whose last part is a type or a value. */
export function readEntity(reader: Reader, node: Node, isType: boolean): Ref {
  const { out } = reader;
  const key = (name: string): string => (isType ? typeKey(name) : name);

  if (node.type === "Identifier")
    return node.name === "this" ? reader.receiver.value : out.name(key(node.name));
  if (node.type === "ThisExpression") return reader.receiver.value;
  if (node.type === "TSImportType") return out.module(node.source.value);
  if (node.type === "TSQualifiedName")
    return out.member(readEntity(reader, node.left, false), key(node.right.name));

  if (node.type !== "MemberExpression" || node.property.type !== "Identifier") return refs.unknown;
  return out.member(readEntity(reader, node.object, false), key(node.property.name));
}

function readImportType(reader: Reader, node: NodeOf<"TSImportType">): Ref {
  const { out } = reader;
  const module = out.module(node.source.value);
  out.site("imports", module, node);

  if (node.qualifier?.type !== "Identifier") return refs.unknown;
  const type = out.member(module, typeKey(node.qualifier.name));
  return out.instance(type, readTypeArguments(reader, node.typeArguments));
}

function indexName(reader: Reader, index: TSType): string {
  if (index.type === "TSLiteralType" && index.literal.type === "Literal") return String(index.literal.value);

  readType(reader, index);
  return protocol.index;
}

/** Which branch applies is not worked out, so the type is either. */
function readConditional(reader: Reader, node: NodeOf<"TSConditionalType">): Ref {
  readType(reader, node.checkType);
  readType(reader, node.extendsType);
  return reader.out.union([readType(reader, node.trueType), readType(reader, node.falseType)]);
}

function readMapped(reader: Reader, node: NodeOf<"TSMappedType">): Ref {
  const { constraint, typeAnnotation } = node;
  reader.bind(typeKey(node.key.name), refs.unknown);

  // `{ [K in keyof T]: T[K] }` has the members of T.
  if (typeAnnotation?.type === "TSIndexedAccessType" && typeAnnotation.indexType.type === "TSTypeReference") {
    return readType(reader, typeAnnotation.objectType);
  }
  readType(reader, constraint);
  return shapeWith(reader, protocol.index, typeAnnotation ? readType(reader, typeAnnotation) : refs.unknown);
}

function shapeWith({ out }: Reader, name: string, value: Ref): Ref {
  return out.add({ kind: "shape", members: { [name]: out.local(value) }, bases: [] });
}

/** Binds type parameters in the present scope. */
export function readTypeParameters(reader: Reader, node?: TSTypeParameterDeclaration | null): Ref[] {
  const { out } = reader;

  return (node?.params ?? []).map((parameter) => {
    const ref = reader.bind(typeKey(parameter.name.name), out.reserve());
    const constraint = parameter.constraint ? readType(reader, parameter.constraint) : refs.unknown;
    const fallback = parameter.default ? readType(reader, parameter.default) : undefined;
    return out.fill(ref, { kind: "typeParameter", constraint, fallback });
  });
}

const typesWithOwnMembers = new Set(["interface", "type", "property"]);

export function readTypeMembers(reader: Reader, nodes: TSSignature[], members = emptyMembers()): Members {
  const { out } = reader;
  const container = typesWithOwnMembers.has(out.owner.fact.kind) ? out.owner.fact.shortName : undefined;

  for (const node of nodes) {
    if (node.type === "TSIndexSignature") {
      members[protocol.index] = out.local(readType(reader, node.typeAnnotation.typeAnnotation));
    } else if (
      node.type === "TSCallSignatureDeclaration" ||
      node.type === "TSConstructSignatureDeclaration"
    ) {
      const name = node.type === "TSCallSignatureDeclaration" ? protocol.call : protocol.construct;
      const signature = readSignature(reader, node);
      if (!addOverload(reader, members[name], signature)) members[name] = out.local(signature);
    } else {
      readNamedMember(reader, node, members, container);
    }
  }
  return members;
}

function readNamedMember(
  reader: Reader,
  node: NodeOf<"TSPropertySignature" | "TSMethodSignature">,
  members: Members,
  container: string | undefined,
): void {
  const { out } = reader;
  const name = keyName(node.key, node.computed);
  if (name === undefined) return;

  const spec = { name, container, span: node, nameSpan: node.key, exported: out.owner.fact.exported };
  if (node.type === "TSPropertySignature") {
    const value = readAnnotation(reader, node.typeAnnotation) ?? refs.unknown;
    const isPlainData = value !== refs.unknown && value <= refs.nothing;
    members[name] = isPlainData ? out.local(value) : out.declare({ ...spec, kind: "property" }, () => value);
  } else if (node.kind !== "set") {
    const signature = readSignature(reader, node);
    const value = node.kind === "get" ? out.result(signature) : signature;
    if (addOverload(reader, members[name], value)) return;
    members[name] = out.declare({ ...spec, kind: "method" }, () => value);
  }
}
