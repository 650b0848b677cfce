package component

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// readVue reads the blocks of a Vue file. One that is not known, such as <i18n>, is text.
func (p *parser) readVue() {
	for p.at < len(p.src) {
		if p.skipComment("<!--", "-->") {
			continue
		}
		if !p.atTag() {
			p.at++
			continue
		}
		t := p.readTag(false)
		language := p.text(t.attribute(p.src, "lang").value)
		switch name := p.text(t.name); {
		case t.closes:
		case name == "script":
			p.addScript(t, p.readRaw(t))
		case name == "style":
			p.addStyleBindings(p.readRaw(t))
		case name != "template" || t.selfCloses:
			p.readRaw(t)
		case language == "" || language == "html":
			p.readVueTemplate(t)
		default:
			p.addWords(p.readRaw(t))
		}
	}
	p.settleLooseNames()
	p.findWatchers()
	p.findInstanceMembers()
}

func (p *parser) readVueTemplate(block tag) {
	p.push("template")
	// plainFrom is the depth of an element with v-pre, in which nothing is code.
	plainFrom := 0
	for len(p.open) > 0 && p.at < len(p.src) {
		if len(p.open) < plainFrom {
			plainFrom = 0
		}
		switch start := p.at; {
		case p.skipComment("<!--", "-->"):
		case p.has("{{") && plainFrom == 0:
			p.at += len("{{")
			p.addExpression(source.Span{Start: start + len("{{"), End: p.skipPast("}}", start)})
		case p.atTag():
			t := p.readTag(false)
			if plainFrom == 0 && t.has(p.src, "v-pre") {
				plainFrom = len(p.open) + 1
			}
			p.addVueTag(t, plainFrom > 0)
		default:
			p.at++
		}
	}
	if len(p.open) > 0 {
		p.addError(block.Span)
		p.endAll()
	}
}

func (p *parser) addVueTag(t tag, isPlain bool) {
	name := p.text(t.name)
	isComponent := !slices.Contains(nativeElements, name)
	if isComponent && !isPlain {
		p.addTag(t)
		p.looseNames = append(p.looseNames, looseName{t.name, tagName})
	}
	if t.closes {
		p.pop(name)
		return
	}
	p.push(name)
	if !isPlain {
		p.addLoop(t)
		for _, a := range t.attributes {
			p.addVueAttribute(t, a, isComponent || name == "slot" || name == "component")
		}
	}
	p.endIfEmpty(t)
}

// addLoop reads v-for="(item, i) in items".
func (p *parser) addLoop(t tag) {
	loop := t.attribute(p.src, "v-for").value
	words := p.keywords(loop, "in", "of")
	if len(words) == 0 {
		p.addExpression(loop)
		return
	}
	variables, list := around(loop, words[0])
	variables, _ = p.inside(variables, "(", ")")
	p.addExpression(list)
	p.openScope(t.Start, variables, asParameters)
}

// directive is an attribute such as "v-on:click.stop", or its short form.
type directive struct {
	kind           string
	name, argument source.Span
}

// directiveOf returns one with no kind for a plain attribute.
func (p *parser) directiveOf(a attribute) directive {
	var d directive
	rest := source.Span{Start: a.name.Start + 1, End: a.name.End}
	if strings.HasPrefix(p.text(a.name), "v-") {
		d.name, rest, _ = p.cut(a.name, ":")
		d.name, _, _ = p.cut(d.name, ".")
		d.kind = p.text(d.name)[len("v-"):]
	} else {
		d.kind = map[byte]string{':': "bind", '.': "bind", '@': "on", '#': "slot"}[p.src[a.name.Start]]
	}
	d.argument, _ = p.split(rest, '.')
	return d
}

func (p *parser) addVueAttribute(t tag, a attribute, takesProps bool) {
	d := p.directiveOf(a)
	if computed, isComputed := p.inside(d.argument, "[", "]"); isComputed && d.kind != "" {
		p.addExpression(computed)
		d.argument = source.Span{}
	}
	switch d.kind {
	case "":
		p.addPlainAttribute(t, a, takesProps)
	case "for":
	case "slot":
		if p.isName(d.argument) {
			p.addLabel(d.argument)
		}
		p.openScope(a.name.Start, a.value, asParameters)
	case "bind":
		if !a.hasValue && p.isHyphenatedName(d.argument) {
			long := source.LongForm{Span: source.Span{Start: d.argument.Start, End: a.name.End}, After: `"`}
			long.Between = p.text(source.Span{Start: d.argument.End, End: a.name.End}) + `="`
			p.addShorthand(source.Spelling{Span: d.argument, Name: camelCase(p.text(d.argument)), Long: &long}, takesProps)
			return
		}
		p.addProp(d.argument, takesProps)
		p.addExpression(a.value)
	case "model":
		p.addProp(d.argument, takesProps)
		p.addCode(a.value, asTarget, asExpression)
	case "on":
		if _, prop, isUpdate := p.cut(d.argument, "update:"); isUpdate {
			p.addCamelCase(prop)
		}
		p.addProp(d.argument, takesProps)
		p.addExpression(a.value)
	default:
		if !slices.Contains(builtInDirectives, d.kind) && p.isHyphenatedName(d.name) {
			p.looseNames = append(p.looseNames, looseName{d.name, directiveName})
		}
		p.addExpression(a.value)
	}
}

func (p *parser) addPlainAttribute(t tag, a attribute, takesProps bool) {
	switch name := p.text(a.name); {
	case name == "ref" && p.isName(a.value):
		p.looseNames = append(p.looseNames, looseName{a.value, refName})
	case name == "slot-scope":
		p.openScope(a.name.Start, a.value, asParameters)
	case name == "name" && p.text(t.name) == "slot", name == "is":
		p.addQuoted(a)
	case takesProps && name != "class" && name != "style":
		p.addProp(a.name, true)
		p.addQuoted(a)
	}
}

// addProp leaves the attribute of an HTML element as text.
func (p *parser) addProp(name source.Span, takesProps bool) {
	if takesProps && p.isHyphenatedName(name) {
		p.addLabel(name)
		p.addCamelCase(name)
	}
}

// addStyleBindings reads each v-bind(color) and v-bind('theme.color').
func (p *parser) addStyleBindings(style source.Span) {
	src := p.src[:style.End]
	for at := style.Start; at < style.End; at++ {
		switch {
		case bytes.HasPrefix(src[at:], []byte("/*")):
			at = endOfText(src, at, 0) - 1
		case bytes.HasPrefix(src[at:], []byte("v-bind(")):
			open := at + len("v-bind")
			at = closingBracket(src, open)
			code, isQuoted := p.inside(source.Span{Start: open + 1, End: at}, `'`, `'`)
			if !isQuoted {
				code, _ = p.inside(code, `"`, `"`)
			}
			p.addCode(code, asExpression)
		}
	}
}

// addWords is for a template in another language, such as Pug. Any word of it may be code.
func (p *parser) addWords(template source.Span) {
	for at := template.Start; at < template.End; at++ {
		word := source.Span{Start: at}
		for at < template.End && (source.IsNameByte(p.src[at]) || at > word.Start && p.src[at] == '-') {
			at++
		}
		word.End = at
		if p.isHyphenatedName(word) {
			p.looseNames = append(p.looseNames, looseName{word, anyName})
		}
	}
}
