package format

import (
	"fmt"
	"slices"
	"strings"
)

// atAGlance is how many hits a reader can take in without being told in how many files they are.
const atAGlance = 10

// layoutReferences shows what is certain under each symbol, then once for all
// symbols what is not.
func layoutReferences(a *Answer, o Options) *document {
	families := familiesOf(a)
	d := &document{perFile: true, head: a.referencesHeadline(families)}
	shown := map[place]bool{}
	unseen := func(hits []*Hit) []*Hit {
		return mostUsefulFirst(slices.DeleteFunc(hits, func(h *Hit) bool {
			seen := shown[h.place()]
			shown[h.place()] = true
			return seen
		}))
	}
	occurrences := make([][]Hit, len(families))
	for i, f := range families {
		occurrences[i] = f.occurrences()
		unseen(pick(occurrences[i], Declaration, Reference))
	}
	for i, f := range families {
		uses := pick(occurrences[i], Reference)
		heading := when(len(families) > 1, f.title+": "+countReferences(uses))
		if a.Filter != nil && heading != "" {
			heading = f.title + ", filtered:"
		}
		d.add(pick(occurrences[i], Declaration), [2]string{heading}, containerTag)
		d.add(mostUsefulFirst(uses), [2]string{heading}, containerTag)
		related := unseen(pick(occurrences[i], Related))
		d.add(related, [2]string{heading, "related, overrides and their uses:"}, containerTag)
	}
	across := func(verdict Verdict) (hits []*Hit) {
		for _, own := range occurrences {
			hits = append(hits, pick(own, verdict)...)
		}
		// Where symbols disagree on how likely a hit is, the likelier view wins.
		return unseen(mostUsefulFirst(hits))
	}
	d.addUncertain(across(Possible), across(Mention))
	if unchecked := across(Unchecked); len(unchecked) > 0 {
		d.foot = append(d.foot, fmt.Sprintf("not shown: %d unchecked, each possible or another symbol's; to sort them, repeat with check_all (--check-all)",
			len(unchecked)))
	}
	if len(families) > 1 && a.Results[0].Symbol.Path != "" && a.Filter == nil {
		essential := slices.DeleteFunc(slices.Clone(d.rows), func(r row) bool { return r.hit.Verdict == Mention || r.hit.Verdict == Possible })
		if fitting(essential, o.MaxBytes*3/4) < len(essential) {
			return layoutCandidates(a)
		}
	}
	return d
}

// referencesHeadline accounts for every occurrence, so that a reader can tell that a
// text search would find nothing more. It does not repeat the question.
func (a *Answer) referencesHeadline(families []family) []string {
	if len(families) == 0 {
		return a.severalOrNone()
	}
	hits, only := occurrencesOf(families), families[0]
	summary := plural(len(hits), "occurrence") + ": " + countVerdicts(hits)
	if a.Filter != nil {
		summary = a.Filter.summary(hits)
	}
	switch {
	case len(families) > 1:
		summary = fmt.Sprintf("%s: %d symbols, %s", a.subject(), len(families), summary)
	case only.Symbol.Path == "" && a.Filter != nil:
		summary = "no declaration of " + a.subject() + ": " + summary
	case only.Symbol.Path == "":
		summary = "no declaration of " + a.subject() + ": " + tally(all(hits), "text hit")
	case only.Symbol.Name != a.Subject || len(only.overrides) > 0:
		summary = only.title + ": " + summary
	}
	return a.headline(summary)
}

func countReferences(uses []*Hit) string {
	if len(uses) > atAGlance {
		return tally(uses, "reference")
	}
	return plural(len(uses), "reference")
}

// countVerdicts reads like "1 declaration, 2 references, 4 of other symbols".
func countVerdicts(hits []Hit) string {
	counts := []string{countVerdict(len(pick(hits, Declaration)), Declaration), countReferences(pick(hits, Reference))}
	for _, verdict := range []Verdict{Related, Possible, Mention, Unchecked, Other} {
		counts = append(counts, countVerdict(len(pick(hits, verdict)), verdict))
	}
	return tags(counts...)
}

// countVerdict is "" for none.
func countVerdict(n int, verdict Verdict) string {
	switch {
	case n == 0:
		return ""
	case verdict == Other:
		return fmt.Sprintf("%d of other symbols", n)
	case verdict == Declaration, verdict == Reference, verdict == Mention:
		return plural(n, string(verdict))
	}
	return fmt.Sprintf("%d %s", n, verdict)
}

// addUncertain groups possible hits by their reason, and ends with the mentions.
func (d *document) addUncertain(possible, mentions []*Hit) {
	hasLikelier := len(possible) > 0 && !possible[0].Unlikely
	for len(possible) > 0 {
		first := possible[0]
		isAlike := func(h *Hit) bool { return h.Note == first.Note && h.Unlikely == first.Unlikely }
		group := slices.DeleteFunc(slices.Clone(possible), func(h *Hit) bool { return !isAlike(h) })
		possible = slices.DeleteFunc(possible, isAlike)
		heading := tags("possible", when(first.Unlikely && hasLikelier, "less likely"), Escape(first.Note))
		d.add(group, [2]string{fmt.Sprintf("%s (%d):", heading, len(group))}, containerTag)
	}
	shown := map[place]bool{}
	for _, r := range d.rows {
		if r.hit.Joined == "" { // Joining drops comments.
			shown[place{path: r.hit.Path, line: r.hit.Line}] = true
		}
	}
	for _, h := range mentions {
		if !shown[place{path: h.Path, line: h.Line}] {
			d.add([]*Hit{h}, [2]string{when(h.Unlikely, "unlikely ") + "mentions:"}, containerTag)
		}
	}
}

func layoutImporters(a *Answer) *document {
	d := &document{perFile: true}
	var hits []Hit
	for _, r := range a.Results {
		hits = append(hits, r.Hits...)
	}
	imports, possible, mentions := pick(hits, Reference), pick(hits, Possible), pick(hits, Mention)
	summary := tags("imported by "+plural(len(files(imports)), "file"), countVerdict(len(possible), Possible), countVerdict(len(mentions), Mention))
	if a.Filter != nil {
		summary = "importers, " + a.Filter.summary(hits)
	}
	d.head = a.headline(strings.TrimSuffix(a.subject(), "/") + ": " + summary)
	d.add(mostUsefulFirst(imports), [2]string{}, containerTag)
	d.addUncertain(mostUsefulFirst(possible), mostUsefulFirst(mentions))
	return d
}

func layoutCandidates(a *Answer) *document {
	d := &document{}
	occurrences := map[place]*Hit{}
	for _, r := range a.Results {
		for _, h := range all(r.Hits) {
			occurrences[h.place()] = h
		}
		if declared := pick(r.Hits, Declaration); len(declared) > 0 {
			d.add(declared[:1], [2]string{}, func(*Hit) string {
				return tags(r.Symbol.title(), when(!a.Ambiguous, tally(pick(r.Hits, Reference), "reference")))
			})
		}
	}
	summary := a.subject() + ": " + plural(len(d.rows), "symbol")
	if a.Op == References {
		hits := make([]*Hit, 0, len(occurrences))
		for _, h := range occurrences {
			hits = append(hits, h)
		}
		summary += ", " + tally(hits, "occurrence")
	}
	d.head = []string{summary + when(!a.Complete, ", INCOMPLETE") + "; choose one and repeat with its name or path:line as the symbol"}
	return d
}
