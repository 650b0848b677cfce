package component

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file reads what Svelte adds to a script: "$: name = …" and "$store".

// declareReactiveNames turns "$: total = …" into a declaration, unless the name has one.
func (p *parser) declareReactiveNames() {
	declared := p.topLevelNames()
	for statement := range p.Root.Children() {
		body := statement.Child("body")
		if !statement.Is("labeled_statement") || p.text(statement.First.Span) != "$" || !body.Is("expression_statement") {
			continue
		}
		assignment := body.Item()
		name := assignment.Child("left")
		if !assignment.Is("assignment_expression") || !name.Is("identifier") || declared.has(p.text(name.Span)) || p.src[name.Start] == '$' {
			continue
		}
		declared[p.text(name.Span)] = name
		statement.Kind, assignment.Kind, name.Field = "lexical_declaration", "variable_declarator", "name"
		if value := assignment.Child("right"); value != nil {
			value.Field = "value"
		}
		parts := slices.Collect(body.Children())
		statement.First.Kind, statement.First.Named, statement.First.Next = "let", false, nil
		for _, part := range parts {
			p.attach(statement, part)
		}
	}
}

// findStores makes the "count" of "$count" a name of its own.
func (p *parser) findStores() {
	declared := p.topLevelNames()
	walk(p.Root, func(n *node) {
		if !n.Is("identifier", "shorthand_property_identifier") {
			return
		}
		store, hasMark := strings.CutPrefix(p.text(n.Span), "$")
		if !hasMark || !declared.has(store) || declared.has("$"+store) || p.isRune(n) {
			return
		}
		known := slices.IndexFunc(p.Spellings, func(s source.Spelling) bool { return s.Span == n.Span })
		n.Start++
		spelling := source.Spelling{Span: n.Span, Name: store}
		if known >= 0 || n.Is("shorthand_property_identifier") { // The key has the "$" too.
			spelling.Long = &source.LongForm{}
		}
		p.Spellings = append(p.Spellings, spelling)
	})
}

var (
	runes       = strings.Fields("$state $derived $effect $props $bindable $inspect $host")
	runeMembers = strings.Fields("raw snapshot eager by pre tracking pending root id trace")
)

// isRune tells the "$props()" of "let props = $props()" from a store.
func (p *parser) isRune(n *node) bool {
	called := n
	if n.IsField("object", "member_expression") && slices.Contains(runeMembers, n.Parent.Child("property").Text(p.src)) {
		called = n.Parent
	}
	return slices.Contains(runes, p.text(n.Span)) && called.IsField("function", "call_expression")
}

// bindExports ties the "klass" of "export { klass as class }" to its variable. A server
// sees no such statement, since it only says what the props are.
func (p *parser) bindExports() {
	declared := p.topLevelNames()
	for statement := range p.Root.Children() {
		if statement.Child("source") != nil {
			continue
		}
		for _, specifier := range statement.Find("export_clause").Items() {
			name := specifier.Child("name")
			if variable := declared[name.Text(p.src)]; variable != nil && variable.Parent.Is("variable_declarator", "function_declaration") {
				p.Spellings = append(p.Spellings, source.Spelling{Span: name.Span, Name: p.text(name.Span), Binding: variable.Start})
			}
		}
	}
}
