// Package typescript is the TypeScript and JavaScript languages, read with
// tree-sitter. They count as one, since one server resolves names across both.
package typescript

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Endings are those of TypeScript and JavaScript files.
var Endings = []string{".ts", ".mts", ".cts", ".tsx", ".js", ".jsx", ".mjs", ".cjs"}

// Language implements [lang.Language], and each capability that TypeScript needs.
type Language struct{ generic.Language }

// New returns the language.
func New() Language {
	lexicon := generic.Lexicon{
		LineComment: "//", BlockComments: true, RegularExpressions: true, Elements: true,
		Modifiers:     []string{"const", "let", "var", "export", "default"},
		FunctionMarks: []string{"=>", "function"},
		Quotes:        append([]generic.Quote{{Mark: "`", Multiline: true, Hole: "${"}}, generic.PlainQuotes...),
		ImportMarks:   []string{"import ", "export {", "export type {"},
		Keywords: strings.Fields(`await break case catch class const continue debugger default delete do else enum export
			extends false finally for function if import in instanceof let new null return static super switch this throw
			true try typeof var void while with yield`),
	}
	return Language{generic.New("typescript", lexicon, lang.Traits{
		BasesInHeader:      true,
		LiteralsImplement:  true,
		MergedDeclarations: true,
		UncheckedType:      "any",
		DuckTyped:          true,
		Hosts:              []string{"vue", "svelte", "astro"},
		EventPrefix:        "update:",
		KeySeparator:       ": ",
		Shorthands:         true,
		LiveImports:        true,
		ErasedTypes:        true,
		DefaultName:        "default",
		LoadsLazily:        true,
		Relatives:          lang.RelativesIncluded,
		ListsAliases:       true,
		SearchesOneMeaning: true,
		ProjectFiles:       []string{"tsconfig.json", "jsconfig.json"},
		DecoratorMarks:     []string{"@"},
	})}
}

// IsYarnFile reports whether a file is a part of Yarn that projects commit. These
// are megabytes of JavaScript that no project's code refers to.
func IsYarnFile(file string) bool {
	dir, name := path.Split("/" + file)
	isLoader := name == ".pnp.cjs" || name == ".pnp.js" || name == ".pnp.loader.mjs"
	return isLoader || strings.Contains(dir, "/.yarn/")
}

// IsSyntaxError knows the codes of the compiler's scanner and parser.
func (Language) IsSyntaxError(code string) bool {
	number, err := strconv.Atoi(code)
	// A few checks of the module settings are numbered among them.
	aboutModules := []int{1192, 1202, 1203, 1205, 1208, 1259, 1286, 1287, 1295, 1343, 1371, 1375, 1378, 1470, 1479, 1484}
	return err != nil || number < 2000 && !slices.Contains(aboutModules, number) || number >= 17000 && number < 17003 || number == 17008
}

// ModulePath leaves out "index", as an import may.
func (l Language) ModulePath(file string, syntax *source.File) []string {
	parts := l.Language.ModulePath(file, syntax)
	last := len(parts) - 1
	parts[last] = strings.TrimSuffix(parts[last], ".d")
	if parts[last] == "index" {
		return parts[:last]
	}
	return parts
}

// MayRedeclare knows which declarations merge with others.
func (Language) MayRedeclare(sym lang.Symbol) bool {
	merges := sym.Is(source.Interface, source.Namespace, source.Field) || sym.Assigned || isJavaScript(sym.Path)
	return merges || sym.Rank != source.Named || sym.Outside
}

// isJavaScript is also true of a script with no ending.
func isJavaScript(file string) bool { return !strings.Contains(path.Ext(file), "ts") }

// Namespace joins a JavaScript file and the declarations beside it: lib.js and lib.d.ts.
func (Language) Namespace(file string, _ *source.File) string {
	for declarations, script := range map[string]string{".d.ts": ".js", ".d.mts": ".mjs", ".d.cts": ".cjs"} {
		if stem, ok := strings.CutSuffix(file, declarations); ok {
			return stem + script
		}
	}
	return file
}

// MayShareUses is true of members, which a use on a union type reaches together.
func (Language) MayShareUses(d *source.Decl) bool { return d.IsMember() }

// IsBuiltin knows the compiler's own declarations, such as lib.es5.d.ts.
func (Language) IsBuiltin(file string) bool { return strings.HasPrefix(path.Base(file), "lib.") }

// CheckName lets a member have a keyword for its name.
func (l Language) CheckName(name string, d *source.Decl, roles source.Role) error {
	first, _ := utf8.DecodeRuneInString(name)
	switch {
	case d.Name == "default" && !d.IsMember():
		return fmt.Errorf("the language gives the name %s its meaning", d.Name)
	case l.IsKeyword(name) && !d.IsMember():
		return fmt.Errorf("%q is not a valid name: it is a keyword", name)
	case roles.Has(source.Element) && unicode.IsLower(first):
		return fmt.Errorf("%q is not a valid name: JSX would take it for an HTML element", name)
	}
	return generic.CheckIdentifier(name, "$")
}

// StandsForFolder implements [lang.FolderImporter].
func (Language) StandsForFolder(file string) bool {
	return strings.HasPrefix(path.Base(file), "index.")
}

// MayImportFolder looks for the end of "." or "../", and for "./index".
func (Language) MayImportFolder(src []byte) bool {
	return slices.ContainsFunc([]string{`."`, `.'`, `./"`, `./'`, "./index"}, func(end string) bool {
		return bytes.Contains(src, []byte(end))
	})
}

// IsSurelyUse knows "x.name(". A name before a dot may be declared, as in "namespace a.b".
func (Language) IsSurelyUse(before, after []byte) bool { return generic.IsCallOfMember(before, after) }
