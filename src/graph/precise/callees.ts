import { ts } from "ts-morph";

export interface CheckedCall {
  /** The name that is called. */
  name: ts.Node;
  /** What the name stands for, with the names that it passes through: the last link first. */
  chain: ts.Declaration[][];
}

const longestChain = 16;

/** Every call in a file for which the checker knows what the called name means. */
export function checkedCalls(checker: ts.TypeChecker, file: ts.SourceFile): CheckedCall[] {
  const calls: CheckedCall[] = [];
  const pending: ts.Node[] = [file];

  for (const node of pending) {
    ts.forEachChild(node, (child) => void pending.push(child));

    const name = calledName(node);
    const chain = name ? chainOf(checker, name, node) : [];
    if (name && chain.length > 0) calls.push({ name, chain });
  }
  return calls;
}

function calledName(node: ts.Node): ts.Node | undefined {
  if (ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isDecorator(node))
    return lastName(node.expression);
  if (ts.isTaggedTemplateExpression(node)) return lastName(node.tag);
  return ts.isJsxOpeningLikeElement(node) ? lastName(node.tagName) : undefined;
}

function lastName(node: ts.Node): ts.Node | undefined {
  if (ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node)) return lastName(node.expression);
  if (ts.isPropertyAccessExpression(node)) return node.name;
  if (ts.isElementAccessExpression(node) && ts.isStringLiteralLike(node.argumentExpression))
    return node.argumentExpression;
  return ts.isIdentifier(node) || node.kind === ts.SyntaxKind.SuperKeyword ? node : undefined;
}

function chainOf(checker: ts.TypeChecker, name: ts.Node, call: ts.Node): ts.Declaration[][] {
  if (name.kind === ts.SyntaxKind.SuperKeyword && ts.isCallExpression(call)) {
    const inherited = checker.getResolvedSignature(call)?.declaration;
    return inherited ? [[inherited]] : [];
  }

  const chain: ts.Declaration[][] = [];
  let symbol = checker.getSymbolAtLocation(name);

  while (symbol && chain.length < longestChain) {
    const declared = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const declarations = declared.declarations?.filter(isValue) ?? [];
    if (declarations.length === 0) break;

    chain.unshift(declarations);
    symbol = declarations.length === 1 && declarations[0] ? aliasedBy(checker, declarations[0]) : undefined;
  }
  return chain;
}

function isValue(declaration: ts.Declaration): boolean {
  return (
    !ts.isInterfaceDeclaration(declaration) &&
    !ts.isTypeAliasDeclaration(declaration) &&
    !ts.isModuleDeclaration(declaration)
  );
}

/** What a declaration is only another name for: `const a = b`, `{ a }`, `{ a: b }` or `const { a } = b`. */
function aliasedBy(checker: ts.TypeChecker, node: ts.Declaration): ts.Symbol | undefined {
  if (ts.isShorthandPropertyAssignment(node)) return checker.getShorthandAssignmentValueSymbol(node);

  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken) {
    const owner = checker.getNonNullableType(checker.getTypeAtLocation(node.parent));
    return owner.getProperty((node.propertyName ?? node.name).getText());
  }

  const isConstant =
    ts.isVariableDeclaration(node) && !node.type && ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const;
  const value =
    isConstant || ts.isPropertyAssignment(node)
      ? (node as ts.HasExpressionInitializer).initializer
      : undefined;
  const name = value && lastName(value);
  return name && checker.getSymbolAtLocation(name);
}
