package rust

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

var (
	// inertAttributes mean something only to the compiler.
	inertAttributes = strings.Fields(`allow cfg cfg_attr cold default deny deprecated derive doc expect forbid ignore inline macro_export macro_use
		must_use non_exhaustive path repr rustfmt::skip should_panic target_feature track_caller warn`)
	// encodingDerives turn the names of fields and variants into keys, flags, columns or methods.
	encodingDerives = strings.Fields("Serialize Deserialize Parser Args Subcommand ValueEnum FromRow Builder EnumString JsonSchema Getters")
	// traitMethods are those of common traits, which a type's own method of the name would hide.
	traitMethods = strings.Fields("as_mut as_ref borrow clone cmp default eq fmt from hash into into_iter ne next to_owned to_string try_from try_into")
	// preludeNames need no import.
	preludeNames = strings.Fields("Box Clone Copy Default Drop Err From Into Iterator None Ok Option Result Send Some String Sync Vec drop")
)

// ImplicitUse implements [lang.Conventions].
func (Language) ImplicitUse(sym lang.Symbol) lang.ImplicitUse {
	anyName := func(reason string) lang.ImplicitUse {
		return lang.ImplicitUse{Reason: reason, ByName: true, AnyName: true}
	}
	isTest := func(name string) bool { return name == "test" || name == "bench" || strings.HasSuffix(name, "::test") }
	switch {
	case sym.Name == "main" && sym.Is(source.Function) && sym.Parent == nil:
		return lang.ImplicitUse{Reason: "a program starts here", ByName: true, Entry: true}
	case slices.ContainsFunc(sym.Decorators, isTest):
		return lang.ImplicitUse{Reason: "a test runner calls it", Entry: true}
	case sym.Foreign:
		return anyName("the linker matches its name with code in another language")
	case sym.Is(source.Field, source.EnumMember) && isEncoded(sym.Parent):
		return anyName("a derived trait makes a key, a flag or a method from its name")
	}
	for _, name := range sym.Decorators {
		if !slices.Contains(inertAttributes, name) && sym.Callable {
			return anyName("#[" + name + "] may register it")
		}
	}
	return lang.ImplicitUse{}
}

// isEncoded also looks at the enum around a variant.
func isEncoded(d *source.Decl) bool {
	return d != nil && (d.Tagged || d.Is(source.EnumMember) && isEncoded(d.Parent))
}

// NewNameHazard implements [lang.Conventions].
func (Language) NewNameHazard(sym lang.Symbol, newName string, _ lang.Uses) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(newName, "_"))
	mayBePattern := sym.Is(source.Constant, source.Variable, source.Struct) && !sym.IsMember() && sym.Rank == source.Named
	switch {
	case mayBePattern && !unicode.IsUpper(first):
		return "where it is in scope, a variable of the new name becomes a pattern that matches it"
	case sym.Is(source.Variable) && sym.Rank == source.Local && unicode.IsUpper(first):
		return "if a constant of the new name is in scope, the variable becomes a pattern that matches it"
	case sym.Is(source.Method) && slices.Contains(traitMethods, newName):
		return "the new name may hide the method of a standard trait"
	case sym.Rank == source.Named && !sym.IsMember() && slices.Contains(preludeNames, newName):
		return "the new name hides one of the prelude"
	}
	return ""
}

// Derive knows of no names that must follow another.
func (Language) Derive(lang.Symbol, string, lang.Use) (lang.Derived, bool) {
	return lang.Derived{}, false
}
