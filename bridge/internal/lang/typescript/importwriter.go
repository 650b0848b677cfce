package typescript

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file adds and removes imports, with the quotes and semicolons that a file has.

type style struct {
	quote, semicolon string
	// padding stands inside the braces.
	padding string
}

func styleOf(f *lang.File) style {
	for _, c := range f.Scope.Clauses {
		if c.Dynamic || c.Module == "" {
			continue
		}
		s := style{quote: string(f.Src[c.ModuleSpan.End]), padding: " "}
		if f.Src[c.End-1] == ';' {
			s.semicolon = ";"
		}
		if slices.ContainsFunc(f.Scope.Clauses, func(c *source.Clause) bool { return len(c.Bindings) > 0 && f.Src[c.Bindings[0].Start-1] == '{' }) {
			s.padding = ""
		}
		return s
	}
	if f.Model != nil {
		return styleOf(f.Model)
	}
	s := style{quote: `"`, semicolon: ";", padding: " "}
	if i := slices.IndexFunc(f.Syntax.Texts, func(t source.Text) bool { return !t.IsComment() }); i >= 0 && f.Src[f.Syntax.Texts[i].Start] == '\'' {
		s.quote = "'"
	}
	if code := f.Syntax.Mask(f.Src, source.Span{End: len(f.Src)}); len(f.Scope.Statements) > 0 && !bytes.Contains(code, []byte(";\n")) && !bytes.Contains(code, []byte(";\r")) {
		s.semicolon = ""
	}
	return s
}

// isInBraces is false of "import a" and "import * as a".
func isInBraces(spec source.ImportSpec) bool {
	return spec.Name != "" && (spec.Name != "default" || spec.Passes || spec.Aliased)
}

func inBraces(c *source.Clause) []source.Span {
	return generic.Spans(slices.DeleteFunc(slices.Clone(c.Bindings), func(b *source.Binding) bool { return !isInBraces(b.ImportSpec) }))
}

func itemText(spec source.ImportSpec) string {
	if spec.Local != spec.Name {
		return spec.Name + " as " + spec.Local
	}
	return spec.Name
}

// ImportText implements [lang.ImportWriter].
func (*modules) ImportText(f *lang.File, spec source.ImportSpec) string {
	s := styleOf(f)
	words := []string{"import"}
	if spec.Passes {
		words[0] = "export"
	}
	if spec.TypesOnly && !isJavaScript(f.Path) {
		words = append(words, "type")
	}
	switch {
	case isInBraces(spec):
		words = append(words, "{"+s.padding+itemText(spec)+s.padding+"}")
	case spec.Name == "":
		words = append(words, "* as "+spec.Local)
	default:
		words = append(words, spec.Local)
	}
	return strings.Join(words, " ") + " from " + s.quote + spec.Module + s.quote + s.semicolon
}

// rank puts packages before relative paths.
func rank(module string) (group int, key string) {
	if isRelative(module) {
		return 1, strings.ToLower(module)
	}
	return 0, strings.TrimPrefix(strings.ToLower(module), "node:")
}

// AddImport implements [lang.ImportWriter].
func (m *modules) AddImport(f *lang.File, spec source.ImportSpec, near *source.Clause) []source.Edit {
	spec.TypesOnly = spec.TypesOnly && !isJavaScript(f.Path)
	if i := slices.IndexFunc(f.Scope.Clauses, func(c *source.Clause) bool { return c.Passes }); near == nil && spec.Passes && i >= 0 {
		near = f.Scope.Clauses[i]
	}
	clauses := generic.Neighbours(f.Scope, near)
	if len(clauses) == 0 {
		return []source.Edit{generic.FirstImport(f, m.ImportText(f, spec), 1)}
	}
	if edits := merge(f, spec, clauses); edits != nil {
		return edits
	}
	statement := generic.NewImport{Text: m.ImportText(f, spec), Rank: func(c *source.Clause) (int, string) { return rank(c.Module) }}
	statement.Group, statement.Key = rank(spec.Module)
	// An import with no names is there for its effect, which a new module may rely on.
	for i, c := range slices.Backward(clauses) {
		if len(c.Bindings) == 0 && !c.Wildcard && i+1 < len(clauses) {
			clauses = clauses[i+1:]
			break
		}
	}
	return []source.Edit{statement.Among(f, clauses)}
}

// merge adds a name to an import of the same module, or returns nil. It marks a type among
// values only in a file that does so already, since that takes TypeScript 4.5.
func merge(f *lang.File, spec source.ImportSpec, clauses []*source.Clause) []source.Edit {
	mixesTypes := slices.ContainsFunc(slices.Collect(f.Scope.Bindings()), func(b *source.Binding) bool { return b.TypesOnly && !b.Clause.TypesOnly })
	for _, c := range clauses {
		items := inBraces(c)
		switch {
		case c.Module != spec.Module || c.Passes != spec.Passes || !isInBraces(spec) || len(items) == 0:
		case c.TypesOnly == spec.TypesOnly:
			return f.Syntax.InsertItem(f.Src, items, itemText(spec))
		case spec.TypesOnly && mixesTypes:
			return f.Syntax.InsertItem(f.Src, items, "type "+itemText(spec))
		}
	}
	return nil
}

// RemoveImport implements [lang.ImportWriter].
func (*modules) RemoveImport(f *lang.File, b *source.Binding) []source.Edit {
	c := b.Clause
	switch items := inBraces(c); {
	case len(c.Bindings) == 1:
		return []source.Edit{f.Syntax.RemoveStatement(f.Src, c.Span)}
	case isInBraces(b.ImportSpec) && len(items) > 1:
		return []source.Edit{f.Syntax.RemoveItem(f.Src, items, b.Span)}
	case b == c.Bindings[0]: // the a of "a, {b}"
		comma := f.Syntax.NextCode(f.Src, b.End)
		return []source.Edit{{Span: source.Span{Start: b.Start, End: f.Syntax.NextCode(f.Src, comma+1)}}}
	}
	from := f.Syntax.PreviousCode(f.Src, c.ModuleSpan.Start-1) + 1 - len("from")
	return []source.Edit{{Span: source.Span{Start: c.Bindings[0].End, End: from}, Text: " "}}
}

// Offer puts "export" before each declaration of a name.
func (*modules) Offer(f *lang.File, name string, _ bool) []source.Edit {
	var edits []source.Edit
	for _, d := range f.Syntax.Outline {
		if d.Name == name && d.Parent == nil && d.Rank == source.Named && d.IsSymbol() && f.Scope.Offered[name] == "" {
			edits = append(edits, source.Insert(d.Head, "export "))
		}
	}
	return edits
}

// Fold implements [lang.ImportWriter].
func (*modules) Fold(f *lang.File, c *source.Clause) []source.Edit {
	items := inBraces(c)
	if len(items) < 2 || len(f.Syntax.TextsIn(c.Span)) > 1 { // It has a comment.
		return nil
	}
	step := "  "
	if i := slices.IndexFunc(f.Syntax.Names, func(n source.Name) bool { return source.Indentation(f.Src, int(n.Offset)) != "" }); i >= 0 {
		step = source.Indentation(f.Src, int(f.Syntax.Names[i].Offset))
	}
	inside := source.Span{Start: f.Syntax.PreviousCode(f.Src, items[0].Start) + 1, End: c.Start + bytes.IndexByte(f.Src[c.Start:c.End], '}')}
	return []source.Edit{{Span: inside, Text: generic.Folded(f, items, step)}}
}

// Withdraw implements [lang.ImportWriter].
func (*modules) Withdraw(f *lang.File, entry *source.Use) []source.Edit {
	if statement, ok := f.Scope.StatementAt(entry.Start()); ok && len(entry.Entries) == 1 {
		return []source.Edit{f.Syntax.RemoveStatement(f.Src, statement)}
	}
	return []source.Edit{f.Syntax.RemoveItem(f.Src, entry.Entries, entry.Entry)}
}

// Complete adds an empty export, since the names of a file with no import or export are global.
func (*modules) Complete(f, was *lang.File) []source.Edit {
	if isModule(f) || !isModule(was) {
		return nil
	}
	text := "export {}" + styleOf(was).semicolon + source.Newline(was.Src)
	if len(bytes.TrimSpace(f.Src)) > 0 {
		text = source.Newline(was.Src) + text
	}
	return []source.Edit{source.Insert(len(f.Src), text)}
}

func isModule(f *lang.File) bool {
	return slices.ContainsFunc(f.Scope.Clauses, func(c *source.Clause) bool { return !c.Dynamic }) ||
		slices.ContainsFunc(f.Scope.Statements, func(s source.Span) bool { return source.WordAt(f.Src, s.Start) == "export" }) ||
		len(f.Scope.Offered) > 0
}

// PassOn implements [lang.ImportWriter].
func (*modules) PassOn(_ *lang.File, spec source.ImportSpec) source.ImportSpec {
	spec.Passes = true
	return spec
}

// AliasFor implements [lang.ImportWriter].
func (*modules) AliasFor(name string) string { return name + "Module" }
