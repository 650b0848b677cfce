package query

import (
	"slices"

	"github.com/lspbridge/lspbridge/format"
)

// A name's meanings are each searched while that is affordable. The test counts
// symbols and occurrences, never time, so the same question gets the same form
// of answer.
const (
	alwaysSearched = 3
	mostSearched   = 40
	// searchBudget bounds symbols × occurrences.
	searchBudget = 8000
)

func (q *Query) affordable(symbols []*symbol) bool {
	n := len(symbols)
	return n <= alwaysSearched || n <= mostSearched && n*len(q.codeSites(symbols[0].language(), symbols[0].name)) <= searchBudget
}

// References gives every occurrence of a symbol's name a verdict.
func (q *Query) References(spec Spec) (*format.Answer, error) {
	a := &format.Answer{Op: format.References, Subject: spec.Text}
	symbols, err := q.resolve(spec)
	if err != nil {
		return nil, err
	}
	if len(symbols) == 0 {
		a.Suggestions = q.suggest(spec)
		if len(spec.qualifiers) == 0 && spec.Place.Path == "" || len(q.gaps) > 0 {
			a.Results = q.textHits(spec.name, nil, format.Possible)
		}
		return a, nil
	}
	if !q.affordable(symbols) {
		q.offerCandidates(a, symbols)
		a.Results = append(a.Results, q.textHits(symbols[0].name, symbols, format.Unchecked)...)
		return a, nil
	}
	for _, sym := range symbols {
		j := q.judge(sym)
		if isSpecial(sym) && sym.owner != "" {
			q.note("the language also calls %s without naming it; see the uses of %s", sym.name, sym.owner)
		}
		q.prefetchOutlines(j.sites(format.Reference, format.Related, format.Possible))
		a.Results = append(a.Results, format.Result{Symbol: sym.describe(), Hits: j.hits(j.sites())})
	}
	return a, nil
}

func (j *judgement) hits(sites []site) []format.Hit {
	hits := make([]format.Hit, len(sites))
	for i, at := range sites {
		r := j.rulings[at]
		if r.verdict == format.Mention || r.verdict == format.Other || r.verdict == format.Unchecked {
			hits[i] = j.hit(at, r.verdict)
		} else {
			hits[i] = j.placedHit(at, r.verdict)
		}
		if hits[i].Note = r.why; r.verdict == format.Other && r.target.Source != nil {
			hits[i].TargetPath, hits[i].TargetLine = r.target.Path, r.target.OffsetLine(r.target.at)
		}
	}
	return hits
}

// offerCandidates answers with the declarations alone.
func (q *Query) offerCandidates(a *format.Answer, symbols []*symbol) {
	a.Ambiguous = true
	q.incomplete("the name has too many meanings to search them all at once")
	for _, sym := range symbols {
		result := format.Result{Symbol: sym.describe()}
		for _, at := range sym.sites {
			if sym.declares(at) {
				result.Hits = append(result.Hits, q.placedHit(at, format.Declaration))
			}
		}
		a.Results = append(a.Results, result)
	}
}

// textHits lists the occurrences of a name that no symbol was searched for,
// leaving out the declarations of some.
func (q *Query) textHits(name string, except []*symbol, code format.Verdict) []format.Result {
	declared := map[site]bool{}
	for _, sym := range except {
		for _, at := range sym.sites {
			declared[at] = sym.declares(at)
		}
	}
	unverified := map[string]bool{}
	for _, paths := range q.gaps {
		for _, path := range paths {
			unverified[path] = true
		}
	}
	result := format.Result{Symbol: format.Symbol{Name: name}}
	for _, m := range q.matches(name) {
		for _, offset := range m.Offsets {
			at := site{m.Source, offset}
			switch {
			case declared[at]:
			case !at.isCode():
				result.Hits = append(result.Hits, q.hit(at, format.Mention))
			case !at.isWhole(name):
				result.Hits = append(result.Hits, q.hit(at, format.Other))
			default:
				h := q.hit(at, code)
				if code == format.Possible {
					if h.Note = whyUnresolved; unverified[at.Path] {
						h.Note = whyUnverified
					}
				}
				result.Hits = append(result.Hits, h)
			}
		}
	}
	return slices.DeleteFunc([]format.Result{result}, func(r format.Result) bool { return len(r.Hits) == 0 })
}
