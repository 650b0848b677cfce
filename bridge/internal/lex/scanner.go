package lex

import (
	"bytes"
	"strings"
	"unicode/utf8"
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
	// patience is how many more bytes may be read in failed attempts at JSX or
	// a regular expression. It keeps the time linear.
	patience int
	// guesses counts the attempts at JSX under way. They all end with patience.
	guesses int
}

func scanByTable(syntax *Syntax, src []byte) []Span {
	s := &tableScanner{Syntax: syntax, src: src, patience: 8*len(src) + 1<<12}
	at := 0
	if s.has(at, bom) {
		at = len(bom)
	}
	if s.regex && s.has(at, "#!") {
		at = s.restOfLine(at)
	}
	s.code(at, 0)
	return s.spans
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
		return s.restOfLine(at)
	case s.blockComment && s.has(at, "/*"):
		return s.mark(at, past(s.src, at+2, "*/"), Comment)
	}
	return at
}

// restOfLine marks a comment. Python and JavaScript also end a line at a lone
// "\r", and JavaScript at U+2028 and U+2029.
func (s *tableScanner) restOfLine(start int) int {
	at := start
	for ; at < len(s.src) && !isBreak(s.src[at]); at++ {
		if s.src[at] >= utf8.RuneSelf && s.regex && (s.has(at, "\u2028") || s.has(at, "\u2029")) {
			break
		}
	}
	return s.mark(start, at, Comment)
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (s *tableScanner) startsLine(at int) bool {
	before := bytes.TrimRight(s.src[:at], " \t")
	return len(before) == 0 || string(before) == bom || before[len(before)-1] == '\n'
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
	// A statement, and so no division, follows the parentheses of "if" and its like.
	var conditions []int // their depths
	var word []byte      // the last token, if it is a keyword or a name but no member
	for at < len(s.src) && (s.patience > 0 || s.guesses == 0) {
		c := s.src[at]
		if c <= ' ' {
			at++
			continue
		}
		if IsNameByte(c) {
			start := at
			at = s.wordEnd(at)
			if word = s.src[start:at]; !s.regex || s.isMember(start) {
				word = nil
			}
			operand = !precedesExpression(word)
			at = s.prefixed(start, at)
			continue
		}
		if end := s.comment(at); end > at {
			at = end
			continue
		}
		if end := s.literal(at, operand); end > at {
			at, operand, word = end, true, nil
			continue
		}
		if depth == 0 && closer != 0 && (c == closer || s.prefixes && c == ':') {
			return at
		}
		endsCondition := false
		switch c {
		case '(', '[', '{':
			if c == '(' && precedesCondition(word) {
				conditions = append(conditions, depth)
			}
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
			if last := len(conditions) - 1; last >= 0 && conditions[last] == depth {
				conditions, endsCondition = conditions[:last], true
			}
		}
		word = nil
		if s.has(at, "++") || s.has(at, "--") || s.has(at, "<<") {
			operand = operand && c != '<'
			at += 2
			continue
		}
		// After an operand, "!" is TypeScript's non-null mark.
		operand = c == ')' && !endsCondition || c == ']' || c == '!' && operand && s.src[at-1] > ' '
		at++
	}
	return len(s.src)
}

// wordEnd returns the end of a name or of a number, such as "1." or "1'000".
func (s *tableScanner) wordEnd(at int) int {
	number := isDigit(s.src[at])
	for ; at < len(s.src); at++ {
		if c := s.src[at]; !IsNameByte(c) && (!number || c != '.' && (c != '\'' || !s.digitQuotes)) {
			break
		}
	}
	return at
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
				q.hole, q.namedEscapes = "{", !strings.Contains(prefix, "r")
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
	case c == '\'' && s.lifetimes && !s.has(at+1, `\`):
		if _, size := utf8.DecodeRune(s.src[at+1:]); !s.has(at+1+size, `'`) {
			return at
		}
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
		case IsWordByte(s.src[at]) || s.src[at] == ' ':
			at++
		case s.has(at, "\\\r\n"), q.namedEscapes && s.has(at, `\N{`):
			at += 3
		case s.src[at] == '\\' && (q.hole != "{" || !s.has(at+1, "{")), q.hole == "{" && s.has(at, "{{"):
			at += 2
		case s.has(at, q.mark):
			return s.mark(start, at+len(q.mark), String)
		case isBreak(s.src[at]) && !q.multiline:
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
