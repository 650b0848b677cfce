package cfamily

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file reads functions and variables, whose names lie inside their types.

// declaredName returns the name in a declarator, or nil. If that is a function's, it
// also returns the node with its parameters.
func declaredName(n *node) (name, function *node) {
	for n != nil && strings.HasSuffix(n.Kind, "_declarator") && !n.Is("structured_binding_declarator") {
		if n.Is("function_declarator") {
			function = n
		} else if !n.Is("parenthesized_declarator", "attributed_declarator") {
			function = nil
		}
		inner := n.Child("declarator")
		if n.Is("attributed_declarator") {
			inner = n.Item()
		}
		n = cmp.Or(inner, n.Last())
	}
	if last := lastName(n); last.Is("operator_cast") {
		function = last.Child("declarator")
	}
	return n, function
}

// lastName returns the C of "a::b::C<T>" and of "~C", or nil.
func lastName(n *node) *node {
	switch {
	case n.Is("qualified_identifier", "template_type", "template_function", "template_method"):
		return lastName(n.Child("name"))
	case n.Is("destructor_name", "dependent_name"):
		return lastName(n.Item())
	case n.Is("identifier", "field_identifier", "type_identifier", "namespace_identifier", "operator_name", "operator_cast"):
		return n
	}
	return nil
}

func hasTypeArguments(name *node) bool {
	return name.Parent.Is("template_type", "template_function", "template_method")
}

// qualifiersOf returns "a.b" for "a::b<T>::c".
func (r *reader) qualifiersOf(n *node) string {
	var names []string
	for ; n.Is("qualified_identifier"); n = n.Child("name") {
		if name := lastName(n.Child("scope")); name != nil {
			names = append(names, name.Text(r.src))
		}
	}
	return strings.Join(names, ".")
}

// readDefinition returns the function that a node defines, or nil.
func (r *reader) readDefinition(n *node, s scope) *source.Decl {
	name, function := declaredName(n.Child("declarator"))
	switch {
	case function == nil || s.inFunction: // The latter is a macro that stands for a loop.
		return nil
	case r.isMacroCall(n, name, s):
		return r.addTest(n, function, s)
	}
	return r.addFunction(n, name, function, s)
}

// isMacroCall tells "NAME(…)" with no type before it from a constructor.
func (r *reader) isMacroCall(n, name *node, s scope) bool {
	isConstructor := s.parent.IsType() && name.Text(r.src) == s.parent.Name
	return n.Child("type") == nil && name.Is("identifier", "field_identifier") && !isConstructor
}

// addTest takes a macro with a body, such as "TEST(Suite, Name) { … }", for a test.
func (r *reader) addTest(n, function *node, s scope) *source.Decl {
	list := function.Child("parameters")
	if list == nil {
		return nil
	}
	title := strings.Join(strings.Fields(function.Text(r.src)), " ")
	d := &source.Decl{Name: title, Kind: source.Test, Span: n.Span, Head: n.Start, At: list.Start, HeaderEnd: list.End - 1, Distinct: true}
	d.Parent = s.parent
	r.file.Outline = append(r.file.Outline, d)
	return d
}

func (r *reader) addFunction(n, name, function *node, s scope) *source.Decl {
	if n.Parent.Is("friend_declaration") {
		s.parent = outsideTypes(s.parent)
	}
	d := r.add(name, n, source.Function, s)
	if d == nil {
		return nil
	}
	last := lastName(name)
	d.Callable, d.Overload = true, r.overloadOf(function)
	d.Abstract = n.Child("default_value") != nil || n.Find("pure_virtual_clause") != nil
	d.Secondary = d.Secondary || !n.Is("function_definition") || d.Abstract
	d.MarkedOverride = function.Find("virtual_specifier") != nil
	d.NotVirtual = n.Find("virtual") == nil && !d.MarkedOverride
	d.Global = d.Global && (d.Parent.IsType() || !r.hasStorage(n, "static"))
	if d.Parent.IsType() || name.Is("qualified_identifier") && !r.isNamespace(d.Owner) {
		d.Kind = source.Method
	}
	switch {
	case last.Is("operator_name", "operator_cast"):
		d.Name, _, _ = strings.Cut(strings.Replace(d.Name, "operator()", "operator call", 1), "(")
		d.Implicit = true
	case last.Parent.Is("destructor_name"):
		d.Kind, d.Namesake, d.Overload = source.Destructor, true, "~"
	case d.Is(source.Method) && strings.HasSuffix("."+d.Owner, "."+d.Name):
		d.Kind, d.Namesake, d.Constructs = source.Constructor, true, true
	}
	return d
}

// isNamespace reports whether the file has called the last of some dotted names a namespace.
func (r *reader) isNamespace(dotted string) bool {
	if r.namespaces == nil {
		r.namespaces = map[string]bool{}
		for i, t := range r.code {
			r.namespaces[r.code.at(i+1).text] = r.namespaces[r.code.at(i+1).text] || t.is("namespace")
		}
	}
	return r.namespaces[dotted[strings.LastIndexByte(dotted, '.')+1:]]
}

func (r *reader) hasStorage(n *node, word string) bool {
	return slices.ContainsFunc(n.Items(), func(item *node) bool { return item.Is("storage_class_specifier") && item.Text(r.src) == word })
}

// readDeclarators reads each name of a statement such as "int a, *b, f(void);".
func (r *reader) readDeclarators(n *node, s scope) {
	declarators := slices.DeleteFunc(n.Items(), func(item *node) bool { return item.Field != "declarator" })
	for i, declarator := range declarators {
		name, function := declaredName(declarator)
		var d *source.Decl
		switch typ := n.Child("type"); {
		case r.isMacroCall(n, name, s):
		case s.inFunction && (r.hasStorage(n, "extern") || r.isC && function != nil && n.Is("declaration")):
			d = r.addObject(n, name, function, scope{})
		case s.inFunction:
			r.mark(lastName(name), source.Declares)
			if declarator.Child("value").Is("argument_list", "initializer_list") && !r.isC {
				r.mark(lastName(typ), source.Call)
			}
		case !n.Is("type_definition"):
			d = r.addObject(n, name, function, s)
		case i > 0 || typ.Child("body") == nil || typ.Child("name") != nil: // Otherwise the type takes this name.
			if d = r.add(name, n, source.Type, s); d != nil {
				r.describeAlias(d, typ)
			}
		}
		if d != nil && len(declarators) > 1 {
			d.Shared = true
		}
	}
}

// addObject adds a prototype, a variable or a field.
func (r *reader) addObject(n, name, function *node, s scope) *source.Decl {
	if function != nil {
		return r.addFunction(n, name, function, s)
	}
	d := r.add(name, n, source.Variable, s)
	if d == nil {
		return nil
	}
	d.Leaf, d.NotVirtual = true, true
	isStatic := r.hasStorage(n, "static")
	if n.Is("field_declaration") {
		d.Kind, d.Global, d.Secondary = source.Field, d.Global && isStatic, d.Secondary || isStatic
		return d
	}
	d.Global = d.Global && !isStatic
	d.Secondary = d.Secondary || r.hasStorage(n, "extern") && n.Find("init_declarator") == nil
	return d
}

// roleOfValue says what an expression does with a name.
func roleOfValue(n *node) source.Role {
	if n.Parent.Is("field_designator", "field_initializer") {
		return source.SetsField
	}
	for n.IsField("field", "field_expression") || n.IsField("name", "qualified_identifier", "template_function", "template_method", "template_type") {
		n = n.Parent
	}
	isSet := func(n *node) bool {
		return n.IsField("left", "assignment_expression") || n.Parent.Is("update_expression")
	}
	switch {
	case n.IsField("function", "call_expression"), n.IsField("type", "new_expression", "compound_literal_expression"):
		return source.Call
	case isSet(n):
		return source.Sets
	case n.Parent.Is("pointer_expression") && n.Parent.First.Is("&"):
		return source.AddressTaken
	}
	for n.IsField("argument", "field_expression", "subscript_expression", "pointer_expression") {
		n = n.Parent
	}
	switch {
	case isSet(n):
		return source.SetsPart
	case n.IsField("function", "call_expression"):
		return source.LeadsToCall
	}
	return 0
}
