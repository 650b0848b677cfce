package cfamily

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file splits a file into tokens, as the preprocessor does.

type token struct {
	source.Span
	// text is `"` for any string or character, and "" past each end of a list.
	text       string
	isName     bool
	startsLine bool
}

type tokens []token

func (list tokens) at(i int) token {
	if i < 0 || i >= len(list) {
		return token{startsLine: true}
	}
	return list[i]
}

func (t token) is(texts ...string) bool { return slices.Contains(texts, t.text) }

// in returns the tokens that start in a span.
func (list tokens) in(span source.Span) tokens {
	from := sort.Search(len(list), func(i int) bool { return list[i].Start >= span.Start })
	to := sort.Search(len(list), func(i int) bool { return list[i].Start >= span.End })
	return list[from:max(from, to)]
}

// directive is a line that begins with "#", and the lines that continue it.
type directive struct {
	source.Span
	name string
	// tokens follow the name.
	tokens tokens
}

type lexer struct {
	src        []byte
	at         int
	texts      []source.Text
	code       tokens
	directives []directive
}

func lex(src []byte) *lexer {
	l := &lexer{src: src, at: len(src) - len(bytes.TrimPrefix(src, []byte(source.BOM)))}
	for startsLine := true; l.at < len(src); {
		t, ok := l.next()
		switch {
		case !ok:
			l.at++
		case t.text == "#" && startsLine:
			l.readDirective(t.Span)
		default:
			t.startsLine = startsLine
			l.code = append(l.code, t)
		}
		startsLine = !ok
	}
	return l
}

func (l *lexer) has(prefix string) bool { return bytes.HasPrefix(l.src[l.at:], []byte(prefix)) }

func (l *lexer) addText(start, end int, kind source.TextKind) {
	l.texts = append(l.texts, source.Text{Span: source.Span{Start: start, End: end}, Kind: kind})
	l.at = end
}

// past returns the offset after the next closer, or else the end of the file.
func (l *lexer) past(from int, closer string) int {
	if i := bytes.Index(l.src[from:], []byte(closer)); i >= 0 {
		return from + i + len(closer)
	}
	return len(l.src)
}

// lineEnd goes on past a line that ends in a backslash.
func (l *lexer) lineEnd() int {
	end := source.LineEnd(l.src, l.at)
	for end < len(l.src) && l.src[end-1] == '\\' {
		end = source.LineEnd(l.src, source.NextLine(l.src, end))
	}
	return end
}

// skipBlanks passes over white space and comments. It returns false at the end of a line.
func (l *lexer) skipBlanks() bool {
	for l.at < len(l.src) && l.src[l.at] != '\n' {
		switch {
		case l.src[l.at] <= ' ':
			l.at++
		case l.has("\\\n"), l.has("\\\r\n"):
			l.at = source.NextLine(l.src, l.at)
		case l.has("//"):
			l.addText(l.at, l.lineEnd(), source.Comment)
		case l.has("/*"):
			l.addText(l.at, l.past(l.at+len("/*"), "*/"), source.Comment)
		default:
			return true
		}
	}
	return false
}

// next returns false at the end of a line.
func (l *lexer) next() (token, bool) {
	if !l.skipBlanks() {
		return token{}, false
	}
	start, c := l.at, l.src[l.at]
	t := token{text: source.WordAt(l.src, start)}
	switch end := l.literalEnd(t.text); {
	case end > start:
		t.text = `"`
		l.addText(start, end, source.String)
	case c >= '0' && c <= '9':
		l.skipNumber()
		t.text = string(l.src[start:l.at])
	case t.text != "":
		t.isName, l.at = true, start+len(t.text)
	case l.has("::"), l.has("->"), l.has("##"):
		t.text, l.at = string(l.src[start:start+2]), start+2
	default:
		t.text, l.at = string(rune(c)), start+1
	}
	t.Span = source.Span{Start: start, End: l.at}
	return t, true
}

func (l *lexer) skipNumber() {
	for l.at < len(l.src) {
		isSeparator := l.has("'") && l.at+1 < len(l.src) && source.IsWordByte(l.src[l.at+1])
		if !source.IsWordByte(l.src[l.at]) && !l.has(".") && !isSeparator {
			return
		}
		l.at++
	}
}

// literalEnd returns the end of the string or character that starts here with a prefix.
// It returns 0 if there is none, as at an apostrophe in prose.
func (l *lexer) literalEnd(prefix string) int {
	encoding, isRaw := strings.CutSuffix(prefix, "R")
	open := l.at + len(prefix)
	if open == len(l.src) || l.src[open] != '"' && l.src[open] != '\'' || !slices.Contains([]string{"", "L", "u", "U", "u8"}, encoding) {
		return 0
	}
	if isRaw {
		delimiter, _, _ := bytes.Cut(l.src[open+1:source.LineEnd(l.src, open)], []byte("("))
		return l.past(open+1, ")"+string(delimiter)+`"`)
	}
	for at := open + 1; at < len(l.src) && l.src[at] != '\n'; at++ {
		switch {
		case bytes.HasPrefix(l.src[at:], []byte("\\\r\n")):
			at += 2
		case l.src[at] == '\\':
			at++
		case l.src[at] == l.src[open]:
			return at + 1
		}
	}
	return 0
}

func (l *lexer) readDirective(hash source.Span) {
	name, _ := l.next()
	d := directive{Span: source.Span{Start: hash.Start, End: max(hash.End, name.End)}, name: name.text}
	if l.skipBlanks() {
		start := l.at
		switch {
		case name.is("error", "warning"):
			l.addText(start, l.lineEnd(), source.String)
		case name.is("include", "include_next") && l.has("<"):
			l.addText(start, min(l.past(start, ">"), l.lineEnd()), source.String)
		}
		if l.at > start {
			d.tokens = tokens{{Span: source.Span{Start: start, End: l.at}, text: `"`}}
		}
	}
	for t, ok := l.next(); ok; t, ok = l.next() {
		d.tokens = append(d.tokens, t)
	}
	d.End = max(d.End, d.tokens.at(len(d.tokens)-1).End)
	l.directives = append(l.directives, d)
}
