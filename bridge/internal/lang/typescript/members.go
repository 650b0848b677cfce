package typescript

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file declares the members of classes, interfaces, enums and objects.

// memberScope says whose members the items of a body are, and whether the body
// has a name. A module's own value counts as named.
func (r *reader) memberScope(body *node, in scope) (scope, bool) {
	if owner := r.owners[body]; owner != nil {
		return scope{parent: owner}, true
	}
	return in, isDefaultExport(body) || r.isModuleValue(body)
}

// settleRank demotes the members of a literal with no name, other than an
// object's methods. They are no members of a type that only mentions the literal.
func settleRank(d *source.Decl, body *node, named bool) {
	if named {
		return
	}
	if !body.Is("object") || !d.Is(source.Method) || d.Parent.IsType() {
		d.Rank = max(d.Rank, source.Incidental)
	}
	if d.Parent.IsType() {
		d.Parent = nil
	}
}

// member declares a method or a field.
func (r *reader) member(n *node, in scope) *source.Decl {
	name := n.Child("name")
	isField := n.Is("public_field_definition", "property_signature")
	if name == nil {
		return nil
	}
	in, named := r.memberScope(n.Parent, in)
	d := r.add(name, memberKind(n, r.text(name)), n, in)
	d.Callable = !isField
	d.Static, d.Optional = n.Find("static") != nil, n.Find("?") != nil
	d.Abstract = n.Find("abstract") != nil || n.Is("method_signature") && !n.Parent.Is("class_body")
	d.Constructs, d.Implicit = d.Is(source.Constructor), d.Is(source.Constructor)
	settleRank(d, n.Parent, named)

	// The TypeScript grammar puts a method's decorators beside it.
	first := n
	for previous := n.Previous; previous.Is("decorator", "comment"); previous = previous.Previous {
		if previous.Is("decorator") {
			first = previous
		}
	}
	d.Start = first.Start
	r.readDecorators(d, first)
	r.readDecorators(d, n.First)

	if n.Parent.Is("object") {
		d.List = r.listOf(n.Parent)
	} else if terminator := nextToken(n); r.isWrittenSeparator(terminator) && (isField || n.Child("body") == nil) {
		d.End = max(d.End, terminator.End)
	}
	r.readBody(d, n)
	r.readValue(d, n.Child("value"))
	if annotation := unwrap(n.Child("type").Item()); isField && annotation.Is("object_type") {
		r.owners[annotation] = d
	}
	return d
}

// isWrittenSeparator is false of a semicolon that respelling put before the next member.
func (r *reader) isWrittenSeparator(token *node) bool {
	return token.Is(";", ",") && r.text(token) == token.Kind
}

func nextToken(n *node) *node {
	for n = n.Next; n.Is("comment"); {
		n = n.Next
	}
	return n
}

func memberKind(n *node, name string) source.Kind {
	switch {
	case n.Is("property_signature") && n.Parent.Is("object_type"):
		return source.Field
	case n.Is("public_field_definition", "property_signature"), n.Find("get", "set") != nil:
		return source.Property
	case name == "constructor" && n.Parent.Is("class_body"):
		return source.Constructor
	}
	return source.Method
}

func (r *reader) listOf(body *node) *source.List {
	if r.lists[body] == nil {
		r.lists[body] = &source.List{Span: body.Span, Separator: ","}
	}
	return r.lists[body]
}

// pair declares a key of an object literal: any that holds a function, even a
// quoted or computed one, and every plain key of a top-level object that has a name.
func (r *reader) pair(n *node, in scope) *source.Decl {
	key, value := n.Child("key"), unwrap(n.Child("value"))
	if owner := r.definedOn(n.Parent); owner != nil && isName(key) {
		d := r.add(key, source.Property, n, scope{})
		d.Owner, d.List = r.text(owner), r.listOf(n.Parent)
		r.readValue(d, value)
		return d
	}
	in, named := r.memberScope(n.Parent, in)
	isFunction := value.Is(functionValues...)
	isTopLevel := named && (in.parent == nil || in.parent.Rank != source.Local)
	isListedData := isName(key) && (isTopLevel || holdsFunctions(value))
	if key == nil || key.Start == key.End || !isFunction && !isListedData {
		return nil
	}
	d := r.add(key, source.Method, n, in)
	if !isFunction {
		d.Kind, d.Rank = source.Property, max(d.Rank, source.Incidental)
	}
	d.List = r.listOf(n.Parent)
	settleRank(d, n.Parent, named)
	r.readValue(d, value)
	return d
}

// definedOn returns the C of "Object.defineProperties(C.prototype, descriptors)", or nil.
func (r *reader) definedOn(descriptors *node) *node {
	arguments := descriptors.Parent
	if !arguments.Is("arguments") || r.text(arguments.Parent.First) != "Object.defineProperties" {
		return nil
	}
	object, _ := r.withoutPrototype(arguments.Item())
	return lastName(object)
}

func (r *reader) enumMembers(body *node, in scope) {
	items := body.Items()
	for i, item := range items {
		name := item
		if item.Is("enum_assignment") {
			name = item.First
		}
		d := r.add(name, source.EnumMember, item, scope{parent: in.parent})
		d.List = r.listOf(body)
		d.Positional = i+1 < len(items) && !items[i+1].Is("enum_assignment")
	}
}

// parameterProperty declares the x of "constructor(private x)".
func (r *reader) parameterProperty(n *node, in scope) {
	name := n.Child("pattern")
	if in.class != nil && name.Is("identifier") && n.Find("accessibility_modifier", "override_modifier", "readonly") != nil {
		d := r.add(name, source.Property, n, scope{parent: in.class})
		d.List, d.Leaf = r.listOf(n.Parent), true
		r.readDecorators(d, n.First)
	}
}

// assignment declares a member that is made by assigning to it.
func (r *reader) assignment(n *node, in scope) *source.Decl {
	target := n.Child("left")
	if !target.Is("member_expression") || r.isExportsObject(target) || r.text(target.Child("property")) == "prototype" {
		return nil
	}
	value := unwrap(n.Child("right"))
	for value.Is("assignment_expression") { // a.x = a.y = function () {}
		value = unwrap(value.Child("right"))
	}
	isFunction := value.Is(functionValues...)
	name := target.Child("property")
	object, onPrototype := r.withoutPrototype(target.Child("object"))
	whole := wholeStatement(n)
	if !isName(name) {
		return nil
	}

	var d *source.Decl
	switch {
	case r.isExportsObject(object) && r.javaScript:
		d = r.add(name, source.Variable, whole, scope{})
		if isFunction {
			d.Kind = source.Function
		}
	case object.Is("this") && r.javaScript && in.class != nil:
		d = r.add(name, source.Property, whole, scope{parent: in.class})
		d.Leaf = !isFunction
	case isFunction || onPrototype:
		d = r.add(name, source.Property, whole, in)
		if isFunction {
			d.Kind = source.Method
		}
		if lastName(object) != nil {
			d.Owner = r.text(lastName(object))
		}
	default:
		return nil
	}
	d.Assigned = true
	d.Shared = d.Shared || !whole.Is("expression_statement") || unwrap(n.Child("right")) != value
	r.readValue(d, value)
	return d
}

// settleAssignments finds the assignments to a member that the file has already.
func (r *reader) settleAssignments() {
	if !slices.ContainsFunc(r.file.Outline, func(d *source.Decl) bool { return d.Assigned }) {
		return
	}
	bound, declared := map[string]bool{}, map[string]bool{}
	for _, assigned := range []bool{false, true} {
		for _, d := range r.file.Outline {
			if d.Assigned == assigned && d.Rank == source.Named {
				d.Repeat = assigned && bound[d.Qualified()] && !d.Callable
				// exports.f = function () {} is not the function f of the same file.
				d.Distinct = assigned && declared[d.Qualified()] && d.Is(source.Function)
				declared[d.Qualified()] = declared[d.Qualified()] || !assigned
				bound[d.Qualified()] = true
			}
		}
	}
}
