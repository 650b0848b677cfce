// Package search finds the lines that match a pattern, and says what symbol each lies in.
package search

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

const (
	maxMatches = 200_000
	maxInFile  = 20_000
	batchSize  = 1000
	// outlineTime is how long a search waits for enclosing symbols.
	outlineTime = 300 * time.Millisecond
)

// Answer searches a file or a folder. It starts no server and waits for none to load.
func Answer(a *attempt.Attempt, pattern Pattern, dir string) (*format.Answer, error) {
	find, err := compile(pattern, a.Note)
	if err != nil {
		return nil, err
	}
	files, err := a.Under(dir)
	if err != nil {
		return nil, err
	}
	matches := limitedMatches(a, files, find)
	var declarations, others []format.Hit
	for i, outline := range quickOutlines(a, matches) {
		for _, h := range hits(a, matches[i], outline) {
			if h.Verdict == format.Declaration {
				declarations = append(declarations, h)
			} else {
				others = append(others, h)
			}
		}
	}
	result := format.Result{Symbol: format.Symbol{Name: pattern.Text, Kind: "pattern"}, Hits: append(declarations, others...)}
	return &format.Answer{Op: format.Search, Subject: pattern.Text, Results: []format.Result{result}}, nil
}

// limitedMatches searches a few files at a time, so that it can stop at the limits.
func limitedMatches(a *attempt.Attempt, files []*workspace.File, find func([]byte) []int) []workspace.Match {
	var matches []workspace.Match
	total := 0
	for batch := range slices.Chunk(files, batchSize) {
		for _, m := range a.Search(batch, find) {
			if len(m.Offsets) > maxInFile {
				a.Gap(fmt.Sprintf("only the first %d of the %d matches in %s are listed; narrow the pattern", maxInFile, len(m.Offsets), m.Path))
				m.Offsets = m.Offsets[:maxInFile]
			}
			matches = append(matches, m)
			total += len(m.Offsets)
			if total > maxMatches {
				a.Gap(fmt.Sprintf("the search stopped after %d matches; narrow the pattern or the path", maxMatches))
				return matches
			}
		}
	}
	return matches
}

// hits calls a match a declaration if it begins before the end of a declared name on its line.
func hits(a *attempt.Attempt, m workspace.Match, outline source.Outline) []format.Hit {
	declaredOn := map[int]*source.Decl{}
	for _, d := range slices.Backward(outline) {
		if d.Rank == source.Named && d.IsSymbol() && !d.Repeat {
			declaredOn[m.OffsetLine(d.At)] = d
		}
	}
	var found []format.Hit
	for _, at := range attempt.Occurrences(m) {
		h := a.Hit(at, format.Match)
		if d := declaredOn[h.Line]; d != nil && at.Offset < d.At+len(d.Name) {
			h.Verdict, h.Container = format.Declaration, d.Owner
		} else if d := outline.Container(at.Offset); d != nil {
			h.Container = d.Qualified()
		}
		found = append(found, h)
	}
	return found
}

// quickOutlines returns the outlines that can be had in little time, and nil for the rest.
func quickOutlines(a *attempt.Attempt, matches []workspace.Match) []source.Outline {
	limited, stop := a.Within(outlineTime)
	defer stop()
	var cold, late atomic.Int64
	outlines := attempt.Map(matches, func(m workspace.Match) source.Outline {
		switch {
		case m.Language == nil:
		case !m.HasSyntax() && limited.OutOfTime():
			late.Add(1)
		case m.IsBundle():
		case m.Syntax().Parsed:
			return m.Syntax().Outline
		case a.Servers.Profile(m.LanguageName()) == nil:
		case attempt.NeedsServerOutline(m.Source) && !a.Servers.Ready(m.LanguageName()):
			cold.Add(1)
		default:
			outline := limited.Outline(m.Source)
			if outline == nil && limited.OutOfTime() {
				late.Add(1)
			}
			return outline
		}
		return nil
	})
	if n := cold.Load(); n > 0 {
		a.Note("no enclosing symbols in %d of the files: their language server is not warm yet", n)
		a.DependsOnTiming()
	}
	if n := late.Load(); n > 0 {
		a.Note("no enclosing symbols in %d of the files, to keep the search quick", n)
		a.DependsOnTiming()
	}
	return outlines
}
