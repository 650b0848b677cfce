package generic

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file places a new import among those that a file has.

// NewImport is a statement to add.
type NewImport struct {
	Text string
	// Rank gives the group of a clause, and its key for sorting within that.
	Rank func(*source.Clause) (group int, key string)
	// Group and Key are those of the new statement.
	Group int
	Key   string
	// Spaced means that a blank line stands between groups.
	Spaced bool
}

// Neighbours returns the clauses of the same run as near, or with nil the leading ones.
func Neighbours(scope *source.Scope, near *source.Clause) []*source.Clause {
	return slices.DeleteFunc(slices.Clone(scope.Clauses), func(c *source.Clause) bool {
		if near == nil {
			return !c.Leading
		}
		return c.Dynamic || c.Run != near.Run
	})
}

// Among returns the edit that adds the statement to some clauses, of which there must be one.
func (n NewImport) Among(f *lang.File, clauses []*source.Clause) source.Edit {
	var lastLower, lastBefore, firstAfter *source.Clause
	for _, c := range clauses {
		switch group, key := n.Rank(c); {
		case group < n.Group:
			lastLower = c
		case group > n.Group || firstAfter != nil:
		case key <= n.Key:
			lastBefore = c
		default:
			firstAfter = c
		}
	}
	gap := ""
	if n.Spaced {
		gap = source.Newline(f.Src)
	}
	switch {
	case lastBefore != nil:
		return n.below(f, lastBefore, "")
	case firstAfter != nil:
		return n.above(f, firstAfter, "")
	case lastLower != nil:
		return n.below(f, lastLower, gap)
	}
	return n.above(f, clauses[0], gap)
}

func (n NewImport) below(f *lang.File, c *source.Clause, gap string) source.Edit {
	return source.Insert(source.LineEnd(f.Src, c.End), source.Newline(f.Src)+gap+source.Indentation(f.Src, c.Start)+n.Text)
}

// above goes below a clause that has a comment, which may be a directive about the next line.
func (n NewImport) above(f *lang.File, c *source.Clause, gap string) source.Edit {
	if comment, ok := f.Syntax.CommentAbove(f.Src, c.Start); ok && comment.End > f.Scope.HeaderEnd {
		return n.below(f, c, gap)
	}
	return source.Insert(c.Start, n.Text+source.Newline(f.Src)+gap+source.Indentation(f.Src, c.Start))
}

// FirstImport returns the edit that gives a file with no leading imports some text in their place.
// BlankLines are to stand between it and the code below.
func FirstImport(f *lang.File, text string, blankLines int) source.Edit {
	newline, header := source.Newline(f.Src), f.Scope.HeaderEnd
	rest := len(f.Src) - len(bytes.TrimLeft(f.Src[header:], " \t\r\n"))
	if header > len(source.BOM) {
		text = newline + newline + text
	}
	if rest == len(f.Src) {
		blankLines = 0
	}
	return source.Edit{Span: source.Span{Start: header, End: rest}, Text: text + strings.Repeat(newline, 1+blankLines)}
}

// HeaderEnd returns where the comments end that open a file and describe no declaration: a
// pragma, or any with a blank line after it. The code begins at first.
func HeaderEnd(src []byte, comments []source.Span, first int) int {
	end := len(src) - len(bytes.TrimPrefix(src, []byte(source.BOM)))
	for i, comment := range comments {
		next := first
		if i+1 < len(comments) {
			next = comments[i+1].Start
		}
		isPragma := bytes.HasPrefix(src[comment.Start:], []byte("#!")) || source.IsLicence(src[comment.Start:comment.End])
		isApart := bytes.Count(src[comment.End:next], []byte("\n")) > 1 || next == len(src)
		if isApart || isPragma && (next == first || src[comment.Start+1] == '!') {
			end = comment.Start + len(bytes.TrimRight(src[comment.Start:comment.End], "\r"))
		}
	}
	return end
}

// Licence returns the comments at the top of a file that state its copyright, with "\n"
// line breaks and a blank line after them. It returns "" if there are none.
func Licence(f *lang.File) string {
	var block source.Span
	for _, text := range f.Syntax.TextsIn(source.Span{End: f.Syntax.NextCode(f.Src, 0)}) {
		isNewBlock := block.End == 0 || bytes.Count(f.Src[block.End:text.Start], []byte("\n")) > 1
		if isNewBlock && source.IsLicence(f.Src[block.Start:block.End]) {
			break
		}
		if isNewBlock {
			block.Start = text.Start
		}
		if text.Kind != source.Pragma {
			block.End = text.End
		}
	}
	if block.End <= block.Start || block.End > f.Scope.HeaderEnd || !source.IsLicence(f.Src[block.Start:block.End]) {
		return ""
	}
	return strings.TrimSpace(strings.ReplaceAll(block.In(f.Src), "\r\n", "\n")) + "\n\n"
}

// Spans returns where some bindings stand.
func Spans(bindings []*source.Binding) []source.Span {
	spans := make([]source.Span, len(bindings))
	for i, b := range bindings {
		spans[i] = b.Span
	}
	return spans
}

// Folded returns what stands between the brackets of a list with one item a line.
func Folded(f *lang.File, items []source.Span, step string) string {
	lineBreak := source.Newline(f.Src) + source.Indentation(f.Src, items[0].Start)
	text := ""
	for _, item := range items {
		text += lineBreak + step + item.In(f.Src) + ","
	}
	return text + lineBreak
}
