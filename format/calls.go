package format

import (
	"fmt"
	"slices"
	"strings"
)

// branch is a call, and the calls at the next level of the tree.
type branch struct {
	hit   *Hit
	below []branch
}

// branchesOf rebuilds a tree from its hits, which are depth first.
func branchesOf(hits []*Hit) []branch {
	var branches []branch
	for len(hits) > 0 {
		end := 1
		for end < len(hits) && hits[end].Depth > hits[0].Depth {
			end++
		}
		branches = append(branches, branch{hits[0], branchesOf(hits[1:end])})
		hits = hits[end:]
	}
	return branches
}

func layoutCalls(a *Answer, o Options) *document {
	d := &document{perFile: true, head: a.severalOrNone()}
	families := familiesOf(a)
	for _, f := range families {
		var calls []*Hit
		if a.Direction == "callees" {
			calls = all(f.Hits)
		} else {
			calls = callersInOrder(f.callers())
		}
		heading := fmt.Sprintf("%s of %s: %s", a.Direction, f.title, countCalls(calls))
		if len(families) == 1 {
			d.head, heading = a.headline(heading), ""
		} else if len(calls) == 0 {
			d.rows = append(d.rows, row{hit: &Hit{Path: f.Symbol.Path}, inline: heading})
		}
		if a.Direction == "callees" {
			d.addCallees(calls, heading, o)
		} else {
			d.addCallers(calls, heading, f.Symbol)
		}
	}
	d.foot = []string{affectedFiles(a, o)}
	return d
}

func countCalls(calls []*Hit) string {
	isPossible := func(h *Hit) bool { return h.Verdict == Possible }
	certain := slices.DeleteFunc(slices.Clone(calls), isPossible)
	return tags(tally(certain, "call"), countVerdict(len(calls)-len(certain), Possible))
}

func affectedFiles(a *Answer, o Options) string {
	var places []*Hit
	for _, r := range a.Results {
		for _, h := range all(r.Hits) {
			places = append(places, h)
			if h.TargetPath != "" {
				places = append(places, &Hit{Path: h.TargetPath})
			}
		}
	}
	paths := files(places)
	return when(len(paths) > 0, Escape(list(fmt.Sprintf("affected files (%d): ", len(paths)), paths, o.MaxBytes/4)))
}

// callers joins the trees of a family, with each call once.
func (f family) callers() []branch {
	var joined []branch
	indexOf := map[place]int{}
	for _, member := range append([]Result{f.Result}, f.overrides...) {
		for _, b := range branchesOf(all(member.Hits)) {
			i, seen := indexOf[b.hit.place()]
			if !seen {
				indexOf[b.hit.place()] = len(joined)
				joined = append(joined, b)
			} else if b.hit.isStrongerThan(joined[i].hit) {
				joined[i] = b
			}
		}
	}
	return joined
}

// callersInOrder lists a tree depth first, with the most useful calls of each level first.
func callersInOrder(branches []branch) []*Hit {
	slices.SortStableFunc(branches, func(x, y branch) int { return compareUse(x.hit, y.hit) })
	var hits []*Hit
	for _, b := range branches {
		hits = append(append(hits, b.hit), callersInOrder(b.below)...)
	}
	return hits
}

// addCallers takes the calls in tests, and the unlikely ones, out of the tree.
func (d *document) addCallers(calls []*Hit, heading string, subject Symbol) {
	var tree, tests, unlikely []*Hit
	for i, h := range calls {
		switch {
		case staysInTree(calls[i:]):
			tree = append(tree, h)
		case h.Unlikely:
			unlikely = append(unlikely, h)
		default:
			tests = append(tests, h)
		}
	}
	tag := func(h *Hit) string {
		// In the tree, the line above says what is called.
		isInTree := h.Depth > 1
		isUnderItsHeading := h.Unlikely && h.Depth == 0
		callee := when(h.Verdict == Related || !isInTree && h.Target != subject.Name, "calls "+h.Target)
		return tags(containerTag(h), callee, when(h.Verdict == Possible && !isUnderItsHeading, "possible"), h.Note, when(h.Cycle, "cycle"))
	}
	tests, unlikely = flatten(tests), flatten(unlikely)
	d.add(tree, [2]string{heading}, tag)
	d.add(tests, [2]string{heading, fmt.Sprintf("in tests (%d):", len(tests))}, tag)
	d.add(unlikely, [2]string{heading, fmt.Sprintf("possible, less likely (%d):", len(unlikely))}, tag)
}

// staysInTree reports whether the first of some calls, or any below it, is likely and in source.
// Without its parent, a call would seem to belong to the line above.
func staysInTree(calls []*Hit) bool {
	for i, h := range calls {
		if i > 0 && h.Depth <= calls[0].Depth {
			break
		}
		if !h.Test && !h.Unlikely {
			return true
		}
	}
	return false
}

// flatten lists calls that have been taken out of their tree: nearest first, once each.
func flatten(hits []*Hit) []*Hit {
	slices.SortStableFunc(hits, func(a, b *Hit) int { return a.Depth - b.Depth })
	var flat []*Hit
	seen := map[place]bool{}
	for _, h := range hits {
		if level := *h; !seen[h.place()] {
			level.Depth = 0
			flat, seen[h.place()] = append(flat, &level), true
		}
	}
	return flat
}

// callees is a tree in which each function lists each of its callees once.
type callees struct {
	firstCalls []*Hit
	// laterLines are where a callee is called again.
	laterLines map[*Hit][]string
	// library names the functions outside the workspace that any level calls.
	library []string
}

func (c *callees) take(branches []branch) {
	type callee struct {
		name, path string
		line       int
	}
	first := map[callee]*Hit{}
	for _, b := range branches {
		h := b.hit
		key := callee{h.Target, h.TargetPath, h.TargetLine}
		switch {
		case h.Verdict != Possible && h.TargetPath == "":
			if !slices.Contains(c.library, h.Target) {
				c.library = append(c.library, h.Target)
			}
		case first[key] == nil:
			first[key] = h
			c.firstCalls = append(c.firstCalls, h)
			c.take(b.below)
		case h.Line != first[key].Line:
			c.laterLines[first[key]] = slices.Compact(append(c.laterLines[first[key]], fmt.Sprint(h.Line)))
		}
	}
}

func (d *document) addCallees(calls []*Hit, heading string, o Options) {
	c := callees{laterLines: map[*Hit][]string{}}
	c.take(branchesOf(calls))
	d.add(c.firstCalls, [2]string{heading}, func(h *Hit) string {
		declared := when(h.TargetPath != "", fmt.Sprintf("%s:%d", h.TargetPath, h.TargetLine))
		again := when(c.laterLines[h] != nil, "again at line "+clip(strings.Join(c.laterLines[h], " "), 60))
		return tags(h.Target, declared, again, when(h.Verdict == Possible, "possible"), h.Note, when(h.Cycle, "cycle"))
	})
	if len(c.library) > 0 {
		folded := Escape(list("library calls: ", c.library, o.MaxBytes/4))
		d.rows = append(d.rows, row{headings: [2]string{heading}, hit: &Hit{Path: calls[0].Path}, inline: folded})
	}
}
