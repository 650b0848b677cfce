package outline

import (
	"fmt"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/format"
)

// Read returns a range of lines; a single line comes with those around it.
func Read(a *attempt.Attempt, place resolve.Place) (*format.Answer, error) {
	const around = 10
	s, err := a.Source(place.Path)
	if err != nil {
		return nil, err
	}
	from, to := max(place.Line, 1), s.LineCount()
	switch {
	case place.Line > max(to, 1):
		return nil, attempt.Miss("%s has only %d lines", s.Path, to)
	case place.EndLine > 0 && place.EndLine < from:
		return nil, fmt.Errorf("the range %d-%d ends before it starts", from, place.EndLine)
	case place.EndLine > 0:
		to = min(to, place.EndLine)
	case place.Line > 0:
		from, to = max(from-around, 1), min(to, from+around)
	}
	name := fmt.Sprintf("%s: lines %d-%d of %d", s.Path, min(from, to), to, s.LineCount())
	result := format.Result{Symbol: format.Symbol{Name: name, Kind: "file", Path: s.Path, Line: from}}
	for line := from; line <= to; line++ {
		result.Hits = append(result.Hits, format.Hit{Path: s.Path, Line: line, Column: 1, Verdict: format.Match, Text: string(s.Line(line))})
	}
	return &format.Answer{Op: format.Read, Subject: s.Path, Results: []format.Result{result}}, nil
}
