package python

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// scope is where a node stands.
type scope struct {
	// parent is the function or class around it, or nil.
	parent *source.Decl
	// class is the class that self stands for, or nil.
	class *source.Decl
	// selves are the names that stand for that class or its instance, such as self.
	selves []string
	// globals are the names that the function declares global.
	globals []string
	// local is true inside a function or a lambda.
	local     bool
	importing bool
}

func (r *reader) add(name *node, kind source.Kind, statement *node, parent *source.Decl) *source.Decl {
	d := &source.Decl{Name: r.text(name), Kind: kind, At: name.Start, Head: statement.Start}
	d.Span = source.Span{Start: statement.Start, End: statement.CodeEnd()}
	d.SetParent(parent)
	markSpecial(d)
	r.file.Outline = append(r.file.Outline, d)
	return d
}

// definition declares a function or a class, and returns the scope inside it.
func (r *reader) definition(n *node, in scope) scope {
	name, body := n.Child("name"), n.Child("body")
	if name == nil || body == nil {
		return in
	}
	statement := n
	if n.Parent.Is("decorated_definition") {
		statement = n.Parent
	}
	d := r.add(name, source.Function, statement, in.parent)
	d.Head, d.CommentsEnd = n.Start, r.commentsEnd(n)
	d.Acts = r.acts(n, false)
	if colon := n.Find(":"); colon != nil {
		d.HeaderEnd = colon.Start
	}
	if first := body.Item(); isDocstring(first.Item()) {
		d.Docstring = first.Span
	}
	r.readDecorators(d, statement)

	if n.Is("class_definition") {
		d.Kind = source.Class
		r.readBases(d, n.Child("superclasses"))
		return scope{parent: d, class: d}
	}
	d.Callable = true
	r.markInjection(d, statement)
	if in.parent.IsType() {
		d.Kind = source.Method
	}
	return scope{parent: d, class: in.class, selves: r.selvesInside(n, d, in), globals: r.globalsOf(body), local: true}
}

func (r *reader) globalsOf(body *node) []string {
	var names []string
	for statement := range body.Children() {
		if statement.Is("global_statement") {
			for _, name := range statement.Items() {
				names = append(names, r.text(name))
			}
		}
	}
	return names
}

// commentsEnd returns the end of the comments that close a definition's body. One
// that is indented no further than the definition belongs to what follows.
func (r *reader) commentsEnd(definition *node) int {
	indent := definition.Start - source.LineStart(r.src, definition.Start)
	end := 0
	for at := source.LineEnd(r.src, definition.CodeEnd()); at < len(r.src); {
		for at < len(r.src) && r.src[at] <= ' ' {
			at++
		}
		if at == len(r.src) || r.src[at] != '#' || at-source.LineStart(r.src, at) <= indent {
			break
		}
		at = source.LineEnd(r.src, at)
		end = at
	}
	return end
}

// readBases takes the arguments of a call such as with_metaclass(Meta, Base) as well.
func (r *reader) readBases(class *source.Decl, arguments *node) {
	for _, base := range arguments.Items() {
		if base.Is("call") {
			r.readBases(class, base.Child("arguments"))
		} else if name := lastName(base); name != nil {
			class.Bases = append(class.Bases, name.Start)
			class.Structural = class.Structural || r.text(name) == "Protocol"
			class.Keyed = class.Keyed || r.text(name) == "TypedDict"
		}
	}
}

// variable declares the target of an assignment, unless it is an ordinary local.
func (r *reader) variable(name *node, role source.Role, in scope) {
	target, parent := name, in.parent
	if role.Has(source.OnSelf) {
		target, parent = name.Parent, in.class
		if parent == nil || !in.local {
			return
		}
	}
	isGlobal := target == name && slices.Contains(in.globals, r.text(name))
	if isGlobal {
		parent = nil
	}
	var value *node
	if target.IsField("left", "assignment") {
		value = target.Parent.Child("right")
	}
	if original := lastName(value); original != nil && target == name {
		r.file.Aliases = append(r.file.Aliases, source.Alias{Original: original.Start, Name: name.Start})
	}
	isLocal := in.local && target == name && !isGlobal
	if isLocal && !value.Is("lambda") || inComprehension(target) {
		return
	}

	statement := statementOf(name)
	d := r.add(name, variableKind(r.text(name), parent), statement, parent)
	d.Callable = value.Is("lambda")
	d.Leaf = !d.Callable
	d.Acts = r.acts(value, false)
	isOnlyTarget := target.Parent.Is("assignment") && target.Parent.Parent == statement && !value.Is("assignment")
	d.Shared = !isOnlyTarget
	if !statement.Is("expression_statement") { // for, with, except or a condition
		d.Span, d.Head = target.Span, target.Start
		return
	}
	next := nextStatement(statement)
	if isDocstring(next.Item()) && source.StartsLine(r.src, next.Start) && !r.followsBlankLine(next) {
		d.Docstring, d.CommentsEnd = next.Span, next.End
		next = nextStatement(next)
	}
	following := next.Item().Child("right")
	d.Positional = parent.IsType() && following.Is("call") && r.text(lastName(following.First)) == "auto"
}

func (r *reader) followsBlankLine(n *node) bool {
	return bytes.Count(r.src[n.Previous.End:n.Start], []byte("\n")) > 1
}

// nextStatement may return nil.
func nextStatement(n *node) *node {
	for n = n.Next; n.Is("comment"); {
		n = n.Next
	}
	return n
}

func inComprehension(target *node) bool {
	for n := target; n != nil && !n.Is("block"); n = n.Parent {
		if n.Is("for_in_clause") {
			return true
		}
	}
	return false
}

// variableKind calls a name in capitals a constant, as pyright does.
func variableKind(name string, parent *source.Decl) source.Kind {
	switch {
	case name == strings.ToUpper(name) && name != strings.ToLower(name):
		return source.Constant
	case parent.IsType():
		return source.Field
	}
	return source.Variable
}

func (r *reader) typeAlias(name *node, in scope) {
	statement := statementOf(name)
	r.add(name, source.Type, statement, in.parent)
	if original := lastName(statement.Child("right")); original != nil {
		r.file.Aliases = append(r.file.Aliases, source.Alias{Original: original.Start, Name: name.Start})
	}
}

// markRepeats finds the assignments to a name that its scope has already. What a
// module or a class body declares counts before what its functions assign.
func (r *reader) markRepeats() {
	type binding struct {
		parent *source.Decl
		name   string
	}
	bound := map[binding]bool{}
	for _, inFunction := range []bool{false, true} {
		for _, d := range r.file.Outline {
			isVariable := d.Is(source.Variable, source.Constant, source.Field)
			isAssignedInFunction := isVariable && r.file.RoleAt(d.At).Has(source.InFunction)
			if isAssignedInFunction == inFunction {
				key := binding{d.Parent, d.Name}
				d.Repeat = bound[key] && isVariable
				bound[key] = true
			}
		}
	}
}
