package component

import (
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file reads the options of a Vue component in which a key stands for a name elsewhere.

// option returns the entries under a key of "export default {…}" or "export default f({…})".
func (p *parser) option(key string) []*node {
	for statement := range p.Root.Children() {
		if !statement.Is("export_statement") {
			continue
		}
		options := statement.Child("value")
		if options.Is("call_expression") {
			options = options.Child("arguments").Item()
		}
		for _, entry := range options.Items() {
			if value := entry.Child("value"); entry.Child("key").Text(p.src) == key && value.Is("object") {
				return value.Items()
			}
		}
	}
	return nil
}

// register takes each shorthand of "components: { UserCard }" or "directives" for its
// variable alone, so that tags follow a rename of that. It returns those variables.
func (p *parser) register(key string, declared names) names {
	registered := names{}
	for _, entry := range p.option(key) {
		name := p.text(entry.Span)
		if entry.Is("shorthand_property_identifier") && declared.has(name) {
			entry.Kind, registered[name] = "identifier", declared[name]
			p.Spellings = append(p.Spellings, source.Spelling{Span: entry.Span, Name: name, Binding: declared[name].Start})
		}
	}
	return registered
}

// findWatchers makes each key of "watch" a use of a prop or a field, and not a declaration.
func (p *parser) findWatchers() {
	for _, entry := range p.option("watch") {
		for name := range entry.Children() {
			if name.Is("property_identifier") {
				p.addLabel(name.Span)
				name.Kind, name.Field = "watched_name", ""
			}
		}
	}
}
