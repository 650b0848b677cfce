// Package refs gives every occurrence of a symbol's name a verdict. Text search
// finds the candidates, and the language server judges them.
package refs

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/implicit"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

type site = attempt.Site

// A name's meanings are each searched while that is affordable. The test counts
// symbols and occurrences, never time, so the same question gets the same form
// of answer.
const (
	alwaysSearched = 3
	// MostSearched is the most meanings that one question searches.
	MostSearched = 40
	// searchBudget bounds symbols × occurrences.
	searchBudget = 8000
)

// Affordable reports whether every one of a name's meanings can be searched.
func Affordable(a *attempt.Attempt, symbols []*symbol.Symbol) bool {
	n := len(symbols)
	if n <= alwaysSearched {
		return true
	}
	return n <= MostSearched && n*len(a.CodeSites(symbols[0].Language(), symbols[0].Name)) <= searchBudget
}

// A Guess tells which of a search's mentions and possible uses probably mean something else.
type Guess func(*attempt.Attempt, *Search) (isUnlikely func(attempt.Site) bool)

// Answer finds the references of each symbol that a spec means.
func Answer(a *attempt.Attempt, spec resolve.Spec, guess Guess) (*format.Answer, error) {
	answer := &format.Answer{Op: format.References, Subject: spec.Text}
	symbols, err := resolve.ForSearch(a, spec)
	if err != nil {
		return nil, err
	}
	if len(symbols) == 0 {
		answer.Suggestions = resolve.Suggest(a, spec)
		isBare := len(spec.Qualifiers) == 0 && spec.Place.Path == ""
		if isBare || a.HasGaps() {
			answer.Results = TextHits(a, spec.Name, nil, format.Possible)
		}
		return answer, nil
	}
	if !Affordable(a, symbols) {
		OfferCandidates(a, answer, symbols)
		answer.Results = append(answer.Results, TextHits(a, symbols[0].Name, symbols, format.Unchecked)...)
		return answer, nil
	}
	for _, sym := range symbols {
		search := Find(a, sym)
		search.ExpandMacros()
		search.NoteUnseenUses(true)
		a.OutlineAll(search.Sites(format.Reference, format.Related))
		sites := search.Sites()
		hits := search.RatedHits(sites, guess)
		for i, at := range sites {
			hits[i].Use = useAt(at, hits[i].Verdict, sym.Decl)
		}
		answer.Results = append(answer.Results, format.Result{Symbol: sym.Describe(), Hits: hits})
	}
	MarkOverrides(a, answer, symbols)
	return answer, nil
}

// MarkOverrides ties the result of each symbol to that of the topmost one that it overrides.
func MarkOverrides(a *attempt.Attempt, answer *format.Answer, symbols []*symbol.Symbol) {
	if len(symbols) < 2 {
		return
	}
	bases := make([][]site, len(symbols))
	for i, sym := range symbols {
		bases[i] = attempt.Keep(hierarchy.FamilyOf(a, sym).Up, func(at site) bool { return symbol.AnyAmong(symbols, at) })
	}
	for i := range symbols {
		for j, base := range symbols {
			if len(bases[j]) == 0 && base.IsAmong(bases[i]...) {
				answer.Results[i].Symbol.Overrides = answer.Results[j].Symbol.Place()
				break
			}
		}
	}
}

// NoteUnseenUses tells the reader of the uses that the hits do not show. That a
// program or a test starts at a symbol is said only of the one that was asked about.
func (s *Search) NoteUnseenUses(isSubject bool) {
	const most = 3
	name := s.Symbol.Qualified()
	users := attempt.Keep(implicit.Users(s.a, s.Symbol, s.Family), func(user implicit.User) bool { return isSubject || !user.Entry })
	for _, user := range users[:min(len(users), most)] {
		if s.Symbol.IsAmong(user.Site) {
			s.a.Note("%s may be used without its name: %s", name, user.Reason)
		} else {
			s.a.Note("%s may be used without its name: %s (%s)", name, user.Reason, user.Site)
		}
	}
	if len(users) > most {
		s.a.Note("%s may be used without its name in %d more places", name, len(users)-most)
	}
}

// Hits describes some sites with their verdicts.
func (s *Search) Hits(sites []site) []format.Hit {
	hits := make([]format.Hit, len(sites))
	for i, at := range sites {
		c := s.Verdicts[at]
		switch {
		case c.Verdict == format.Mention, c.Verdict == format.Other, c.Verdict == format.Unchecked:
			hits[i] = s.a.Hit(at, c.Verdict)
		case c.Reason == whyUnverified && attempt.NeedsServerOutline(at.Source):
			hits[i] = s.a.Hit(at, c.Verdict)
		default:
			hits[i] = s.a.PlacedHit(at, c.Verdict)
		}
		hits[i].Note = c.Reason
		if c.Verdict == format.Other && c.Target.Exists() {
			hits[i].TargetPath, hits[i].TargetLine = c.Target.Path, c.Target.LineNumber()
		}
	}
	return hits
}

// RatedHits is [Search.Hits] with the marks by which a text answer orders them.
func (s *Search) RatedHits(sites []site, guess Guess) []format.Hit {
	hits, isUnlikely := s.Hits(sites), guess(s.a, s)
	for i, at := range sites {
		if hits[i].Verdict != format.Other && hits[i].Verdict != format.Unchecked {
			hits[i].Test, hits[i].Unlikely = s.a.IsTest(at.Path), isUnlikely(at)
		}
	}
	return hits
}

// OfferCandidates answers with the declarations alone.
func OfferCandidates(a *attempt.Attempt, answer *format.Answer, symbols []*symbol.Symbol) {
	answer.Ambiguous = true
	a.Gap("the name has too many meanings to search them all at once")
	for _, sym := range symbols {
		result := format.Result{Symbol: sym.Describe()}
		for _, at := range sym.Declarations() {
			result.Hits = append(result.Hits, a.PlacedHit(at, format.Declaration))
		}
		answer.Results = append(answer.Results, result)
	}
}

// TextHits lists the occurrences of a name that no symbol was searched for,
// leaving out the declarations of some. Those in code get the verdict inCode.
func TextHits(a *attempt.Attempt, name string, except []*symbol.Symbol, inCode format.Verdict) []format.Result {
	declared := map[site]bool{}
	for _, sym := range except {
		for _, at := range sym.Declarations() {
			declared[at] = true
		}
	}
	uncovered := a.UncoveredPaths()
	var hits []format.Hit
	attempt.ParseAll(a.Matches(name))
	for _, m := range a.MatchesEverywhere(name) {
		for _, at := range attempt.Occurrences(m) {
			switch {
			case declared[at]:
			case !at.IsCode():
				hits = append(hits, a.Hit(at, format.Mention))
			case !at.IsWhole(name):
				hits = append(hits, a.Hit(at, format.Other))
			default:
				h := a.Hit(at, inCode)
				h.Use = useAt(at, inCode, nil)
				if inCode == format.Possible && uncovered[at.Path] {
					h.Note = whyUnverified
				} else if inCode == format.Possible {
					h.Note = whyUnresolved
				}
				hits = append(hits, h)
			}
		}
	}
	if len(hits) == 0 {
		return nil
	}
	return []format.Result{{Symbol: format.Symbol{Name: name}, Hits: hits}}
}
