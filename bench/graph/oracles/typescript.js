// Prints what the TypeScript checker says each call's name means, under the repository's own tsconfig.json.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { getCompilerOptionsFromTsConfig, Project, ts } from "ts-morph";

const root = process.argv[2];
const tsconfig = join(root, "tsconfig.json");
const paths = execFileSync("git", ["ls-files", "-z"], { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28 })
  .split("\0")
  .filter(
    (path) => /\.[cm]?[jt]sx?$/.test(path) && !path.endsWith(".min.js") && existsSync(join(root, path)),
  );
const tracked = new Set(paths);

const project = new Project({
  compilerOptions: {
    ...(existsSync(tsconfig) && getCompilerOptionsFromTsConfig(tsconfig).options),
    allowJs: true,
    jsx: ts.JsxEmit.Preserve,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  },
});
for (const path of paths) project.addSourceFileAtPath(join(root, path));

const program = project.getProgram().compilerObject;
const files = paths.map((path) => program.getSourceFile(join(root, path)));
const checker = program.getTypeChecker();

function placeOf(node) {
  const file = node.getSourceFile();
  const { line, character } = file.getLineAndCharacterOfPosition(node.getStart());
  return { file: relative(root, file.fileName), line: line + 1, column: character + 1 };
}

function nameIn(node) {
  if (!node) return undefined;
  if (ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node)) return nameIn(node.expression);
  if (ts.isPropertyAccessExpression(node)) return node.name;
  return ts.isIdentifier(node) ? node : undefined;
}

function calleeOf(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isDecorator(node)) return node.expression;
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  return ts.isJsxOpeningLikeElement(node) ? node.tagName : undefined;
}

/** The symbol that a declaration only renames. */
function renamed(node) {
  if (ts.isShorthandPropertyAssignment(node)) return checker.getShorthandAssignmentValueSymbol(node);
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    const holder = checker.getTypeAtLocation(node.parent).getNonNullableType();
    return holder.getProperty((node.propertyName ?? node.name).getText());
  }

  const isConstant = ts.isVariableDeclaration(node) && !node.type && node.parent.flags & ts.NodeFlags.Const;
  const assigned = ts.isBinaryExpression(node) ? node : ts.isPropertyAccessExpression(node) && node.parent;
  const value = isConstant || ts.isPropertyAssignment(node) ? node.initializer : assigned?.right;
  if (value && ts.isCallExpression(value) && value.expression.getText() === "require") {
    return checker.getSymbolAtLocation(value.arguments[0])?.exports?.get("export=");
  }

  const name = nameIn(value);
  return name && checker.getSymbolAtLocation(name);
}

/** The declarations of a name, then those of whatever it renames. */
function declarationChain(symbol, depth = 0) {
  const meant = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const declarations = meant?.declarations ?? [];
  if (declarations.length === 0 || depth > 16) return [];

  return [declarations, ...declarations.flatMap((one) => declarationChain(renamed(one), depth + 1))];
}

/** A parameter, or a variable inside a function or a block that is not given a function or a class directly. */
function isLocalValue(node) {
  if (ts.isParameter(node)) return !ts.isParameterPropertyDeclaration(node, node.parent);
  if (ts.isBindingElement(node)) return isLocalValue(ts.walkUpBindingElementsAndPatterns(node));
  if (!ts.isVariableDeclaration(node)) return false;

  const isDefinition =
    node.initializer && (ts.isFunctionLike(node.initializer) || ts.isClassExpression(node.initializer));
  return !isDefinition && !ts.isSourceFile(node.parent.parent.parent);
}

function report(name) {
  const chain = declarationChain(checker.getSymbolAtLocation(name));
  const inProject = (node) => tracked.has(placeOf(node).file);
  const places = (node) => [placeOf(ts.getNameOfDeclaration(node) ?? node), placeOf(node)];

  const targets = chain.flat().filter(inProject).flatMap(places);
  const isWanted = chain.at(-1)?.some((node) => inProject(node) && !isLocalValue(node)) ?? false;
  console.log(JSON.stringify({ ...placeOf(name), isKnown: chain.length > 0, isWanted, targets }));
}

function visit(node) {
  const name = nameIn(calleeOf(node));
  const isTag = name && ts.isJsxOpeningLikeElement(node) && /^[a-z]/.test(node.tagName.getText());

  if (name && !isTag && name.text !== "require") report(name);
  ts.forEachChild(node, visit);
}

files.forEach(visit);
