// Svelte components, as svelte2tsx reads them. The compiler is the one that is
// installed beside this file. Of the project's copy, only the types are read.
"use strict";

const path = require("node:path");
const { mapToSource, linkGeneratedNames } = require("./sveltemap.cjs");

/** @typedef {import("typescript")} TS */
/** @typedef {import("@vue/language-core").VirtualCode} VirtualCode */
/** @typedef {{start: number, message: string}} TemplateError */
/** @typedef {VirtualCode & {isTyped: boolean, errors: TemplateError[]}} SvelteCode */

/** @param {string} name */
const folderOf = (name) => path.dirname(require.resolve(name + "/package.json")).replaceAll("\\", "/");
const shimsFolder = path.posix.join(path.posix.dirname(folderOf("svelte")), "svelte2tsx");

/**
 * @param {TS} ts
 * @returns {import("@vue/language-core").LanguagePlugin<string, SvelteCode>}
 */
function languagePlugin(ts) {
  return {
    getLanguageId: (file) => (file.endsWith(".svelte") ? "svelte" : undefined),
    createVirtualCode(file, languageId, snapshot) {
      return languageId === "svelte" ? translate(ts, file, snapshot.getText(0, snapshot.getLength())) : undefined;
    },
    typescript: {
      extraFileExtensions: [{ extension: "svelte", isMixedContent: true, scriptKind: ts.ScriptKind.Deferred }],
      getServiceScript(root) {
        const code = /** @type {SvelteCode} */ (root);
        return code.isTyped ? { code, extension: ".ts", scriptKind: ts.ScriptKind.TS } : { code, extension: ".js", scriptKind: ts.ScriptKind.JS };
      },
    },
  };
}

/**
 * @param {TS} ts
 * @param {string} file
 * @param {string} text
 * @returns {SvelteCode}
 */
function translate(ts, file, text) {
  // It takes half a second to load, which a project with only Vue is spared.
  const { svelte2tsx, internalHelpers } = require("svelte2tsx");
  const svelte = svelteFor(ts, file);
  const base = { id: "script", languageId: "typescript", isTyped: true, errors: [], mappings: [] };
  try {
    const scripts = Object.values(internalHelpers.extractScriptTags(text));
    const isTyped = scripts.some((script) => ["ts", "typescript"].includes(String(script?.attributes.lang)));
    const { code, map } = svelte2tsx(text, { filename: file, isTsFile: isTyped, mode: "ts", emitJsDoc: true, version: svelte.version });
    const types = [svelte.folder + "/types/index.d.ts", svelte.folder + "/svelte-html.d.ts", shimsFolder + "/svelte-shims-v4.d.ts"];
    const head = types.map((name) => `/// <reference path="${name}" />\n`).join("");
    const generated = head + code;
    const mappings = mapToSource(text, generated, ";".repeat(types.length) + map.mappings);
    const linkedCodeMappings = linkGeneratedNames(ts, generated, mappings);
    return { ...base, isTyped, snapshot: ts.ScriptSnapshot.fromString(generated), mappings, linkedCodeMappings };
  } catch (thrown) {
    const error = /** @type {Error & {position?: number[]}} */ (thrown);
    const errors = [{ start: Math.min(error.position?.[0] ?? 0, text.length), message: error.message.split("\n")[0] }];
    return { ...base, errors, snapshot: ts.ScriptSnapshot.fromString("export default {} as any;") };
  }
}

/**
 * Finds the project's Svelte, if that has its types where 4.2 and later do, and else ours.
 * @param {TS} ts
 * @param {string} file
 */
function svelteFor(ts, file) {
  const found = ts.findConfigFile(path.posix.dirname(file), ts.sys.fileExists, "node_modules/svelte/svelte-html.d.ts");
  const folder = found ? path.dirname(ts.sys.realpath?.(found) ?? found).replaceAll("\\", "/") : folderOf("svelte");
  const manifest = ts.readConfigFile(folder + "/package.json", ts.sys.readFile).config;
  return { folder, version: manifest?.version };
}

/**
 * Keeps the declarations of svelte2tsx from importing our Svelte beside the project's.
 * They then get the modules that the Svelte of [svelteFor] declares.
 * @param {import("typescript").LanguageServiceHost} host
 */
function isolateShims(host) {
  const resolve = host.resolveModuleNameLiterals?.bind(host);
  if (resolve) {
    host.resolveModuleNameLiterals = (names, file, ...rest) =>
      file.startsWith(shimsFolder + "/") ? names.map(() => ({ resolvedModule: undefined })) : resolve(names, file, ...rest);
  }
}

/**
 * Resolves a component's imports as a bundler does, where the project's own rules find nothing.
 * Under NodeNext, "./cart.svelte" would otherwise not lead to cart.svelte.ts.
 * @param {TS} ts
 * @param {import("typescript").LanguageServiceHost} host
 */
function resolveAsBundler(ts, host) {
  const resolve = host.resolveModuleNameLiterals?.bind(host);
  if (!resolve) {
    return;
  }
  host.resolveModuleNameLiterals = (names, file, reference, options, ...rest) => {
    const found = resolve(names, file, reference, options, ...rest);
    const lenient = { ...options, module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler };
    /** @type {(result: typeof found[number], i: number) => typeof found[number]} */
    const retry = (result, i) => {
      const other = result.resolvedModule ? result : ts.resolveModuleName(names[i].text, file, lenient, host);
      return other.resolvedModule ? other : result;
    };
    return file.endsWith(".svelte") ? found.map(retry) : found;
  };
}

/** @param {VirtualCode} code */
function errorsIn(code) {
  return /** @type {Partial<SvelteCode>} */ (code).errors ?? [];
}

module.exports = { languagePlugin, isolateShims, resolveAsBundler, errorsIn };
