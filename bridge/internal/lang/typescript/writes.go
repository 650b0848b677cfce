package typescript

import "github.com/lspbridge/lspbridge/bridge/internal/source"

// writeRole says whether a name is set, or leads to something that is.
func writeRole(n *node) source.Role {
	switch {
	case n.Is("shorthand_property_identifier"), n.IsField("key", "pair"), n.Parent.Is("jsx_attribute") && n.Previous == nil,
		n.IsField("name", "method_definition") && n.Parent.Parent.Is("object"):
		return source.SetsField
	}
	whole := n
	if n.IsField("property", "member_expression") {
		whole = n.Parent
	}
	whole = withAssertions(whole)
	if isSet(whole) {
		return source.Sets
	}
	for whole.IsField("object", "member_expression", "subscript_expression") {
		whole = withAssertions(whole.Parent)
	}
	if isSet(whole) {
		return source.SetsPart
	}
	return 0
}

// withAssertions returns an expression with the parentheses and type assertions around it.
func withAssertions(n *node) *node {
	for n.Parent.Is("parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression") && n.Parent.Item() == n ||
		n.Parent.Is("type_assertion") && n.Next == nil {
		n = n.Parent
	}
	return n
}

// isSet reports whether an expression is given a value or deleted, alone or in a pattern.
func isSet(whole *node) bool {
	target := outermostPattern(whole)
	if target.IsField("name", "variable_declarator", "public_field_definition") {
		return target.Parent.Child("value") != nil
	}
	return target.IsField("left", "assignment_expression", "augmented_assignment_expression", "for_in_statement") ||
		target.Parent.Is("update_expression") ||
		target.Parent.Is("unary_expression") && target.Parent.First.Is("delete")
}

// setsQuoted reports whether the member that a string names is set.
func (r *reader) setsQuoted(n *node) bool {
	if n.Parent.Is("arguments") {
		return r.text(lastName(n.Parent.Parent.First)) == "defineProperty"
	}
	return n.IsField("index", "subscript_expression") && isSet(withAssertions(n.Parent))
}
