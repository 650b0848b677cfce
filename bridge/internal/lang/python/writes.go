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
	start := whole
	for whole.IsField("object", "attribute") || whole.IsField("value", "subscript") || whole.Parent.Is("parenthesized_expression") {
		whole = whole.Parent
	}
	switch {
	case isSet(whole):
		return source.SetsPart
	case whole != start && whole.Is("attribute") && whole.IsField("function", "call"):
		return source.LeadsToCall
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
var setters = []string{"setattr", "delattr", "__setattr__", "__delattr__", "object"}

// setsQuoted reports whether the member or key that a string names is set.
func (r *reader) setsQuoted(n *node) bool {
	if n.Parent.Is("argument_list") {
		return slices.Contains(setters, r.text(lastName(n.Parent.Parent.First)))
	}
	return n.IsField("key", "pair") || n.IsField("subscript", "subscript") && isSet(n.Parent)
}

// hookArguments says how many arguments each method takes when it is called on the object itself.
var hookArguments = map[string]int{"__setattr__": 2, "__delattr__": 1}

// hookedObject returns the a of a.__setattr__("x", 1) and object.__setattr__(a, "x", 1), given the "x". It may return nil.
func (r *reader) hookedObject(n, function *node) *node {
	count, isHook := hookArguments[r.text(lastName(function))]
	if !isHook || !function.Is("attribute") {
		return nil
	}
	switch arguments := n.Parent.Items(); {
	case len(arguments) == count && arguments[0] == n:
		return function.First
	case len(arguments) == count+1 && arguments[1] == n:
		return arguments[0]
	}
	return nil
}

// namespaceOwner returns the a of a.__dict__ and vars(a), or nil.
func (r *reader) namespaceOwner(n *node) *node {
	switch {
	case n.Is("attribute") && r.text(lastName(n)) == "__dict__":
		return n.First
	case n.Is("call") && r.text(n.First) == "vars":
		return n.Child("arguments").Item()
	}
	return nil
}
