package java

import (
	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// grammar is nil in a build without cgo.
var grammar *treesitter.Grammar

type node = treesitter.Node

// reader turns a tree into facts.
type reader struct {
	src  []byte
	file *source.File
}

// Parse implements [lang.Language].
func (l Language) Parse(path string, src []byte) *source.File {
	tree, err := grammar.Parse(src)
	if err != nil {
		return l.Language.Parse(path, src)
	}
	r := &reader{src, &source.File{Parsed: true, Errors: tree.Errors}}
	r.read(tree.Root, nil, 0)
	r.file.Sort()
	separateLookalikes(r.file.Outline)
	return r.file
}

// read takes the declaration around a node, and the roles that all names in it have.
func (r *reader) read(n *node, parent *source.Decl, around source.Role) {
	switch n.Kind {
	case "line_comment", "block_comment":
		r.file.Texts = append(r.file.Texts, source.Text{Span: n.Span, Kind: source.Comment})
		return
	case "string_literal", "character_literal":
		r.file.Texts = append(r.file.Texts, source.Text{Span: n.Span, Kind: source.String})
		r.readQuotedName(n)
		return
	case "identifier", "type_identifier":
		r.file.AddName(n.Start, around|roleOf(n))
		return
	case "this", "super":
		if n.Field == "constructor" {
			r.file.AddName(n.Start, around|source.Call)
		}
		return
	case "package_declaration":
		r.file.Package = n.Last().Text(r.src)
	case "import_declaration":
		around |= source.Imported
		r.file.Imports = append(r.file.Imports, source.Import{
			Span: n.Span, Module: n.Item().Text(r.src), Everything: n.Find("asterisk") != nil, Static: true,
		})
	case "block", "constructor_body", "lambda_expression":
		around |= source.InFunction
	}
	if d := r.declare(n, parent, around); d != nil {
		parent = d
	}
	for child := range n.Children() {
		r.read(child, parent, around)
	}
}

// readQuotedName recognises the string of getMethod("flush").
func (r *reader) readQuotedName(literal *node) {
	call := literal.Parent.Parent
	if !call.Is("method_invocation") || literal.End-literal.Start < len(`"x"`) {
		return
	}
	switch call.Child("name").Text(r.src) {
	case "getMethod", "getDeclaredMethod", "getField", "getDeclaredField":
		name := source.Span{Start: literal.Start + 1, End: literal.End - 1}
		r.file.QuotedNames = append(r.file.QuotedNames, source.QuotedName{Span: name, Lookup: source.AsMember, OwnerAt: -1})
	}
}

func roleOf(n *node) source.Role {
	switch p := n.Parent; {
	case n.IsField("name", "method_invocation"):
		return source.Call | roleAfter(p.Child("object"))
	case n.IsField("field", "field_access"):
		return roleAfter(p.Child("object")) | roleOfValue(p)
	case p.Is("scoped_identifier", "scoped_type_identifier", "method_reference") && n != p.Item():
		return roleAfter(p.Item()) | roleOfType(p)
	case n.IsField("key", "element_value_pair"):
		return source.ArgumentLabel
	case n.IsField("name", "annotation", "marker_annotation"), n.IsField("scope", "scoped_identifier"):
		return 0
	case n.IsField("name", "formal_parameter"), p.Is("inferred_parameters"), n.IsField("parameters", "lambda_expression"):
		return source.Declares | source.Parameter
	case n.Field == "name", p.Is("type_parameter"), p.Is("type_pattern", "record_pattern_component") && n == p.Last():
		return source.Declares
	case p.Is("method_reference") && p.Find("new") != nil:
		return source.Call
	}
	return roleOfType(n) | roleOfValue(n)
}

// roleAfter is that of a name that follows a dot. The receiver may be nil.
func roleAfter(receiver *node) source.Role {
	switch {
	case receiver == nil:
		return 0
	case receiver.Is("this"):
		return source.Member | source.OnSelf
	case receiver.Is("super"):
		return source.Member | source.OnSuper
	case receiver.Is("identifier", "type_identifier", "field_access", "scoped_identifier", "scoped_type_identifier"):
		return source.Member | source.OnName
	}
	return source.Member
}

func roleOfType(n *node) source.Role {
	if n.Parent.Is("generic_type") {
		n = n.Parent
	}
	if n.IsField("type", "object_creation_expression") {
		return source.Call
	}
	return 0
}

func roleOfValue(n *node) source.Role {
	isSet := func(n *node) bool {
		return n.IsField("left", "assignment_expression") || n.Parent.Is("update_expression")
	}
	if isSet(n) {
		return source.Sets
	}
	for n.IsField("array", "array_access") || n.IsField("object", "field_access") {
		n = n.Parent
	}
	switch {
	case isSet(n):
		return source.SetsPart
	case n.IsField("object", "method_invocation"):
		return source.LeadsToCall
	}
	return 0
}
