package typescript

import "github.com/lspbridge/lspbridge/bridge/internal/source"

func isName(n *node) bool {
	if n == nil {
		return false
	}
	switch n.Kind {
	case "identifier", "property_identifier", "private_property_identifier", "type_identifier", "statement_identifier",
		"shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return n.End > n.Start // else the parser made it up to get past an error
	case "super", "this": // They name a constructor in "super(…)" and "new this(…)".
		return n.IsField("function", "call_expression") || n.IsField("constructor", "new_expression")
	}
	return false
}

// nameStart leaves out the "#" of a private name, as a search for the word does.
func nameStart(n *node) int {
	if n.Is("private_property_identifier") {
		return n.Start + 1
	}
	return n.Start
}

func (r *reader) name(n *node, in scope) {
	role := r.importRole(n)
	if role == 0 {
		role = r.role(n) | r.writeRole(n)
	} else if !n.Parent.Is("export_specifier") {
		r.imported[r.text(n)] = true
	}
	if n.Is("private_property_identifier") {
		role |= source.Private
	}
	if n.Is("shorthand_property_identifier") && r.isModuleValue(n.Parent) {
		role |= source.PassedOn
	}
	if in.local {
		role |= source.InFunction
	}
	isTested := n.IsField("right", "binary_expression") && n.Previous.Is("instanceof")
	if isTested || n.Is("type_identifier") && !role.Has(source.Declares) {
		role |= source.OnlyType
	}
	if role.Has(source.Parameter) && r.javaScript && hasOnlyDefault(n) {
		role |= source.Guessed
	}
	if r.javaScript && role.Has(source.Declares) && isChangeable(n) {
		role |= source.Inferred
	}
	r.file.AddName(nameStart(n), role)
	r.linkKey(n)
	if role.Has(source.Parameter) {
		r.linkParameter(n)
	}
	if role.Has(source.Declares) && !role.Has(source.Parameter) && !in.local {
		r.destructured(n, role, in)
	}
}

// hasOnlyDefault recognises a parameter with a default value and no type.
func hasOnlyDefault(n *node) bool {
	return n.Parent.Is("assignment_pattern") || n.Parent.Child("value") != nil && n.Parent.Child("type") == nil
}

// isChangeable recognises a variable that is not constant, a container, or an element of one.
func isChangeable(n *node) bool {
	if n.IsField("name", "variable_declarator") {
		return !n.Parent.Parent.First.Is("const") || n.Parent.Child("value").Is("array")
	}
	return n.IsField("left", "for_in_statement")
}

// linkKey ties a key, a shorthand or a method to its object literal.
func (r *reader) linkKey(n *node) {
	member := n
	if n.IsField("key", "pair") || n.IsField("name", "method_definition") {
		member = n.Parent
	}
	if member.Parent.Is("object") {
		r.file.AddLink(n.Start, member.Parent.Span)
	}
}

// linkParameter ties a parameter to its function, or to its catch clause.
func (r *reader) linkParameter(n *node) {
	owner := outermostPattern(n).Parent
	for owner.Is("required_parameter", "optional_parameter", "formal_parameters") {
		owner = owner.Parent
	}
	if owner != nil {
		r.file.AddLink(n.Start, owner.Span)
	}
}

func (r *reader) role(n *node) source.Role {
	switch {
	case n.Is("shorthand_property_identifier"):
		return source.Shorthand
	case n.Is("shorthand_property_identifier_pattern"):
		return source.Shorthand | bindingRole(n)
	case n.IsField("key", "pair"):
		return source.Key | source.Declares
	case n.IsField("key", "pair_pattern"):
		return source.Key
	case n.Parent.Is("jsx_attribute") && n.Previous == nil:
		return source.ArgumentLabel
	case declaresByName(n) && isDefaultExport(n.Parent):
		return source.Declares | source.DefaultExport
	case declaresByName(n):
		return source.Declares
	}

	var role source.Role
	// whole is the expression that ends in the name.
	whole := n
	if n.IsField("property", "member_expression", "nested_identifier") || n.IsField("name", "nested_type_identifier") {
		whole = n.Parent
		role = source.Member | receiverRole(whole.First)
	} else if isKeyedValue(n) {
		role = source.KeyedValue
	}
	switch {
	case whole.IsField("name", "jsx_opening_element", "jsx_self_closing_element") && whole == n:
		role |= source.Call | source.Element
	case isCalled(whole):
		role |= source.Call
	case isDefaultExport(whole) || r.isModuleValue(whole):
		role |= source.DefaultExport
	}
	return role | bindingRole(whole)
}

func declaresByName(n *node) bool {
	return n.IsField("label", "labeled_statement") ||
		n.IsField("name", "function_declaration", "generator_function_declaration", "function_signature",
			"function_expression", "generator_function", "class_declaration", "abstract_class_declaration", "class",
			"interface_declaration", "type_alias_declaration", "enum_declaration", "enum_body", "enum_assignment",
			"internal_module", "module", "method_definition", "method_signature", "abstract_method_signature",
			"public_field_definition", "property_signature", "type_parameter", "index_signature", "mapped_type_clause")
}

func receiverRole(receiver *node) source.Role {
	switch {
	case receiver.Is("this"):
		return source.OnSelf
	case receiver.Is("super"):
		return source.OnSuper
	case receiver.Is("identifier", "member_expression", "nested_identifier"):
		return source.OnName
	}
	return 0
}

// isKeyedValue recognises the b of {a: b} and of the pattern {a: b = 1}.
func isKeyedValue(n *node) bool {
	if n.IsField("left", "assignment_pattern") {
		n = n.Parent
	}
	return n.IsField("value", "pair", "pair_pattern") && isName(n.Parent.First)
}

func isCalled(whole *node) bool {
	for whole.Parent.Is("non_null_expression", "parenthesized_expression", "instantiation_expression") || endsOperand(whole) {
		whole = whole.Parent
	}
	return whole.IsField("function", "call_expression") ||
		whole.IsField("constructor", "new_expression") ||
		whole.IsField("name", "jsx_opening_element", "jsx_self_closing_element") ||
		whole.Parent.Is("decorator")
}

// endsOperand helps with a flaw of the TypeScript grammar 0.23, which reads
// "await f<T>()" as a call of "await f", and "!f<T>()" as one of "!f".
func endsOperand(n *node) bool {
	return n.Next == nil && n.Parent.Is("await_expression", "unary_expression", "binary_expression") &&
		!n.Parent.Parent.Is("parenthesized_expression")
}

// bindingRole says whether an expression is declared or assigned to, alone or in a pattern.
func bindingRole(whole *node) source.Role {
	target := outermostPattern(whole)
	switch {
	case target.IsField("name", "variable_declarator"):
		return source.Declares
	case target.IsField("pattern", "required_parameter", "optional_parameter"),
		target.IsField("parameter", "arrow_function", "catch_clause"):
		return source.Declares | source.Parameter
	case target.IsField("left", "for_in_statement") && target.Parent.Child("kind") != nil:
		return source.Declares
	case target.IsField("left", "assignment_expression", "augmented_assignment_expression", "for_in_statement"),
		target.Parent.Is("update_expression"):
		return source.Write
	}
	return 0
}

func outermostPattern(n *node) *node {
	for n.Parent.Is("object_pattern", "array_pattern", "rest_pattern") ||
		n.IsField("value", "pair_pattern") ||
		n.IsField("left", "assignment_pattern", "object_assignment_pattern") {
		n = n.Parent
	}
	return n
}

// isDefaultExport recognises what follows "export default" or "export =".
func isDefaultExport(n *node) bool {
	return n.Parent.Is("export_statement") && n.Parent.Find("default", "=") != nil
}

// isModuleValue recognises what is assigned to module.exports.
func (r *reader) isModuleValue(n *node) bool {
	return n.IsField("right", "assignment_expression") && r.isExportsObject(n.Parent.First)
}

func (r *reader) isExportsObject(n *node) bool {
	if n == nil || n.End-n.Start > len("module.exports") {
		return false
	}
	return r.text(n) == "exports" || r.text(n) == "module.exports"
}

// lastName returns the C of C, m.C and C<T>, or nil.
func lastName(n *node) *node {
	switch {
	case n.Is("member_expression", "nested_identifier"):
		return lastName(n.Child("property"))
	case n.Is("nested_type_identifier", "generic_type"):
		return lastName(n.Child("name"))
	case n.Is("instantiation_expression"):
		return lastName(n.Item())
	case isName(n):
		return n
	}
	return nil
}

// unwrap looks through parentheses and type assertions.
func unwrap(n *node) *node {
	for n.Is("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "parenthesized_type") {
		n = n.Item()
	}
	return n
}

// withoutPrototype returns the C of C.prototype, and whether it was that.
func (r *reader) withoutPrototype(n *node) (*node, bool) {
	if n.Is("member_expression") && r.text(n.Child("property")) == "prototype" {
		return n.Child("object"), true
	}
	return n, false
}
