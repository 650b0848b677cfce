package lex

import (
	"bytes"
	"strings"
)

// maxNesting keeps hostile input from exhausting the stack.
const maxNesting = 200

type tableScanner struct {
	*Syntax
	src     []byte
	spans   []Span
	nesting int
	// notJSX remembers failed attempts, which would otherwise repeat exponentially.
	notJSX map[int]bool
}

func (s *tableScanner) has(at int, prefix string) bool {
	return prefix != "" && len(s.src)-at >= len(prefix) && s.src[at] == prefix[0] && string(s.src[at:at+len(prefix)]) == prefix
}

func (s *tableScanner) mark(start, end int, class Class) int {
	end = min(end, len(s.src))
	if end > start {
		s.spans = append(s.spans, Span{start, end, class})
	}
	return end
}

// comment marks the comment at an offset and returns its end, or the offset.
func (s *tableScanner) comment(at int) int {
	switch {
	case s.has(at, s.lineComment) && (s.quotes != nil || s.startsLine(at)):
		return s.mark(at, lineEnd(s.src, at), Comment)
	case s.blockComment && s.has(at, "/*"):
		return s.mark(at, past(s.src, at+2, "*/"), Comment)
	}
	return at
}

func (s *tableScanner) startsLine(at int) bool {
	before := bytes.TrimRight(s.src[:at], " \t")
	return len(before) == 0 || before[len(before)-1] == '\n'
}

// code scans up to an unmatched closer, which is 0 at the top level, and returns
// its offset. In a Python f-string a format specification also ends the code.
func (s *tableScanner) code(at int, closer byte) int {
	if s.nesting++; s.nesting > maxNesting {
		at = len(s.src)
	}
	defer func() { s.nesting-- }()
	depth := 0
	operand := false // whether the last token can end an expression
	for at < len(s.src) {
		c := s.src[at]
		if c <= ' ' {
			at++
			continue
		}
		if IsNameByte(c) {
			start := at
			for at < len(s.src) && IsNameByte(s.src[at]) {
				at++
			}
			operand = !s.regex || !precedesExpression[string(s.src[start:at])] || start > 0 && s.src[start-1] == '.'
			at = s.prefixed(start, at)
			continue
		}
		if end := s.comment(at); end > at {
			at = end
			continue
		}
		if end := s.literal(at, operand); end > at {
			at, operand = end, true
			continue
		}
		if depth == 0 && closer != 0 && (c == closer || s.prefixes && c == ':') {
			return at
		}
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
		if s.has(at, "++") || s.has(at, "--") || s.has(at, "<<") {
			operand = operand && c != '<'
			at += 2
			continue
		}
		// After an operand, "!" is TypeScript's non-null mark.
		operand = c == ')' || c == ']' || c == '!' && operand && s.src[at-1] > ' '
		at++
	}
	return len(s.src)
}

var precedesExpression = map[string]bool{
	"return": true, "typeof": true, "case": true, "in": true, "of": true, "delete": true, "void": true,
	"throw": true, "new": true, "else": true, "do": true, "yield": true, "await": true, "default": true,
}

// prefixed scans a string that the word from start to at introduces, if any.
func (s *tableScanner) prefixed(start, at int) int {
	if at-start > 2 || at == len(s.src) || !s.prefixes && !s.lifetimes || !strings.ContainsRune(`"'#`, rune(s.src[at])) {
		return at
	}
	prefix := strings.ToLower(string(s.src[start:at]))
	if s.lifetimes {
		hashes := len(s.src[at:]) - len(bytes.TrimLeft(s.src[at:], "#"))
		if (prefix == "r" || prefix == "br") && s.has(at+hashes, `"`) {
			return s.mark(start, past(s.src, at+hashes+1, `"`+strings.Repeat("#", hashes)), String)
		}
		return at
	}
	for _, q := range s.quotes {
		if s.has(at, q.mark) && strings.Trim(prefix, "rbuft") == "" {
			if strings.ContainsAny(prefix, "ft") {
				q.hole = "{"
			}
			return s.quoted(start, at+len(q.mark), q)
		}
	}
	return at
}

func (s *tableScanner) literal(at int, operand bool) int {
	switch c := s.src[at]; {
	case c == '/' && s.regex && !operand:
		return s.regularExpression(at)
	case c == '<' && s.jsx && !operand:
		return s.tryElement(at)
	case c == '\'' && s.lifetimes && !s.has(at+1, `\`) && !s.has(at+2, `'`):
		return at
	}
	for _, q := range s.quotes {
		if s.has(at, q.mark) {
			return s.quoted(at, at+len(q.mark), q)
		}
	}
	return at
}

func (s *tableScanner) quoted(start, at int, q quote) int {
	for at < len(s.src) {
		switch {
		case s.has(at, "\\\r\n"):
			at += 3
		case s.src[at] == '\\' && (q.hole != "{" || !s.has(at+1, "{")), q.hole == "{" && s.has(at, "{{"):
			at += 2
		case s.has(at, q.mark):
			return s.mark(start, at+len(q.mark), String)
		case s.src[at] == '\n' && !q.multiline:
			return s.mark(start, at, String)
		case s.has(at, q.hole):
			start = s.code(s.mark(start, at+len(q.hole), String), '}')
			at = start
		default:
			at++
		}
	}
	return s.mark(start, at, String)
}

// regularExpression returns start if the line ends before the expression does.
func (s *tableScanner) regularExpression(start int) int {
	inClass := false
	for at := start + 1; at < len(s.src) && s.src[at] != '\n'; at++ {
		switch s.src[at] {
		case '\\':
			at++
		case '[', ']':
			inClass = s.src[at] == '['
		case '/':
			if !inClass {
				return s.mark(start, at+1, String)
			}
		}
	}
	return start
}

// tryElement returns start if what follows is not JSX but, say, a type parameter.
func (s *tableScanner) tryElement(start int) int {
	if s.notJSX[start] {
		return start
	}
	kept := len(s.spans)
	if end, ok := s.element(start); ok {
		return end
	}
	if s.notJSX == nil {
		s.notJSX = map[int]bool{}
	}
	s.spans, s.notJSX[start] = s.spans[:kept], true
	return start
}

func (s *tableScanner) element(start int) (end int, ok bool) {
	s.nesting++
	defer func() { s.nesting-- }()
	at, ok := s.openingTag(start + 1)
	if !ok || s.src[at-2] == '/' || s.nesting > maxNesting {
		return at, ok && s.nesting <= maxNesting
	}
	for {
		i := bytes.IndexAny(s.src[at:], "<>{}")
		if i < 0 {
			return 0, false
		}
		at = s.mark(at, at+i, String)
		switch {
		case s.has(at, "</"):
			return past(s.src, at, ">"), true
		case s.has(at, "<"):
			if at, ok = s.element(at); !ok {
				return 0, false
			}
		case s.has(at, "{"):
			at = min(s.code(at+1, '}')+1, len(s.src))
		default:
			return 0, false
		}
	}
}

func (s *tableScanner) openingTag(at int) (end int, ok bool) {
	typeArguments := 0
	for at < len(s.src) {
		if end := s.comment(at); end > at {
			at = end
			continue
		}
		switch c := s.src[at]; {
		case c == '>' && typeArguments == 0:
			return at + 1, true
		case c == '>':
			typeArguments--
		case c == '<':
			typeArguments++
		case c == '{':
			at = s.code(at+1, '}')
		case c == '"' || c == '\'':
			at = s.mark(at, past(s.src, at+1, string(c)), String) - 1
		case typeArguments == 0 && c > ' ' && !IsNameByte(c) && !strings.ContainsRune("=/.:-", rune(c)):
			return 0, false
		}
		at++
	}
	return 0, false
}
