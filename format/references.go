package format

import (
	"fmt"
	"slices"
)

const atAGlance = 10

// layoutReferences shows what is certain under each symbol, then once for all
// symbols what is not.
func layoutReferences(a *Answer, o Options) *document {
	d := &document{perFile: true, head: a.severalOrNone()}
	shown := map[place]bool{}
	unseen := func(hits []*Hit) []*Hit {
		return slices.DeleteFunc(hits, func(h *Hit) bool {
			seen := shown[h.place()]
			shown[h.place()] = true
			return seen
		})
	}
	for _, r := range a.Results {
		unseen(pick(r.Hits, Declaration, Reference))
	}
	for _, r := range a.Results {
		// A short answer must not cost much more than grep's, so it does not repeat
		// the question or count what can be seen at a glance.
		uses := pick(r.Hits, Reference)
		heading := plural(len(uses), "reference")
		if len(uses) > atAGlance {
			heading = tally(uses, "reference")
		}
		if len(a.Results) > 1 || r.Symbol.Name != a.Subject {
			heading = a.title(r.Symbol) + ": " + heading
		}
		if n := len(pick(r.Hits, Related)); n > 0 {
			heading += fmt.Sprintf(", %d related", n)
		}
		if n := len(pick(r.Hits, Possible)); n > 0 {
			heading += fmt.Sprintf(", %d possible", n)
		}
		if r.Symbol.Path == "" {
			heading = "no declaration of " + a.subject() + ": " + tally(all(r.Hits), "text hit")
		}
		if len(a.Results) == 1 {
			d.head, heading = a.headline(heading), ""
		}
		d.add(pick(r.Hits, Declaration), [2]string{heading}, containerTag)
		d.add(uses, [2]string{heading}, containerTag)
		related := unseen(pick(r.Hits, Related))
		d.add(related, [2]string{heading, fmt.Sprintf("related, overrides and their uses (%d):", len(related))}, containerTag)
	}
	across := func(verdict Verdict) (hits []*Hit) {
		for _, r := range a.Results {
			hits = append(hits, unseen(pick(r.Hits, verdict))...)
		}
		return hits
	}
	d.addUncertain(across(Possible), across(Mention))
	if unchecked := across(Unchecked); len(unchecked) > 0 {
		d.foot = append(d.foot, fmt.Sprintf("not shown: %d unchecked, each possible or another symbol's; to sort them, repeat with check_all (--check-all)",
			len(unchecked)))
	}
	if others := across(Other); len(others) > 0 {
		d.foot = append(d.foot, "not shown: "+plural(len(others), "use")+" of other symbols of this name")
	}
	if len(a.Results) > 1 && a.Results[0].Symbol.Path != "" {
		essential := slices.DeleteFunc(slices.Clone(d.rows), func(r row) bool { return r.hit.Verdict == Mention || r.hit.Verdict == Possible })
		if fitting(essential, o.MaxBytes*3/4) < len(essential) {
			return layoutCandidates(a)
		}
	}
	return d
}

// addUncertain groups possible hits by their reason, and ends with the mentions.
func (d *document) addUncertain(possible, mentions []*Hit) {
	for len(possible) > 0 {
		reason := possible[0].Note
		group := slices.DeleteFunc(slices.Clone(possible), func(h *Hit) bool { return h.Note != reason })
		possible = slices.DeleteFunc(possible, func(h *Hit) bool { return h.Note == reason })
		d.add(group, [2]string{fmt.Sprintf("%s (%d):", tags("possible", Escape(reason)), len(group))}, containerTag)
	}
	shown := map[place]bool{}
	for _, r := range d.rows {
		shown[place{path: r.hit.Path, line: r.hit.Line}] = true
	}
	total := len(mentions)
	mentions = slices.DeleteFunc(mentions, func(h *Hit) bool { return shown[place{path: h.Path, line: h.Line}] })
	if len(mentions) == 0 && total > 0 {
		d.foot = append(d.foot, plural(total, "mention")+" on those lines")
	}
	above := when(total > len(mentions), fmt.Sprintf(", %d on lines above", total-len(mentions)))
	d.add(mentions, [2]string{fmt.Sprintf("mentions (%d%s):", total, above)}, containerTag)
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
