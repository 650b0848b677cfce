package search

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

const maxPatternLength = 4000

// Pattern is what to search for.
type Pattern struct {
	Text                string
	Literal, IgnoreCase bool
}

// compile returns a function that gives the first match on each matching line.
// It calls note if it takes the pattern for literal text unasked.
func compile(p Pattern, note func(format string, args ...any)) (func([]byte) []int, error) {
	if p.Text == "" || len(p.Text) > maxPatternLength || strings.Contains(p.Text, "\n") {
		return nil, fmt.Errorf("a pattern is one line of 1 to %d bytes", maxPatternLength)
	}
	expression := p.Text
	if _, err := syntax.Parse(expression, syntax.Perl); p.Literal || err != nil {
		expression = regexp.QuoteMeta(p.Text)
		if problem, ok := errors.AsType[*syntax.Error](err); ok && !p.Literal {
			if problem.Code == syntax.ErrInvalidPerlOp || problem.Code == syntax.ErrInvalidNamedCapture || problem.Code == syntax.ErrInvalidEscape {
				return nil, fmt.Errorf("%w; patterns are RE2, without look-around or back-references, or set literal", err)
			}
			note("searched as literal text, since it is not a regular expression (%s)", problem.Code)
		}
	}
	if p.IgnoreCase {
		expression = "(?i)" + expression
	}
	re, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	tree, _ := syntax.Parse(expression, syntax.Perl) // it has just compiled
	needles, folded := required(tree.Simplify())
	return func(data []byte) []int { return matchLines(re, needles, folded, data) }, nil
}

// matchLines runs the slow regexp only on lines that hold one of the needles.
func matchLines(re *regexp.Regexp, needles [][]byte, folded bool, data []byte) []int {
	haystack := data
	if folded {
		haystack = make([]byte, len(data))
		for i, c := range data {
			if c >= 'A' && c <= 'Z' {
				c += 'a' - 'A'
			}
			haystack[i] = c
		}
		needles = slices.Clone(needles)
		for i := range needles {
			needles[i] = bytes.ToLower(needles[i])
		}
	}
	if needles == nil {
		needles = [][]byte{{}}
	}
	var found []int
	tried := map[int]bool{}
	for _, needle := range needles {
		for at := len(data) - len(bytes.TrimPrefix(data, []byte("\uFEFF"))); at < len(data); {
			i := bytes.Index(haystack[at:], needle)
			if i < 0 {
				break
			}
			start := at + bytes.LastIndexByte(data[at:at+i], '\n') + 1
			line, _, _ := bytes.Cut(data[start:], []byte("\n"))
			at = start + len(line) + 1
			if tried[start] {
				continue
			}
			if len(needles) > 1 {
				tried[start] = true
			}
			if m := re.FindIndex(bytes.TrimSuffix(line, []byte("\r"))); m != nil {
				found = append(found, start+m[0])
			}
		}
	}
	slices.Sort(found)
	return found
}

// required returns strings of which every match holds one, or nil, and whether
// they ignore case.
func required(re *syntax.Regexp) (needles [][]byte, folded bool) {
	switch re.Op {
	case syntax.OpLiteral:
		text, folded := []byte(string(re.Rune)), re.Flags&syntax.FoldCase != 0
		if i := slices.IndexFunc(text, func(c byte) bool { return c >= utf8.RuneSelf }); i >= 0 {
			text = text[:i] // matchLines folds ASCII only
		}
		if len(text) > 0 {
			return [][]byte{text}, folded
		}
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpConcat:
		shortest := func(set [][]byte) int {
			return len(slices.MinFunc(set, func(a, b []byte) int { return len(a) - len(b) }))
		}
		for _, sub := range re.Sub {
			if set, f := required(sub); set != nil && (needles == nil || shortest(set) > shortest(needles)) {
				needles, folded = set, f
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			set, f := required(sub)
			if set == nil {
				return nil, false
			}
			needles, folded = append(needles, set...), folded || f
		}
	}
	return needles, folded
}
