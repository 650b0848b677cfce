package typescript

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// writeRole says whether a name is set, or leads to something that is.
func (r *reader) writeRole(n *node) source.Role {
	switch {
	case n.Is("shorthand_property_identifier"), n.IsField("key", "pair"), n.Parent.Is("jsx_attribute") && n.Previous == nil,
		n.IsField("name", "method_definition") && n.Parent.Parent.Is("object"):
		return source.SetsField
	case n.IsField("pattern", "required_parameter", "optional_parameter") && n.Parent.Find("accessibility_modifier", "override_modifier", "readonly") != nil:
		return source.Sets // constructor(public x)
	}
	whole := n
	if n.IsField("property", "member_expression") {
		whole = n.Parent
	}
	whole = withAssertions(whole)
	if isSet(whole) {
		return source.Sets
	}
	start := whole
	for whole.IsField("object", "member_expression", "subscript_expression") {
		whole = withAssertions(whole.Parent)
	}
	switch {
	case isSet(whole), whole.Parent.Is("arguments") && whole.Parent.Item() == whole && r.callsOneOf(whole.Parent, mergers, setters):
		return source.SetsPart
	case whole != start && unwrap(whole).Is("member_expression") && isCalled(whole):
		return source.LeadsToCall
	}
	return 0
}

var (
	// adders give their first argument members that the outline does not show.
	adders = []string{"Object.assign", "Object.defineProperty", "Reflect.defineProperty"}
	// mergers copy members into their first argument.
	mergers = []string{"Object.assign", "Object.defineProperties"}
	// setters change the member of their first argument that the second names.
	setters = []string{"Object.defineProperty", "Reflect.defineProperty", "Reflect.set", "Reflect.deleteProperty"}
)

// callsOneOf reports whether some arguments are given to a function in one of the lists.
func (r *reader) callsOneOf(arguments *node, lists ...[]string) bool {
	function := arguments.Parent.First
	if !function.Is("member_expression") || !function.First.Is("identifier") {
		return false
	}
	name := r.text(function)
	return slices.ContainsFunc(lists, func(list []string) bool { return slices.Contains(list, name) })
}

// noteMerge records a call that gives a JavaScript class members which no outline has.
func (r *reader) noteMerge(call *node, in scope) {
	arguments := call.Child("arguments")
	if !r.javaScript || arguments == nil || !r.callsOneOf(arguments, adders) {
		return
	}
	switch object, _ := r.withoutPrototype(arguments.Item()); {
	case object.Is("this") && in.class != nil:
		r.file.Merges = append(r.file.Merges, source.Merge{At: call.Start, Into: in.class.Name})
	case object.Is("identifier"):
		r.file.Merges = append(r.file.Merges, source.Merge{At: call.Start, Into: r.text(object)})
	}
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
		return r.text(lastName(n.Parent.Parent.First)) == "defineProperty" || r.callsOneOf(n.Parent, setters)
	}
	return n.IsField("index", "subscript_expression") && isSet(withAssertions(n.Parent))
}
