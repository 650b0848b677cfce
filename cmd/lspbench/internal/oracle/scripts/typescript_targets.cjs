// Prints what a person might rename or delete in TypeScript and JavaScript files, as
// the compiler's parser gives it. The one argument names a JSON list of files. The output
// maps each file to its functions, methods, classes, fields, constants and parameters.
"use strict";

const fs = require("node:fs");
const ts = require("typescript");

/**
 * @typedef {{name: string, kind: string, line: number, column: number}} Target
 * @typedef {{name: ts.Node | undefined, kind: string}} Declaration
 */

/** The nodes whose kind does not depend on their value. Every named type counts as a class. */
const kinds = new Map([
  [ts.SyntaxKind.FunctionDeclaration, "function"],
  [ts.SyntaxKind.ClassDeclaration, "class"],
  [ts.SyntaxKind.InterfaceDeclaration, "class"],
  [ts.SyntaxKind.TypeAliasDeclaration, "class"],
  [ts.SyntaxKind.EnumDeclaration, "class"],
  [ts.SyntaxKind.EnumMember, "constant"],
  [ts.SyntaxKind.MethodDeclaration, "method"],
  [ts.SyntaxKind.MethodSignature, "method"],
  [ts.SyntaxKind.GetAccessor, "method"],
  [ts.SyntaxKind.PropertyDeclaration, "field"],
  [ts.SyntaxKind.PropertySignature, "field"],
  [ts.SyntaxKind.Parameter, "parameter"],
]);

/**
 * Reads a top-level variable. One that holds a `require` is an import, and declares nothing.
 * @param {ts.VariableDeclaration} node
 * @returns {Declaration | undefined}
 */
function variable(node) {
  const value = node.initializer;
  const isTopLevel = ts.isSourceFile(node.parent.parent.parent);
  if (!isTopLevel || !value || value.getText().startsWith("require(")) {
    return undefined;
  }
  return { name: node.name, kind: ts.isFunctionLike(value) ? "function" : "constant" };
}

/**
 * Reads `this.f = …`, `X.prototype.f = …` and `exports.f = …`, by which JavaScript declares.
 * @param {ts.BinaryExpression} node
 * @returns {Declaration | undefined}
 */
function assignment(node) {
  const { left, operatorToken, right } = node;
  if (operatorToken.kind !== ts.SyntaxKind.EqualsToken || !ts.isPropertyAccessExpression(left)) {
    return undefined;
  }
  const owner = left.expression.getText();
  const holdsFunction = ts.isFunctionLike(right);
  if (owner === "this" || owner.endsWith(".prototype")) {
    return { name: left.name, kind: holdsFunction ? "method" : "field" };
  }
  if (owner === "exports" || owner === "module.exports") {
    return { name: left.name, kind: holdsFunction ? "function" : "constant" };
  }
  return undefined;
}

/**
 * @param {ts.Node} node
 * @param {boolean} isJavaScript
 * @returns {Declaration | undefined}
 */
function declaration(node, isJavaScript) {
  if (ts.isVariableDeclaration(node)) {
    return variable(node);
  }
  if (ts.isBinaryExpression(node) && isJavaScript) {
    return assignment(node);
  }
  const kind = kinds.get(node.kind);
  return kind ? { name: /** @type {ts.NamedDeclaration} */ (node).name, kind } : undefined;
}

/**
 * @param {string} path
 * @returns {Target[]}
 */
function targets(path) {
  const file = ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  /** @type {Target[]} */
  const found = [];
  /** @param {ts.Node} node */
  function visit(node) {
    const declared = declaration(node, path.endsWith("js"));
    if (declared?.name && ts.isIdentifier(declared.name) && declared.name.text !== "this") {
      const start = declared.name.getStart();
      const { line, character } = file.getLineAndCharacterOfPosition(start);
      // The compiler counts UTF-16 units, and columns count characters.
      const column = [...file.text.slice(start - character, start)].length + 1;
      found.push({ name: declared.name.text, kind: declared.kind, line: line + 1, column });
    }
    ts.forEachChild(node, visit);
  }
  visit(file);
  return found;
}

/** @type {string[]} */
const paths = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
process.stdout.write(JSON.stringify(Object.fromEntries(paths.map((path) => [path, targets(path)]))));
