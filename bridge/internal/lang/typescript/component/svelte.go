package component

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func (p *parser) readSvelte() {
	for p.at < len(p.src) {
		switch {
		case p.skipComment("<!--", "-->"):
		case p.has("{"):
			p.readBraces()
		case p.atTag():
			p.addSvelteTag(p.readTag(true))
		default:
			p.at++
		}
	}
	if slices.ContainsFunc(p.open, func(f frame) bool { return strings.HasPrefix(f.name, "#") }) {
		p.addError(source.Span{Start: len(p.src), End: len(p.src)})
	}
	p.endAll()
	p.declareReactiveNames()
	p.findStores()
	p.bindExports()
}

func (p *parser) addSvelteTag(t tag) {
	name := p.text(t.name)
	if !t.closes && (name == "script" || name == "style") {
		// One inside an element goes to the page as it is.
		if content := p.readRaw(t); name == "script" && len(p.open) == 0 {
			p.addScript(t, content)
		}
		return
	}
	first, _ := utf8.DecodeRuneInString(name)
	isComponent := unicode.IsUpper(first) || strings.Contains(name, ".")
	if isComponent {
		p.addTag(t)
	}
	if t.closes {
		p.pop(name)
		return
	}
	p.push(name)
	earlier := len(p.Spellings)
	for _, a := range t.attributes {
		p.addSvelteAttribute(a, isComponent || name == "slot" || name == "svelte:component" || name == "svelte:self")
	}
	if name == "svelte:self" { // No server knows its props, and both halves of {depth} may be one.
		for _, shorthand := range p.Spellings[earlier:] {
			*shorthand.Long = source.LongForm{}
		}
	}
	p.endIfEmpty(t)
}

func (p *parser) addSvelteAttribute(a attribute, takesProps bool) {
	if code, inBraces := p.inside(a.name, "{", "}"); inBraces {
		p.addBracedAttribute(a.name, p.trim(code), takesProps)
		return
	}
	kind, name, isDirective := p.cut(a.name, ":")
	name, _, _ = p.cut(name, "|")
	long := source.LongForm{Span: source.Span{Start: name.Start, End: a.name.End}, After: "}"}
	long.Between = p.text(source.Span{Start: name.End, End: a.name.End}) + "={"
	short := source.Spelling{Span: name, Name: p.text(name), Long: &long}
	isShort := !a.hasValue && p.isName(name)

	switch directive := p.text(kind); {
	case !isDirective:
		p.addSvelteProp(a.name, takesProps)
	case slices.Contains([]string{"use", "transition", "in", "out", "animate"}, directive):
		p.addCode(name, asExpression)
	case directive == "let" && isShort:
		p.openScope(a.name.Start, name, asKeyOfParameter)
		p.Spellings = append(p.Spellings, short)
	case directive == "let":
		p.addSvelteProp(name, true)
		pattern, _ := p.inside(a.value, "{", "}")
		p.openScope(a.name.Start, pattern, asParameters)
		return
	case directive == "bind" && isShort && !takesProps:
		p.addCode(name, asTarget)
		p.Spellings = append(p.Spellings, short)
	case isShort && (directive == "bind" || directive == "class" || directive == "style"):
		p.addShorthand(short, directive == "bind")
	case directive == "bind":
		p.addSvelteProp(name, takesProps && p.text(name) != "this")
		target, _ := p.inside(a.value, "{", "}")
		p.addCode(target, asTarget, asExpression)
		return
	case directive == "on":
		p.addSvelteProp(name, takesProps)
	}
	if !p.addInterpolations(a.value) && takesProps && p.text(a.name) != "class" {
		p.addQuoted(a)
	}
}

// addBracedAttribute reads {size}, {...rest} and {@attach tooltip}.
func (p *parser) addBracedAttribute(whole, code source.Span, takesProps bool) {
	if p.isName(code) {
		long := source.LongForm{Span: whole, Between: "={", After: "}"}
		p.addShorthand(source.Spelling{Span: code, Name: p.text(code), Long: &long}, takesProps)
		return
	}
	if strings.HasPrefix(p.text(code), "@attach") {
		code.Start += len("@attach")
	}
	p.addCode(code, asSpread)
}

func (p *parser) addSvelteProp(name source.Span, takesProps bool) {
	if takesProps && p.isName(name) {
		p.addLabel(name)
	}
}

// addInterpolations reports whether a value has any.
func (p *parser) addInterpolations(value source.Span) (found bool) {
	for at := value.Start; at < value.End; at++ {
		if p.src[at] == '{' {
			end := closingBracket(p.src[:value.End], at)
			p.addExpression(source.Span{Start: at + 1, End: end})
			at, found = end, true
		}
	}
	return found
}

// readBraces reads an expression, or the tag of a block.
func (p *parser) readBraces() {
	start := p.at
	p.at++
	p.skipSpace()
	keyword := ""
	if p.at < len(p.src) && strings.IndexByte("#:@/", p.src[p.at]) >= 0 && source.WordAt(p.src, p.at+1) != "" {
		keyword = string(p.src[p.at]) + source.WordAt(p.src, p.at+1)
	}
	if keyword != "" && keyword[0] == '/' && !slices.Contains([]string{"/if", "/each", "/await", "/key", "/snippet"}, keyword) {
		keyword = "" // a regular expression
	}
	code := source.Span{Start: p.at + len(keyword)}
	code.End = closingBracket(p.src, code.Start-1)
	if p.at = code.End; !p.has("}") {
		p.addError(source.Span{Start: start, End: code.End})
	}
	p.step(false)
	p.addBlockTag(start, keyword, code)
}

func (p *parser) addBlockTag(start int, keyword string, code source.Span) {
	if strings.HasPrefix(keyword, "#") {
		p.push(keyword)
	}
	switch keyword {
	case "/if", "/each", "/await", "/key", "/snippet":
		if !p.pop("#" + keyword[1:]) {
			p.addError(source.Span{Start: start, End: p.at})
		}
	case "#each":
		p.addEach(start, code)
	case "#await":
		promise, result := code, source.Span{}
		if words := p.keywords(code, "then", "catch"); len(words) > 0 {
			promise, result = around(code, words[0])
		}
		p.addExpression(promise)
		p.openScope(start, result, asParameters)
	case "#snippet":
		p.addSnippet(start, code)
	case ":then", ":catch":
		p.nextBranch()
		p.openScope(start, code, asParameters)
	case ":else":
		p.nextBranch()
		_, condition, _ := p.cut(code, "if")
		p.addExpression(condition)
	case "@const":
		code.Start -= len("const")
		p.addCode(code, asStatements)
	default:
		p.addExpression(code)
	}
}

// nextBranch ends the variables of the innermost block, and keeps it open.
func (p *parser) nextBranch() {
	for _, f := range slices.Backward(p.open) {
		if strings.HasPrefix(f.name, "#") {
			p.pop(f.name)
			p.push(f.name)
			return
		}
	}
}

// addEach reads "items as item, i (item.id)" and "items, i".
func (p *parser) addEach(start int, code source.Span) {
	list, rest := p.split(code, ',')
	if words := p.keywords(code, "as"); len(words) > 0 {
		list, rest = around(code, words[len(words)-1])
	}
	variables, _ := p.split(rest, '(')
	p.addExpression(list)
	p.openScope(start, variables, asParameters)
	p.addExpression(source.Span{Start: variables.End, End: rest.End})
}

// addSnippet declares a function, which is local inside an element or a block.
func (p *parser) addSnippet(start int, header source.Span) {
	function := p.openScope(start, header, asFunction)
	if function == nil {
		return
	}
	p.parent.Start = header.End
	if len(p.open) > 1 {
		function.Parent.Kind = "statement_block"
	}
}
