package python

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// writeRole says whether a name is set, or leads to something that is.
func writeRole(n *node) source.Role {
	if n.IsField("name", "keyword_argument") {
		return source.SetsField
	}
	whole := n
	if n.IsField("attribute", "attribute") {
		whole = n.Parent
	}
	if isSet(whole) {
		return source.Sets
	}
	for whole.IsField("object", "attribute") || whole.IsField("value", "subscript") {
		whole = whole.Parent
	}
	if isSet(whole) {
		return source.SetsPart
	}
	return 0
}

// isSet reports whether an expression is given a value or deleted, alone or in a tuple.
func isSet(whole *node) bool {
	if whole.IsField("left", "assignment") {
		return whole.Parent.Child("right") != nil // "x: int" sets nothing.
	}
	for whole.Parent.Is("expression_list", "tuple", "list", "list_splat", "parenthesized_expression") {
		whole = whole.Parent
	}
	return isTarget(whole) || whole.IsField("left", "augmented_assignment") || whole.Parent.Is("delete_statement")
}

// setters are the functions that change the member that a string names.
var setters = []string{"setattr", "delattr", "object"}

// setsQuoted reports whether the member or key that a string names is set.
func (r *reader) setsQuoted(n *node) bool {
	if n.Parent.Is("argument_list") {
		return slices.Contains(setters, r.text(lastName(n.Parent.Parent.First)))
	}
	return n.IsField("key", "pair") || n.IsField("subscript", "subscript") && isSet(n.Parent)
}
