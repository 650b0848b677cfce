package text

import (
	"bytes"
	"sort"
	"unicode/utf16"
	"unicode/utf8"
)

// Position is a zero-based place in a server's own units.
type Position struct{ Line, Character int }

// Range runs from Start up to, but not including, End.
type Range struct{ Start, End Position }

// Dialect says how one server counts. The zero value is the protocol's default.
type Dialect struct {
	UTF8          bool // columns count bytes, not UTF-16 units
	SkipsBOM      bool // a byte order mark on disk takes no column
	IgnoresLoneCR bool // "\r" without "\n" ends no line
	UnicodeBreaks bool // U+2028 and U+2029 end a line
}

// Wire returns the text to send to a server, such that positions are the same
// whether it read the file from disk or from the client. JSON cannot carry a
// byte that is not UTF-8, so each becomes "_", which is one unit in any dialect.
func (c *Content) Wire(d Dialect) string {
	data := c.data
	if d.SkipsBOM {
		data = data[c.bomLength():]
	}
	if c.ValidUTF8() {
		return string(data)
	}
	data = bytes.Clone(data)
	for at := 0; at < len(data); {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			data[at] = '_'
		}
		at += size
	}
	return string(data)
}

// OffsetPosition converts an offset for a server.
func (c *Content) OffsetPosition(offset int, d Dialect) Position {
	starts := c.wireStarts(d)
	line := sort.SearchInts(starts, offset+1) - 1
	prefix := c.data[min(c.wireStart(starts, line, d), offset):offset]
	if d.UTF8 {
		return Position{line, len(prefix)}
	}
	units := 0
	for _, r := range string(prefix) {
		units += utf16.RuneLen(r)
	}
	return Position{line, units}
}

// PositionOffset converts a server's position. As the protocol asks, one past
// the end of its line or file means that end.
func (c *Content) PositionOffset(p Position, d Dialect) int {
	starts := c.wireStarts(d)
	if p.Line < 0 {
		return 0
	}
	if p.Line >= len(starts) {
		return len(c.data)
	}
	at, end := c.wireStart(starts, p.Line, d), len(c.data)
	if p.Line+1 < len(starts) {
		end = c.breakStart(starts[p.Line+1])
	}
	if d.UTF8 {
		return min(at+max(p.Character, 0), end)
	}
	for units := 0; units < p.Character && at < end; {
		r, size := utf8.DecodeRune(c.data[at:])
		units += utf16.RuneLen(r)
		at += size
	}
	return at
}

// breakStart returns the offset of the line break that ends at next.
func (c *Content) breakStart(next int) int {
	if bytes.HasSuffix(c.data[:next], []byte("\r\n")) {
		return next - 2
	}
	_, size := utf8.DecodeLastRune(c.data[:next])
	return next - size
}

func (c *Content) wireStart(starts []int, line int, d Dialect) int {
	if line == 0 && d.SkipsBOM {
		return c.bomLength()
	}
	return starts[line]
}

func (c *Content) wireStarts(d Dialect) []int {
	if !c.oddBreaks() {
		return c.starts()
	}
	if known, ok := c.oddStarts.Load(d); ok {
		return known.([]int)
	}
	starts := []int{0}
	for at, r := range string(c.data) {
		switch {
		case r == '\n',
			r == '\r' && !d.IgnoresLoneCR && !bytes.HasPrefix(c.data[at+1:], []byte("\n")),
			(r == '\u2028' || r == '\u2029') && d.UnicodeBreaks:
			starts = append(starts, at+utf8.RuneLen(r))
		}
	}
	c.oddStarts.Store(d, starts)
	return starts
}
