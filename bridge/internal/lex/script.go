package lex

import (
	"bytes"
	"strings"
)

// In JavaScript, "/" and "<" open a literal only where an expression can start.
// The scanner guesses from the token before, and takes a guess back if the
// literal does not end as it should.

func precedesExpression(word []byte) bool {
	switch string(word) {
	case "return", "typeof", "case", "in", "of", "delete", "void", "throw", "new", "else", "do", "yield", "await", "default":
		return true
	}
	return false
}

func precedesCondition(word []byte) bool {
	switch string(word) {
	case "if", "while", "for", "with":
		return true
	}
	return false
}

// isMember reports whether a word follows "." or "#", where keywords are names.
func (s *tableScanner) isMember(start int) bool {
	return start > 0 && (s.src[start-1] == '.' || s.src[start-1] == '#')
}

// regularExpression returns start if the line ends before the expression does.
func (s *tableScanner) regularExpression(start int) int {
	at, inClass := start+1, false
	for ; s.patience > 0 && at < len(s.src) && !isBreak(s.src[at]); at++ {
		switch c := s.src[at]; {
		case c == '\\':
			at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			for at++; at < len(s.src) && IsWordByte(s.src[at]); { // flags
				at++
			}
			return s.mark(start, at, String)
		}
	}
	s.patience -= at - start
	return start
}

// tryElement returns start if what follows is not JSX but, say, a type parameter.
func (s *tableScanner) tryElement(start int) int {
	if s.notJSX[start] || s.patience <= 0 {
		return start
	}
	kept := len(s.spans)
	s.guesses++
	end, ok := s.element(start)
	s.guesses--
	if ok {
		return end
	}
	if s.notJSX == nil {
		s.notJSX = map[int]bool{}
	}
	s.spans, s.notJSX[start] = s.spans[:kept], true
	s.patience -= end - start
	return start
}

// element returns how far it read, also when it fails.
func (s *tableScanner) element(start int) (end int, ok bool) {
	s.nesting++
	defer func() { s.nesting-- }()
	if s.nesting > maxNesting {
		return start, false
	}
	at, closed, ok := s.tag(start + 1)
	for ok && !closed {
		i := bytes.IndexAny(s.src[at:], "<>{}")
		if i < 0 {
			return len(s.src), false
		}
		at = s.mark(at, at+i, String)
		switch {
		case s.has(at, "</") && !s.has(at, "</*"):
			at, _, ok = s.tag(at + 2)
			closed = true
		case s.has(at, "<"):
			at, ok = s.element(at)
		case s.has(at, "{"):
			at = min(s.code(at+1, '}')+1, len(s.src))
		default:
			ok = false
		}
	}
	return at, ok
}

// tag scans up to and including ">"; closed reports a "/" before that.
func (s *tableScanner) tag(at int) (end int, closed, ok bool) {
	typeArguments := 0
	for at < len(s.src) {
		if end := s.comment(at); end > at {
			at = end
			continue
		}
		c := s.src[at]
		switch {
		case c == '>' && typeArguments == 0:
			return at + 1, closed, true
		case typeArguments > 0 && s.has(at, "=>"):
			at++
		case c == '>':
			typeArguments--
		case c == '<':
			typeArguments++
		case c == '{':
			at = s.code(at+1, '}')
		case c == '"' || c == '\'':
			at = s.mark(at, past(s.src, at+1, string(c)), String) - 1
		case typeArguments == 0 && c > ' ' && !IsNameByte(c) && !strings.ContainsRune("=/.:-", rune(c)):
			return at, false, false
		}
		closed = c == '/' || closed && c <= ' '
		at++
	}
	return len(s.src), false, false
}
