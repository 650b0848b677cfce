package modules

import (
	"bytes"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file finds what a file does when it is loaded, apart from declaring names.

// Effects returns the offsets of the imports and statements that a file has only for what they do.
func Effects(f *lang.File) []int {
	var offsets []int
	for _, c := range f.Scope.Clauses {
		isNameless := len(c.Bindings) == 0 && !c.Wildcard || len(c.Bindings) == 1 && c.Bindings[0].Local == "_" && c.Bindings[0].Kept
		if isNameless && !c.Dynamic && !c.TypesOnly {
			offsets = append(offsets, c.Start)
		}
	}
	for _, statement := range f.Scope.Statements {
		if IsEffect(f, statement) {
			offsets = append(offsets, statement.Start)
		}
	}
	return offsets
}

// IsEffect reports whether a top-level statement calls or changes something, and gives no name a meaning.
func IsEffect(f *lang.File, statement source.Span) bool {
	if d := DeclaredBy(f, statement); d != nil {
		return d.Distinct && (d.Callable || Calls(f, statement)) // as Go's init and "var _ = register()"
	}
	if slices.ContainsFunc(f.Scope.Clauses, func(c *source.Clause) bool { return c.TypesOnly && statement.Contains(c.Start) }) {
		return false
	}
	last := f.Scope.Statements[len(f.Scope.Statements)-1]
	if f.Scope.IsScript && statement == last { // It runs only in the script itself.
		return false
	}
	return Calls(f, statement) || slices.ContainsFunc(f.Scope.Uses, func(use *source.Use) bool {
		isStart := use.Start() == statement.Start && !use.Writes
		return isStart && use.RunsAtLoad()
	})
}

// Calls reports whether some code makes a call outside any function.
func Calls(f *lang.File, code source.Span) bool {
	return slices.ContainsFunc(f.Syntax.NamesIn(code), func(name source.Name) bool {
		return name.Role.Has(source.Call) && !name.Role.Has(source.InFunction)
	})
}

// DeclaredBy returns the first declaration that a top-level statement makes, or nil.
func DeclaredBy(f *lang.File, statement source.Span) *source.Decl {
	for _, d := range f.Syntax.Outline {
		if statement.Contains(d.At) && IsTopLevel(d) && (d.List != nil || source.Indentation(f.Src, d.At) == "") {
			return d
		}
	}
	return nil
}

// IsInExample reports whether an example in a file's docstrings, which a test may run, has a name.
func IsInExample(f *lang.File, name string) bool {
	return slices.ContainsFunc(f.Syntax.Texts, func(text source.Text) bool {
		_, example, found := bytes.Cut(f.Src[text.Start:text.End], []byte(">>>"))
		return text.Kind == source.Docstring && found && source.Words(example, name) != nil
	})
}
