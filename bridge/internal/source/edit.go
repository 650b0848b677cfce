package source

import (
	"bytes"
	"slices"
	"strings"
)

// This file makes small edits that keep the layout around them.

// Edit replaces a span with text.
type Edit struct {
	Span
	Text string
}

// Insert returns the edit that adds text at an offset.
func Insert(offset int, text string) Edit { return Edit{Span{offset, offset}, text} }

// In returns the span's part of a file.
func (s Span) In(src []byte) string { return string(src[s.Start:s.End]) }

// Newline returns the line break that a file uses.
func Newline(src []byte) string {
	if first := bytes.IndexByte(src, '\n'); first > 0 && src[first-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// NextLine returns the start of the line after the one around an offset, or the end of the file.
func NextLine(src []byte, offset int) int {
	if i := bytes.IndexByte(src[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(src)
}

// isBlankLine takes the start of a line. It is false at the end of the file.
func isBlankLine(src []byte, start int) bool {
	return start < len(src) && len(bytes.TrimSpace(src[start:NextLine(src, start)])) == 0
}

// endsLine reports whether only separators and a comment follow an offset on its line.
func (f *File) endsLine(src []byte, offset int) bool {
	rest := f.Mask(src, Span{offset, LineEnd(src, offset)})
	return len(bytes.Trim(rest, " \t;,")) == 0
}

// RemoveStatement returns the edit that removes a statement with its lines. If that
// brings two runs of blank lines together, the shorter one goes too.
func (f *File) RemoveStatement(src []byte, statement Span) Edit {
	if !StartsLine(src, statement.Start) || !f.endsLine(src, statement.End) {
		rest := bytes.TrimLeft(src[statement.End:], "; \t")
		return Edit{Span: Span{statement.Start, len(src) - len(rest)}}
	}
	lines := Span{LineStart(src, statement.Start), NextLine(src, statement.End)}
	first := LineStart(src, min(len(src), len(BOM)))
	above, below := lines.Start, lines.End
	for above > first && isBlankLine(src, LineStart(src, above-1)) {
		above = LineStart(src, above-1)
	}
	for isBlankLine(src, below) {
		below = NextLine(src, below)
	}
	previous := f.PreviousCode(src, above)
	opensBlock := above == first || previous >= 0 && (src[previous] == '(' || src[previous] == ':')
	closesBlock := below == len(src) || bytes.HasPrefix(bytes.TrimLeft(src[below:], " \t"), []byte(")"))
	switch {
	case closesBlock:
		return Edit{Span: Span{above, below}}
	case opensBlock, below-lines.End <= lines.Start-above:
		lines.End = below
	default:
		lines.Start = above
	}
	return Edit{Span: lines}
}

// RemoveItem returns the edit that takes one item out of a list with commas.
func (f *File) RemoveItem(src []byte, items []Span, item Span) Edit {
	i := slices.Index(items, item)
	next := f.NextCode(src, item.End)
	hasComma := next < len(src) && src[next] == ','
	switch {
	case StartsLine(src, item.Start) && f.endsLine(src, item.End) && (!hasComma || next < LineEnd(src, item.End)):
		return Edit{Span: Span{LineStart(src, item.Start), NextLine(src, item.End)}}
	case i+1 < len(items) && items[i+1].Start < LineEnd(src, item.End):
		return Edit{Span: Span{item.Start, items[i+1].Start}}
	case i > 0 && len(f.TextsIn(Span{items[i-1].End, item.Start})) == 0:
		return Edit{Span: Span{items[i-1].End, item.End}}
	case hasComma:
		return Edit{Span: Span{item.Start, next + 1}}
	}
	return Edit{Span: item}
}

// InsertItem returns the edits that add an item to a list with commas that has some
// already. The list stays in order if it was, and keeps one item to a line if it had that.
func (f *File) InsertItem(src []byte, items []Span, text string) []Edit {
	last := items[len(items)-1]
	isTall := StartsLine(src, last.Start) && f.endsLine(src, last.End)
	separator := ", "
	if isTall {
		separator = "," + Newline(src) + Indentation(src, last.Start)
	}
	if i := placeInOrder(src, items, text); i < len(items) {
		return []Edit{Insert(items[i].Start, text+separator)}
	}
	if !isTall {
		return []Edit{Insert(last.End, separator+text)}
	}
	// A comment at the end of the line stays with its own item.
	lineEnd, newLine := LineEnd(src, last.End), strings.TrimPrefix(separator, ",")
	if next := f.NextCode(src, last.End); next < lineEnd && src[next] == ',' {
		return []Edit{Insert(lineEnd, newLine+text+",")}
	}
	return []Edit{Insert(last.End, ","), Insert(lineEnd, newLine+text)}
}

// placeInOrder returns the index before which text belongs. That is the end if the list has no order.
func placeInOrder(src []byte, items []Span, text string) int {
	same := func(s string) string { return s }
	for _, key := range []func(string) string{same, strings.ToLower} {
		keys := make([]string, len(items))
		for i, item := range items {
			keys[i] = key(strings.TrimPrefix(item.In(src), "type "))
		}
		if slices.IsSorted(keys) {
			i, _ := slices.BinarySearch(keys, key(strings.TrimPrefix(text, "type ")))
			return i
		}
	}
	return len(items)
}
