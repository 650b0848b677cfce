package python

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// stringLiteral records the parts of a string that lie between its interpolations.
func (r *reader) stringLiteral(n *node) {
	kind := source.String
	if isDocstring(n) {
		kind = source.Docstring
	}
	start := n.Start
	for _, code := range interpolated(n) {
		r.file.Texts = append(r.file.Texts, source.Text{Span: source.Span{Start: start, End: code.Start}, Kind: kind})
		start = code.End
	}
	r.file.Texts = append(r.file.Texts, source.Text{Span: source.Span{Start: start, End: n.End}, Kind: kind})
	r.quotedName(n)
}

// interpolated returns the code in an f-string, that of its format specifications included.
func interpolated(n *node) []*node {
	var code []*node
	for child := range n.Children() {
		if child.Field == "expression" || child.Is("comment") {
			code = append(code, child)
		} else if child.Is("interpolation", "format_specifier", "format_expression") {
			code = append(code, interpolated(child)...)
		}
	}
	return code
}

// isDocstring recognises a string that is a statement of its own.
func isDocstring(n *node) bool {
	if n.Is("string") && n.Parent.Is("concatenated_string") {
		n = n.Parent
	}
	return n.Is("string", "concatenated_string") && n.Parent.Is("expression_statement")
}

// byName are the functions whose second argument names a member of their first.
var byName = []string{"getattr", "setattr", "hasattr", "delattr", "patch.object"}

// quotedName records a string that the program will look up as a name.
func (r *reader) quotedName(n *node) {
	content := n.Find("string_content")
	if content == nil {
		return
	}
	quoted := source.QuotedName{Span: content.Span}
	if n.Parent.Is("argument_list") && n.Parent.Parent.Is("call") {
		function, first := "."+r.text(n.Parent.Parent.First), n.Parent.Item()
		calls := func(name string) bool { return strings.HasSuffix(function, "."+name) }
		if n == first && calls("cast") {
			quoted.Lookup = source.AsType
		} else if slices.ContainsFunc(byName, calls) && slices.Index(n.Parent.Items(), n) == 1 {
			quoted.Lookup, quoted.Owner = source.AsMember, r.text(lastName(first))
		}
	}
	if quoted.Lookup == 0 && source.WordAt(r.src, statementOf(n).Start) == "__all__" {
		quoted.Lookup = source.AsExport
	}
	if quoted.Lookup != 0 {
		r.file.QuotedNames = append(r.file.QuotedNames, quoted)
	}
}
