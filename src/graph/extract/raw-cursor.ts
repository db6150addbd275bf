import { Parser, type Tree } from "web-tree-sitter";

type TreeFunction = (tree: number) => number;

/**
 * The cursor functions of web-tree-sitter's WebAssembly module. They work on the cursor that was made
 * last, which stays in the module's transfer buffer. The `TreeCursor` class copies it in and out for
 * every call, and that takes longer than the walk itself. This is why the package's version is pinned.
 */
export interface RawCursor {
  toFirstChild: TreeFunction;
  toNextSibling: TreeFunction;
  toParent: TreeFunction;
  typeId: TreeFunction;
  fieldId: TreeFunction;
  start: TreeFunction;
  end: TreeFunction;
  create: TreeFunction;
  free: TreeFunction;
}

let starting: Promise<RawCursor> | undefined;

/** Starts the runtime, once. */
export function startTreeSitter(): Promise<RawCursor> {
  starting ??= start();
  return starting;
}

async function start(): Promise<RawCursor> {
  // Emscripten puts the module's exports on the options object.
  const module: Record<string, TreeFunction> = {};
  await Parser.init(module);

  const exported = (name: string): TreeFunction => module[`_ts_tree_cursor_${name}_wasm`] as TreeFunction;
  return {
    toFirstChild: exported("goto_first_child"),
    toNextSibling: exported("goto_next_sibling"),
    toParent: exported("goto_parent"),
    typeId: exported("current_node_type_id"),
    fieldId: exported("current_field_id"),
    start: exported("start_index"),
    end: exported("end_index"),
    create: exported("new"),
    free: exported("delete"),
  };
}

/** Runs `walk` with the raw cursor at the tree's root. `walk` must call nothing else of the library. */
export function withCursor(cursor: RawCursor, tree: Tree, walk: (address: number) => void): void {
  const address = (tree as unknown as [number])[0];

  // Asking for the root leaves it in the transfer buffer, where a new cursor starts from.
  void tree.rootNode;
  cursor.create(address);

  try {
    walk(address);
  } finally {
    cursor.free(address);
  }
}
