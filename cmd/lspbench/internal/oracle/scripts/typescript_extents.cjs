// Prints the declarations of TypeScript and JavaScript files and their lines, as
// the compiler's parser gives them. The one argument names a JSON list of files.
// The output maps each file to its declarations, or to null if it does not parse.
"use strict";

const fs = require("node:fs");
const ts = require("typescript");

/**
 * @typedef {{name: string, kind: string, line: number, start: number, end: number,
 *   local: boolean, unnamedOwner: boolean}} Extent
 * @typedef {{name: ts.Node, kind: string, whole: ts.Node}} Declaration
 */

/** The nodes that are a declaration whenever they have a name. */
const kinds = new Map([
  [ts.SyntaxKind.FunctionDeclaration, "function"],
  [ts.SyntaxKind.ClassDeclaration, "class"],
  [ts.SyntaxKind.InterfaceDeclaration, "type"],
  [ts.SyntaxKind.TypeAliasDeclaration, "type"],
  [ts.SyntaxKind.EnumDeclaration, "type"],
  [ts.SyntaxKind.EnumMember, "field"],
  [ts.SyntaxKind.MethodDeclaration, "function"],
  [ts.SyntaxKind.GetAccessor, "function"],
  [ts.SyntaxKind.SetAccessor, "function"],
  [ts.SyntaxKind.MethodSignature, "signature"],
  [ts.SyntaxKind.PropertySignature, "field"],
]);

/**
 * Reports the parentheses and assertions that leave a value what it is.
 * @param {ts.Node} node
 * @returns {node is ts.ParenthesizedExpression | ts.AssertionExpression
 *   | ts.SatisfiesExpression | ts.NonNullExpression}
 */
function isWrapper(node) {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node)
  );
}

/**
 * @param {ts.Node} node
 * @returns {node is ts.BinaryExpression}
 */
function isAssignment(node) {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

/**
 * Returns "function" or "class" for a value that is written as one.
 * @param {ts.Node | undefined} value
 * @returns {string | undefined}
 */
function kindOfValue(value) {
  if (!value) return undefined;
  if (isWrapper(value)) return kindOfValue(value.expression);
  if (ts.isArrowFunction(value) || ts.isFunctionExpression(value)) return "function";
  return ts.isClassExpression(value) ? "class" : undefined;
}

/**
 * Returns the node that a value is given to.
 * @param {ts.Node} value
 * @returns {ts.Node}
 */
function holderOf(value) {
  return isWrapper(value.parent) ? holderOf(value.parent) : value.parent;
}

/**
 * Reports whether a node is inside a function or a block.
 * @param {ts.Node} node
 */
function isLocal(node) {
  const around = ts.findAncestor(
    node.parent,
    (n) => ts.isFunctionLike(n) || ts.isBlock(n) || ts.isCaseBlock(n) || ts.isCatchClause(n) || ts.isIterationStatement(n, false),
  );
  return around !== undefined;
}

/**
 * Reports a member of a type literal, other than a literal that a type alias names.
 * @param {ts.Node} node
 */
function hasUnnamedOwner(node) {
  if (!ts.isTypeLiteralNode(node.parent)) return false;
  let owner = node.parent.parent;
  while (ts.isUnionTypeNode(owner) || ts.isIntersectionTypeNode(owner) || ts.isParenthesizedTypeNode(owner)) {
    owner = owner.parent;
  }
  return !ts.isTypeAliasDeclaration(owner);
}

/**
 * @param {ts.Node} node
 * @param {ts.SyntaxKind} kind
 * @returns {ts.Node | undefined}
 */
function keyword(node, kind) {
  const modifiers = ts.canHaveModifiers(node) ? (ts.getModifiers(node) ?? []) : [];
  return [...modifiers, ...node.getChildren()].find((child) => child.kind === kind);
}

/**
 * @param {ts.VariableDeclaration | ts.BindingElement} node
 * @returns {Declaration | undefined}
 */
function variable(node) {
  const declarator = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
  if (!ts.isIdentifier(node.name) || !ts.isVariableDeclarationList(declarator.parent)) return undefined;
  if (isRequire(declarator.initializer)) return undefined; // It is an import.
  const kind = (node === declarator && kindOfValue(node.initializer)) || "variable";
  if (kind === "variable" && isLocal(node)) return undefined;
  const list = declarator.parent;
  const isAlone = list.declarations.length === 1 && ts.isVariableStatement(list.parent);
  return { name: node.name, kind, whole: isAlone ? list.parent : declarator };
}

/** @param {ts.Node | undefined} value */
function isRequire(value) {
  if (!value || !ts.isCallExpression(value)) return false;
  return value.expression.getText() === "require" && value.arguments.some(ts.isStringLiteral);
}

/**
 * Finds the member that "a.b = …" makes: a function, or in JavaScript an export,
 * a field of "this" in a class, or a member of a prototype.
 * @param {ts.BinaryExpression} node
 * @returns {Declaration | undefined}
 */
function assignedMember(node) {
  if (!ts.isPropertyAccessExpression(node.left)) return undefined;
  const { name, expression } = node.left;
  if (node.left.getText() === "module.exports" || name.text === "prototype") return undefined;
  let value = node.right;
  while (isAssignment(value)) value = value.right;
  const object = expression.getText();
  const isJavaScript = (node.flags & ts.NodeFlags.JavaScriptFile) !== 0;
  const isExport = object === "exports" || object === "module.exports";
  const isField = object === "this" && ts.findAncestor(node, ts.isClassLike) !== undefined;
  const isOnPrototype = ts.isPropertyAccessExpression(expression) && expression.name.text === "prototype";
  const whole = ts.isExpressionStatement(node.parent) ? node.parent : node;
  if (kindOfValue(value) === "function") return { name, kind: "function", whole };
  return isJavaScript && (isExport || isField || isOnPrototype) ? { name, kind: "field", whole } : undefined;
}

/**
 * Finds a function or class expression that no other declaration stands for.
 * @param {ts.FunctionExpression | ts.ArrowFunction | ts.ClassExpression} node
 * @returns {Declaration | undefined}
 */
function literal(node) {
  const holder = holderOf(node);
  const kind = ts.isClassExpression(node) ? "class" : "function";
  if (ts.isExportAssignment(holder)) {
    const name = node.name ?? keyword(holder, ts.SyntaxKind.DefaultKeyword);
    return name && { name, kind, whole: holder };
  }
  return node.name && !declarationOf(holder) ? { name: node.name, kind, whole: node } : undefined;
}

/**
 * Reports a key of the descriptors that are given to Object.defineProperties.
 * @param {ts.PropertyAssignment} node
 */
function isDefinedProperty(node) {
  const call = node.parent.parent;
  if (!ts.isCallExpression(call) || call.arguments[1] !== node.parent) return false;
  return call.expression.getText() === "Object.defineProperties";
}

/**
 * Finds a namespace. The compiler nests "namespace a.b {}" as two; b has the body.
 * @param {ts.ModuleDeclaration} node
 * @returns {Declaration | undefined}
 */
function namespace(node) {
  const isGlobal = (node.flags & ts.NodeFlags.GlobalAugmentation) !== 0;
  if (isGlobal || !ts.isIdentifier(node.name) || !node.body || !ts.isModuleBlock(node.body)) return undefined;
  return { name: node.name, kind: "namespace", whole: node };
}

/**
 * @param {ts.Node} node
 * @returns {Declaration | undefined}
 */
function declarationOf(node) {
  if (ts.isVariableDeclaration(node) || ts.isBindingElement(node)) return variable(node);
  if (ts.isFunctionExpression(node) || ts.isArrowFunction(node) || ts.isClassExpression(node)) return literal(node);
  if (ts.isModuleDeclaration(node)) return namespace(node);
  if (isAssignment(node)) return assignedMember(node);
  if (ts.isConstructorDeclaration(node)) {
    return { name: keyword(node, ts.SyntaxKind.ConstructorKeyword) ?? node, kind: "function", whole: node };
  }
  if (ts.isPropertyDeclaration(node) || ts.isParameterPropertyDeclaration(node, node.parent)) {
    return { name: node.name, kind: kindOfValue(node.initializer) ?? "field", whole: node };
  }
  if (ts.isPropertyAssignment(node)) { // Any other key is data.
    const kind = isDefinedProperty(node) ? "field" : kindOfValue(node.initializer);
    return kind ? { name: node.name, kind, whole: node } : undefined;
  }
  const kind = kinds.get(node.kind);
  if (!kind) return undefined;
  const name = /** @type {ts.NamedDeclaration} */ (node).name ?? keyword(node, ts.SyntaxKind.DefaultKeyword);
  return name && { name, kind, whole: node };
}

/**
 * @param {ts.SourceFile} source
 * @returns {Extent[]}
 */
function extents(source) {
  /** @param {number} offset */
  const lineOf = (offset) => source.getLineAndCharacterOfPosition(offset).line + 1;
  /** @type {Extent[]} */
  const found = [];
  /** @param {ts.Node} node */
  function visit(node) {
    const declaration = declarationOf(node);
    if (declaration) {
      const { name, kind, whole } = declaration;
      found.push({
        name: ts.isPrivateIdentifier(name) ? name.text.slice("#".length) : name.getText(),
        kind,
        line: lineOf(name.getStart()),
        start: lineOf(whole.getStart()),
        end: lineOf(whole.getEnd()),
        local: isLocal(node),
        unnamedOwner: hasUnnamedOwner(node),
      });
    }
    ts.forEachChild(node, visit);
  }
  ts.forEachChild(source, visit);
  return found;
}

/**
 * @param {string} file
 * @returns {Extent[] | null}
 */
function read(file) {
  const source = ts.createSourceFile(file, fs.readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true);
  const options = { allowJs: true, noLib: true, noResolve: true, types: [] };
  const host = { ...ts.createCompilerHost(options), getSourceFile: () => source };
  const errors = ts.createProgram([file], options, host).getSyntacticDiagnostics(source);
  return errors.length > 0 ? null : extents(source);
}

/** @type {string[]} */
const files = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
process.stdout.write(JSON.stringify(Object.fromEntries(files.map((file) => [file, read(file)]))));
