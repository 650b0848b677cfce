package rust

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file says how each name in the tree is used.

func (r *reader) roleOf(n *node) source.Role {
	switch p := n.Parent; {
	case isAmongTokens(n):
		return r.roleOfToken(n)
	case n.IsField("field", "field_expression"):
		return roleAfter(p.Child("value")) | roleOfValue(p)
	case n.IsField("name", "scoped_identifier", "scoped_type_identifier") && p.Child("path") != nil:
		// An import binds its last name in the file, as if that stood alone.
		if isImportedName(p) {
			return 0
		}
		return roleAfter(p.Child("path")) | roleOfValue(p)
	case n.Is("shorthand_field_identifier"):
		return source.Shorthand | source.Declares
	case p.Is("shorthand_field_initializer"):
		return source.Shorthand | source.SetsField
	case n.IsField("field", "field_initializer"):
		return source.Key | source.SetsField
	case n.IsField("name", "field_pattern", "type_binding"):
		return source.Key
	case n.IsField("value", "field_initializer"):
		return source.KeyedValue
	case n.IsField("pattern", "field_pattern"):
		return source.KeyedValue | r.roleInPattern(n)
	case n.Field == "name" && (kinds[p.Kind] != "" || p.Is("type_parameter", "const_parameter")):
		return source.Declares
	}
	return r.roleInPattern(n) | roleOfValue(n)
}

func isImportedName(path *node) bool { return path.Parent.Is("use_declaration", "use_list") }

// roleAfter is that of a name that follows a dot or two colons.
func roleAfter(receiver *node) source.Role {
	switch {
	case receiver.Is("self"):
		return source.Member | source.OnSelf
	case receiver.Is("identifier", "field_expression", "scoped_identifier"):
		return source.Member | source.OnName
	}
	return source.Member
}

// roleInPattern goes by the convention that a constant or a variant begins with a capital.
func (r *reader) roleInPattern(n *node) source.Role {
	first, _ := utf8.DecodeRune(r.src[n.Start:])
	isPart := strings.HasSuffix(n.Parent.Kind, "_pattern") && n.Field != "type" && n.Field != "condition"
	switch {
	case unicode.IsUpper(first):
		return 0
	case n.IsField("pattern", "parameter"), n.Parent.Is("closure_parameters"):
		return source.Declares | source.Parameter
	case n.Field == "pattern", isPart:
		return source.Declares
	}
	return 0
}

func roleOfValue(n *node) source.Role {
	if n.IsField("function", "generic_function") || n.IsField("type", "generic_type_with_turbofish") {
		n = n.Parent
	}
	isSet := func(n *node) bool { return n.IsField("left", "assignment_expression", "compound_assignment_expr") }
	switch {
	case n.IsField("function", "call_expression"), n.IsField("macro", "macro_invocation"), n.IsField("name", "struct_expression"):
		return source.Call
	case isSet(n):
		return source.Sets
	case n.IsField("value", "reference_expression") && n.Parent.Find("mutable_specifier") != nil:
		return source.AddressTaken
	}
	whole := n
	for whole.IsField("value", "field_expression") || whole.Parent.Is("index_expression", "unary_expression") && whole == whole.Parent.Item() {
		whole = whole.Parent
	}
	switch {
	case isSet(whole):
		return source.SetsPart
	case whole.IsField("function", "call_expression"):
		return source.LeadsToCall
	}
	return 0
}
