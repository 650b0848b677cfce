// Ties the places in svelte2tsx's output to those in the component.
"use strict";

const { decode } = require("@jridgewell/sourcemap-codec");

/** @typedef {import("typescript")} TS */
/** @typedef {import("typescript").Node} Node */
/** @typedef {import("@vue/language-core").CodeMapping} Mapping */

// "$: a, b, run()" is usual, though TypeScript sees a needless label (7028) and comma (2695).
const verification = { shouldReport: (/** @type {unknown} */ _, /** @type {string | number} */ code) => ![2695, 7028].includes(Number(code)) };
const everything = { verification, semantic: true, navigation: true, structure: true };
const namesOnly = { navigation: true };

/** @param {string} text */
function lineStarts(text) {
  return [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
}

/**
 * Turns a source map, which has an entry for each character, into runs of equal text.
 * @param {string} source
 * @param {string} generated
 * @param {string} encoded
 * @returns {Mapping[]}
 */
function mapToSource(source, generated, encoded) {
  const sourceLines = lineStarts(source);
  const generatedLines = lineStarts(generated);
  /** @type {Mapping[]} */
  const runs = [];
  /** @type {(from: number, to: number) => void} */
  const add = (from, to) => {
    if (source[from] !== generated[to]) {
      return;
    }
    const last = runs.at(-1);
    if (last && last.sourceOffsets[0] + last.lengths[0] === from && last.generatedOffsets[0] + last.lengths[0] === to) {
      last.lengths[0]++;
    } else {
      runs.push({ sourceOffsets: [from], generatedOffsets: [to], lengths: [1], data: everything });
    }
  };
  decode(encoded).forEach((entries, line) => {
    for (const [column, , sourceLine, sourceColumn] of entries) {
      if (sourceLine === undefined || sourceColumn === undefined) {
        continue;
      }
      const from = sourceLines[sourceLine] + sourceColumn;
      const to = generatedLines[line] + column;
      // An attribute's first letter is rewritten with a quote before it.
      const isQuoted = generated[to] === '"' && source[from] !== '"';
      add(from, isQuoted ? to + 1 : to);
    }
  });
  return runs;
}

/**
 * The output declares some names a second time: "$count" for the store "count", and a key for
 * "export let size" or an untyped "let { size } = $props()". This maps each to the first.
 * It returns links that a search follows.
 * @param {TS} ts
 * @param {string} generated
 * @param {Mapping[]} mappings is added to.
 */
function linkGeneratedNames(ts, generated, mappings) {
  const file = ts.createSourceFile("generated.ts", generated, ts.ScriptTarget.Latest, true);
  /** @type {import("@vue/language-core").Mapping[]} */
  const links = [];
  /** @param {number} offset */
  const sourceOf = (offset) => {
    const run = mappings.find((m) => m.generatedOffsets[0] <= offset && offset < m.generatedOffsets[0] + m.lengths[0]);
    return run && run.sourceOffsets[0] + offset - run.generatedOffsets[0];
  };
  /** @type {(node: Node, start: number, length: number) => void} */
  const mapName = (node, start, length) => {
    mappings.unshift({ sourceOffsets: [start], lengths: [length], generatedOffsets: [node.getStart()], generatedLengths: [node.getWidth()], data: namesOnly });
  };
  const declared = topLevelNames(ts, file);
  const props = [...declared.values()].map((name) => name.parent).filter(ts.isBindingElement).filter((element) => isTakenFromProps(ts, element));
  /** @type {(node: Node, original: Node | undefined) => void} */
  const link = (node, original) => {
    const start = original && sourceOf(original.getStart());
    if (original && start !== undefined) {
      links.push({ sourceOffsets: [node.getStart()], generatedOffsets: [original.getStart()], lengths: [0], data: undefined });
      mapName(node, start, original.getWidth());
    }
  };
  /** @param {Node} node */
  const visit = (node) => {
    if (ts.isStringLiteral(node) && ts.isPropertyAssignment(node.parent) && node.parent.name === node) {
      // An attribute gains quotes, which an error about it takes in.
      const start = sourceOf(node.getStart() + 1);
      if (start !== undefined && sourceOf(node.getStart()) === undefined) {
        mappings.push({ sourceOffsets: [start], lengths: [node.text.length], generatedOffsets: [node.getStart()], generatedLengths: [node.getWidth()], data: everything });
      }
    } else if (ts.isIdentifier(node) && declared.get(node.text) === node && isStore(ts, node)) {
      link(node, declared.get(node.text.slice(1)));
    } else if (ts.isIdentifier(node) && isExportedKey(ts, node)) {
      link(node, declared.get(node.text));
    } else if (ts.isIdentifier(node) && isKeyOfPropsType(ts, node) && sourceOf(node.getStart()) === undefined) {
      const prop = props.find((element) => (element.propertyName ?? element.name).getText() === node.text);
      link(node, prop?.propertyName ?? prop?.name);
    }
    /** @type {{jsDoc?: Node[]}} */ (node).jsDoc?.forEach(visit);
    node.forEachChild(visit);
  };
  visit(file);
  return links;
}

/**
 * @param {TS} ts
 * @param {import("typescript").BindingElement} element
 */
function isTakenFromProps(ts, element) {
  const variable = element.parent.parent;
  return ts.isVariableDeclaration(variable) && variable.initializer?.getText() === "$props()";
}

/**
 * @param {TS} ts
 * @param {Node} name
 */
function isKeyOfPropsType(ts, name) {
  if (!ts.isPropertySignature(name.parent) || name.parent.name !== name) {
    return false;
  }
  const literal = name.parent.parent;
  const type = ts.findAncestor(literal, (node) => ts.isTypeAliasDeclaration(node) || ts.isJSDocTypedefTag(node));
  const isNested = ts.findAncestor(literal, ts.isPropertySignature) !== undefined;
  return !isNested && /** @type {{name?: Node} | undefined} */ (type)?.name?.getText() === "$$ComponentProps";
}

/**
 * Returns the names that the component's scripts declare or import.
 * @param {TS} ts
 * @param {import("typescript").SourceFile} file
 */
function topLevelNames(ts, file) {
  /** @type {Map<string, Node>} */
  const names = new Map();
  /** @param {Node} node */
  const visit = (node) => {
    const isVariable = ts.isVariableDeclaration(node) || ts.isBindingElement(node);
    const isImport = ts.isImportSpecifier(node) || ts.isImportClause(node);
    if ((isVariable || isImport || ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) && node.name && ts.isIdentifier(node.name)) {
      names.set(node.name.text, node.name);
    }
    if (isRender(ts, node)) {
      node.body?.statements.forEach(visit);
    } else if (!ts.isFunctionLike(node) && !ts.isBlock(node) && !ts.isIterationStatement(node, false)) {
      node.forEachChild(visit);
    }
  };
  visit(file);
  return names;
}

/**
 * Recognises the function that holds the component's script and its markup.
 * @param {TS} ts
 * @param {Node} node
 * @returns {node is import("typescript").FunctionDeclaration}
 */
function isRender(ts, node) {
  return ts.isFunctionDeclaration(node) && node.name?.text === "$$render";
}

/**
 * @param {TS} ts
 * @param {Node} name
 */
function isStore(ts, { parent }) {
  return ts.isVariableDeclaration(parent) && Boolean(parent.initializer?.getText().startsWith("__sveltets_2_store_get("));
}

/**
 * Recognises the keys of the props and exports that the component returns, if each stands for the variable of its name.
 * @param {TS} ts
 * @param {import("typescript").Identifier} name
 */
function isExportedKey(ts, name) {
  const member = name.parent;
  if (!(ts.isPropertyAssignment(member) || ts.isPropertySignature(member)) || member.name !== name) {
    return false;
  }
  const part = ts.findAncestor(member.parent, ts.isPropertyAssignment);
  const statement = part?.parent.parent;
  if (!part || !statement || !ts.isReturnStatement(statement) || !isRender(ts, statement.parent.parent)) {
    return false;
  }
  const isListed = part.name.getText() === "exports" || part.initializer.getText().includes(`${name.text}: ${name.text}`);
  return ["props", "exports"].includes(part.name.getText()) && isListed;
}

module.exports = { mapToSource, linkGeneratedNames };
