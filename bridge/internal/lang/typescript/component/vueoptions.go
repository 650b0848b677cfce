package component

import (
	"cmp"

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
			if value := valueOf(entry); keyOf(entry).Text(p.src) == key && value.Is("object") {
				return value.Items()
			}
		}
	}
	return nil
}

func keyOf(entry *node) *node { return cmp.Or(entry.Child("key"), entry.Child("name"), entry) }

// valueOf gives, for a function such as data(), what it returns at its end. It may return nil.
func valueOf(entry *node) *node {
	value := cmp.Or(entry.Child("value"), entry)
	value = cmp.Or(value.Child("body"), value)
	if value.Is("statement_block") {
		value = value.Find("return_statement").Item()
	}
	if value.Is("parenthesized_expression") {
		value = value.Item()
	}
	return value
}

// findInstanceMembers lists the keys that all become members of the component's instance.
func (p *parser) findInstanceMembers() {
	for _, key := range []string{"props", "data", "computed", "methods", "inject", "setup"} {
		for _, entry := range p.option(key) {
			p.InstanceMembers = append(p.InstanceMembers, keyOf(entry).Start)
		}
	}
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
