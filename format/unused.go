package format

import (
	"fmt"
	"strings"
)

// Usage says how little a symbol is used, in an outline of unused ones. Each hit but
// those with [UsageNone] has a Reason to stay.
type Usage string

// The usages.
const (
	// UsageNone is a symbol that can be deleted.
	UsageNone Usage = "none"
	// UsageDoubtful has no known use, but may have one that no search shows.
	UsageDoubtful Usage = "doubtful"
	UsageTests    Usage = "tests"
	// UsageExports is named only by imports and exports.
	UsageExports Usage = "exports"
	// UsagePublic is not used by the workspace's own source, but other projects may use it.
	UsagePublic Usage = "public"
)

var usageGroups = []struct {
	usage Usage
	title string
}{
	{UsageNone, "unused"},
	{UsageTests, "used only by tests"},
	{UsageExports, "only imported or re-exported"},
	{UsageDoubtful, "perhaps unused"},
	{UsagePublic, "public API"},
}

// layoutUnused puts first what can be deleted.
func layoutUnused(a *Answer) *document {
	d := &document{perFile: true}
	byUsage := map[Usage][]*Hit{}
	for _, r := range a.Results {
		for _, h := range all(r.Hits) {
			byUsage[h.Usage] = append(byUsage[h.Usage], h)
		}
	}
	var apart []string
	unused := 0
	for _, group := range usageGroups {
		symbols := bySymbol(mostUsefulFirst(byUsage[group.usage]))
		if group.usage == UsageNone {
			unused = len(symbols)
		} else if len(symbols) > 0 {
			apart = append(apart, fmt.Sprintf("%d %s", len(symbols), group.title))
		}
		for _, declarations := range symbols {
			h := declarations[0]
			// The heading has said how the reason begins.
			reason := strings.TrimLeft(strings.TrimPrefix(h.Reason, group.title), ", ")
			d.rows = append(d.rows, row{
				headings: [2]string{group.title + ":"}, hit: h,
				inline: fmt.Sprintf("%s:%d: %s%s", Escape(h.Path), h.Line, Escape(h.Kind+" "+h.Target), bracket(tags(extents(declarations), reason))),
			})
		}
	}
	summary := fmt.Sprintf("%s: %d unused", a.subject(), unused)
	d.head = a.headline(summary + when(len(apart) > 0, "; set apart: "+tags(apart...)))
	return d
}

// bySymbol joins the declarations of one symbol that follow each other, as overloads do.
func bySymbol(hits []*Hit) [][]*Hit {
	var symbols [][]*Hit
	for i, h := range hits {
		if i == 0 || h.Path != hits[i-1].Path || h.Target != hits[i-1].Target {
			symbols = append(symbols, nil)
		}
		symbols[len(symbols)-1] = append(symbols[len(symbols)-1], h)
	}
	return symbols
}

// extents reads like "lines 3-9 12", and is "" for a single line.
func extents(declarations []*Hit) string {
	var ranges []string
	for _, h := range declarations {
		ranges = append(ranges, fmt.Sprint(h.StartLine)+when(h.EndLine > h.StartLine, fmt.Sprintf("-%d", h.EndLine)))
	}
	isOneLine := len(declarations) == 1 && declarations[0].EndLine <= declarations[0].StartLine
	return when(!isOneLine, "lines "+strings.Join(ranges, " "))
}
