package format

import (
	"fmt"
	"strings"
)

// layoutMembers lists a type's members under the files that declare them.
func layoutMembers(a *Answer) *document {
	d := &document{head: a.headline("no path or type named " + a.subject())}
	for _, r := range a.Results {
		origins := map[string]int{}
		for _, h := range all(r.Hits) {
			origins[h.Origin]++
			d.rows = append(d.rows, row{headings: [2]string{Escape(h.Path) + ":"}, hit: h, inline: memberLines(h)})
		}
		counted := func(origin string) string {
			return when(origins[origin] > 0, fmt.Sprint(origins[origin], " ", origin))
		}
		d.head = a.headline(r.Symbol.title() + ": " + tags(plural(len(r.Hits), "member"), counted("inherited"), counted("promoted")))
		d.head = append(d.head, fmt.Sprintf("%s:%d: %s", Escape(r.Symbol.Path), r.Symbol.Line, clip(Escape(r.Symbol.Signature), longestType)))
	}
	return d
}

// memberLines is a member's signature, with those of its overloads below it.
func memberLines(h *Hit) string {
	const mostOverloads = 5
	origin := when(h.Origin != "", h.Origin+when(h.Container != "", " from "+h.Container))
	addsType := h.Type != "" && !strings.HasSuffix(strings.TrimRight(h.Text, ";,"), ": "+h.Type)
	label := tags(when(addsType, "type "+clip(h.Type, longestType)), when(h.Abstract, "abstract"), origin, h.Note)
	text := fmt.Sprintf("  %d: %s%s", h.Line, Escape(h.Text), when(label != "", " ["+Escape(label)+"]"))
	for i, overload := range h.Summary {
		if i == mostOverloads {
			return text + "\n    and " + plural(len(h.Summary)-i, "more overload")
		}
		text += "\n    " + clip(Escape(overload), longestType)
	}
	return text
}
