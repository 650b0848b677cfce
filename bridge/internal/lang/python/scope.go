package python

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file tells which names a file takes from its imports and its top level.

// place is where a node stands.
type place struct {
	// body is that of the function or class around it. It is empty at the top level.
	body source.Span
	// class collects the members of the class whose body this is, or is nil.
	class   *classScope
	globals []string
	// deferred is true inside a function, and inType in an annotation that is not evaluated.
	deferred, inType bool
	// inAnnotation is true where a string holds a type.
	inAnnotation bool
}

// classScope is the names that a class body binds. Its functions do not see them.
type classScope struct {
	// boundFrom is the end of the first statement that binds each.
	boundFrom map[string]int
	functions []source.Span
}

type scopeReader struct {
	reader
	path  string
	scope *source.Scope
	uses  []*source.Use
	// lazyAnnotations is true after "from __future__ import annotations".
	lazyAnnotations bool
}

// Scope implements [lang.Modules].
func (m *modules) Scope(file string, src []byte) *source.Scope {
	tree, err := grammar.Parse(src)
	if err != nil {
		return nil
	}
	r := &scopeReader{reader: reader{src: src}, path: file, scope: &source.Scope{Offered: map[string]string{}, PerModule: map[string]source.Span{}}}
	r.scope.IsScript = bytes.HasPrefix(src, []byte("#!"))
	r.readHeader(tree.Root)
	r.visit(tree.Root, place{})
	for _, use := range r.uses {
		r.scope.AddUse(src, use, false)
	}
	return r.scope
}

func (r *scopeReader) readHeader(module *node) {
	var comments []source.Span
	first := module.First
	for ; first.Is("comment"); first = first.Next {
		comments = append(comments, first.Span)
	}
	switch {
	case first == nil:
		r.scope.HeaderEnd = generic.HeaderEnd(r.src, comments, len(r.src))
	case isDocstring(first.Item()):
		r.scope.HeaderEnd = source.LineEnd(r.src, first.End)
	default:
		r.scope.HeaderEnd = generic.HeaderEnd(r.src, comments, first.Start)
	}
	for _, statement := range module.Items() {
		if !isImport(statement) && statement.End > r.scope.HeaderEnd {
			r.scope.Statements = append(r.scope.Statements, statement.Span)
		}
	}
}

func (r *scopeReader) visit(n *node, at place) {
	switch {
	case n == nil:
		return
	case isImport(n):
		r.clause(n, at)
		return
	case n.Is("global_statement", "nonlocal_statement"):
		return
	case n.Is("identifier"):
		r.identifier(n, at)
	case n.Is("function_definition", "lambda"):
		r.function(n, at)
		return
	case n.Is("class_definition"):
		r.class(n, at)
		return
	case n.Is("call"):
		r.noteComputed(n)
	case n.Is("type_alias_statement"):
		r.typeParameters(n.Child("left").Item().Find("type_parameter"), n.Span)
		at.deferred = true
	case n.Is("type") && (n.Field == "type" || n.Field == "return_type"):
		isLocalVariable := n.Parent.Is("assignment") && at.deferred && at.class == nil
		at.inAnnotation, at.inType = true, r.lazyAnnotations || isLocalVariable
	case n.Is("string") && n.Find("interpolation") == nil:
		r.quoted(n, at)
	}
	for child := range n.Children() {
		r.visit(child, at)
	}
}

// function reads the defaults and annotations outside, since that is where they are evaluated.
func (r *scopeReader) function(n *node, outside place) {
	body := n.Child("body")
	if body == nil {
		return
	}
	inside := place{body: body.Span, deferred: true, globals: r.outerNames(body)}
	if outside.class != nil {
		outside.class.functions = append(outside.class.functions, body.Span)
	}
	r.bind(n.Child("name"), n, outside)
	r.typeParameters(n.Child("type_parameters"), n.Span)
	for _, parameter := range n.Child("parameters").Items() {
		name := parameter
		for name != nil && !name.Is("identifier") {
			name = name.Item()
		}
		r.bind(name, parameter, inside)
		r.visit(parameter.Child("type"), outside)
		r.visit(parameter.Child("value"), outside)
	}
	r.visit(n.Child("return_type"), outside)
	r.visit(body, inside)
}

// outerNames returns those that a function declares global or nonlocal.
func (r *scopeReader) outerNames(n *node) []string {
	var names []string
	for child := range n.Children() {
		switch {
		case child.Is("global_statement", "nonlocal_statement"):
			for _, name := range child.Items() {
				names = append(names, r.text(name))
			}
		case !child.Is("function_definition", "class_definition", "expression_statement"):
			names = append(names, r.outerNames(child)...)
		}
	}
	return names
}

func (r *scopeReader) class(n *node, outside place) {
	body := n.Child("body")
	if body == nil {
		return
	}
	if outside.class != nil {
		outside.class.functions = append(outside.class.functions, body.Span)
	}
	r.bind(n.Child("name"), n, outside)
	r.typeParameters(n.Child("type_parameters"), n.Span)
	r.visit(n.Child("superclasses"), outside)
	class := &classScope{boundFrom: map[string]int{}}
	r.visit(body, place{body: body.Span, class: class, deferred: outside.deferred})
	for name, from := range class.boundFrom {
		r.scope.AddLocal(name, source.LocalName{Span: source.Span{Start: from, End: body.End}, Holes: class.functions})
	}
}

func (r *scopeReader) typeParameters(list *node, seenIn source.Span) {
	for _, name := range list.Items() {
		for name != nil && !name.Is("identifier") {
			name = name.Item()
		}
		r.scope.AddLocal(r.text(name), source.LocalName{Span: seenIn})
	}
}

// bind declares a name in the scope of a place.
func (r *scopeReader) bind(name, statement *node, at place) {
	word := r.text(name)
	switch {
	case name == nil:
	case at.class != nil:
		// Until then the name still means what it does outside, as in "date: date = None".
		at.class.boundFrom[word] = cmp.Or(at.class.boundFrom[word], statement.End)
	case at.body.End > 0:
		r.scope.AddLocal(word, source.LocalName{Span: at.body})
	default:
		r.scope.Offered[word] = word
	}
}

func (r *scopeReader) identifier(n *node, at place) {
	isLabel := n.IsField("name", "keyword_argument") || n.Parent.Is("keyword_pattern") && n.Previous == nil
	if n.Start == n.End || isLabel || n.Previous.Is(".") {
		return
	}
	use := &source.Use{Names: chain(n), Deferred: at.deferred, InType: at.inType}
	if len(use.Names) == 1 && isBound(n) {
		if loop := comprehensionOf(n); loop != nil {
			firstIterable := loop.Find("for_in_clause").Child("right")
			r.scope.AddLocal(r.text(n), source.LocalName{Span: loop.Span, Holes: []source.Span{firstIterable.Span}})
			return
		}
		isGlobal := slices.Contains(at.globals, r.text(n))
		if !isGlobal {
			r.bind(n, statementOf(n), at)
		}
		if !isGlobal && at.body.End > 0 {
			return
		}
		use.Writes = true
	}
	r.noteHazard(n)
	r.uses = append(r.uses, use)
}

// chain returns a name and those that follow it after dots.
func chain(first *node) []source.Span {
	names := []source.Span{first.Span}
	for n := first; n != nil; {
		switch {
		case n.Next.Is(".") && n.Next.Next.Is("identifier"):
			n = n.Next.Next
			names = append(names, n.Span)
		case n.Next == nil && n.Parent.Is("attribute", "member_type", "type"):
			n = n.Parent
		default:
			return names
		}
	}
	return names
}

// isBound reports whether a name is assigned to, deleted, or captured by a pattern.
func isBound(n *node) bool {
	isCapture := n.Parent.Is("dotted_name") && n.Parent.Parent.Is("case_pattern", "keyword_pattern") || n.Parent.Is("splat_pattern")
	return isTarget(n) || isCapture || isAliasName(n) || n.Previous.Is("as") ||
		n.IsField("left", "augmented_assignment") || n.Parent.Is("delete_statement")
}

// comprehensionOf returns the one whose loop variable a bound name is, or nil.
func comprehensionOf(name *node) *node {
	for name.Parent.Is("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern") {
		name = name.Parent
	}
	if name.IsField("left", "for_in_clause") && name.Parent.Parent.Find("for_in_clause").Child("right") != nil {
		return name.Parent.Parent
	}
	return nil
}

func (r *scopeReader) noteHazard(n *node) {
	hazard := source.Hazard{Offset: n.Start, Reason: r.text(n) + " depends on where the code is", OnlyFolder: true}
	switch word := r.text(n); {
	case word == "__name__" && n.Parent.Is("comparison_operator"):
		r.scope.IsScript = true
		hazard.Reason = "a script's imports are looked up from its own folder"
	case word == "__name__" && n.Parent.Is("argument_list") && r.text(lastName(n.Parent.Parent.First)) == "getLogger":
		r.noteLogger(n.Parent.Parent)
		return
	case word == "globals" && isCalled(n):
		hazard.Reason, hazard.OnlyFolder, hazard.SeesAll = "globals() gives the names of the module that the code is in", false, true
	case !slices.Contains([]string{"__name__", "__file__", "__package__", "__path__", "__spec__"}, word):
		return
	}
	r.scope.Hazards = append(r.scope.Hazards, hazard)
	if word := r.text(n); (word == "__name__" || word == "__spec__") && !n.Parent.Is("comparison_operator") {
		reason := word + " is that of the module that the code is in"
		r.scope.Hazards = append(r.scope.Hazards, source.Hazard{Offset: n.Start, Reason: reason, SeesAll: n.Parent.Is("subscript")})
	}
}

// noteLogger takes a call of getLogger(__name__).
func (r *scopeReader) noteLogger(call *node) {
	assignment := call.Parent
	if call.IsField("right", "assignment") && assignment.Child("left").Is("identifier") && assignment.Parent.Parent.Is("module") {
		r.scope.PerModule[r.text(assignment.Child("left"))] = assignment.Span
	}
}

// noteComputed takes any call.
func (r *scopeReader) noteComputed(call *node) {
	called, arguments := r.text(lastName(call.First)), r.text(call.Child("arguments"))
	isRelative := strings.Contains(arguments, "__package__") || strings.Contains(arguments, "__name__") || strings.Contains(arguments, "__path__")
	if isRelative && slices.Contains([]string{"import_module", "__import__", "iter_modules", "walk_packages"}, called) {
		r.scope.Computed = append(r.scope.Computed, call.Start)
	}
}
