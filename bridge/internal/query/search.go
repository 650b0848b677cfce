package query

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

const (
	maxPatternLength = 4000
	maxMatches       = 200_000
	// outlineTime is how long a search waits for enclosing symbols.
	outlineTime = 500 * time.Millisecond
)

// Pattern is what to search for.
type Pattern struct {
	Text                string
	Literal, IgnoreCase bool
}

// Search finds the lines that match. It starts no server and waits for none to load.
func (q *Query) Search(pattern Pattern, dir string) (*format.Answer, error) {
	find, err := q.compile(pattern)
	if err != nil {
		return nil, err
	}
	files, err := q.under(dir)
	if err != nil {
		return nil, err
	}
	var total atomic.Int64
	matches := q.searched(workspace.Search(q.outer, files, func(data []byte) []int {
		if total.Load() > maxMatches {
			return nil
		}
		offsets := find(data)
		total.Add(int64(len(offsets)))
		return offsets
	}))
	if total.Load() > maxMatches {
		q.incomplete(fmt.Sprintf("the search stopped after %d matches; narrow the pattern or the path", maxMatches))
	}
	q.outlineIfWarm(matches)
	var declarations, others []format.Hit
	for _, m := range matches {
		o, _ := m.Memo.Load().(outline)
		declaredOn := map[int]*decl{}
		for _, d := range slices.Backward(o) {
			if d.rank == rankNamed {
				declaredOn[m.OffsetLine(d.at)] = d
			}
		}
		for _, offset := range m.Offsets {
			h := q.hit(site{m.Source, offset}, format.Match)
			if d := o.container(offset); d != nil {
				h.Container = d.qualified()
			}
			start, _ := m.LineSpan(h.Line)
			if d := declaredOn[h.Line]; d != nil && offset < d.at+len(d.name) || o == nil && m.Syntax != nil && declarationStart.Match(m.Bytes()[start:max(start, min(offset+1, start+longLine))]) {
				if h.Verdict = format.Declaration; d != nil {
					h.Container = d.owner
				}
				declarations = append(declarations, h)
			} else {
				others = append(others, h)
			}
		}
	}
	result := format.Result{Symbol: format.Symbol{Name: pattern.Text, Kind: "pattern"}, Hits: append(declarations, others...)}
	return &format.Answer{Op: format.Search, Subject: pattern.Text, Results: []format.Result{result}}, nil
}

// declarationStart recognises the commonest declarations with no server.
var declarationStart = regexp.MustCompile(`^\s*((export|default|abstract|async|pub)\s+)*(def|class|func|function|interface|type|enum|struct|fn)\s+(\([^)]*\)\s*)?[\w$]+$`)

func (q *Query) outlineIfWarm(matches []workspace.Match) {
	var cancel context.CancelFunc
	q.ctx, cancel = context.WithTimeout(q.ctx, outlineTime)
	defer cancel()
	var cold, late atomic.Int64
	each(matches, func(_ int, m workspace.Match) {
		switch lang := language(m.Source); {
		case lang == "" || m.Memo.Load() != nil || q.Servers.Profile(lang) == nil || isMinified(m.Source):
		case !q.Servers.Ready(lang):
			cold.Add(1)
		case q.ctx.Err() != nil:
			late.Add(1)
		default:
			if _, err := q.tryOutline(m.Source); err != nil {
				late.Add(1)
			}
		}
	})
	if n := cold.Load(); n > 0 {
		q.note("no enclosing symbols in %d of the files: their language server is not warm yet", n)
	}
	if n := late.Load(); n > 0 {
		q.note("no enclosing symbols in %d of the files, to keep the search quick", n)
	}
	q.variable = cold.Load()+late.Load() > 0
}

// compile returns a function that gives the first match on each matching line.
func (q *Query) compile(p Pattern) (func([]byte) []int, error) {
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
			q.note("searched as literal text, since it is not a regular expression (%s)", problem.Code)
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
			if haystack[i] = c; c >= 'A' && c <= 'Z' {
				haystack[i] = c | 0x20
			}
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
			if at = start + len(line) + 1; len(needles) > 1 {
				if tried[start] {
					continue
				}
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
