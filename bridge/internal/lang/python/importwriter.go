package python

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/internal/pystdlib"
)

// This file adds and removes imports, in the groups that isort makes.

const (
	futureGroup = iota
	standardGroup
	libraryGroup
	ownGroup
	relativeGroup
)

// rank sorts "import a" before "from a import b", and ".." before ".".
func (m *modules) rank(file string, spec source.ImportSpec) (group int, key string) {
	name := strings.TrimLeft(spec.Module, ".")
	top, _, _ := strings.Cut(spec.Module, ".")
	key = fmt.Sprint(min(len(spec.Name), 1), 9-len(spec.Module)+len(name), strings.ToLower(name), " ", spec.Name)
	switch {
	case top == futureModule:
		return futureGroup, key
	case top == "":
		return relativeGroup, key
	case m.Resolve(file, top) != "":
		return ownGroup, key
	case pystdlib.Has(top):
		return standardGroup, key
	}
	return libraryGroup, key
}

// AddImport implements [lang.ImportWriter].
func (m *modules) AddImport(f *lang.File, spec source.ImportSpec, near *source.Clause) []source.Edit {
	if near == nil && spec.TypesOnly {
		i := slices.IndexFunc(f.Scope.Clauses, func(c *source.Clause) bool { return c.TypesOnly && !c.Lazy })
		if i < 0 {
			return m.addTypeCheckingBlock(f, spec)
		}
		near = f.Scope.Clauses[i]
	}
	clauses := generic.Neighbours(f.Scope, near)
	if len(clauses) == 0 {
		return []source.Edit{generic.FirstImport(f, m.ImportText(f, spec), blankLinesAboveCode(f))}
	}
	for _, c := range clauses {
		if spec.Name != "" && c.Module == spec.Module && !c.Wildcard && !hasOneNameALine(f) {
			return f.Syntax.InsertItem(f.Src, generic.Spans(c.Bindings), itemText(spec))
		}
	}
	statement := generic.NewImport{Text: m.ImportText(f, spec), Spaced: true, Rank: func(c *source.Clause) (int, string) {
		if c.Wildcard || len(c.Bindings) == 0 {
			return m.rank(f.Path, source.ImportSpec{Module: c.Module, Name: "*"})
		}
		return m.rank(f.Path, c.Bindings[0].ImportSpec)
	}}
	statement.Group, statement.Key = m.rank(f.Path, spec)
	return []source.Edit{statement.Among(f, clauses)}
}

func blankLinesAboveCode(f *lang.File) int {
	first := f.Syntax.NextCode(f.Src, f.Scope.HeaderEnd)
	if slices.ContainsFunc(f.Syntax.Outline, func(d *source.Decl) bool { return d.Start == first && d.HeaderEnd > 0 }) {
		return 2
	}
	return 1
}

// hasOneNameALine reports whether a file repeats a module in place of listing its names.
func hasOneNameALine(f *lang.File) bool {
	seen := map[string]bool{}
	repeats := false
	for _, c := range generic.Neighbours(f.Scope, nil) {
		if len(c.Bindings) > 1 {
			return false
		}
		repeats = repeats || c.Module != "" && seen[c.Module]
		seen[c.Module] = true
	}
	return repeats || f.Model != nil && hasOneNameALine(f.Model)
}

// addTypeCheckingBlock first imports TYPE_CHECKING, if the file cannot name it yet.
func (m *modules) addTypeCheckingBlock(f *lang.File, spec source.ImportSpec) []source.Edit {
	const flag = "TYPE_CHECKING"
	condition := ""
	for b := range f.Scope.Bindings() {
		if b.Clause.Leading && b.Name == flag {
			condition = b.Local
		} else if b.Clause.Leading && b.Module == "typing" && b.Name == "" {
			condition = cmp.Or(condition, b.Local+"."+flag)
		}
	}
	if condition == "" {
		return m.AddImport(f, source.ImportSpec{Module: "typing", Name: flag, Local: flag}, nil)
	}
	leading := generic.Neighbours(f.Scope, nil)
	block := "\n\nif " + condition + ":\n" + indentationStep(f) + m.ImportText(f, spec)
	return []source.Edit{source.Insert(source.LineEnd(f.Src, leading[len(leading)-1].End), strings.ReplaceAll(block, "\n", source.Newline(f.Src)))}
}

func indentationStep(f *lang.File) string {
	for _, d := range f.Syntax.Outline {
		if d.Parent == nil && d.HeaderEnd > 0 {
			return cmp.Or(source.Indentation(f.Src, f.Syntax.NextCode(f.Src, d.HeaderEnd+1)), "    ")
		}
	}
	return "    "
}

func itemText(spec source.ImportSpec) string {
	name := cmp.Or(spec.Name, spec.Module)
	if spec.Aliased || spec.Local != name {
		return name + " as " + spec.Local
	}
	return name
}

// ImportText implements [lang.ImportWriter].
func (*modules) ImportText(_ *lang.File, spec source.ImportSpec) string {
	if spec.Name == "" {
		return "import " + itemText(spec)
	}
	return "from " + spec.Module + " import " + itemText(spec)
}

// RemoveImport implements [lang.ImportWriter].
func (*modules) RemoveImport(f *lang.File, b *source.Binding) []source.Edit {
	switch c := b.Clause; {
	case len(c.Bindings) > 1:
		return []source.Edit{f.Syntax.RemoveItem(f.Src, generic.Spans(c.Bindings), b.Span)}
	case c.IsAlone && c.Block.End > 0 && !c.Lazy:
		return []source.Edit{f.Syntax.RemoveStatement(f.Src, c.Block)}
	case c.IsAlone:
		return []source.Edit{{Span: c.Span, Text: "pass"}}
	}
	return []source.Edit{f.Syntax.RemoveStatement(f.Src, b.Clause.Span)}
}

// Offer adds a name to __all__, if the file has one.
func (*modules) Offer(f *lang.File, name string, wasListed bool) []source.Edit {
	entries := f.Scope.Listed
	if !wasListed || len(entries) == 0 || isListed(f, name) {
		return nil
	}
	quote := string(f.Src[entries[0].End-1])
	return f.Syntax.InsertItem(f.Src, entries, quote+name+quote)
}

func isListed(f *lang.File, name string) bool {
	return slices.ContainsFunc(f.Scope.Listed, func(entry source.Span) bool { return strings.Trim(entry.In(f.Src), `"'`) == name })
}

// Fold implements [lang.ImportWriter].
func (*modules) Fold(f *lang.File, c *source.Clause) []source.Edit {
	if c.Module == "" {
		return nil
	}
	text := "from " + c.Module + " import (" + generic.Folded(f, generic.Spans(c.Bindings), indentationStep(f)) + ")"
	return []source.Edit{{Span: c.Span, Text: text}}
}

// Withdraw implements [lang.ImportWriter].
func (*modules) Withdraw(f *lang.File, entry *source.Use) []source.Edit {
	return []source.Edit{f.Syntax.RemoveItem(f.Src, entry.Entries, entry.Entry)}
}

// Complete implements [lang.ImportWriter].
func (*modules) Complete(_, _ *lang.File) []source.Edit { return nil }

// PassOn writes "import a as a", which tells type checkers and linters so, unless __all__ does.
func (*modules) PassOn(f *lang.File, spec source.ImportSpec) source.ImportSpec {
	spec.Aliased = !isListed(f, spec.Local)
	return spec
}

// AliasFor implements [lang.ImportWriter].
func (*modules) AliasFor(name string) string { return strings.ReplaceAll(name, ".", "_") + "_module" }
