// Package text holds immutable file content and converts between its three
// coordinate systems.
//
//   - An offset counts bytes from the start of the file as it is on disk, byte
//     order mark included. Programs use offsets.
//   - A line and column are for readers. Both start at 1, lines end at "\n" as
//     they do for grep, columns count characters, and a byte order mark counts
//     for nothing.
//   - A [Position] is for one language server. Both parts start at 0, and the
//     server's [Dialect] says what ends a line and what a column counts.
package text

import (
	"bytes"
	"sort"
	"sync"
	"unicode/utf8"
)

const bom = "\uFEFF"

// Content is one version of one file. It is safe for concurrent use.
type Content struct {
	data   []byte
	starts func() []int
	// oddBreaks reports a character that ends a line for some servers only.
	oddBreaks func() bool
	valid     func() bool
	oddStarts sync.Map // Dialect → []int
}

// New wraps data, which the caller must not change afterwards.
func New(data []byte) *Content {
	return &Content{
		data:   data,
		starts: sync.OnceValue(func() []int { return lineStarts(data) }),
		valid:  sync.OnceValue(func() bool { return utf8.Valid(data) }),
		oddBreaks: sync.OnceValue(func() bool {
			return bytes.Count(data, []byte("\r")) != bytes.Count(data, []byte("\r\n")) ||
				bytes.Contains(data, []byte("\u2028")) || bytes.Contains(data, []byte("\u2029"))
		}),
	}
}

func lineStarts(data []byte) []int {
	starts := make([]int, 1, bytes.Count(data, []byte("\n"))+1)
	for at := 0; ; {
		i := bytes.IndexByte(data[at:], '\n')
		if i < 0 {
			return starts
		}
		at += i + 1
		starts = append(starts, at)
	}
}

// Bytes returns the content. The caller must not change it.
func (c *Content) Bytes() []byte { return c.data }

// ValidUTF8 is false for a file that a server can be trusted with only through
// [Content.Wire].
func (c *Content) ValidUTF8() bool { return c.valid() }

// LineCount counts lines as grep does: a final newline starts no new one.
func (c *Content) LineCount() int {
	starts := c.starts()
	if starts[len(starts)-1] == len(c.data) {
		return len(starts) - 1
	}
	return len(starts)
}

// OffsetLine returns the number of the line that holds offset.
func (c *Content) OffsetLine(offset int) int {
	return sort.SearchInts(c.starts(), offset+1)
}

// OffsetColumn returns the column of offset within its line.
func (c *Content) OffsetColumn(offset int) int {
	start, _ := c.LineSpan(c.OffsetLine(offset))
	return utf8.RuneCount(c.data[min(start, offset):offset]) + 1
}

// LineSpan returns the offsets of a line's text, without its line ending or a
// byte order mark. A line past the end is empty.
func (c *Content) LineSpan(line int) (start, end int) {
	starts := c.starts()
	if line < 1 || line > len(starts) {
		return len(c.data), len(c.data)
	}
	start, end = starts[line-1], len(c.data)
	if line < len(starts) {
		end = c.breakStart(starts[line])
	}
	if line == 1 {
		start = c.bomLength()
	}
	return start, end
}

// Line returns the text of [Content.LineSpan].
func (c *Content) Line(line int) []byte {
	start, end := c.LineSpan(line)
	return c.data[start:end]
}

// ColumnOffset returns the offset of a line and column, or of the line's end
// if it is shorter.
func (c *Content) ColumnOffset(line, column int) int {
	at, end := c.LineSpan(line)
	for ; column > 1 && at < end; column-- {
		_, size := utf8.DecodeRune(c.data[at:end])
		at += size
	}
	return at
}

func (c *Content) bomLength() int {
	if bytes.HasPrefix(c.data, []byte(bom)) {
		return len(bom)
	}
	return 0
}
