package component

import (
	"bytes"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file tells which name a Vue template means by <user-card>, v-focus or :max-size.

var (
	builtInDirectives = strings.Fields("if else else-if show html text once memo pre cloak")
	// nativeElements come before any component of their name. SVG's names with capitals are left out.
	nativeElements = strings.Fields(`template slot component
		a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption cite code col colgroup
		data datalist dd del details dfn dialog div dl dt em embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6
		head header hgroup hr html i iframe img input ins kbd label legend li link main map mark menu meta meter nav noscript
		object ol optgroup option output p param picture pre progress q rp rt ruby s samp script section select small source
		span strong style sub summary sup table tbody td textarea tfoot th thead time title tr track u ul var video wbr
		svg animate circle defs desc ellipse filter g image line marker mask metadata path pattern polygon polyline rect set
		stop switch symbol text tspan use view math`)
)

// A looseName means what it does only once the scripts are known, which may come after it.
type looseName struct {
	source.Span
	kind looseKind
}

type looseKind uint8

const (
	tagName looseKind = iota
	directiveName
	refName
	// anyName is a word of a template in another language.
	anyName
)

func (p *parser) settleLooseNames() {
	declared := p.topLevelNames()
	components, directives := p.register("components", declared), p.register("directives", declared)
	for _, loose := range p.looseNames {
		camel := camelCase(p.text(loose.Span))
		pascal := withFirst(unicode.ToUpper, camel)
		switch loose.kind {
		case tagName:
			if declared.has(p.text(loose.Span)) || declared.has(camel) && !declared.has(pascal) {
				pascal = camel
			}
			p.addSpelling(source.Spelling{Span: loose.Span, Name: pascal, Binding: components.offsetOf(pascal)})
		case directiveName:
			p.addDirective(loose.Span, p.setupVariable(declared, camel), directives)
		case refName:
			p.addRef(loose.Span, p.setupVariable(declared, camel))
		case anyName:
			p.addWord(loose.Span, camel, pascal, declared)
		}
	}
}

// setupVariable returns nil unless the template sees a variable of that name.
func (p *parser) setupVariable(declared names, name string) *node {
	if !p.hasSetup {
		return nil
	}
	return declared[name]
}

// addDirective knows that v-focus is the variable vFocus, or else the key "focus" of an option.
func (p *parser) addDirective(name source.Span, variable *node, registered names) {
	if variable == nil {
		name.Start += len("v-")
		key := camelCase(p.text(name))
		p.addSpelling(source.Spelling{Span: name, Name: key, Binding: registered.offsetOf(key)})
	} else {
		p.Spellings = append(p.Spellings, source.Spelling{Span: name, Name: p.text(variable.Span), Prefix: "v-", Binding: variable.Start})
	}
	p.addName(name, "identifier", "template_code")
}

// addRef knows that ref="input" sets the variable of that name. Without one, or with
// one from useTemplateRef("input"), it is a string that other code looks up.
func (p *parser) addRef(name source.Span, variable *node) {
	if variable == nil || strings.HasSuffix(variable.Parent.Child("value").Child("function").Text(p.src), "emplateRef") {
		p.addQuoted(attribute{value: name, quoted: p.src[name.Start-1] == '"' || p.src[name.Start-1] == '\''})
		return
	}
	p.addCode(name, asTarget)
	p.Spellings = append(p.Spellings, source.Spelling{Span: name, Name: p.text(name), Binding: variable.Start})
}

// addWord takes "a-b" for one name only if it is not a subtraction.
func (p *parser) addWord(word source.Span, camel, pascal string, declared names) {
	if first, rest, found := p.cut(word, "-"); found && declared.has(p.text(first)) && !declared.has(camel) && !declared.has(pascal) {
		p.addName(first, "identifier", "template_code")
		p.addWord(rest, camelCase(p.text(rest)), "", declared)
		return
	}
	if declared.has(pascal) && !declared.has(camel) {
		camel = pascal
	}
	name := p.addName(word, "identifier", "template_code")
	if name != nil && bytes.HasPrefix(p.src[word.End:], []byte("(")) {
		name.Parent.Kind, name.Field = "call_expression", "function"
	}
	p.addSpelling(source.Spelling{Span: word, Name: camel})
}

// addSpelling passes over one that tells nothing new.
func (p *parser) addSpelling(s source.Spelling) {
	if (s.Name != p.text(s.Span) || s.Binding > 0) && p.isHyphenatedName(s.Span) {
		p.Spellings = append(p.Spellings, s)
	}
}

func (p *parser) addCamelCase(name source.Span) {
	p.addSpelling(source.Spelling{Span: name, Name: camelCase(p.text(name))})
}

// isHyphenatedName is true of a plain name too.
func (p *parser) isHyphenatedName(span source.Span) bool {
	joined := camelCase(p.text(span))
	return joined != "" && p.src[span.Start] != '-' && source.WordAt([]byte(joined), 0) == joined
}

func camelCase(name string) string {
	parts := strings.Split(name, "-")
	for i := 1; i < len(parts); i++ {
		parts[i] = withFirst(unicode.ToUpper, parts[i])
	}
	return strings.Join(parts, "")
}

func withFirst(change func(rune) rune, name string) string {
	if first, size := utf8.DecodeRuneInString(name); size > 0 {
		return string(change(first)) + name[size:]
	}
	return name
}

// OtherSpellings returns the ways in which a template may write a name, besides as it is.
func OtherSpellings(name string) []string {
	var others []string
	for _, other := range []string{source.Hyphenate(name), withFirst(unicode.ToLower, name)} {
		if other != name && (len(others) == 0 || others[0] != other) {
			others = append(others, other)
		}
	}
	return others
}

// TagName returns UserCard for user-card.vue.
func TagName(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return withFirst(unicode.ToUpper, camelCase(stem))
}
