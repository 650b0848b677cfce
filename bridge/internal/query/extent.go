package query

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
)

// extent is a whole declaration, in line numbers: doc comment, then decorators,
// then the declaration proper.
type extent struct {
	doc, decorators, first, last int
	// shared means that other code stands on its first or last line.
	shared bool
}

var (
	modifiers         = regexp.MustCompile(`^(\s|@[\w.]+(\(.*\))?|(export|default|declare|const|let|var|type|typedef|static|async|module|exports)\b|[\w$]+\.prototype\.|\.)*$`)
	chainedAssignment = regexp.MustCompile(`^=\s*[\w.]+\s*=[^=]`)
	pythonHead        = regexp.MustCompile(`^((async\s+)?def|class)\b`)
)

func (q *Query) extent(at site) extent {
	d, mask := q.declAt(at), at.Lex().Mask
	var e extent
	if language(at.Source) == python {
		e = pythonExtent(at, d)
	} else {
		end := d.end
		if end == at.end() { // The outline gave only the name.
			end = max(at.Lex().Find(end, "\n;,"), end)
		}
		e = extent{first: at.OffsetLine(min(d.start, at.at)), last: at.OffsetLine(max(end-1, at.at))}
		lineStart, _ := at.LineSpan(e.first)
		_, lineEnd := at.LineSpan(e.last)
		above, _ := at.Lex().Before(lineStart)
		e.shared = slices.Contains([]string{"const", "let", "var", "export", "default", "type"}, above) && !bytes.HasSuffix(bytes.TrimSpace(mask[:lineStart]), []byte("as const")) ||
			!modifiers.Match(mask[lineStart:max(lineStart, min(d.start, at.at))]) ||
			len(bytes.Trim(mask[min(end, lineEnd):lineEnd], " \t;,")) > 0 ||
			language(at.Source) == golang && (at.after() == "," || at.before() == ",") ||
			language(at.Source) == typescript && d.kind == "variable" && !d.parent.isType() && (at.before() == "," || bytes.HasPrefix(mask[end:], []byte(",")))
	}
	e.decorators = e.first
	for e.decorators > 1 {
		start, ok := decoratorAbove(at, e.decorators)
		if !ok {
			break
		}
		e.decorators = start
	}
	// A server's range may begin with the decorators, or for Rust the doc comment.
	for e.first < at.OffsetLine(at.at) {
		start, _ := at.LineSpan(e.first)
		token, tokenAt := at.Lex().After(start)
		if at.OffsetLine(tokenAt) == e.first && token != "@" && token != "#" {
			break
		}
		if at.OffsetLine(tokenAt) == e.first {
			e.first = min(at.OffsetLine(at.Lex().Find(tokenAt, "\n"))+1, at.OffsetLine(at.at))
		} else if e.first++; e.decorators == e.first-1 {
			e.decorators++
		}
	}
	for e.doc = e.decorators; e.doc > 1 && isCommentLine(at, e.doc-1); {
		e.doc--
	}
	return e
}

// goDirective matches a comment that changes what a declaration means.
var goDirective = regexp.MustCompile(`^//(go:(embed|linkname|no\w+)|export )`)

// decoratorAbove returns the first line of a decorator that ends just above a line.
func decoratorAbove(at site, line int) (int, bool) {
	start, end := at.LineSpan(line - 1)
	if language(at.Source) == golang {
		return line - 1, goDirective.Match(bytes.TrimSpace(at.Line(line - 1)))
	}
	code := bytes.TrimSpace(at.Lex().Mask[start:end])
	if len(code) == 0 {
		return 0, false
	}
	_, last := at.Lex().Before(end)
	if c := code[len(code)-1]; c == ')' || c == ']' {
		if opener := at.Lex().Opener(last, lookBack); opener >= 0 {
			start, _ = at.LineSpan(at.OffsetLine(opener))
		}
	} else if c == ';' || c == '}' || c == ',' {
		return 0, false
	}
	head := at.Lex().Mask[start:end]
	head = bytes.TrimSpace(head)
	return at.OffsetLine(start), bytes.HasPrefix(head, []byte("@")) || bytes.HasPrefix(head, []byte("#[")) || bytes.HasPrefix(head, []byte("template"))
}

var fileHeader = regexp.MustCompile(`^#!|^#.*coding[:=]|^//go:build|^///\s*<reference|SPDX-License|Copyright`)

func isCommentLine(at site, line int) bool {
	start, end := at.LineSpan(line)
	text := at.Line(line)
	indent := len(text) - len(bytes.TrimLeft(text, " \t"))
	span := at.Lex().At(start + indent)
	if span.Class != lex.Comment || len(bytes.TrimSpace(at.Lex().Mask[start:end])) > 0 || fileHeader.Match(at.Bytes()[span.Start:span.End]) {
		return false
	}
	opening, _ := at.LineSpan(at.OffsetLine(span.Start))
	return len(bytes.TrimSpace(at.Lex().Mask[opening:span.Start])) == 0
}

// pythonExtent goes by indentation, because pyright outlines only the last of
// several overloads, and only the name of a variable.
func pythonExtent(at site, d *decl) extent {
	if d.kind == "module" {
		return extent{first: 1, last: max(at.LineCount(), 1), shared: true}
	}
	mask, start := at.Lex().Mask, at.statementStart()
	lineEnd := func(from int) int {
		end := at.Lex().Find(from, "\n")
		for end < len(mask) && (mask[end] != '\n' || bytes.HasSuffix(bytes.TrimRight(mask[:end], "\r"), []byte(`\`))) {
			end = at.Lex().Find(end+1, "\n")
		}
		return end
	}
	end := lineEnd(start)
	if at.before() != "def" && at.before() != "class" {
		if pythonHead.Match(mask[start:]) { // a parameter
			return extent{first: at.OffsetLine(at.at), last: at.OffsetLine(at.at), shared: true}
		}
		target := string(mask[start:at.at])
		shared := target != "" && target != "self." && target != "type " || at.after() == "," || bytes.Contains(mask[start:end], []byte(";")) ||
			chainedAssignment.Match(mask[min(at.Lex().Find(start, "=\n"), end):end])
		return extent{first: at.OffsetLine(start), last: at.OffsetLine(max(end-1, start)), shared: shared}
	}
	indent := at.OffsetColumn(start)
	last := at.OffsetLine(max(end-1, start))
	for {
		token, next := at.Lex().After(end)
		if token == "" || at.OffsetColumn(next) <= indent {
			break
		}
		end = lineEnd(next)
		last = at.OffsetLine(end - 1)
	}
	// Comments that close the body belong to it.
	for last < at.LineCount() && isCommentLine(at, last+1) && len(indentOf(string(at.Line(last+1)))) >= indent {
		last++
	}
	return extent{first: at.OffsetLine(start), last: last}
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

var abstractMark = regexp.MustCompile(`@(abc\.)?abstract\w+|\babstract\s|\)\s*(const\s*)?=\s*0\s*;`)

func (q *Query) isAbstract(at site, d *decl) bool {
	if d.parent != nil && d.parent.kind == "interface" && language(at.Source) != python {
		return d.kind == "method" && (language(at.Source) != rust || at.Lex().Mask[d.end-1] == ';')
	}
	from, _ := at.LineSpan(q.extent(at).decorators)
	if d.parent != nil && from <= d.parent.at {
		from = d.start
	}
	to := at.at
	if language(at.Source) == clang {
		_, to = at.LineSpan(at.OffsetLine(at.at))
	}
	return abstractMark.Match(at.Lex().Mask[min(from, to):to])
}

// signature is a declaration up to its body, on one line.
func (q *Query) signature(at site, d *decl) string {
	const longest = 200
	line := at.OffsetLine(at.at)
	start, end := at.LineSpan(line)
	switch {
	case end-start > longLine, d.parent != nil && d.parent.at >= start && d.parent.at < at.at:
		start, end = min(d.start, at.at), min(d.end, at.at+longest)
	case language(at.Source) == typescript && at.declaresClass():
		end = headerEnd(at, at.end())
	case d.callable || d.isType():
		opens := "{\n"
		if language(at.Source) == python {
			opens = ":\n"
		}
		end = at.Lex().Find(at.at, opens)
	}
	var text []byte
	for i := start; i < min(end, start+4*longLine); i++ {
		if at.Lex().Mask[i] != '"' {
			text = append(text, at.Lex().Mask[i])
		} else {
			text = append(text, at.Bytes()[i])
		}
	}
	joined := strings.NewReplacer("( ", "(", ", )", ")", " )", ")").Replace(strings.Join(strings.Fields(string(text)), " "))
	if len(joined) > longest {
		return strings.ToValidUTF8(joined[:longest], "") + "…"
	}
	return joined
}
