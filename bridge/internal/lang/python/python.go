// Package python is the Python language, read with tree-sitter.
package python

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Endings are those of modules and stubs.
var Endings = []string{".py", ".pyi"}

// Language implements [lang.Language], and each capability that Python needs.
type Language struct{ generic.Language }

// New returns the language.
func New() Language {
	lexicon := generic.Lexicon{
		LineComment:    "#",
		Quotes:         append([]generic.Quote{{Mark: `"""`, Multiline: true}, {Mark: `'''`, Multiline: true}}, generic.PlainQuotes...),
		FormatPrefixes: "fFtT",
		ImportMarks:    []string{"import ", "from "},
		Indented:       true,
		Keywords: strings.Fields(`False None True and as assert async await break class continue def del elif else except
			finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`),
	}
	return Language{generic.New("python", lexicon, lang.Traits{
		BasesInHeader:       true,
		Linearized:          true,
		UncheckedType:       "Any",
		DuckTyped:           true,
		Hosts:               []string{"cython"},
		NamedArguments:      true,
		KeysApart:           true,
		SubclassHook:        "__init_subclass__",
		PackageFile:         "__init__.py",
		ImportsPassOn:       true,
		PrivatePrefix:       "_",
		Stubs:               true,
		MembersInClassScope: true,
		DottedPaths:         true,
		PathConfigs:         []string{".toml", ".cfg", ".ini"},
		LoadsLazily:         true,
		Relatives:           lang.RelativesExcluded,
		ProjectFiles:        []string{"pyrightconfig.json"},
		WideGap:             true,
		EmptyBlock:          "pass",
		DecoratorMarks:      []string{"@"},
	})}
}

// ServerOutline adds what the names of members and bases say.
func (l Language) ServerOutline(file *source.File, src []byte, symbols []source.Symbol) source.Outline {
	outline := l.Language.ServerOutline(file, src, symbols)
	for _, d := range outline {
		markSpecial(d)
		d.Provides = hasDecorator(d, func(name string) bool { return name == "fixture" })
		d.Structural = slices.ContainsFunc(d.Bases, func(base int) bool { return source.WordAt(src, base) == "Protocol" })
	}
	return outline
}

// IsSyntaxError knows that pyright names a rule for every other error, and what ty calls these.
func (Language) IsSyntaxError(code string) bool { return code == "" || code == "invalid-syntax" }

// ModulePath is the module's dotted name, from the root of the workspace.
func (l Language) ModulePath(file string, syntax *source.File) []string {
	parts := l.Language.ModulePath(file, syntax)
	if isPackageFile(file) {
		return parts[:len(parts)-1]
	}
	return parts
}

func isPackageFile(file string) bool { return strings.HasPrefix(path.Base(file), "__init__.") }

// Namespace joins a module and its stub.
func (Language) Namespace(file string, _ *source.File) string { return strings.TrimSuffix(file, "i") }

// MayRedeclare covers the later assignments to a local, and a library's stubs.
func (Language) MayRedeclare(sym lang.Symbol) bool { return sym.Rank != source.Named || sym.Outside }

// CanSee implements [lang.Language].
func (Language) CanSee(use lang.Use, sym lang.Symbol) bool {
	switch {
	case use.Role.Has(source.ArgumentLabel): // It names a parameter, or the field of a data class.
		return !sym.IsType() && !sym.Is(source.Function, source.Method)
	case use.Path == sym.Path:
		return true
	case sym.Is(source.Method):
		return use.Role.Has(source.Member)
	}
	return sym.Rank != source.Local || sym.IsMember()
}

// IsBuiltin implements [lang.Language].
func (Language) IsBuiltin(file string) bool { return path.Base(file) == "builtins.pyi" }

// markSpecial recognises the members that Python calls by itself.
func markSpecial(d *source.Decl) {
	d.Implicit = isDunder(d.Name)
	d.Constructs = d.Parent.IsType() && (d.Name == "__init__" || d.Name == "__new__")
}

// IsSurelyUse knows a call, "name.", and an import on one line, which declares no symbol.
func (Language) IsSurelyUse(before, after []byte) bool {
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	if bytes.HasPrefix(line, []byte("from ")) && !bytes.Contains(line, []byte(";")) {
		return true
	}
	previous := bytes.TrimRight(before, " \t\f\r\n\\")
	isHeader := bytes.HasSuffix(previous, []byte("def")) || bytes.HasSuffix(previous, []byte("class"))
	return bytes.HasPrefix(after, []byte("(")) && !isHeader || bytes.HasPrefix(after, []byte("."))
}
