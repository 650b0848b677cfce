// Prints the symbols of a TypeScript tree and their uses, as the oracle's JSON
// facts. It asks the type checker about each identifier, and never uses the
// language service's find-references, which is what the servers under test run.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const UNRESOLVED = -1;

/**
 * @typedef {{name: string, container: string, kind: string, path: string, line: number,
 *   askable: boolean, related: number[]}} SymbolFact
 * @typedef {{name: string, path: string, line: number, symbol: number,
 *   declares?: boolean, global?: boolean}} Use
 */

/** @returns {ts.CompilerOptions} */
function compilerOptions() {
  if (!fs.existsSync("tsconfig.json")) {
    return { allowJs: true, target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.Preserve };
  }
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  return ts.parseJsonConfigFileContent(config, ts.sys, process.cwd()).options;
}

/** @type {string[]} */
const paths = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
const program = ts.createProgram(paths.map((p) => path.resolve(p)), compilerOptions());
const checker = program.getTypeChecker();

/** @type {Map<ts.SourceFile, string>} */
const sources = new Map();
for (const name of paths) {
  const source = program.getSourceFile(path.resolve(name));
  if (source) sources.set(source, name);
}

/** @type {SymbolFact[]} */
const symbols = [];
/** @type {Use[]} */
const uses = [];
/** @type {Map<ts.Node, number>} the symbol that each declaration declares */
const indexes = new Map();

/** @param {ts.Node} node */
function place(node) {
  const source = node.getSourceFile();
  const { line } = source.getLineAndCharacterOfPosition(node.getStart());
  return { path: sources.get(source) ?? "", line: line + 1 };
}

/**
 * @param {ts.Node} node
 * @returns {node is ts.ClassLikeDeclaration | ts.InterfaceDeclaration}
 */
function hasMembers(node) {
  return ts.isClassLike(node) || ts.isInterfaceDeclaration(node);
}

/**
 * @param {ts.Node} declaration
 * @returns {string} its kind, or "" if it is not asked about
 */
function kindOf(declaration) {
  if (ts.isMethodDeclaration(declaration) || ts.isMethodSignature(declaration)) {
    const owner = declaration.parent;
    return hasMembers(owner) && owner.name && ts.isSourceFile(owner.parent) ? "method" : "";
  }
  if (!declaration.parent || !ts.isSourceFile(declaration.parent)) return "";
  if (ts.isFunctionDeclaration(declaration)) return "function";
  if (ts.isClassDeclaration(declaration)) return "class";
  const isType = ts.isInterfaceDeclaration(declaration) || ts.isTypeAliasDeclaration(declaration);
  return isType ? "type" : "";
}

/**
 * Returns the index of a symbol, listing it on first sight.
 * @param {readonly ts.Declaration[]} declarations all of the symbol's declarations
 * @returns {number}
 */
function indexOf(declarations) {
  const first = declarations[0];
  const known = indexes.get(first);
  if (known !== undefined) return known;
  for (const declaration of declarations) indexes.set(declaration, symbols.length);
  const name = ts.getNameOfDeclaration(first);
  const kind = kindOf(first);
  const at = place(name ?? first);
  // A type merged with a value has two meanings, which tools may search separately.
  const single = declarations.every((d) => d.kind === first.kind && d.parent === first.parent);
  const named = name !== undefined && ts.isIdentifier(name);
  symbols.push({
    name: named ? name.text : "",
    container: hasMembers(first.parent) ? (first.parent.name?.text ?? "") : "",
    kind,
    ...at,
    askable: named && single && kind !== "" && at.path !== "",
    related: [],
  });
  return symbols.length - 1;
}

/**
 * Yields the inherited members that a member overrides or implements.
 * @param {ts.ClassLikeDeclaration | ts.InterfaceDeclaration} owner
 * @param {string} name
 * @returns {Generator<ts.Declaration>}
 */
function* overridden(owner, name) {
  for (const clause of owner.heritageClauses ?? []) {
    for (const base of clause.types) {
      yield* checker.getTypeAtLocation(base).getProperty(name)?.declarations ?? [];
    }
  }
}

/**
 * Visits every node, with the names inside documentation comments.
 * @param {ts.Node} node
 * @param {(node: ts.Node) => void} visit
 */
function walk(node, visit) {
  visit(node);
  const { jsDoc } = /** @type {{jsDoc?: ts.JSDoc[]}} */ (/** @type {unknown} */ (node));
  for (const comment of jsDoc ?? []) walk(comment, visit);
  ts.forEachChild(node, (child) => walk(child, visit));
}

/** @type {Set<string>} names that may lead to a listed symbol; resolving all others is slow */
const names = new Set();
/** @type {[ts.Node, ts.Declaration][]} */
const overrides = [];

/** @param {ts.Node} node */
function declare(node) {
  if (ts.isImportSpecifier(node) || ts.isExportSpecifier(node) || ts.isImportClause(node)) {
    if (node.name) names.add(node.name.text);
    return;
  }
  const isMember = node.parent && hasMembers(node.parent) && (ts.isClassElement(node) || ts.isTypeElement(node));
  if (!isMember && !kindOf(node)) return;
  const name = ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (node));
  if (!name || !ts.isIdentifier(name)) return;
  const declarations = checker.getSymbolAtLocation(name)?.declarations;
  if (!declarations?.length) return;
  if (symbols[indexOf(declarations)].askable) names.add(name.text);
  if (hasMembers(node.parent)) {
    for (const base of overridden(node.parent, name.text)) overrides.push([node, base]);
  }
}

/** Relates members that are joined by any chain of overriding, as servers search such a family as one. */
function relateFamilies() {
  /** @type {Map<number, Set<number>>} */
  const families = new Map();
  for (const [member, base] of overrides) {
    const pair = [indexes.get(member) ?? UNRESOLVED, indexOf([base])];
    const family = new Set(pair.flatMap((index) => [...(families.get(index) ?? [index])]));
    for (const index of family) families.set(index, family);
  }
  for (const [index, family] of families) {
    if (index !== UNRESOLVED) symbols[index].related = [...family].filter((other) => other !== index);
  }
}

/**
 * Whether a declaration may stand for a member of some other type: a property of an
 * object or type literal, a destructured property, or a constructor's parameter property.
 * @param {ts.Declaration} declaration
 */
function isStructural(declaration) {
  const { parent } = declaration;
  if (!parent) return false;
  return (
    ts.isObjectLiteralExpression(parent) ||
    ts.isTypeLiteralNode(parent) ||
    ts.isObjectBindingPattern(parent) ||
    ts.isParameterPropertyDeclaration(declaration, parent)
  );
}

/**
 * @param {ts.Identifier} node
 * @returns {number | undefined} undefined if it surely means no listed symbol
 */
function resolve(node) {
  if (node.flags & ts.NodeFlags.JSDoc) return UNRESOLVED;
  const shorthand = ts.isShorthandPropertyAssignment(node.parent) && node.parent.name === node;
  let symbol = shorthand ? checker.getShorthandAssignmentValueSymbol(node.parent) : checker.getSymbolAtLocation(node);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = symbol?.declarations ?? [];
  const found = new Set(declarations.map((declaration) => indexes.get(declaration)));
  if (found.size !== 1) return UNRESOLVED; // untyped, or a member of a union
  const [index] = found;
  return index ?? (shorthand || declarations.some(isStructural) ? UNRESOLVED : undefined);
}

/** @param {ts.Node} node */
function recordUse(node) {
  if (ts.isStringLiteralLike(node) && names.has(node.text)) {
    // x["name"] and Pick<T, "name"> are strings that the checker reads as code.
    uses.push({ name: node.text, ...place(node), symbol: UNRESOLVED });
  }
  if (ts.isConstructorDeclaration(node) && node.parent.name) {
    // Servers give a constructor as a second definition of its class.
    uses.push({ name: node.parent.name.text, ...place(node), symbol: UNRESOLVED });
  }
  if (!ts.isIdentifier(node) || !names.has(node.text)) return;
  const symbol = resolve(node);
  if (symbol === undefined) return;
  const { parent } = node;
  uses.push({
    name: node.text,
    ...place(node),
    symbol,
    declares: indexes.get(parent) === symbol && ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (parent)) === node,
    global: ts.isImportSpecifier(parent) && parent.name === node && !ts.isTypeOnlyImportDeclaration(parent),
  });
}

for (const source of sources.keys()) walk(source, declare);
relateFamilies();
for (const source of sources.keys()) walk(source, recordUse);
process.stdout.write(JSON.stringify({ files: [...sources.values()], symbols, uses }));
