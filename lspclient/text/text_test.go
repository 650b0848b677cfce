package text

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// piece is a character or line break, with its width in UTF-16 units.
type piece struct {
	text  string
	units int
}

var pieces = []piece{
	{"a", 1}, {" ", 1}, {"é", 1}, {"世", 1}, {"😀", 2}, {"\uFFFD", 1}, {"\xff", 1}, {"\xe9", 1},
	{"\n", 1}, {"\r\n", 2}, {"\r", 1}, {"\u2028", 1}, {"\u2029", 1},
}

func (p piece) breaks(d Dialect) bool {
	return strings.HasSuffix(p.text, "\n") || p.text == "\r" && !d.IgnoresLoneCR || strings.ContainsAny(p.text, "\u2028\u2029") && d.UnicodeBreaks
}

// eachText yields random texts. The last piece of each is empty and marks the end.
func eachText(check func(c *Content, parts []piece)) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 400 {
		var parts []piece
		var data []byte
		if r.IntN(3) == 0 {
			parts, data = []piece{{bom, 1}}, []byte(bom)
		}
		for range r.IntN(16) {
			if p := pieces[r.IntN(len(pieces))]; p.text != "\n" || !bytes.HasSuffix(data, []byte("\r")) {
				parts, data = append(parts, p), append(data, p.text...)
			}
		}
		check(New(data), append(parts, piece{}))
	}
}

func TestPositionsInEveryDialect(t *testing.T) {
	eachText(func(c *Content, parts []piece) {
		for bits := range 16 {
			d := Dialect{bits&1 != 0, bits&2 != 0, bits&4 != 0, bits&8 != 0}
			wire := New([]byte(c.Wire(d)))
			if !wire.ValidUTF8() {
				t.Fatalf("%q is sent as %q", c.data, wire.data)
			}
			var want Position
			offset := 0
			for _, p := range parts {
				if p.text == bom && d.SkipsBOM {
					offset += len(bom)
					continue
				}
				sent := wire.OffsetPosition(offset-len(c.data)+len(wire.data), d)
				if got, back := c.OffsetPosition(offset, d), c.PositionOffset(want, d); got != want || sent != want || back != offset {
					t.Fatalf("%q %+v: offset %d is %v (as sent %v), want %v, which is offset %d", c.data, d, offset, got, sent, want, back)
				}
				switch {
				case p.text == "" || p.breaks(d):
					if got := c.PositionOffset(Position{want.Line, 999}, d); got != offset {
						t.Fatalf("%q %+v: line %d ends at %d, want %d", c.data, d, want.Line, got, offset)
					}
					want = Position{want.Line + 1, 0}
				case d.UTF8:
					want.Character += len(p.text)
				default:
					want.Character += p.units
				}
				offset += len(p.text)
			}
			if got := c.PositionOffset(want, d); got != len(c.data) {
				t.Fatalf("%q %+v: a line past the end is offset %d", c.data, d, got)
			}
		}
	})
}

func TestLinesAndColumns(t *testing.T) {
	eachText(func(c *Content, parts []piece) {
		offset, line, column, text := 0, 1, 1, ""
		for _, p := range parts {
			if p.text == bom {
				offset += len(bom)
				continue
			}
			if l, col, back := c.OffsetLine(offset), c.OffsetColumn(offset), c.ColumnOffset(line, column); l != line || col != column || back != offset {
				t.Fatalf("%q: offset %d is %d:%d, want %d:%d, which is offset %d", c.data, offset, l, col, line, column, back)
			}
			offset += len(p.text)
			if p.text != "" && !strings.HasSuffix(p.text, "\n") {
				column, text = column+utf8.RuneCountInString(p.text), text+p.text
				continue
			}
			if got := string(c.Line(line)); got != text {
				t.Fatalf("%q: line %d is %q, want %q", c.data, line, got, text)
			}
			line, column, text = line+1, 1, ""
		}
		if got, want := c.LineCount(), len(slices.Collect(bytes.Lines(c.data))); got != want {
			t.Fatalf("%q: %d lines, want %d", c.data, got, want)
		}
	})
}

func TestApplyInAnyOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	eachText(func(c *Content, parts []piece) {
		var edits []Edit
		offset, want, before := 0, "", string(c.data)
		for _, p := range parts {
			if r.IntN(4) == 0 {
				edits, want = append(edits, Edit{offset, offset, "+"}), want+"+"
			}
			after := p.text
			if p.text != "" && r.IntN(3) == 0 {
				after = strings.Repeat("#", r.IntN(3))
				edits = append(edits, Edit{offset, offset + len(p.text), after})
			}
			offset, want = offset+len(p.text), want+after
		}
		r.Shuffle(len(edits), func(i, j int) { edits[i], edits[j] = edits[j], edits[i] })
		if got, err := c.Apply(edits); err != nil || string(got) != want || string(c.data) != before {
			t.Fatalf("%q with %v: got %q, %v, want %q", before, edits, got, err, want)
		}
	})
}

func TestApplyRefuses(t *testing.T) {
	for _, edits := range [][]Edit{{{0, 2, ""}, {1, 3, ""}}, {{0, 2, ""}, {0, 2, ""}}, {{0, 2, ""}, {1, 1, "x"}}, {{-1, 0, ""}}, {{2, 1, ""}}, {{3, 4, ""}}} {
		if got, err := New([]byte("abc")).Apply(edits); err == nil {
			t.Errorf("%v gave %q", edits, got)
		}
	}
}
