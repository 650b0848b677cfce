package edit

import (
	"cmp"
	"slices"
	"sort"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// moves maps the offsets of a file to those after some edits.
type moves struct {
	edits []text.Edit
	// written are the spans of the edits' texts in the result.
	written []source.Span
}

func sorted(edits []text.Edit) []text.Edit {
	return slices.SortedStableFunc(slices.Values(edits), func(a, b text.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
}

func newMoves(edits []text.Edit) moves {
	m := moves{edits: sorted(edits)}
	shift := 0
	for _, e := range m.edits {
		m.written = append(m.written, source.Span{Start: e.Start + shift, End: e.Start + shift + len(e.Text)})
		shift += len(e.Text) - (e.End - e.Start)
	}
	return m
}

// firstAfter returns the index of the first edit that ends after an offset.
func (m moves) firstAfter(offset int) int {
	return sort.Search(len(m.edits), func(i int) bool { return m.edits[i].End > offset })
}

func (m moves) isReplaced(offset int) bool {
	i := m.firstAfter(offset)
	return i < len(m.edits) && m.edits[i].Start <= offset
}

// moveStart maps where something starts, which is after any text inserted there.
func (m moves) moveStart(offset int) int {
	i := m.firstAfter(offset)
	switch {
	case m.isReplaced(offset):
		return m.written[i].Start
	case i == 0:
		return offset
	}
	return m.written[i-1].End + offset - m.edits[i-1].End
}

// moveEnd maps where something ends, which is before any text inserted there.
func (m moves) moveEnd(offset int) int {
	switch {
	case offset == 0:
		return 0
	case m.isReplaced(offset - 1):
		return m.written[m.firstAfter(offset-1)].End
	}
	return m.moveStart(offset-1) + 1
}
