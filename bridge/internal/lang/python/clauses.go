package python

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file reads import statements for a [source.Scope].

const futureModule = "__future__"

func isImport(n *node) bool {
	return n.Is("import_statement", "import_from_statement", "future_import_statement")
}

func (r *scopeReader) clause(n *node, at place) {
	c := &source.Clause{Span: n.Span, Wildcard: n.Find("wildcard_import") != nil, Lazy: at.body.End > 0, Run: runOf(n)}
	if from := n.Child("module_name"); from != nil {
		c.Module, c.ModuleSpan = withoutSpaces(r.text(from)), from.Span
	} else if n.Is("future_import_statement") {
		c.Module = futureModule
	}
	r.placeClause(c, n)
	for item := range n.Children() {
		if item.Field != "name" {
			continue
		}
		b := r.binding(c, item)
		c.Bindings = append(c.Bindings, b)
		r.lazyAnnotations = r.lazyAnnotations || c.Module == futureModule && b.Name == "annotations"
		if c.Lazy {
			r.scope.AddLocal(b.Root(), source.LocalName{Span: at.body, Binding: b})
		}
	}
	r.scope.Clauses = append(r.scope.Clauses, c)
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// runOf returns the start of the first of the imports that follow one another.
func runOf(statement *node) int {
	for isImport(statement.Previous) || statement.Previous.Is("comment", ";") {
		statement = statement.Previous
	}
	return statement.Start
}

func (r *scopeReader) placeClause(c *source.Clause, n *node) {
	if n.Parent.Is("module") {
		isFirstRun := !slices.ContainsFunc(r.scope.Clauses, func(other *source.Clause) bool { return other.Leading && other.Run != c.Run })
		c.Leading = isFirstRun && !r.followsCode(n)
		return
	}
	holder := n.Parent.Parent
	c.IsAlone = len(n.Parent.Items()) == 1
	c.TypesOnly = holder.Is("if_statement") && r.text(lastName(holder.Child("condition"))) == "TYPE_CHECKING"
	c.Conditional = !c.TypesOnly && !c.Lazy
	if c.TypesOnly && holder.Child("alternative") == nil {
		c.Block = source.Span{Start: holder.Start, End: holder.CodeEnd()}
	}
}

// followsCode reports whether anything but a value such as __version__ is declared above a statement.
func (r *scopeReader) followsCode(statement *node) bool {
	for n := statement.Previous; n != nil; n = n.Previous {
		isAssignment := n.Is("expression_statement") && n.Item().Is("assignment")
		if n.Is("function_definition", "class_definition", "decorated_definition") || isAssignment && !isDunder(source.WordAt(r.src, n.Start)) {
			return true
		}
	}
	return false
}

func (r *scopeReader) binding(c *source.Clause, item *node) *source.Binding {
	original, alias := importedNames(item)
	name := withoutSpaces(r.text(original))
	b := &source.Binding{Span: item.Span, Clause: c}
	b.ImportSpec = source.ImportSpec{Module: c.Module, Name: name, Local: cmp.Or(r.text(alias), name), Aliased: alias != nil, TypesOnly: c.TypesOnly}
	if c.Module == "" {
		b.Module, b.Name = name, ""
	}
	isExcused := func(offset int) bool {
		return bytes.Contains(r.src[offset:source.LineEnd(r.src, offset)], []byte("# noqa"))
	}
	b.Kept = c.Module == futureModule || r.text(alias) == name || c.Conditional || isExcused(c.Start) || isExcused(item.End)
	return b
}
