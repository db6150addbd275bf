import { createRequire } from "node:module";
import { Language, Parser, type Tree } from "web-tree-sitter";
import { type RawCursor, startTreeSitter, withCursor } from "./raw-cursor.ts";

const noChildren: SyntaxNode[] = [];

/** A named node of a tree-sitter tree, copied out of WebAssembly so that reading it is cheap. */
export class SyntaxNode {
  children: SyntaxNode[] = noChildren;

  constructor(
    readonly type: string,
    /** The grammar's name for this node's place in its parent. */
    readonly role: string | null,
    readonly start: number,
    readonly end: number,
    private readonly source: string,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  field(role: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.role === role) return child;
    return undefined;
  }

  fields(role: string): SyntaxNode[] {
    return this.children.filter((child) => child.role === role);
  }

  child(type: string): SyntaxNode | undefined {
    return this.children.find((child) => child.type === type);
  }
}

export interface SyntaxTree {
  root: SyntaxNode;
  /** The offset of the first syntax error. */
  errorAt: number | undefined;
}

/** Parses a source, or a `fragment` that stands at `offset` in it. Comments are left out. */
export type Parse = (source: string, fragment?: string, offset?: number) => SyntaxTree;

/** Loads a grammar from the path of its `.wasm` file in an installed package. Nodes of the `opaque` types get no children. */
export async function loadGrammar(wasmFile: string, opaque: RegExp): Promise<Parse> {
  const cursor = await startTreeSitter();

  const language = await Language.load(createRequire(import.meta.url).resolve(wasmFile));
  const parser = new Parser().setLanguage(language);
  const types = keptTypes(language);
  const isOpaque = types.map((type) => opaque.test(type ?? ""));
  const roles = Array.from(language.fields, (role) => (role ? interned(role) : null));

  return (source, fragment = source, offset = 0) => {
    const tree = parser.parse(fragment) as Tree;

    try {
      const root = new SyntaxNode("root", null, offset, offset + fragment.length, source);
      withCursor(cursor, tree, (address) =>
        copyChildren(root, { cursor, address, types, isOpaque, roles, source, offset }),
      );
      return { root, errorAt: firstError(tree, offset) };
    } finally {
      tree.delete();
    }
  };
}

interface Copy {
  cursor: RawCursor;
  address: number;
  /** By field id. */
  roles: (string | null)[];
  /** By type id: the name of a type that is copied, or nothing. */
  types: (string | undefined)[];
  isOpaque: boolean[];
  source: string;
  offset: number;
}

const errorTypeId = 0xffff;

function keptTypes(language: Language): (string | undefined)[] {
  return Array.from(language.types, (type, id) =>
    type && language.nodeTypeIsNamed(id) && !type.endsWith("comment") ? interned(type) : undefined,
  );
}

function copyChildren(parent: SyntaxNode, copy: Copy): void {
  const { cursor, address, types, isOpaque, roles, source, offset } = copy;
  if (!cursor.toFirstChild(address)) return;

  parent.children = [];
  do {
    const id = cursor.typeId(address);
    const type = id === errorTypeId ? "ERROR" : types[id];
    if (type === undefined) continue;

    const role = roles[cursor.fieldId(address)] ?? null;
    const node = new SyntaxNode(
      type,
      role,
      cursor.start(address) + offset,
      cursor.end(address) + offset,
      source,
    );
    parent.children.push(node);
    if (!isOpaque[id]) copyChildren(node, copy);
  } while (cursor.toNextSibling(address));
  cursor.toParent(address);
}

function firstError(tree: Tree, offset: number): number | undefined {
  let node = tree.rootNode;
  if (!node.hasError) return undefined;

  for (
    let inner = node as typeof node | undefined;
    inner;
    inner = inner.children.find((child) => child.hasError)
  ) {
    node = inner;
  }
  return node.startIndex + offset;
}

/** V8 compares a string that has been a property's name by address, as it does a literal. */
function interned(text: string): string {
  return Object.keys({ [text]: true })[0] as string;
}
