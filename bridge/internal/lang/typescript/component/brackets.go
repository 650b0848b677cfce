package component

import (
	"bytes"
	"iter"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file finds where a piece of code ends, so that the grammar can be given it.

// outermost yields the offset of each byte from start on that is in no string, comment or
// inner bracket. It includes the brackets that open, and ends with one that closes nothing.
func outermost(src []byte, start int) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth, previous := 0, byte('(')
		for at := start; at < len(src); at++ {
			if end := endOfText(src, at, previous); end > at {
				at, previous = end-1, '"'
				continue
			}
			if depth == 0 && !yield(at) {
				return
			}
			switch src[at] {
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				depth--
			}
			if depth < 0 {
				return
			}
			if src[at] > ' ' {
				previous = src[at]
			}
		}
	}
}

// closingBracket returns the offset of the one that matches that at open, or the end of the file.
func closingBracket(src []byte, open int) int {
	for at := range outermost(src, open+1) {
		if strings.IndexByte(")]}", src[at]) >= 0 {
			return at
		}
	}
	return len(src)
}

// endOfText returns the end of the string, comment or regular expression at an offset, or that offset.
func endOfText(src []byte, start int, previous byte) int {
	past := func(mark string) int {
		_, rest, _ := bytes.Cut(src[start+2:], []byte(mark))
		return len(src) - len(rest)
	}
	quote := src[start]
	switch {
	case bytes.HasPrefix(src[start:], []byte("//")):
		return past("\n")
	case bytes.HasPrefix(src[start:], []byte("/*")):
		return past("*/")
	case quote == '/' && strings.IndexByte("(,=:[!&|?;>", previous) >= 0, quote == '"', quote == '\'', quote == '`':
	default:
		return start
	}
	inClass := false
	for at := start + 1; at < len(src) && (src[at] != '\n' || quote == '`'); at++ {
		switch c := src[at]; {
		case c == '\\':
			at++
		case quote == '/' && (c == '[' || c == ']'):
			inClass = c == '['
		case quote == '`' && c == '{' && src[at-1] == '$':
			at = closingBracket(src, at)
		case c == quote && !inClass:
			return at + 1
		}
	}
	return start
}

// keywords returns the places in a span where one of some words stands outside all brackets.
func (p *parser) keywords(span source.Span, words ...string) []source.Span {
	var found []source.Span
	src := p.src[:span.End]
	for at := range outermost(src, span.Start) {
		if at == span.Start || source.IsNameByte(src[at-1]) || src[at-1] == '.' {
			continue
		}
		for _, word := range words {
			if source.WordAt(src, at) == word {
				found = append(found, source.Span{Start: at, End: at + len(word)})
			}
		}
	}
	return found
}

// split divides a span at the first such byte outside all brackets. The byte is in neither part.
func (p *parser) split(span source.Span, mark byte) (before, after source.Span) {
	for at := range outermost(p.src[:span.End], span.Start) {
		if p.src[at] == mark {
			return around(span, source.Span{Start: at, End: at + 1})
		}
	}
	return span, source.Span{Start: span.End, End: span.End}
}

func around(span, middle source.Span) (before, after source.Span) {
	return source.Span{Start: span.Start, End: middle.Start}, source.Span{Start: middle.End, End: span.End}
}

// cut is [strings.Cut] for a span.
func (p *parser) cut(span source.Span, mark string) (before, after source.Span, found bool) {
	i := strings.Index(p.text(span), mark)
	if i < 0 {
		return span, source.Span{Start: span.End, End: span.End}, false
	}
	before, after = around(span, source.Span{Start: span.Start + i, End: span.Start + i + len(mark)})
	return before, after, true
}

// inside returns a span without the pair of brackets or quotes that enclose all of it.
func (p *parser) inside(span source.Span, open, end string) (source.Span, bool) {
	span = p.trim(span)
	if text := p.text(span); len(text) < 2 || !strings.HasPrefix(text, open) || !strings.HasSuffix(text, end) {
		return span, false
	}
	return source.Span{Start: span.Start + 1, End: span.End - 1}, true
}

// isName reports whether a span is one identifier.
func (p *parser) isName(span source.Span) bool {
	return span.End > span.Start && source.WordAt(p.src[:span.End], span.Start) == p.text(span)
}
