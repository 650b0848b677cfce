package component

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file reads the markup that Vue and Svelte share.

// tag is an opening or a closing tag.
type tag struct {
	source.Span
	name               source.Span
	attributes         []attribute
	closes, selfCloses bool
}

type attribute struct {
	// value leaves out its quotes.
	name, value      source.Span
	hasValue, quoted bool
}

// attribute returns the zero value if the tag has none of that name.
func (t tag) attribute(src []byte, name string) attribute {
	if i := slices.IndexFunc(t.attributes, func(a attribute) bool { return a.name.In(src) == name }); i >= 0 {
		return t.attributes[i]
	}
	return attribute{}
}

func (t tag) has(src []byte, name string) bool { return t.attribute(src, name) != attribute{} }

// frame is an open element or block.
type frame struct {
	name string
	// outer is the parent to go back to.
	outer *node
}

var voidElements = strings.Fields("area base br col embed hr img input link meta param source track wbr")

func (p *parser) has(prefix string) bool { return bytes.HasPrefix(p.src[p.at:], []byte(prefix)) }

// find returns the offset of the next occurrence of some text, or the end of the file.
func (p *parser) find(text string) int {
	if i := bytes.Index(p.src[p.at:], []byte(text)); i >= 0 {
		return p.at + i
	}
	return len(p.src)
}

// skipPast reports an error if the text never comes. It returns where the text starts.
func (p *parser) skipPast(text string, began int) int {
	found := p.find(text)
	if found == len(p.src) {
		p.addError(source.Span{Start: began, End: found})
	}
	p.at = min(found+len(text), len(p.src))
	return found
}

func (p *parser) skipSpace() {
	for p.at < len(p.src) && p.src[p.at] <= ' ' {
		p.at++
	}
}

// skipComment reports whether there was one.
func (p *parser) skipComment(open, end string) bool {
	start := p.at
	if !p.has(open) {
		return false
	}
	p.at += len(open)
	p.skipPast(end, start)
	p.Texts = append(p.Texts, source.Text{Span: p.trim(source.Span{Start: start, End: p.at}), Kind: source.Comment})
	return true
}

func (p *parser) atTag() bool {
	name, found := bytes.CutPrefix(p.src[p.at:], []byte("<"))
	name = bytes.TrimPrefix(name, []byte("/"))
	return found && len(name) > 0 && source.IsNameByte(name[0]) && (name[0] < '0' || name[0] > '9')
}

// readTag reads up to the ">". With braces, those hold code anywhere in the tag.
func (p *parser) readTag(braces bool) tag {
	t := tag{Span: source.Span{Start: p.at}, closes: p.has("</")}
	p.at++
	if t.closes {
		p.at++
	}
	t.name = p.readWord("/>", false)
	// The attributes of a script are plain text.
	braces = braces && p.text(t.name) != "script"
	for p.skipSpace(); p.at < len(p.src) && !p.has(">"); p.skipSpace() {
		switch {
		case braces && (p.skipComment("//", "\n") || p.skipComment("/*", "*/")):
		case p.has("/") || p.has("="):
			t.selfCloses = p.has("/>")
			p.at++
		default:
			t.attributes = append(t.attributes, p.readAttribute(braces))
		}
	}
	p.skipPast(">", t.Start)
	t.End = p.at
	return t
}

// readWord stops at white space, at one of some bytes, and at "/>".
func (p *parser) readWord(stops string, braces bool) source.Span {
	start := p.at
	for p.at < len(p.src) && p.src[p.at] > ' ' && strings.IndexByte(stops, p.src[p.at]) < 0 && !p.has("/>") {
		p.step(braces)
	}
	return source.Span{Start: start, End: p.at}
}

// step passes one byte, or code in braces.
func (p *parser) step(braces bool) {
	if braces && p.has("{") {
		p.at = closingBracket(p.src, p.at)
	}
	p.at = min(p.at+1, len(p.src))
}

func (p *parser) readAttribute(braces bool) attribute {
	a := attribute{name: p.readWord("=/>", braces)}
	if p.skipSpace(); !p.has("=") {
		return a
	}
	p.at++
	p.skipSpace()
	a.hasValue, a.quoted = true, p.has(`"`) || p.has("'")
	if !a.quoted {
		a.value = p.readWord(">", braces)
		return a
	}
	quote := p.src[p.at]
	p.at++
	a.value.Start = p.at
	for p.at < len(p.src) && p.src[p.at] != quote {
		p.step(braces)
	}
	a.value.End = p.at
	p.step(false)
	return a
}

// addQuoted makes a string of a plain value, which may be a name that a component looks up.
func (p *parser) addQuoted(a attribute) {
	if a.quoted && a.value.End < len(p.src) {
		p.Texts = append(p.Texts, source.Text{Span: source.Span{Start: a.value.Start - 1, End: a.value.End + 1}, Kind: source.String})
	}
}

// readRaw returns the content of an element that holds no markup, and passes its closing tag.
func (p *parser) readRaw(t tag) source.Span {
	if t.selfCloses {
		return source.Span{Start: p.at, End: p.at}
	}
	end := p.skipPast("</"+p.text(t.name), t.Start)
	p.at = min(p.find(">")+1, len(p.src))
	return source.Span{Start: t.End, End: end}
}

func (p *parser) push(name string) { p.open = append(p.open, frame{name, p.parent}) }

// pop ends the innermost element or block of a name here, with all that is open in it.
// It reports whether there was one.
func (p *parser) pop(name string) bool {
	for i, f := range slices.Backward(p.open) {
		if f.name != name {
			continue
		}
		for ; p.parent != f.outer; p.parent = p.parent.Parent {
			p.parent.End = p.at
			// A function's extent is that of its last token.
			p.attach(p.parent, &node{Kind: "}", Span: source.Span{Start: p.at - 1, End: p.at}})
		}
		p.open = p.open[:i]
		return true
	}
	return false
}

// endIfEmpty ends an element that has no closing tag.
func (p *parser) endIfEmpty(t tag) {
	if t.selfCloses || slices.Contains(voidElements, p.text(t.name)) {
		p.pop(p.text(t.name))
	}
}

// endAll ends what the file has left open.
func (p *parser) endAll() {
	for len(p.open) > 0 {
		p.pop(p.open[len(p.open)-1].name)
	}
}
