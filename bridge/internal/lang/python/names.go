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
	role := r.role(n, in) | writeRole(n)
	if in.importing {
		role = source.Imported
	}
	if in.local {
		role |= source.InFunction
	}
	if r.isOnlyType(n) {
		role |= source.OnlyType
	}
	r.file.AddName(n.Start, role)
	if n.IsField("name", "keyword_argument") {
		r.linkLabel(n)
	}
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
		return parameterRole(n)
	case n.IsField("attribute", "attribute"):
		whole = n.Parent
		role = source.Member | r.receiverRole(whole.Child("object"), in)
	case n.Previous.Is("."): // in a pattern or a type
		whole = n.Parent
		role = source.Member | source.OnName
	}
	switch {
	case isCalled(whole) && r.isOwnClass(whole, in):
		role |= source.Call | source.OwnClass
	case isCalled(whole) && whole.Parent.Child("arguments").Find("dictionary_splat") != nil:
		role |= source.Call | source.Spreads
	case isCalled(whole):
		role |= source.Call
	case whole.IsField("left", "augmented_assignment"):
		role |= source.Write
	case isTarget(whole) && role.Has(source.Member) && !role.Has(source.OnSelf):
		role |= source.Write
	case isTarget(whole) && !hasEvidentType(whole):
		role |= source.Write | source.Declares | source.Guessed
	case isTarget(whole) && isElementOrContainer(whole):
		role |= source.Write | source.Declares | source.Inferred
	case isTarget(whole):
		role |= source.Write | source.Declares
	}
	return role
}

// isOnlyType stops at the call in "Annotated[int, Depends(f)]", whose arguments are values.
func (r *reader) isOnlyType(n *node) bool {
	for n.Parent.Is("attribute", "subscript", "binary_operator", "tuple", "list", "generic_type", "member_type") {
		n = n.Parent
	}
	if n.Parent.Is("argument_list") && n != n.Parent.Item() {
		function := r.text(n.Parent.Parent.First)
		return function == "isinstance" || function == "issubclass"
	}
	return n.Parent.Is("type")
}

// linkLabel ties the a of f(a=1) to f, and that of type(self)(a=1) to type.
func (r *reader) linkLabel(label *node) {
	call := label.Parent.Parent.Parent
	if !call.Is("call") {
		return
	}
	function := call.First
	if function.Is("call") && r.text(function.First) == "type" {
		function = function.First
	}
	if callee := lastName(function); callee != nil {
		r.file.AddLink(label.Start, callee.Span)
	}
}

// isOwnClass recognises what is called in cls(), self.__class__() and type(self)().
func (r *reader) isOwnClass(called *node, in scope) bool {
	isSelf := func(n *node) bool { return n.Is("identifier") && slices.Contains(in.selves, r.text(n)) }
	switch {
	case called.Is("attribute"):
		return isSelf(called.First) && r.text(called.Child("attribute")) == "__class__"
	case r.text(called) == "type":
		return isSelf(called.Next.Item()) && called.Parent.IsField("function", "call")
	}
	return isSelf(called) && r.text(called) != "self"
}

// hasEvidentType reports whether a target is annotated, or given a new object.
func hasEvidentType(target *node) bool {
	if !target.Parent.Is("assignment") {
		return true // It gets an element of something that has a type.
	}
	value := target.Parent.Child("right")
	return target.Parent.Child("type") != nil || value.Is("call", "list", "dictionary", "set", "string", "integer", "tuple")
}

func isElementOrContainer(target *node) bool {
	if !target.Parent.Is("assignment") {
		return !target.Parent.Is("as_pattern_target")
	}
	return target.Parent.Child("type") == nil && target.Parent.Child("right").Is("list", "dictionary", "set")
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

func parameterRole(n *node) source.Role {
	role := source.Declares | source.Parameter
	if n.Parent.Is("default_parameter") {
		role |= source.Guessed
	}
	if n.Parent.Is("list_splat_pattern", "dictionary_splat_pattern") {
		return role | source.Unnamed
	}
	if !n.Parent.Is("parameters", "lambda_parameters") {
		n = n.Parent
	}
	for later := n; later != nil; later = later.Next {
		if later.Is("positional_separator") {
			return role | source.Unnamed
		}
	}
	return role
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
