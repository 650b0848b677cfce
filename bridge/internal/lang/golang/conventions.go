package golang

import (
	"go/format"
	"go/token"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// assertedMethods are those that the standard library, and the common encoders,
// look for at run time. The compiler does not notice when one goes.
var assertedMethods = strings.Fields(`String GoString Format Error Unwrap Is As Timeout Temporary LogValue Scan Value
	MarshalJSON UnmarshalJSON MarshalText UnmarshalText AppendText MarshalBinary UnmarshalBinary AppendBinary IsZero
	MarshalXML UnmarshalXML MarshalXMLAttr UnmarshalXMLAttr MarshalYAML UnmarshalYAML MarshalTOML UnmarshalTOML
	GobEncode GobDecode WriteTo ReadFrom WriteString ReadByte WriteByte Flush Hijack IsBoolFlag Generate Equal`)

// encoders are parts of the paths of packages that read fields by reflection.
var encoders = []string{"encoding/json", "encoding/xml", "encoding/gob", "yaml", "toml", "mapstructure"}

// ImplicitUse implements [lang.Conventions].
func (Language) ImplicitUse(sym lang.Symbol) lang.ImplicitUse {
	isFunction := sym.Is(source.Function)
	switch {
	case isFunction && (sym.Name == "init" || sym.Name == "main" && sym.File.Program):
		return lang.ImplicitUse{Reason: "Go runs a function named " + sym.Name + " by itself", ByName: true, Entry: true}
	case isFunction && testPrefix(sym.Name, sym.Path) != "":
		return lang.ImplicitUse{Reason: "go test finds a function by the prefix " + testPrefix(sym.Name, sym.Path), ByName: true, Entry: true}
	case sym.Is(source.Method) && testPrefix(sym.Name, sym.Path) == "Test":
		return lang.ImplicitUse{Reason: "a test suite may find a method by the prefix Test", ByName: true, Entry: true}
	case sym.Is(source.Method) && !sym.Abstract && slices.Contains(assertedMethods, sym.Name):
		return lang.ImplicitUse{Reason: "libraries look for a method named " + sym.Name + " at run time", ByName: true}
	case sym.Foreign:
		return lang.ImplicitUse{Reason: "a directive makes it known outside its package", ByName: true, AnyName: true}
	case sym.Is(source.Field) && token.IsExported(sym.Name) && isEncoded(sym):
		return lang.ImplicitUse{Reason: "an encoder may read the field by reflection", ByName: !sym.Tagged, AnyName: true}
	}
	return lang.ImplicitUse{}
}

func testPrefix(name, path string) string {
	for _, prefix := range []string{"Test", "Benchmark", "Fuzz", "Example"} {
		rest, ok := strings.CutPrefix(name, prefix)
		next, _ := utf8.DecodeRuneInString(rest)
		if ok && !unicode.IsLower(next) && strings.HasSuffix(path, "_test.go") {
			return prefix
		}
	}
	return ""
}

// isEncoded reports whether a field's struct has tags, or its file imports an encoder.
func isEncoded(sym lang.Symbol) bool {
	return sym.Tagged || sym.Parent != nil && sym.Parent.Tagged || slices.ContainsFunc(sym.File.Imports, func(imported source.Import) bool {
		return slices.ContainsFunc(encoders, func(encoder string) bool { return strings.Contains(imported.Module, encoder) })
	})
}

// NewNameHazard implements [lang.Conventions].
func (Language) NewNameHazard(sym lang.Symbol, newName string, _ lang.Uses) string {
	if sym.Is(source.Field) && isEncoded(sym) && token.IsExported(sym.Name) != token.IsExported(newName) {
		return "encoders see only the fields whose names begin with a capital"
	}
	return ""
}

// Derive knows the names of examples, which go vet checks: ExampleF, ExampleT_M and ExampleF_suffix.
func (Language) Derive(sym lang.Symbol, word string, use lang.Use) (lang.Derived, bool) {
	prefix := "Example"
	if sym.Owner != "" {
		prefix += sym.Owner + "_"
	}
	rest, ok := strings.CutPrefix(word, prefix+sym.Name)
	isBeside := strings.HasSuffix(use.Path, "_test.go") && folder(use.Path) == folder(sym.Path)
	if !ok || !isBeside || !use.Role.Has(source.Declares) || rest != "" && rest[0] != '_' {
		return lang.Derived{}, false
	}
	return lang.Derived{Reason: "an example that is named after it", Follows: len(prefix)}, true
}

func folder(file string) string { return file[:strings.LastIndexByte(file, '/')+1] }

// Format implements [lang.Formatter].
func (Language) Format(src []byte) ([]byte, error) { return format.Source(src) }
