package measure

import (
	"maps"
	"slices"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/results"
)

const examples = 5

// score compares hits with the truth, line by line. Lines that the oracle is
// unsure about count neither way, and nor do declarations among references,
// which some tools list and others do not.
func score(q oracle.Question, hits []arm.Hit) results.Score {
	if q.Kind == oracle.Definition {
		return scoreDefinition(q.Truth, hits)
	}
	claimed := map[oracle.Place]bool{}
	for _, hit := range hits {
		claimed[hit.Place] = true
	}
	var s results.Score
	for _, p := range q.Truth.References {
		if claimed[p] {
			s.Found++
		} else {
			s.MissedAt = append(s.MissedAt, p)
		}
	}
	for _, p := range slices.Concat(q.Truth.References, q.Truth.Declarations, q.Truth.Unscored()) {
		delete(claimed, p)
	}
	s.WrongAt = slices.SortedFunc(maps.Keys(claimed), oracle.Place.Compare)
	return counted(s)
}

// scoreDefinition is content with any one of a symbol's overloads.
func scoreDefinition(t oracle.Truth, hits []arm.Hit) results.Score {
	var s results.Score
	for _, hit := range hits {
		switch {
		case slices.ContainsFunc(t.Declarations, hit.Covers):
			s.Found = 1
		// Unlike a related use, an override is not the definition that was asked for.
		case !slices.Contains(t.Unsure, hit.Place) && !slices.Contains(s.WrongAt, hit.Place):
			s.WrongAt = append(s.WrongAt, hit.Place)
		}
	}
	if s.Found == 0 {
		s.MissedAt = t.Declarations[:1]
	}
	return counted(s)
}

func counted(s results.Score) results.Score {
	s.Wrong, s.Missed = len(s.WrongAt), len(s.MissedAt)
	s.WrongAt, s.MissedAt = s.WrongAt[:min(examples, s.Wrong)], s.MissedAt[:min(examples, s.Missed)]
	return s
}

// scoreFiles scores as if each file were one line, so that tools that give no lines can be compared.
func scoreFiles(q oracle.Question, hits []arm.Hit) results.Score {
	files := func(places []oracle.Place) []oracle.Place {
		var whole []oracle.Place
		for _, p := range places {
			whole = append(whole, oracle.Place{Path: p.Path})
		}
		slices.SortFunc(whole, oracle.Place.Compare)
		return slices.Compact(whole)
	}
	t := q.Truth
	q.Truth = oracle.Truth{
		Declarations: files(t.Declarations), References: files(t.References),
		Overrides: files(slices.Concat(t.Overrides, t.OverrideUses)), Unsure: files(t.Unsure),
	}
	whole := make([]arm.Hit, len(hits))
	for i, hit := range hits {
		whole[i].Path = hit.Path
	}
	s := score(q, whole)
	s.WrongAt, s.MissedAt = nil, nil
	return s
}
