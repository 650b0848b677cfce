package format

import (
	"fmt"
	"slices"
)

// A family is a method with those of its overrides that are results too. It is one
// answer to a reader, since the same uses may reach them all.
type family struct {
	Result
	overrides []Result
	title     string
}

// Place is a symbol's "path:line", as [Symbol.Overrides] spells it.
func (s Symbol) Place() string { return fmt.Sprintf("%s:%d", s.Path, s.Line) }

func familiesOf(a *Answer) []family {
	var families []family
	for _, r := range a.Results {
		if r.Symbol.Overrides != "" {
			continue
		}
		f := family{Result: r, title: a.title(r.Symbol)}
		for _, other := range a.Results {
			if other.Symbol.Overrides == r.Symbol.Place() {
				f.overrides = append(f.overrides, other)
			}
		}
		f.title += when(len(f.overrides) > 0, " and "+plural(len(f.overrides), "override"))
		families = append(families, f)
	}
	return families
}

// occurrences are the hits of the base, to which an override's own are related.
func (f family) occurrences() []Hit {
	if len(f.overrides) == 0 {
		return f.Hits
	}
	lists := [][]Hit{f.Hits}
	for _, override := range f.overrides {
		hits := slices.Clone(override.Hits)
		for _, h := range pick(hits, Declaration, Reference) {
			h.Verdict = Related
		}
		lists = append(lists, hits)
	}
	return strongestAtEachPlace(lists...)
}

// occurrencesOf has one hit for each place in the families.
func occurrencesOf(families []family) []Hit {
	var lists [][]Hit
	for _, f := range families {
		lists = append(lists, f.occurrences())
	}
	return strongestAtEachPlace(lists...)
}

var verdictsByStrength = []Verdict{Declaration, Reference, Related, Possible, Mention, Unchecked, Other}

func (h *Hit) isStrongerThan(other *Hit) bool {
	own, theirs := slices.Index(verdictsByStrength, h.Verdict), slices.Index(verdictsByStrength, other.Verdict)
	return own < theirs || own == theirs && other.Unlikely && !h.Unlikely
}

// strongestAtEachPlace joins lists of hits, keeping one hit for each place.
func strongestAtEachPlace(lists ...[]Hit) []Hit {
	if len(lists) == 1 {
		return lists[0]
	}
	var joined []Hit
	indexOf := map[place]int{}
	for _, hits := range lists {
		for _, h := range all(hits) {
			i, seen := indexOf[h.place()]
			if !seen {
				indexOf[h.place()] = len(joined)
				joined = append(joined, *h)
			} else if h.isStrongerThan(&joined[i]) {
				joined[i] = *h
			}
		}
	}
	return joined
}
