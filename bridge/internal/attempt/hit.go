package attempt

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

const (
	// longLine is the length past which a line is clipped, to about clipRadius
	// bytes on each side of the hit.
	longLine   = 300
	clipRadius = 100
)

// columnCursor makes counting columns linear for many hits on one minified line.
type columnCursor struct {
	Site
	line, column int
}

func (c *columnCursor) advance(to Site, line int) int {
	if c.Source == to.Source && c.line == line && 0 < c.Offset && c.Offset <= to.Offset {
		c.column += utf8.RuneCount(to.Bytes()[c.Offset:to.Offset])
	} else {
		c.column = to.OffsetColumn(to.Offset)
	}
	c.Site, c.line = to, line
	return c.column
}

// Hit describes a site, with its context lines unless it is only ever counted.
// It is not safe for concurrent use.
func (a *Attempt) Hit(at Site, verdict format.Verdict) format.Hit {
	line := at.LineNumber()
	h := format.Hit{Path: at.Path, Line: line, Column: a.column.advance(at, line), Verdict: verdict, Text: clipLine(at.Source, line, at.Offset)}
	if verdict == format.Other || verdict == format.Unchecked {
		return h
	}
	for n := max(line-a.Context, 1); n < line; n++ {
		h.Before = append(h.Before, clipLine(at.Source, n, 0))
	}
	for n := line + 1; n <= min(line+a.Context, at.LineCount()); n++ {
		h.After = append(h.After, clipLine(at.Source, n, 0))
	}
	return h
}

// PlacedHit is [Attempt.Hit] with what a reader would otherwise look up: the enclosing
// symbol, and the rest of a signature or a call.
func (a *Attempt) PlacedHit(at Site, verdict format.Verdict) format.Hit {
	h := a.Hit(at, verdict)
	outline := a.Outline(at.Source)
	declared := outline.DeclAt(at.Offset)
	if declared != nil && declared.Rank == source.Named && !declared.Repeat {
		h.Container = declared.Owner
	} else if d := outline.Container(at.Offset); d != nil {
		h.Container = d.Qualified()
	}
	switch start, end := at.LineSpan(h.Line); {
	case end-start > longLine || at.WholeFile || at.Syntax().Damaged():
	case declared != nil:
		h.Joined = at.Syntax().JoinedSignature(at.Bytes(), declared)
	case at.Has(source.Call):
		h.Joined = at.Syntax().JoinedCall(at.Bytes(), at.Offset)
	}
	return h
}

// testPath matches the usual folders and file names of tests.
var testPath = regexp.MustCompile(`(^|/)(tests?|__tests__|spec|testdata|e2e)/|(^|/)(test_[^/]*|(conftest|tests?)\.\w+)$|[._](test|spec)(-d)?\.\w+$`)

// testFolder matches the folders whose other files serve the tests.
var testFolder = regexp.MustCompile(`(^|/)(tests?|testdata|e2e)/`)

// IsTest reports whether a file holds tests or their data, going by its path.
func (a *Attempt) IsTest(path string) bool {
	return Remember(a, testKey{path}, func() bool {
		if language := a.Servers.Language(path); language != nil && language.Traits().TestSuffix != "" {
			return strings.HasSuffix(path, language.Traits().TestSuffix) || testFolder.MatchString(path)
		}
		return testPath.MatchString(path)
	})
}

type testKey struct{ path string }

// OutlineAll works in parallel on the outlines that PlacedHit would get one by one.
func (a *Attempt) OutlineAll(sites []Site) {
	var files []*workspace.Source
	for i, at := range sites {
		isNewFile := i == 0 || sites[i-1].Source != at.Source
		if isNewFile && (!at.HasSyntax() || NeedsServerOutline(at.Source)) {
			files = append(files, at.Source)
		}
	}
	Each(files, func(_ int, s *workspace.Source) { a.Outline(s) })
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
