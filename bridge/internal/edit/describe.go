package edit

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// This file tells the reader what an edit has changed.

// describeChange numbers the changed lines as they are afterwards, and counts them.
func describeChange(s *workspace.Source, change *Change) format.ChangedFile {
	file := format.ChangedFile{Path: s.Path}
	edits := sorted(change.Edits)
	shift := 0
	for _, e := range edits {
		file.Lines = append(file.Lines, s.OffsetLine(e.Start)+shift)
		shift += strings.Count(e.Text, "\n") - bytes.Count(s.Bytes()[e.Start:e.End], []byte("\n"))
	}
	file.Lines = slices.Compact(file.Lines)
	// A diff of a whole large file is not the shortest, so each run of lines gets its own.
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && s.OffsetLine(edits[n].Start) == s.OffsetLine(edits[n-1].End) {
			n++
		}
		removed, added := countLines(s.Bytes(), edits[:n])
		file.Removed += removed
		file.Added += added
		edits = edits[n:]
	}
	return file
}

// countLines compares the lines that some neighbouring edits touch, before and after.
func countLines(src []byte, edits []text.Edit) (removed, added int) {
	start, end := source.LineStart(src, edits[0].Start), source.LineEnd(src, edits[len(edits)-1].End)
	var after strings.Builder
	at := start
	for _, e := range edits {
		after.Write(src[at:e.Start])
		after.WriteString(e.Text)
		at = e.End
	}
	after.Write(src[at:end])
	lines := func(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") + "\n" }
	// The lines before the first hunk name the file.
	_, hunks, _ := strings.Cut(udiff.Unified("", "", lines(string(src[start:end])), lines(after.String())), "\n@@")
	return strings.Count(hunks, "\n-"), strings.Count(hunks, "\n+")
}

// changedLines returns each line of a rename as it is in the new content.
func changedLines(a *attempt.Attempt, s *workspace.Source, change *Change, content []byte) []format.Hit {
	after := &workspace.Source{File: s.File, Content: text.New(content)}
	var hits []format.Hit
	for _, e := range sorted(change.Edits) {
		// A rename adds no line, and formatting only shifts columns.
		line := s.OffsetLine(e.Start)
		if line > after.LineCount() || len(hits) > 0 && hits[len(hits)-1].Line == line {
			continue
		}
		start, _ := after.LineSpan(line)
		column := max(bytes.Index(after.Line(line), []byte(e.Text)), 0)
		h := a.Hit(attempt.SiteAt(after, start+column), format.Match)
		h.Path, h.Test = cmp.Or(change.NewPath, s.Path), a.IsTest(s.Path)
		hits = append(hits, h)
	}
	return hits
}
