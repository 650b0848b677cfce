// Package cfamily is C and C++, which share headers and so are one language here.
//
// No grammar can read them as they are written, since a macro may stand anywhere. So a
// file is split into tokens first. Directives and decorating macros are blanked out, and
// tree-sitter reads the rest.
package cfamily

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Endings are those of sources and headers.
var Endings = strings.Fields(".c .h .cc .cpp .cxx .hh .hpp .hxx .ipp .inl .tpp")

// Language implements [lang.Language], and each capability that C and C++ need.
type Language struct{ generic.Language }

var (
	builtinTypes = strings.Fields("_Bool auto bool char double float int long short signed unsigned void")
	cKeywords    = append(strings.Fields(`break case const continue default do else enum extern for goto if inline register restrict
		return sizeof static struct switch typedef union volatile while`), builtinTypes...)
	// cppKeywords are ordinary names in C.
	cppKeywords = strings.Fields(`alignas alignof and catch class concept const_cast consteval constexpr constinit decltype delete
		dynamic_cast explicit false friend mutable namespace new noexcept not nullptr operator or private protected public
		reinterpret_cast requires static_assert static_cast template this thread_local throw true try typeid typename using virtual`)
)

// New returns the language.
func New() Language {
	lexicon := generic.Lexicon{LineComment: "//", BlockComments: true, Quotes: generic.PlainQuotes, AbstractEnd: "= 0", Keywords: cKeywords}
	return Language{generic.New("c", lexicon, lang.Traits{
		BasesInHeader:  true,
		Nominal:        true,
		MembersInScope: true,
		OpenBases:      true,
		Macros:         true,
		TextualMacros:  true,
		Hosts:          []string{"objective-c", "cuda", "cython"},
		Relatives:      lang.RelativesExcluded,
		OftenAuxiliary: true,
		DecoratorMarks: []string{"template", "[["},
	})}
}

func isPlainC(file string) bool { return path.Ext(file) == ".c" }

// MayRedeclare is false, since [source.Decl.Global] says which symbols other files declare too.
func (Language) MayRedeclare(lang.Symbol) bool { return false }

// MayShareUses is true of a function, since "using" and a call in a template take all its overloads.
func (Language) MayShareUses(d *source.Decl) bool { return d.Callable && d.Overload != anyParameters }

// CheckName refuses the keywords of C++ in C too, where a header may have to serve both.
func (l Language) CheckName(name string, d *source.Decl, roles source.Role) error {
	if slices.Contains(cppKeywords, name) {
		return fmt.Errorf("%q is not a valid name: it is a keyword", name)
	}
	return l.Language.CheckName(name, d, roles)
}

// IsSyntaxError knows the codes of clang's parser, such as "expected_semi_after_expr".
func (Language) IsSyntaxError(code string) bool {
	return strings.HasPrefix(code, "expected") || strings.HasPrefix(code, "extraneous_") || strings.Contains(code, "unterminated") ||
		slices.Contains([]string{"missing_end_of_definition", "function_definition_not_allowed", "pp_endif_without_if", "conflict_marker"}, code)
}

// ServerOutline takes a declaration that the parser missed for one that other files may repeat.
func (l Language) ServerOutline(file *source.File, src []byte, symbols []source.Symbol) source.Outline {
	outline := l.Language.ServerOutline(file, src, withoutMacroGroups(symbols))
	for _, d := range outline {
		d.Namesake = d.Is(source.Constructor)
		d.Global = d.Callable && !d.Static && d.Rank == source.Named
		d.Secondary = d.Callable && d.HeaderEnd == 0
		d.Static = false
		if d.Callable && file.Parsed {
			d.Overload = anyParameters
		}
	}
	return outline
}

// withoutMacroGroups undoes how clangd puts what a macro declares under the macro's name.
func withoutMacroGroups(symbols []source.Symbol) []source.Symbol {
	var flat []source.Symbol
	for _, symbol := range symbols {
		symbol.Children = withoutMacroGroups(symbol.Children)
		if symbol.Kind == "null" || symbol.Name == "(anonymous namespace)" {
			flat = append(flat, symbol.Children...)
		} else {
			flat = append(flat, symbol)
		}
	}
	return flat
}

// ImplicitUse implements [lang.Conventions].
func (Language) ImplicitUse(sym lang.Symbol) lang.ImplicitUse {
	switch {
	case sym.Name == "main" && sym.Owner == "" && sym.Callable:
		return lang.ImplicitUse{Reason: "a program starts here", ByName: true, Entry: true}
	case sym.Namesake:
		return lang.ImplicitUse{Reason: "the compiler calls it where an object is made, copied or ended"}
	case sym.Is(source.Method) && (sym.Name == "begin" || sym.Name == "end"):
		return lang.ImplicitUse{Reason: "a loop over a range calls it", ByName: true}
	case sym.Parent.IsType() && slices.Contains(standardMembers, sym.Name):
		return lang.ImplicitUse{Reason: "the standard library's templates look for this name", ByName: true}
	case sym.Is(source.Field) && sym.Parent.Is(source.Struct) && !sym.Secondary:
		return lang.ImplicitUse{Reason: "an initializer may fill it by position"}
	case sym.Is(source.Macro) && strings.HasPrefix(sym.Name, "_") && strings.HasSuffix(sym.Name, "_SOURCE"):
		return lang.ImplicitUse{Reason: "the system's headers look for this name", ByName: true}
	}
	return lang.ImplicitUse{}
}

var standardMembers = strings.Fields(`value_type difference_type iterator_category pointer reference const_reference size_type iterator
	const_iterator is_transparent promise_type push_back allocate deallocate lock unlock`)

// NewNameHazard implements [lang.Conventions].
func (Language) NewNameHazard(_ lang.Symbol, newName string, _ lang.Uses) string {
	if strings.HasPrefix(newName, "__") {
		return "names that begin with two underscores belong to the compiler"
	}
	return ""
}

// Derive knows of no names that must follow another.
func (Language) Derive(lang.Symbol, string, lang.Use) (lang.Derived, bool) {
	return lang.Derived{}, false
}
