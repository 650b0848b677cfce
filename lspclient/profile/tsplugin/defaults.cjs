// In withDefaults(defineProps<Props>(), { size: 1 }), TypeScript takes the key for a symbol of
// its own, and each use of the prop in that component for a use of the key. This joins the two.
"use strict";

/** @typedef {import("typescript")} TS */
/** @typedef {import("typescript").LanguageService} Service */
/** @typedef {import("typescript").Node} Node */
/** @typedef {import("typescript").DocumentSpan} Span */

/** @type {WeakMap<Node, import("typescript").CallExpression[]>} */
const callsByFile = new WeakMap();

/**
 * @param {TS} ts
 * @param {import("typescript").SourceFile} file
 */
function callsIn(ts, file) {
  const calls = callsByFile.get(file) ?? [];
  /** @param {Node} node */
  const visit = (node) => {
    if (ts.isCallExpression(node) && ts.isIdentifier(node.expression) && node.expression.text === "withDefaults") {
      calls.push(node);
    }
    node.forEachChild(visit);
  };
  if (!callsByFile.has(file) && file.text.includes("withDefaults")) {
    visit(file);
  }
  callsByFile.set(file, calls);
  return calls;
}

/**
 * Returns each default of a name in a program, with the declarations of its prop.
 * @param {TS} ts
 * @param {import("typescript").Program} program
 * @param {string} name
 */
function defaultsNamed(ts, program, name) {
  const checker = program.getTypeChecker();
  /** @param {import("typescript").Type} type */
  const declarationsIn = (type) => checker.getPropertyOfType(type, name)?.declarations ?? [];
  /** @param {import("typescript").Declaration} declaration */
  const spanOf = (declaration) => {
    const node = ts.getNameOfDeclaration(declaration) ?? declaration;
    return { fileName: node.getSourceFile().fileName, textSpan: { start: node.getStart(), length: node.getWidth() } };
  };
  const files = program.getSourceFiles().filter((file) => file.fileName.endsWith(".vue") && callsIn(ts, file).length > 0 && file.text.includes(name));
  return files.flatMap((file) => callsIn(ts, file)).flatMap(({ arguments: [props, values] }) => {
    const type = props && values && ts.isCallExpression(props) && props.typeArguments?.[0];
    if (!type) {
      return [];
    }
    // A search from a shorthand would take in its variable.
    const keys = declarationsIn(checker.getTypeAtLocation(values)).filter((key) => !ts.isShorthandPropertyAssignment(key));
    return keys.map((key) => ({ key: spanOf(key), props: declarationsIn(checker.getTypeFromTypeNode(type)).map(spanOf) }));
  });
}

/** @type {(a: Span, b: Span) => boolean} */
const isSame = (a, b) => a.fileName === b.fileName && a.textSpan.start === b.textSpan.start;

/**
 * @param {TS} ts
 * @param {Service} service sees generated code.
 * @returns {Service}
 */
function withPropDefaults(ts, service) {
  /** @param {Span | undefined} span */
  const defaultsLike = (span) => {
    const program = service.getProgram();
    const name = span && program?.getSourceFile(span.fileName)?.text.slice(span.textSpan.start, ts.textSpanEnd(span.textSpan));
    return program && name ? defaultsNamed(ts, program, name) : [];
  };
  /** @param {readonly Span[]} found */
  const keysFor = (found) =>
    defaultsLike(found[0])
      .filter(({ props }) => props.some((prop) => found.some((span) => isSame(span, prop))))
      .map(({ key }) => key);

  /** @type {import("./shorthands.cjs").Rename} */
  const findRenameLocations = (file, position, ...options) => {
    const found = service.findRenameLocations(file, position, ...options);
    return found?.concat(keysFor(found).flatMap((key) => service.findRenameLocations(key.fileName, key.textSpan.start, ...options) ?? []));
  };
  return {
    ...service,
    findRenameLocations,
    findReferences(file, position) {
      const found = service.findReferences(file, position);
      const keys = keysFor(found?.flatMap((symbol) => symbol.references) ?? []);
      return found?.concat(keys.flatMap((key) => service.findReferences(key.fileName, key.textSpan.start) ?? []));
    },
    getDefinitionAtPosition(file, position) {
      return service.getDefinitionAtPosition(file, position)?.flatMap((definition) => {
        const isMember = [ts.ScriptElementKind.memberVariableElement, ts.ScriptElementKind.memberFunctionElement].includes(definition.kind);
        const props = isMember ? defaultsLike(definition).find(({ key }) => isSame(key, definition))?.props : undefined;
        return props?.length ? props.map((prop) => ({ ...definition, ...prop, contextSpan: undefined })) : [definition];
      });
    },
  };
}

module.exports = { withPropDefaults };
