package lang

import "github.com/lspbridge/lspbridge/bridge/internal/source"

// Overloader is a [Language] in which functions of one name differ by their parameters.
// Its parser sets [source.Decl.Overload].
type Overloader interface {
	// CompareOverloads says whether d has the parameters of another function, which
	// it would then override or define.
	CompareOverloads(d, other *source.Decl) Likeness
}

// Likeness is how alike two lists of parameters are.
type Likeness uint8

// The degrees of likeness.
const (
	Unlike Likeness = iota
	// MaybeAlike lists are spelled differently, but may be one through an alias or a type argument.
	MaybeAlike
	Alike
)

// CompareOverloads is [Overloader.CompareOverloads] for any language.
func CompareOverloads(language Language, d, other *source.Decl) Likeness {
	if d.Overload == other.Overload {
		return Alike
	}
	if overloader, ok := language.(Overloader); ok && d.Callable && other.Callable {
		return overloader.CompareOverloads(d, other)
	}
	return Unlike
}

// FileNamer is a [Language] in which a file is named after a symbol in it.
type FileNamer interface {
	// FileFor returns the path that a symbol's file must have once the symbol has a new name.
	FileFor(sym Symbol, newName string) string
}

// Expander is a [Language] whose server can show what a use of a macro stands for.
type Expander interface {
	// Invocation returns the whole use of a macro, given the offset of the macro's name there.
	Invocation(file *source.File, src []byte, at int) (source.Span, bool)
	// Inline returns an expansion as code that can stand in the place of the use.
	Inline(expansion string, role source.Role) string
}
