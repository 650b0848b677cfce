// A tsserver plugin that reads Vue and Svelte components. Each framework's own
// tools turn a component into TypeScript, and Volar maps places between the two.
//
// The frameworks' ready-made plugins do not do here. Both run code from the
// repository, and typescript-svelte-plugin 0.3 writes into node_modules and
// reports no errors in a component.
/// <reference types="@volar/typescript" />
"use strict";

const { createLanguageServicePlugin } = require("@volar/typescript/lib/quickstart/createLanguageServicePlugin");
const { withPropDefaults } = require("./defaults.cjs");
const { shorthandRenames } = require("./shorthands.cjs");
const svelte = require("./svelte.cjs");
const vue = require("./vue.cjs");

/** @typedef {import("typescript")} TS */
/** @typedef {import("typescript").LanguageService} Service */
/** @typedef {import("@vue/language-core").Language<string>} Language */

// TypeScript numbers its own syntax errors from 1002.
const templateErrorCode = 1000;

module.exports = createLanguageServicePlugin((ts, info) => {
  const options = vue.readOptions(ts, info.project);
  /** @type {Language} */
  let language;
  vue.lendTypes(ts, info.languageServiceHost);
  svelte.isolateShims(info.languageServiceHost);
  const renames = shorthandRenames((location) => vue.shorthandHalf(language, location));
  info.languageService = renames.inside(withPropDefaults(ts, info.languageService));
  return {
    languagePlugins: [vue.languagePlugin(ts, info, options), svelte.languagePlugin(ts)],
    setup(created) {
      language = created;
      svelte.resolveAsBundler(ts, info.languageServiceHost);
      let service = vue.withGlobalComponents(ts, info.languageService);
      service = renames.outside(service);
      service = withPlainDefinitions(ts, language, service);
      info.languageService = withTemplateErrors(ts, language, service);
    },
  };
});

/**
 * Gives a component's definition as the start of its file, however that is written. Volar
 * does so for all generated code, but a prop would then seem to be the component.
 * @param {TS} ts
 * @param {Language} language
 * @param {Service} service
 * @returns {Service}
 */
function withPlainDefinitions(ts, language, service) {
  const memberKinds = [ts.ScriptElementKind.memberVariableElement, ts.ScriptElementKind.memberFunctionElement];
  /** @param {import("typescript").DefinitionInfo} d */
  const settle = (d) => {
    if (d.name === "default" && language.scripts.get(d.fileName)?.generated) {
      return [{ ...d, textSpan: { start: 0, length: 0 }, contextSpan: undefined }];
    }
    return d.textSpan.length === 0 && memberKinds.includes(d.kind) ? [] : [d];
  };
  return { ...service, getDefinitionAtPosition: (file, position) => service.getDefinitionAtPosition(file, position)?.flatMap(settle) };
}

/**
 * Adds what a framework's parser rejects to a file's syntax errors.
 * @param {TS} ts
 * @param {Language} language
 * @param {Service} service
 * @returns {Service}
 */
function withTemplateErrors(ts, language, service) {
  return {
    ...service,
    getSyntacticDiagnostics(name) {
      const found = service.getSyntacticDiagnostics(name);
      const code = language.scripts.get(name)?.generated?.root;
      const file = service.getProgram()?.getSourceFile(name);
      if (!code || !file) {
        return found;
      }
      const errors = [...vue.errorsIn(code), ...svelte.errorsIn(code)];
      const category = ts.DiagnosticCategory.Error;
      return found.concat(errors.map((e) => ({ file, start: e.start, length: 0, messageText: e.message, category, code: templateErrorCode })));
    },
  };
}
