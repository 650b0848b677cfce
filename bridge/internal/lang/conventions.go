package lang

import "github.com/lspbridge/lspbridge/bridge/internal/source"

// Conventions is a [Language] that knows where a name has a meaning that no
// reference shows.
type Conventions interface {
	// ImplicitUse says whether the language, or a library, may use a declaration
	// without naming it. The reason is "" if not.
	ImplicitUse(sym Symbol) ImplicitUse
	// NewNameHazard returns what else a new name would change about a symbol, or "".
	// A name for which ImplicitUse has a reason need not be covered.
	NewNameHazard(sym Symbol, newName string, uses Uses) string
	// Derive reports whether a word is made from a symbol's name, as "pages__gt" is from "pages".
	Derive(sym Symbol, word string, use Use) (Derived, bool)
}

// ImplicitUse is a use of a symbol that does not spell its name.
type ImplicitUse struct {
	Reason string
	// ByName means that the use depends on the name, so that a rename affects it.
	// A deletion affects every use.
	ByName bool
	// AnyName means that it takes whichever name the symbol has, and so changes with any rename.
	AnyName bool
	// Entry means that the symbol is where a program or a test starts, which surprises nobody.
	Entry bool
}

// Uses sums up how a symbol is used.
type Uses struct {
	// ThroughWildcard means that some file gets it by importing all of a module.
	ThroughWildcard bool
	// OutsideOwner means that a member is used outside the body of its class.
	OutsideOwner bool
}

// Derived is a word that is made from a symbol's name.
type Derived struct {
	Reason string
	// Follows is the offset of the name in the word, if it is certain that a rename
	// must change it there. Otherwise it is -1, and a person decides.
	Follows int
}

// Injector is a [Language] whose frameworks pass a symbol to each parameter of its
// name. Its parser sets [source.Decl.Provides] and [source.Decl.Receives].
type Injector interface {
	// Nearness says how a provider's file reaches another. Of several providers the
	// highest wins. With 0 it reaches the file only if that is set up elsewhere.
	Nearness(provider, receiver string) int
}

// Formatter is a [Language] with one standard format. An edit keeps a file in it.
type Formatter interface {
	Format(src []byte) ([]byte, error)
}

// Script is a [Language] whose programs may have no file ending.
type Script interface {
	// RunsWith reports whether the "#!" line of a file names this language.
	RunsWith(line string) bool
}

// IsPrivate reports whether a language's rules keep a symbol from files elsewhere.
func IsPrivate(language Language, sym Symbol) bool {
	return !language.CanSee(Use{Path: "elsewhere/" + sym.Path, Role: source.Member}, sym)
}

// LooselyChecked is a [Language] in which some files get no type check by default.
type LooselyChecked interface {
	MayGoUnchecked(path string, src []byte) bool
	// UncheckedNote tells a reader what is left of the check of such a file.
	UncheckedNote() string
	// OnlyDeclares is true of a file that gives types to such files. No checker compares the two.
	OnlyDeclares(path string) bool
}
