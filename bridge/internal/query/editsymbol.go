package query

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// block is the lines of a symbol's adjacent declarations in one file.
type block struct {
	site
	extent
}

// EditSymbol replaces or deletes a symbol's declaration, or inserts text beside it.
func (q *Query) EditSymbol(spec Spec, action, newText string, dryRun bool) (*format.Answer, error) {
	if empty := strings.TrimSpace(newText) == ""; empty != (action == "delete") {
		if empty {
			return nil, fmt.Errorf("%s needs text; to remove a symbol, use the action delete", action)
		}
		return nil, fmt.Errorf("delete takes no text")
	}
	a := newEditAnswer(format.EditSymbol, spec)
	sym, err := q.target(a, spec)
	if sym == nil {
		return a, err
	}
	blocks := q.blocks(sym)
	if action != "delete" && len(blocks) > 1 {
		blocks = narrow(blocks, spec.Place)
	}
	var hits []format.Hit
	for _, b := range blocks {
		hits = append(hits, q.placedHit(b.site, format.Declaration))
	}
	if action != "delete" && len(blocks) > 1 {
		return decline(a, hits, "%s is declared in %d places; repeat with one path:line as the symbol", sym.qualified(), len(blocks))
	}
	if slices.ContainsFunc(blocks, func(b block) bool { return b.shared }) {
		return decline(a, hits, "%s shares its lines with other code; edit it as text", sym.qualified())
	}

	p := &plan{}
	for _, m := range q.matches(sym.name) {
		if language(m.Source) == sym.language() && hasCode(m) && (action == "replace" || action == "delete") && !isMinified(m.Source) {
			p.affected = append(p.affected, m.Source)
		}
	}
	if action == "delete" {
		j := q.judge(sym)
		uses := slices.DeleteFunc(j.sites(format.Reference, format.Possible), func(at site) bool {
			return slices.ContainsFunc(blocks, func(b block) bool {
				return b.Source == at.Source && b.doc <= at.OffsetLine(at.at) && at.OffsetLine(at.at) <= b.last
			})
		})
		if len(uses) > 0 {
			return decline(a, j.hits(uses), "%s is still used, or may be (%d)", sym.qualified(), len(uses))
		} else if len(q.gaps) > 0 {
			return decline(a, nil, incompleteSearch)
		}
		if n := len(j.sites(format.Related)); n > 0 {
			q.note("%d overrides, overridden members or uses of them remain", n)
		}
	}
	for _, b := range blocks {
		p.add(b.Source, q.blockEdit(b, action, newText))
	}
	verbs := map[string]string{"replace": "replaced", "delete": "deleted", "insert_before": "inserted before", "insert_after": "inserted after"}
	a.Edit.Summary = fmt.Sprintf("%s %s %s", verbs[action], sym.kind, sym.qualified())
	return q.carryOut(a, p, dryRun)
}

// blocks joins overloads and accessors that follow one another.
func (q *Query) blocks(sym *symbol) []block {
	var blocks []block
	for _, at := range sym.sites {
		if !sym.declares(at) {
			continue
		}
		b := block{at, q.extent(at)}
		if n := len(blocks) - 1; n >= 0 && blocks[n].Source == at.Source && b.doc > blocks[n].last {
			if between := at.Lex().Mask[lineStart(at, blocks[n].last+1):lineStart(at, b.doc)]; len(bytes.TrimSpace(between)) == 0 {
				blocks[n].last, blocks[n].shared = b.last, blocks[n].shared || b.shared
				continue
			}
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func narrow(blocks []block, place Place) []block {
	kept := slices.DeleteFunc(slices.Clone(blocks), func(b block) bool {
		return !place.holds(b.Path) || place.Line > 0 && (place.Line < b.doc || place.Line > b.last)
	})
	if len(kept) == 0 {
		return blocks
	}
	return kept
}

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
	body := strings.ReplaceAll(reindent(b.Syntax, newText, indent), "\n", newline)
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
		if !strings.Contains(kept, "overload") && !strings.Contains(body, strings.TrimSpace(kept)) {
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
