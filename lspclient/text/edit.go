package text

import (
	"cmp"
	"fmt"
	"slices"
)

// Edit replaces the bytes from offset Start up to End.
type Edit struct {
	Start, End int
	Text       string
}

// Apply returns the content with edits made and every other byte unchanged.
// Edits may come in any order but must not overlap. Insertions at one offset
// keep their order.
func (c *Content) Apply(edits []Edit) ([]byte, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	out := make([]byte, 0, len(c.data))
	at := 0
	for _, e := range edits {
		if e.Start < at || e.End < e.Start || e.End > len(c.data) {
			return nil, fmt.Errorf("the edit of bytes %d-%d overlaps another or lies outside the file", e.Start, e.End)
		}
		out = append(append(out, c.data[at:e.Start]...), e.Text...)
		at = e.End
	}
	return append(out, c.data[at:]...), nil
}
