package component

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file adds pieces of code to the tree.

// A wrapper is what stands around a piece of code to make it a program.
type wrapper struct{ before, after string }

// A template's code runs when it is rendered, so it is read as that of a function.
var (
	asExpression     = wrapper{"()=>(", "\n)"}
	asTarget         = wrapper{"()=>(", "\n=0)"}
	asSpread         = wrapper{"()=>[", "\n]"}
	asStatements     = wrapper{"()=>{", "\n}"}
	asParameters     = wrapper{"(", "\n)=>{}"}
	asKeyOfParameter = wrapper{"({", "})=>{}"}
	asTypeParameters = wrapper{"<", "\n>()=>{}"}
	asFunction       = wrapper{"function ", "\n{}"}
)

func (p *parser) attach(parent, child *node) *node {
	if p.last[parent] == nil { // It may have children from the grammar.
		for known := range parent.Children() {
			p.last[parent] = known
		}
	}
	child.Parent, child.Previous, child.Next = parent, p.last[parent], nil
	if child.Previous == nil {
		parent.First = child
	} else {
		child.Previous.Next = child
	}
	p.last[parent] = child
	return child
}

func newNode(kind string, span source.Span) *node { return &node{Kind: kind, Named: true, Span: span} }

// parse returns the program that a span makes in the first wrapper that suits it, or else in
// the first. The wrapper's own tokens end up empty.
func (p *parser) parse(span source.Span, allowsJSX bool, wrappers ...wrapper) *node {
	var best *treesitter.Tree
	shift := 0
	for _, w := range wrappers {
		tree, err := p.grammar(slices.Concat([]byte(w.before), p.src[span.Start:span.End], []byte(w.after)), allowsJSX)
		if err != nil {
			p.failure = err
			return newNode("program", span)
		}
		if best == nil || len(tree.Errors) == 0 {
			best, shift = tree, span.Start-len(w.before)
		}
		if len(tree.Errors) == 0 {
			break
		}
	}
	inFile := func(s source.Span) source.Span {
		return source.Span{Start: min(max(s.Start+shift, span.Start), span.End), End: min(max(s.End+shift, span.Start), span.End)}
	}
	walk(best.Root, func(n *node) { n.Span = inFile(n.Span) })
	for _, e := range best.Errors {
		p.addError(inFile(e))
	}
	p.code = append(p.code, span)
	return best.Root
}

func walk(n *node, visit func(*node)) {
	visit(n)
	for child := range n.Children() {
		walk(child, visit)
	}
}

// addScript puts the statements of a script at the top level.
func (p *parser) addScript(t tag, content source.Span) {
	language := p.text(t.attribute(p.src, "lang").value)
	isTyped := language == "ts" || language == "tsx" || language == "typescript"
	p.IsTyped, p.ScriptEnd = p.IsTyped || isTyped, content.End
	p.hasSetup = p.hasSetup || t.has(p.src, "setup")
	p.addCode(t.attribute(p.src, "generic").value, asTypeParameters)
	p.addCode(t.attribute(p.src, "generics").value, asTypeParameters)
	program := p.parse(content, !isTyped || language == "tsx", wrapper{})
	for _, statement := range slices.Collect(program.Children()) {
		p.attach(p.Root, statement)
	}
}

// addCode returns the function that its wrapper makes of a span, or nil.
func (p *parser) addCode(span source.Span, wrappers ...wrapper) *node {
	if span = p.trim(span); span.End == span.Start {
		return nil
	}
	program := p.attach(p.parent, p.parse(span, false, wrappers...))
	program.Kind = "template_code"
	function := program.Item()
	if function.Is("expression_statement") {
		function.Kind, function = "template_code", function.Item()
	}
	return function
}

func (p *parser) addExpression(span source.Span) { p.addCode(span, asExpression, asStatements) }

// openScope declares some parameters for all that follows, up to the end of the open
// element or block. That began at start.
func (p *parser) openScope(start int, parameters source.Span, w wrapper) *node {
	function := p.addCode(parameters, w)
	body := function.Child("body")
	if !body.Is("statement_block") {
		return nil
	}
	for n := function; n != p.parent; n = n.Parent {
		n.Start = start
	}
	body.First, p.parent = nil, body
	return function
}

// addName adds a name that is no expression, in a parent that gives it its role. It returns nil if that is empty.
func (p *parser) addName(span source.Span, kind, parentKind string) *node {
	if span.End == span.Start {
		return nil
	}
	name := newNode(kind, span)
	name.Field = "name"
	p.code = append(p.code, span)
	return p.attach(p.attach(p.parent, newNode(parentKind, span)), name)
}

// addLabel adds the name of a component's prop, event or slot.
func (p *parser) addLabel(span source.Span) { p.addName(span, "property_identifier", "jsx_attribute") }

// addTag adds the name of a component in a tag.
func (p *parser) addTag(t tag) {
	switch {
	case slices.Contains(p.src[t.name.Start:t.name.End], '.') && source.IsNameByte(p.src[t.name.End-1]):
		p.addCode(t.name, asExpression)
	case t.closes:
		p.addName(t.name, "identifier", "jsx_closing_element")
	default:
		p.addName(t.name, "identifier", "jsx_opening_element")
	}
}

// addShorthand adds a variable that also names an attribute. Only that of a component is a key.
func (p *parser) addShorthand(s source.Spelling, isKey bool) {
	kind := "identifier"
	if isKey {
		kind = "shorthand_property_identifier"
	}
	p.addName(s.Span, kind, "template_code")
	p.Spellings = append(p.Spellings, s)
}

// names maps each name to where it is declared.
type names map[string]*node

func (n names) has(name string) bool { return n[name] != nil }

// offsetOf returns 0 for a name that is not declared.
func (n names) offsetOf(name string) int {
	if !n.has(name) {
		return 0
	}
	return n[name].Start
}

// topLevelNames returns those that the scripts declare or import.
func (p *parser) topLevelNames() names {
	declared := names{}
	var visit func(n *node)
	visit = func(n *node) {
		isOriginal := n.IsField("name", "import_specifier") && n.Parent.Child("alias") != nil
		if n.Is("identifier", "shorthand_property_identifier_pattern") && !isOriginal {
			declared[p.text(n.Span)] = n
		}
		for child := range n.Children() {
			isValue := child.Field == "right" || child.Field == "value" && !n.Is("pair_pattern")
			if !isValue && !child.Is("export_clause", "statement_block", "class_body", "class_heritage", "formal_parameters", "type_annotation") {
				visit(child)
			}
		}
	}
	for statement := range p.Root.Children() {
		if statement.Is("import_statement", "export_statement", "lexical_declaration", "variable_declaration", "function_declaration", "class_declaration") {
			visit(statement)
		}
	}
	return declared
}
