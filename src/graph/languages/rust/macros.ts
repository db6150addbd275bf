import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type Ref, refs } from "../../terms.ts";
import { readBlock, readExpression } from "./expressions.ts";
import { readItems } from "./items.ts";
import type { Reader } from "./reader.ts";

const quoting = /^(\w*quote\w*|stringify|cfg|concat|env)$/;
const neverReturns = /^(panic|unreachable|todo|unimplemented|bail)$/;
// Arguments are parsed only if they can hold a call, or start as an item does.
const call = /[\w>!](?<!\b(?:Some|Ok|Err))\(/;
const item =
  /^.\s*(#|\/[/*]|\w+!|(pub|fn|mod|use|impl|struct|enum|const|static|type|trait|unsafe|async|extern)\b)/;
// Each level parses its text again, so depth multiplies the work.
const deepestMacro = 4;

function nameOf(invocation: SyntaxNode): string {
  const name = invocation.field("macro");
  return (name?.field("name") ?? name)?.text ?? "";
}

/** Parses a macro's arguments as code, between the given brackets, with their offsets kept. */
function withArguments<T>(
  reader: Reader,
  node: SyntaxNode,
  brackets: string,
  read: (root: SyntaxNode) => T,
): T | undefined {
  const tokens = node.child("token_tree");
  if (!tokens || reader.macroDepth >= deepestMacro || quoting.test(nameOf(node))) return undefined;

  const fragment = `${brackets[0]}${tokens.text.slice(1, -1)}${brackets[1]};`;
  const { root } = reader.parse(reader.out.source, fragment, tokens.start);

  reader.macroDepth++;
  const result = read(root);
  reader.macroDepth--;
  return result;
}

/** Reads a macro among expressions. Macros are not expanded, but their arguments are usually code. */
export function readMacro(reader: Reader, node: SyntaxNode): Ref {
  const { out } = reader;
  const name = nameOf(node);
  const tokens = node.child("token_tree");
  const hasCall = call.test(tokens?.text ?? "");
  const isBlock = out.source[tokens?.start ?? 0] === "{";

  out.site("calls", out.result(out.name(macroKey(name))), node, node.field("macro")?.field("name")?.start);
  const value = hasCall
    ? withArguments(reader, node, isBlock ? "  " : "[]", (root) => {
        return isBlock ? readBlock(reader, root) : readExpression(reader, root.children[0]);
      })
    : undefined;

  if (name === "vec") return value ?? out.builtin("Array");
  return neverReturns.test(name) ? refs.nothing : refs.unknown;
}

/** Reads a macro among items. Those that only add conditions hold items themselves. */
export function readItemMacro(reader: Reader, node: SyntaxNode, read = readItems): void {
  if (!item.test(node.child("token_tree")?.text ?? "")) readMacro(reader, node);
  else withArguments(reader, node, "  ", (root) => read(reader, root.children));
}

export function macroKey(name: string): string {
  return `${name}!`;
}
