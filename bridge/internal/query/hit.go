package query

import (
	"fmt"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

const (
	// longLine is the length past which a line is clipped, to clipRadius bytes
	// on each side of the hit.
	longLine   = 300
	clipRadius = 100
)

// columnCursor makes counting columns linear for many hits on one minified line.
type columnCursor struct {
	site
	line, column int
}

func (c *columnCursor) advance(to site, line int) int {
	if c.Source == to.Source && c.line == line && c.at <= to.at {
		c.column += utf8.RuneCount(to.Bytes()[c.at:to.at])
	} else {
		c.column = to.OffsetColumn(to.at)
	}
	c.site, c.line = to, line
	return c.column
}

// hit describes a site, with its context lines unless it is only ever counted.
func (q *Query) hit(at site, verdict format.Verdict) format.Hit {
	line := at.OffsetLine(at.at)
	h := format.Hit{Path: at.Path, Line: line, Column: q.column.advance(at, line), Verdict: verdict, Text: clipLine(at.Source, line, at.at)}
	if verdict == format.Other || verdict == format.Unchecked {
		return h
	}
	for n := max(line-q.Context, 1); n <= min(line+q.Context, at.LineCount()); n++ {
		if n < line {
			h.Before = append(h.Before, clipLine(at.Source, n, 0))
		} else if n > line {
			h.After = append(h.After, clipLine(at.Source, n, 0))
		}
	}
	return h
}

// placedHit adds the enclosing symbol, if a server can say.
func (q *Query) placedHit(at site, verdict format.Verdict) format.Hit {
	h := q.hit(at, verdict)
	if o, _ := q.tryOutline(at.Source); o != nil {
		if d := o.at(at.at); d != nil && d.rank == rankNamed {
			h.Container = d.owner
		} else if d := o.container(at.at); d != nil {
			h.Container = d.qualified()
		}
	}
	return h
}

// prefetchOutlines pipelines the requests that placedHit would make one by one.
func (q *Query) prefetchOutlines(sites []site) {
	var files []*workspace.Source
	for i, at := range sites {
		if at.Memo.Load() == nil && (i == 0 || sites[i-1].Source != at.Source) {
			files = append(files, at.Source)
		}
	}
	each(files, func(_ int, s *workspace.Source) {
		if _, err := q.tryOutline(s); err != nil {
			q.mu.Lock()
			q.variable = true
			q.mu.Unlock()
		}
	})
}

func clipLine(s *workspace.Source, line, around int) string {
	start, end := s.LineSpan(line)
	data := s.Bytes()
	if end-start <= longLine {
		return string(data[start:end])
	}
	from := min(max(start, around-clipRadius), end)
	to := min(end, from+2*clipRadius+clipRadius/2)
	for from > start && !utf8.RuneStart(data[from]) {
		from--
	}
	for to < end && !utf8.RuneStart(data[to]) {
		to++
	}
	text := string(data[from:to])
	if from > start {
		text = "…" + text
	}
	if to < end {
		text += "…"
	}
	return text
}

func (s site) String() string { return fmt.Sprintf("%s:%d", s.Path, s.OffsetLine(s.at)) }
