// Vue components, as vue-tsc reads them. @vue/typescript-plugin must not be installed
// beside this file: a tsconfig.json could name it, and tsserver would load it first.
"use strict";

const core = require("@vue/language-core");

/** @typedef {import("typescript")} TS */
/** @typedef {import("typescript").LanguageService} Service */
/** @typedef {import("typescript").RenameLocation} RenameLocation */
/** @typedef {core.Language<string>} Language */

// A tsconfig.json can name modules in "vueCompilerOptions.plugins", which would be run.
const addConfig = core.CompilerOptionsResolver.prototype.addConfig;
core.CompilerOptionsResolver.prototype.addConfig = function (/** @type {core.RawVueCompilerOptions} */ options, /** @type {string} */ folder) {
  // Without the template's code, its uses would not be found.
  addConfig.call(this, { ...options, plugins: [], skipTemplateCodegen: false }, folder);
};

/**
 * @param {TS} ts
 * @param {import("typescript").server.Project} project
 */
function readOptions(ts, project) {
  if (project.projectKind === ts.server.ProjectKind.Configured) {
    return core.createParsedCommandLine(ts, ts.sys, project.getProjectName()).vueOptions;
  }
  return core.createParsedCommandLineByJson(ts, ts.sys, project.getCurrentDirectory(), {}).vueOptions;
}

/**
 * @param {TS} ts
 * @param {import("typescript").server.PluginCreateInfo} info
 * @param {core.VueCompilerOptions} options
 */
function languagePlugin(ts, info, options) {
  return core.createVueLanguagePlugin(ts, info.languageServiceHost.getCompilationSettings(), options, (/** @type {string} */ name) => name);
}

/**
 * Lends our Vue's types to a project that has not installed its own. Without any,
 * every variable in a template would have the type "any".
 * @param {TS} ts
 * @param {import("typescript").LanguageServiceHost} host
 */
function lendTypes(ts, host) {
  const resolve = host.resolveModuleNameLiterals?.bind(host);
  const options = { module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler };
  /** @param {string} name */
  const ours = (name) => ({ resolvedModule: ts.resolveModuleName(name, __filename.replaceAll("\\", "/"), options, ts.sys).resolvedModule });
  if (resolve) {
    host.resolveModuleNameLiterals = (names, ...rest) =>
      resolve(names, ...rest).map((found, i) => (!found.resolvedModule && names[i].text.split("/")[0] === "vue" ? ours(names[i].text) : found));
  }
}

/**
 * Leads from the tag of a global component past its entry in components.d.ts:
 * SiteLogo: typeof import("./SiteLogo.vue")["default"].
 * @param {TS} ts
 * @param {Service} service
 * @returns {Service}
 */
function withGlobalComponents(ts, service) {
  /** @param {import("typescript").DefinitionInfo} definition */
  const follow = (definition) => {
    const file = definition.containerName?.endsWith("GlobalComponents") && service.getProgram()?.getSourceFile(definition.fileName);
    if (!file) {
      return [definition];
    }
    const { start } = definition.textSpan;
    /** @type {(node: import("typescript").Node) => import("typescript").Node | undefined} */
    const exportedName = (node) => {
      if (ts.isPropertySignature(node) && node.name.getStart(file) === start) {
        return node.type && ts.isIndexedAccessTypeNode(node.type) ? node.type.indexType : undefined;
      }
      return node.pos <= start && start < node.end ? node.forEachChild(exportedName) : undefined;
    };
    const name = exportedName(file);
    const found = name && service.getDefinitionAtPosition(definition.fileName, name.getStart(file));
    return found?.length ? found : [definition];
  };
  return { ...service, getDefinitionAtPosition: (file, position) => service.getDefinitionAtPosition(file, position)?.flatMap(follow) };
}

/**
 * Recognises the key and the value that ":size" and "{ size }" become in generated code.
 * @param {Language} language
 * @param {RenameLocation} location
 */
function shorthandHalf(language, { fileName, textSpan }) {
  const script = language.scripts.get(fileName);
  const root = script?.generated?.root;
  const code = root instanceof core.VueVirtualCode && script?.generated?.languagePlugin.typescript?.getServiceScript(root)?.code;
  if (!script || !code) {
    return undefined;
  }
  const map = language.maps.get(code, script);
  /** @param {core.VueCodeInformation} data */
  const isValue = (data) => Boolean(data.__shorthandExpression);
  // Generated code follows as many blanks as the component has characters.
  const start = textSpan.start - script.snapshot.getLength();
  const end = start + textSpan.length;
  for (const [from, , { data }] of map.toSourceRange(start, end, true, core.isReferencesEnabled)) {
    if (!map.toGeneratedLocation(from, isValue).next().done) {
      return { place: `${fileName}:${from}`, name: code.snapshot.getText(start, end), isValue: isValue(data) };
    }
  }
  return undefined;
}

/** @param {core.VirtualCode} code */
function errorsIn(code) {
  const template = code instanceof core.VueVirtualCode ? code.ir.template : undefined;
  if (!template) {
    return [];
  }
  return template.errors.map((e) => ({ start: template.startTagEnd + (e.loc?.start.offset ?? 0), message: e.message }));
}

module.exports = { readOptions, languagePlugin, lendTypes, withGlobalComponents, shorthandHalf, errorsIn };
