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
	for _, group := range usageGroups {
		hits := byUsage[group.usage]
		if group.usage != UsageNone && len(hits) > 0 {
			apart = append(apart, fmt.Sprintf("%d %s", len(hits), group.title))
		}
		for _, h := range mostUsefulFirst(hits) {
			// The heading has said how the reason begins.
			reason := strings.TrimLeft(strings.TrimPrefix(h.Reason, group.title), ", ")
			extent := when(h.EndLine > h.StartLine, fmt.Sprintf("lines %d-%d", h.StartLine, h.EndLine))
			d.rows = append(d.rows, row{
				headings: [2]string{group.title + ":"}, hit: h,
				inline: fmt.Sprintf("%s:%d: %s%s", Escape(h.Path), h.Line, Escape(h.Kind+" "+h.Target), bracket(tags(extent, reason))),
			})
		}
	}
	summary := fmt.Sprintf("%s: %d unused", a.subject(), len(byUsage[UsageNone]))
	d.head = a.headline(summary + when(len(apart) > 0, "; set apart: "+tags(apart...)))
	return d
}
