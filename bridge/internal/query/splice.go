package query

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// This file fits new text into the lines around a declaration.

func lineStart(at site, line int) int {
	start, _ := at.LineSpan(line)
	return start
}

func isBlank(at site, line int) bool {
	return line >= 1 && line <= at.LineCount() && len(bytes.TrimSpace(at.Line(line))) == 0
}

func (q *Query) blockEdit(b block, action, newText string) text.Edit {
	newline := "\n"
	if _, end := b.LineSpan(max(min(b.first, b.LineCount()-1), 1)); bytes.HasPrefix(b.Bytes()[end:], []byte("\r\n")) {
		newline = "\r\n"
	}
	indent := indentOf(string(b.Line(b.first)))
	body := fitToList(b, strings.ReplaceAll(reindent(b.Syntax, newText, indent), "\n", newline))
	gap := newline + newline
	if d := q.declAt(b.site); !d.callable && !d.isType() && !strings.Contains(body, "\n") {
		gap = newline
	} else if language(b.Source) == python && indent == "" {
		gap += newline
	}
	start := lineStart(b.site, b.doc)
	_, end := b.LineSpan(b.last)
	switch action {
	case "insert_before":
		return text.Edit{Start: start, End: start, Text: body + gap}
	case "insert_after":
		return text.Edit{Start: end, End: end, Text: gap + body}
	case "delete":
		return q.deletion(b, indent)
	}
	// What the new text does not bring of its own is kept: losing a decorator
	// unasked could remove a guard.
	mask := lex.Scan(b.Syntax, []byte(body)).Mask
	code := len(mask) - len(bytes.TrimLeft(mask, " \t\r\n"))
	comment := body[:bytes.LastIndexByte(mask[:code], '\n')+1]
	if comment == "" {
		start = lineStart(b.site, b.decorators)
	}
	if decorated := bytes.HasPrefix(mask[code:], []byte("@")) || bytes.HasPrefix(mask[code:], []byte("#[")); !decorated && b.decorators < b.first {
		kept := string(b.Bytes()[lineStart(b.site, b.decorators):lineStart(b.site, b.first)])
		if !strings.Contains(body, strings.TrimSpace(kept)) {
			body = comment + kept + body[len(comment):]
			q.note("the decorators were kept, since the new text has none")
		}
	}
	return text.Edit{Start: start, End: end, Text: body}
}

// deletion also takes the blank lines on one side, and leaves a Python block valid.
func (q *Query) deletion(b block, indent string) text.Edit {
	first, last := b.doc, b.last
	_, end := b.LineSpan(last)
	opener, _ := b.Lex().Before(lineStart(b.site, first))
	next, nextAt := b.Lex().After(end)
	closes := next == "" || b.OffsetColumn(nextAt) <= len(indent)
	if language(b.Source) == python && opener == ":" && closes && indent != "" {
		return text.Edit{Start: lineStart(b.site, first), End: end, Text: indent + "pass"}
	}
	for closes && isBlank(b.site, first-1) {
		first--
	}
	for !closes && isBlank(b.site, last+1) && (first == 1 || isBlank(b.site, first-1) || opener == ":" || opener == "{") {
		last++
	}
	return text.Edit{Start: lineStart(b.site, first), End: lineStart(b.site, last+1)}
}

// reindent moves text to an indentation, leaving the inside of multi-line
// strings alone, other than docstrings. The result has "\n" line breaks and no final one.
func reindent(syntax *lex.Syntax, source, indent string) string {
	source = strings.TrimRight(strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n"), " \t\n")
	source = source[strings.LastIndexByte(source[:len(source)-len(strings.TrimLeft(source, " \t\n"))], '\n')+1:]
	lexed := lex.Scan(syntax, []byte(source))
	lines := strings.Split(source, "\n")
	own := indentOf(lines[0])
	tabs := strings.HasPrefix(indent, "\t") || syntax.Language == golang
	if own == indent && !tabs {
		return source
	}
	at := 0
	for i, line := range lines {
		span := lexed.At(at)
		inString := span.Class == lex.String && span.Start < at
		if before, _ := lexed.Before(span.Start); inString && syntax.Language == python && before == ":" && lexed.Opener(span.Start, lookBack) < 0 {
			inString = false
		}
		at += len(line) + 1
		if !inString && strings.TrimSpace(line) != "" {
			rest := strings.TrimPrefix(line, own)
			if inner := indentOf(rest); tabs && len(inner)%4 == 0 {
				rest = strings.ReplaceAll(inner, "    ", "\t") + rest[len(inner):]
			}
			lines[i] = indent + rest
		}
	}
	return strings.Join(lines, "\n")
}

// fitToList adapts a declaration to the list that it stands in: a Go group has
// the keyword already, and an object's member needs its comma.
func fitToList(b block, body string) string {
	mask := lex.Scan(b.Syntax, []byte(body)).Mask
	if m := groupKeyword.FindSubmatchIndex(mask); m != nil && language(b.Source) == golang && b.Lex().Opener(b.at, lookBack) >= 0 && !slices.Contains([]string{"var", "const", "type"}, b.before()) {
		return body[:m[2]] + body[m[3]:]
	}
	start, end := b.LineSpan(b.last)
	if code := bytes.TrimRight(mask, " \t\r\n"); bytes.HasSuffix(bytes.TrimSpace(b.Lex().Mask[start:end]), []byte(",")) && !bytes.HasSuffix(code, []byte(",")) {
		return body[:len(code)] + "," + body[len(code):]
	}
	return body
}

var groupKeyword = regexp.MustCompile(`^\s*((?:var|const|type) +)[^(]`)
