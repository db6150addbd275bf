/**
 * Terms are the language-neutral form of a file's expressions, types and declarations. A reader
 * writes them from one file alone; the resolver evaluates them across files.
 */

/** The position of a term in its file's list. */
export type Ref = number;

/** Names to declarations. Where a language keeps types and values apart, a type's name is a `typeKey`. */
export type Members = Record<string, Ref>;

export interface FunctionTerm {
  kind: "function";
  typeParameters: Ref[];
  parameters: Ref[];
  /** How many arguments a call needs. */
  least: number;
  /** Whether the last parameter takes all further arguments. It then holds the type of one of them. */
  variadic: boolean;
  returns: Ref;
  /** The type that a true result proves of the first argument. */
  guard?: Ref;
}

export interface ClassTerm {
  kind: "class";
  name: string;
  typeParameters: Ref[];
  /** Instances of the types that members are inherited from. */
  bases: Ref[];
  members: Members;
  /** The members of the class itself, where they differ from those of its instances. */
  statics?: Members;
}

/** Methods declared apart from their type. */
export interface ExtensionTerm {
  kind: "extension";
  target: Ref;
  trait?: Ref;
  members: Members;
}

export interface CallTerm {
  kind: "call";
  callee: Ref;
  args: Ref[];
  typeArgs?: Ref[];
  keywords?: Members;
  constructs?: true;
  /** Set when the call decorates the symbol that holds it. */
  decorator?: true;
}

export interface DeclarationTerm {
  kind: "declaration";
  value: Ref;
  /** The key of the symbol that this declares. Locals have none. */
  symbol?: string;
  /** Set when this is only another name for its value, as an import is. */
  alias?: true;
}

/** What a module offers: its own names, then those of the modules that it re-exports whole. */
export interface NamespaceTerm {
  kind: "namespace";
  names: Members;
  stars: Ref[];
}

export type Term =
  | FunctionTerm
  | ClassTerm
  | ExtensionTerm
  | CallTerm
  | DeclarationTerm
  | NamespaceTerm
  | { kind: "unknown" }
  | { kind: "primitive"; name: "string" | "scalar" | "nothing" }
  /** A string that may be a route's path or an HTTP method. */
  | { kind: "text"; parts: (string | Ref)[] }
  /** A name that no scope binds. It is sought `within` a namespace, then in the prelude, then is `otherwise`. */
  | { kind: "global"; name: string; within: Ref; otherwise?: Ref }
  | { kind: "builtin"; name: string }
  | { kind: "module"; specifier: string }
  | { kind: "member"; object: Ref; name: string }
  /** The member if the value has it, and otherwise the value. */
  | { kind: "unwrap"; value: Ref; name: string }
  | { kind: "instance"; type: Ref; typeArgs?: Ref[] }
  | { kind: "classOf"; value: Ref }
  | { kind: "shape"; members: Members; bases: Ref[] }
  | { kind: "typeAlias"; typeParameters: Ref[]; value: Ref }
  | { kind: "typeParameter"; constraint: Ref; fallback?: Ref }
  /** The receiver of a method: an instance `of` a type, or of whichever subtype the caller has. */
  | { kind: "self"; of: Ref }
  | { kind: "super"; of: Ref }
  | { kind: "union" | "intersection" | "tuple"; items: Ref[] }
  /** The type that a call expects at a position, from which a callback's parameters get theirs. */
  | { kind: "expected"; call: Ref; position: number }
  | { kind: "parameterOf"; callee: Ref; position: number }
  /** A value at a place where the `guard` function has accepted it. */
  | { kind: "narrowed"; value: Ref; guard: Ref };

/** The fields of a term that hold a number which is not a `Ref`. */
export const plainNumberFields: ReadonlySet<string> = new Set(["least", "position"]);

/** Every file starts with these terms. */
export const refs = { unknown: 0, string: 1, scalar: 2, nothing: 3, module: 4 } as const;

/** Member names that stand for syntax. Preludes declare them on the language's own containers. */
export const protocol = {
  call: "__call__",
  construct: "__construct",
  index: "__index",
  element: "__element",
  key: "__key",
  awaited: "__awaited",
  /** Where a smart pointer's missing members are found. */
  pointee: "__pointee",
  /** The value that replaces a module, as `module.exports` does. */
  wholeModule: "=",
} as const;

export function typeKey(name: string): string {
  return `:${name}`;
}

export function extensionKey(typeName: string): string {
  return `impl ${typeName}`;
}

/** The key of a shared name that counts only where no other file declares it. */
export function fallbackKey(name: string): string {
  return `${name}?`;
}

/** A table in which `constructor` and `__proto__` are names like any other. */
export function emptyMembers(): Members {
  return Object.create(null);
}

export function memberRef(members: Members, name: string): Ref | undefined {
  return Object.hasOwn(members, name) ? members[name] : undefined;
}
