package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

type place struct {
	path         string
	line, column int
}

func (h *Hit) place() place { return place{h.Path, h.Line, h.Column} }

func layout(a *Answer, o Options) *document {
	switch {
	case a.Op == RawRequest:
		return &document{head: []string{string(a.Raw)}}
	case a.Edit != nil:
		return layoutEdit(a, o)
	case a.Ambiguous && a.Op == Outline:
		return layoutCandidates(a).sameInBothArms()
	case a.Ambiguous:
		return layoutCandidates(a)
	case a.Importers:
		return layoutImporters(a)
	case a.Map:
		return layoutMap(a)
	case a.Members:
		return layoutMembers(a)
	case a.Unused:
		return layoutUnused(a)
	case a.Changes != nil:
		return layoutChanges(a, o)
	}
	switch a.Op {
	case References:
		return layoutReferences(a, o)
	case Definition:
		return layoutDefinitions(a, o)
	case Implementations:
		return layoutImplementations(a)
	case Calls:
		return layoutCalls(a, o)
	case Search:
		return layoutSearch(a)
	case Outline:
		return layoutOutline(a)
	case Read:
		return layoutRead(a, o)
	case Recheck:
		return layoutRecheck(a, o)
	}
	return layoutDiagnostics(a)
}

// headline ends a summary with the answer's completeness.
func (a *Answer) headline(summary string) []string {
	if a.Complete {
		return []string{summary + ", complete"}
	}
	return []string{summary + ", INCOMPLETE"}
}

func (a *Answer) subject() string { return clip(Escape(a.Subject), 120) }

func (s Symbol) title() string { return Escape(strings.TrimSpace(s.Kind + " " + s.Name)) }

// title tells a symbol apart from any other result of the same name.
func (a *Answer) title(s Symbol) string {
	twin := slices.ContainsFunc(a.Results, func(r Result) bool { return r.Symbol != s && r.Symbol.title() == s.title() })
	return s.title() + when(twin, fmt.Sprintf(" (%s:%d)", Escape(s.Path), s.Line))
}

// pick returns the hits that have one of the verdicts, in order.
func pick(hits []Hit, verdicts ...Verdict) []*Hit {
	var picked []*Hit
	for i := range hits {
		if slices.Contains(verdicts, hits[i].Verdict) {
			picked = append(picked, &hits[i])
		}
	}
	return picked
}

// mostUsefulFirst puts source before tests, and what is unlikely last.
func mostUsefulFirst(hits []*Hit) []*Hit {
	slices.SortStableFunc(hits, compareUse)
	return hits
}

// compareUse puts first the hit that a reader more likely wants.
func compareUse(x, y *Hit) int {
	return cmp.Or(trueLast(x.Verdict == Possible, y.Verdict == Possible), trueLast(x.Unlikely, y.Unlikely), trueLast(x.Test, y.Test))
}

func trueLast(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return 1
	}
	return -1
}

func all(hits []Hit) []*Hit {
	picked := make([]*Hit, len(hits))
	for i := range hits {
		picked[i] = &hits[i]
	}
	return picked
}

func files(hits []*Hit) []string {
	var paths []string
	for _, h := range hits {
		paths = append(paths, h.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// tally reads like "3 references in 2 files".
func tally(hits []*Hit, noun string) string {
	if n := len(files(hits)); n > 1 {
		return plural(len(hits), noun) + " in " + plural(n, "file")
	}
	return plural(len(hits), noun)
}

// add appends hits in grep's shape, one row for each source line.
func (d *document) add(hits []*Hit, headings [2]string, tag func(*Hit) string) {
	for _, h := range hits {
		where := fmt.Sprintf("%s:%d", Escape(h.Path), h.Line)
		indent := strings.Repeat("  ", max(h.Depth-1, 0))
		label := bracket(tags(h.writeTag(), tag(h)))
		text := h.Text
		if len(h.Before)+len(h.After) == 0 {
			text = strings.TrimSpace(cmp.Or(h.Joined, text))
		}
		r := row{
			headings: headings, hit: h, optional: h.Verdict == Mention,
			inline:   indent + where + ": " + Escape(text) + label,
			unmarked: indent + where + ": " + Escape(text) + tag(h),
			location: fmt.Sprintf("%s%s:%d%s", indent, where, h.Column, label),
		}
		if n := len(d.rows) - 1; n >= 0 && d.rows[n].unmarked == r.unmarked && d.rows[n].headings == headings && len(d.rows[n].location) < 400 {
			d.rows[n].location += "\n" + r.location
			if h.writeTag() != "" && (h.Use == UseWrite || d.rows[n].hit.writeTag() == "") {
				d.rows[n].inline, d.rows[n].hit = r.inline, h
			}
		} else {
			d.rows = append(d.rows, r)
		}
	}
}

func bracket(label string) string { return when(label != "", " ["+Escape(label)+"]") }

func tags(items ...string) string {
	return strings.Join(slices.DeleteFunc(items, func(s string) bool { return s == "" }), ", ")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// containerTag names a declaration as such, and any other hit by what encloses it.
func containerTag(h *Hit) string {
	if h.Verdict == Declaration {
		return "declaration"
	}
	container := h.Container
	if _, test, inClass := strings.Cut(container, ".test"); inClass && h.Test {
		container = "test" + test // Its class adds nothing to a test's own name.
	}
	return when(container != "", "in "+container)
}

func layoutImplementations(a *Answer) *document {
	d := &document{perFile: true}
	noun := "implementation"
	if a.Direction == "up" {
		noun = "base"
	}
	results := a.Results
	if a.Direction != "up" {
		results = withoutListed(results)
	}
	for _, r := range results {
		summary := r.Symbol.title() + ": " + tally(pick(r.Hits, Declaration), noun)
		heading := ""
		if len(results) == 1 {
			d.head = a.headline(summary)
		} else if heading = fmt.Sprintf("%s (%s:%d)", summary, Escape(r.Symbol.Path), r.Symbol.Line); len(r.Hits) == 0 {
			d.rows = append(d.rows, row{hit: &Hit{Path: r.Symbol.Path}, inline: heading})
		}
		d.add(all(r.Hits), [2]string{heading}, func(h *Hit) string {
			return tags(h.Target, when(h.Abstract, "abstract"), when(h.Verdict == Possible, "possible"), h.Note)
		})
	}
	if d.head == nil {
		d.head = a.severalOrNone()
	}
	return d
}

// withoutListed drops each result whose symbol is listed, with all its hits, under a result that has more.
func withoutListed(results []Result) []Result {
	return slices.DeleteFunc(slices.Clone(results), func(r Result) bool {
		return slices.ContainsFunc(results, func(base Result) bool {
			isListed := func(h Hit) bool {
				return slices.ContainsFunc(base.Hits, func(other Hit) bool { return other.Path == h.Path && other.Line == h.Line })
			}
			lacksOne := slices.ContainsFunc(r.Hits, func(h Hit) bool { return !isListed(h) })
			return len(base.Hits) > len(r.Hits) && isListed(Hit{Path: r.Symbol.Path, Line: r.Symbol.Line}) && !lacksOne
		})
	})
}

func (a *Answer) severalOrNone() []string {
	if len(a.Results) == 0 {
		return a.headline("no symbol named " + a.subject())
	}
	return a.headline(a.subject() + ": " + plural(len(a.Results), "symbol"))
}
