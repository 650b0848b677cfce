package typescript

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file tells which names a file takes from its imports and its top level.

// place is where a node stands.
type place struct {
	// deferred is true inside a function, and inType in code that is not emitted.
	deferred, inType bool
}

type scopeReader struct {
	reader
	scope *source.Scope
	uses  []*source.Use
	// typeUses are those that are looked up among types.
	typeUses map[*source.Use]bool
	// elements are the places of JSX.
	elements             []source.Span
	isModule, isCommonJS bool
}

var (
	functionNodes = append([]string{"function_declaration", "generator_function_declaration", "method_definition"}, functionValues...)
	typeNodes     = []string{
		"type_annotation", "type_arguments", "type_parameters", "type_alias_declaration", "interface_declaration",
		"implements_clause", "type_query", "nested_type_identifier", "function_signature", "ambient_declaration",
	}
)

// Scope implements [lang.Modules]. Of a component, such as a Vue file, it knows only the modules.
func (m *modules) Scope(file string, src []byte) *source.Scope {
	scope := &source.Scope{Offered: map[string]string{}, IsScript: bytes.HasPrefix(src, []byte("#!"))}
	if slices.Contains(componentEndings, path.Ext(file)) {
		scope.Clauses, scope.Obstacle = quotedClauses(src, source.Span{End: len(src)}), "it is a component"
		return scope
	}
	tree, err := parse(file, src)
	if err != nil || isLargeBundle(file, src) {
		return nil
	}
	r := &scopeReader{reader: reader{src: src, javaScript: isJavaScript(file)}, scope: scope, typeUses: map[*source.Use]bool{}}
	r.readHeader(tree.Root)
	r.visit(tree.Root, place{})
	for _, use := range r.uses {
		scope.AddUse(src, use, r.typeUses[use])
	}
	r.addImpliedUses()
	r.markErased()
	switch {
	case r.isCommonJS:
		scope.Obstacle = "it is a CommonJS module, and only ES modules are rewritten"
	case r.javaScript && !r.isModule && len(scope.Statements) > 0:
		scope.Obstacle = "it is JavaScript with no import or export, so it may not be an ES module"
	}
	return scope
}

// readHeader counts directives such as "use client" as part of it.
func (r *scopeReader) readHeader(program *node) {
	var comments []source.Span
	first := program.First
	for ; first.Is("comment", "hash_bang_line"); first = first.Next {
		comments = append(comments, first.Span)
	}
	r.scope.HeaderEnd = generic.HeaderEnd(r.src, comments, len(r.src))
	if first != nil {
		r.scope.HeaderEnd = generic.HeaderEnd(r.src, comments, first.Start)
	}
	for _, comment := range comments {
		if isPragma(r.src[comment.Start:comment.End]) {
			r.scope.HeaderEnd = max(r.scope.HeaderEnd, source.LineEnd(r.src, comment.End-1))
		}
	}
	for ; first.Is("expression_statement") && first.Item().Is("string"); first = first.Next {
		r.scope.HeaderEnd = source.LineEnd(r.src, first.End)
	}
	for _, statement := range program.Items() {
		if statement.End > r.scope.HeaderEnd && statement.Child("source") == nil {
			r.scope.Statements = append(r.scope.Statements, statement.Span)
		}
	}
}

func (r *scopeReader) visit(n *node, at place) {
	switch {
	case n.Is("import_statement"), n.Is("export_statement") && n.Child("source") != nil:
		r.clause(n)
		return
	case n.Is("export_statement") && n.Parent.Is("program"):
		r.export(n)
	case n.Is("comment"):
		r.inComment(n)
	case n.Is("call_expression"):
		r.noteComputed(n)
	case n.Is("string"):
		r.dynamicClause(n, at)
	case n.Is("identifier", "type_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"):
		r.identifier(n, at)
	case n.Is("meta_property") && source.WordAt(r.src, n.Start) == "import" && r.text(n.Parent.Child("property")) != "env":
		r.addHazard(n)
	case n.Is("jsx_element", "jsx_self_closing_element"):
		r.elements = append(r.elements, source.Span{Start: n.Start, End: n.Start})
	case n.Is("enum_body"):
		for _, member := range n.Items() {
			r.scope.AddLocal(source.WordAt(r.src, member.Start), source.LocalName{Span: n.Span, OnlyValue: true})
		}
	}
	at.inType = at.inType || n.Is(typeNodes...)
	at.deferred = at.deferred || n.Is(functionNodes...) || n.Is("public_field_definition") && n.Find("static") == nil
	for child := range n.Children() {
		r.visit(child, place{deferred: at.deferred && !child.Is("decorator"), inType: at.inType})
	}
}

func (r *scopeReader) addHazard(n *node) {
	r.scope.Hazards = append(r.scope.Hazards, source.Hazard{Offset: n.Start, Reason: r.text(n) + " depends on where the code is", OnlyFolder: true})
}

func (r *scopeReader) identifier(n *node, at place) {
	word := r.text(n)
	isTag := n.IsField("name", "jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element")
	if word == "" || n.Previous.Is(".") || n.Field == "alias" || isTag && 'a' <= word[0] && word[0] <= 'z' || r.declares(n) {
		return
	}
	use := &source.Use{Names: chain(n), Deferred: at.deferred, InType: at.inType || n.Is("type_identifier")}
	use.Shorthand = n.Is("shorthand_property_identifier", "shorthand_property_identifier_pattern")
	use.Writes = bindingRole(n).Has(source.Write)
	if specifier := n.Parent; specifier.Is("export_specifier") && specifier.Child("alias") == nil {
		use.Entry = specifier.Span
		for _, entry := range specifier.Parent.Items() {
			use.Entries = append(use.Entries, entry.Span)
		}
	}
	switch {
	case word == "__dirname" || word == "__filename":
		r.addHazard(n)
	case r.isExportsObject(n.Parent) || word == "exports" && len(use.Names) > 1 && !at.deferred:
		r.isCommonJS = true
	}
	r.uses = append(r.uses, use)
	r.typeUses[use] = n.Is("type_identifier") || n.Parent.Is("nested_type_identifier")
}

// chain returns a name and those that follow it after dots.
func chain(first *node) []source.Span {
	names := []source.Span{first.Span}
	for n := first; n.Next.Is(".") && isName(n.Next.Next); n = n.Parent {
		names = append(names, n.Next.Next.Span)
	}
	return names
}

// declares reports whether a name is being declared, and records it unless it is top-level.
func (r *scopeReader) declares(n *node) bool {
	local := source.LocalName{OnlyValue: true}
	var seenIn *node
	role, owner := bindingRole(n), outermostPattern(n).Parent
	switch {
	case n.IsField("name", "required_parameter", "optional_parameter", "index_signature"): // a label
		return true
	case role.Has(source.Parameter):
		seenIn = owner
		for seenIn.Is("required_parameter", "optional_parameter", "formal_parameters") {
			seenIn = seenIn.Parent
		}
	case role.Has(source.Declares) && (owner.Parent.Is("variable_declaration") || owner.Child("kind").Is("var")):
		seenIn = around(owner, functionNodes...)
	case role.Has(source.Declares):
		seenIn = around(owner, "statement_block", "for_statement", "for_in_statement", "switch_body")
	case n.IsField("name", "function_expression", "generator_function", "class"):
		seenIn, local.OnlyValue = owner, !owner.Is("class")
	case n.IsField("name", "type_parameter"):
		seenIn, local = owner.Parent.Parent, source.LocalName{OnlyType: true}
	case n.IsField("name", "mapped_type_clause"):
		seenIn, local = owner.Parent, source.LocalName{OnlyType: true}
	case n.Previous.Is("infer"):
		seenIn, local = around(owner, "conditional_type"), source.LocalName{OnlyType: true}
	case declaresByName(n):
		seenIn = around(owner, "statement_block", "switch_body")
		local = source.LocalName{OnlyType: owner.Is("interface_declaration", "type_alias_declaration"), OnlyValue: owner.Is(functionNodes...)}
	default:
		return false
	}
	if seenIn != nil {
		local.Span = seenIn.Span
		r.scope.AddLocal(r.text(n), local)
	} else if statement := around(n, "export_statement"); statement != nil {
		r.scope.Offered[r.text(n)] = cmp.Or(r.text(statement.Find("default")), r.text(n))
	}
	return true
}

// around returns the nearest node of one of some kinds that is, or holds, a node. It may return nil.
func around(n *node, kinds ...string) *node {
	for n != nil && !n.Is(kinds...) {
		n = n.Parent
	}
	return n
}

// export notes the names that a statement offers without declaring them.
func (r *scopeReader) export(n *node) {
	r.isModule = true
	r.isCommonJS = r.isCommonJS || n.Find("=") != nil
	offer := func(local, name string) {
		if r.scope.Offered[local] != local {
			r.scope.Offered[local] = name
		}
	}
	if value := n.Child("value"); value.Is("identifier") {
		offer(r.text(value), "default")
	} else if value != nil {
		offer("default", "default")
	}
	for _, specifier := range n.Find("export_clause").Items() {
		name := r.text(specifier.Child("name"))
		offer(name, cmp.Or(r.text(specifier.Child("alias")), name))
	}
}

// addImpliedUses knows that JSX may be compiled to calls of React, or of h.
func (r *scopeReader) addImpliedUses() {
	for _, b := range slices.Concat(r.scope.TopBindings("React"), r.scope.TopBindings("h")) {
		for _, element := range r.elements {
			r.scope.Uses = append(r.scope.Uses, &source.Use{Names: []source.Span{element}, Binding: b, Deferred: true, Implied: true})
		}
	}
	slices.SortStableFunc(r.scope.Uses, func(x, y *source.Use) int { return x.Start() - y.Start() })
}

func (r *scopeReader) markErased() {
	runs := map[*source.Binding]bool{}
	for _, use := range r.scope.Uses {
		runs[use.Binding] = runs[use.Binding] || !use.InType
	}
	for b := range r.scope.Bindings() {
		b.Erased = !r.javaScript && !b.Passes && !runs[b]
	}
}
