import { createRequire } from "node:module";
import { Language, Parser, type Tree, type TreeCursor } from "web-tree-sitter";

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

let runtime: Promise<void> | undefined;

/** Loads a grammar from the path of its `.wasm` file in an installed package. */
export async function loadGrammar(wasmFile: string): Promise<Parse> {
  runtime ??= Parser.init();
  await runtime;

  const language = await Language.load(createRequire(import.meta.url).resolve(wasmFile));
  const parser = new Parser().setLanguage(language);
  const types = keptTypes(language);

  return (source, fragment = source, offset = 0) => {
    const tree = parser.parse(fragment) as Tree;
    const cursor = tree.walk();

    try {
      const root = new SyntaxNode("root", null, offset, offset + fragment.length, source);
      copyChildren(root, { cursor, types, source, offset });
      return { root, errorAt: firstError(tree, offset) };
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

interface Copy {
  cursor: TreeCursor;
  /** By type id: the name of a type that is copied, or nothing. */
  types: (string | undefined)[];
  source: string;
  offset: number;
}

const errorTypeId = 0xffff;

function keptTypes(language: Language): (string | undefined)[] {
  return Array.from(language.types, (type, id) =>
    type && language.nodeTypeIsNamed(id) && !type.endsWith("comment") ? type : undefined,
  );
}

function copyChildren(parent: SyntaxNode, copy: Copy): void {
  const { cursor, types, source, offset } = copy;
  if (!cursor.gotoFirstChild()) return;

  parent.children = [];
  do {
    const id = cursor.nodeTypeId;
    const type = id === errorTypeId ? "ERROR" : types[id];
    if (type === undefined) continue;

    const { currentFieldName, startIndex, endIndex } = cursor;
    const node = new SyntaxNode(type, currentFieldName, startIndex + offset, endIndex + offset, source);
    parent.children.push(node);
    if (type !== "identifier") copyChildren(node, copy);
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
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
