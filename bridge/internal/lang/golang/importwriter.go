package golang

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file adds and removes imports, in the groups that goimports makes.

// rank puts the standard library first. The tree's own packages have a group of
// their own only in a file that sets them apart.
func (m *modules) rank(f *lang.File, importPath string) (group int, key string) {
	first, _, _ := strings.Cut(importPath, "/")
	isOwn := m.Resolve(f.Path, importPath) != ""
	switch {
	case isOwn && m.setsOwnApart(f):
		return 2, importPath
	case isOwn || strings.Contains(first, "."):
		return 1, importPath
	}
	return 0, importPath
}

func (m *modules) setsOwnApart(f *lang.File) bool {
	isLibrary := func(c *source.Clause) bool {
		first, _, _ := strings.Cut(c.Module, "/")
		return strings.Contains(first, ".") && m.Resolve(f.Path, c.Module) == ""
	}
	for i, c := range f.Scope.Clauses {
		if i > 0 && isLibrary(f.Scope.Clauses[i-1]) && m.Resolve(f.Path, c.Module) != "" {
			return bytes.Count(f.Src[f.Scope.Clauses[i-1].End:c.Start], []byte("\n")) > 1
		}
	}
	return f.Model != nil && m.setsOwnApart(f.Model)
}

// ImportText implements [lang.ImportWriter].
func (*modules) ImportText(_ *lang.File, spec source.ImportSpec) string {
	if spec.Aliased {
		return spec.Local + " " + strconv.Quote(spec.Module)
	}
	return strconv.Quote(spec.Module)
}

// AddImport first puts brackets around an import that has none.
func (m *modules) AddImport(f *lang.File, spec source.ImportSpec, _ *source.Clause) []source.Edit {
	clauses := generic.Neighbours(f.Scope, nil)
	if len(clauses) == 0 {
		return []source.Edit{generic.FirstImport(f, "import "+m.ImportText(f, spec), 1)}
	}
	first, newline := clauses[0], source.Newline(f.Src)
	if first.Block.End == first.End {
		return []source.Edit{source.Insert(first.Start, "("+newline+"\t"), source.Insert(source.LineEnd(f.Src, first.End), newline+")")}
	}
	if !source.StartsLine(f.Src, first.Start) {
		return []source.Edit{source.Insert(first.Start, m.ImportText(f, spec)+"; ")}
	}
	statement := generic.NewImport{Text: m.ImportText(f, spec), Spaced: true, Rank: func(c *source.Clause) (int, string) { return m.rank(f, c.Module) }}
	statement.Group, statement.Key = m.rank(f, spec.Module)
	return []source.Edit{statement.Among(f, generic.Neighbours(f.Scope, first))}
}

// RemoveImport implements [lang.ImportWriter].
func (*modules) RemoveImport(f *lang.File, b *source.Binding) []source.Edit {
	if b.Clause.IsAlone {
		return []source.Edit{f.Syntax.RemoveStatement(f.Src, b.Clause.Block)}
	}
	return []source.Edit{f.Syntax.RemoveStatement(f.Src, b.Span)}
}

// Offer implements [lang.ImportWriter]. Only another name would do that.
func (*modules) Offer(*lang.File, string, bool) []source.Edit { return nil }

// Fold implements [lang.ImportWriter]. A clause has one name.
func (*modules) Fold(*lang.File, *source.Clause) []source.Edit { return nil }

// Withdraw implements [lang.ImportWriter]. There is no such list.
func (*modules) Withdraw(*lang.File, *source.Use) []source.Edit { return nil }

// Complete implements [lang.ImportWriter].
func (*modules) Complete(_, _ *lang.File) []source.Edit { return nil }

// PassOn implements [lang.ImportWriter]. No import does that.
func (*modules) PassOn(_ *lang.File, spec source.ImportSpec) source.ImportSpec { return spec }

// AliasFor implements [lang.ImportWriter].
func (*modules) AliasFor(name string) string { return name + "pkg" }
