package python

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// name records an identifier, and the variable that it declares, if any.
func (r *reader) name(n *node, in scope) {
	if n.Start == n.End { // The parser made it up to get past an error.
		return
	}
	role := r.role(n, in)
	if in.importing {
		role = source.Imported
	}
	if in.local {
		role |= source.InFunction
	}
	r.file.AddName(n.Start, role)
	if role.Has(source.Declares) && role.Has(source.Write) {
		r.variable(n, role, in)
	} else if isAliasName(n) {
		r.typeAlias(n, in)
	}
}

func (r *reader) role(n *node, in scope) source.Role {
	var role source.Role
	// whole is the expression that ends in the name.
	whole := n
	switch {
	case n.IsField("name", "function_definition", "class_definition"), isAliasName(n):
		return source.Declares
	case n.IsField("name", "keyword_argument"), n.Parent.Is("keyword_pattern") && n.Previous == nil:
		return source.ArgumentLabel
	case isParameter(n):
		return source.Declares | source.Parameter
	case n.IsField("attribute", "attribute"):
		whole = n.Parent
		role = source.Member | r.receiverRole(whole.Child("object"), in)
	case n.Previous.Is("."): // in a pattern or a type
		whole = n.Parent
		role = source.Member | source.OnName
	}
	switch {
	case isCalled(whole):
		role |= source.Call
	case whole.IsField("left", "augmented_assignment"):
		role |= source.Write
	case isTarget(whole) && role.Has(source.Member) && !role.Has(source.OnSelf):
		role |= source.Write
	case isTarget(whole):
		role |= source.Write | source.Declares
	}
	return role
}

func (r *reader) receiverRole(receiver *node, in scope) source.Role {
	switch {
	case receiver.Is("identifier") && slices.Contains(in.selves, r.text(receiver)):
		return source.OnName | source.OnSelf
	case receiver.Is("identifier", "attribute"):
		return source.OnName
	case receiver.Is("call") && receiver.First.Is("identifier") && r.text(receiver.First) == "super":
		return source.OnSuper
	}
	return 0
}

func isParameter(n *node) bool {
	if n.Parent.Is("list_splat_pattern", "dictionary_splat_pattern") {
		n = n.Parent
	}
	return n.Parent.Is("parameters", "lambda_parameters", "typed_parameter") ||
		n.IsField("name", "default_parameter", "typed_default_parameter")
}

// isAliasName recognises the X of "type X = …" and "type X[T] = …".
func isAliasName(n *node) bool {
	if n.Parent.Is("generic_type") {
		n = n.Parent
	}
	return n.Parent.IsField("left", "type_alias_statement")
}

func isCalled(whole *node) bool {
	// The grammar reads [*f()] as a call of *f.
	for whole.IsField("value", "subscript") || whole.Parent.Is("list_splat", "parenthesized_expression") {
		whole = whole.Parent
	}
	return whole.IsField("function", "call") || whole.Parent.Is("decorator")
}

// isTarget reports whether an expression is assigned to, alone or in a tuple.
func isTarget(whole *node) bool {
	for whole.Parent.Is("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "tuple", "list") {
		whole = whole.Parent
	}
	return whole.IsField("left", "assignment", "for_statement", "for_in_clause") ||
		whole.IsField("name", "named_expression") ||
		whole.Parent.Is("as_pattern_target")
}

// lastName returns the C of C, m.C and C[T], or nil.
func lastName(n *node) *node {
	switch {
	case n.Is("identifier"):
		return n
	case n.Is("attribute"):
		return n.Child("attribute")
	case n.Is("subscript", "parenthesized_expression", "type", "generic_type"):
		return lastName(n.Item())
	}
	return nil
}

// statementOf returns the statement, or the clause of one, that holds a node.
func statementOf(n *node) *node {
	for n.Parent != nil && !n.Parent.Is("block", "module", "ERROR") {
		n = n.Parent
	}
	return n
}
