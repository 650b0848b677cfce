package format

import (
	"fmt"
	"slices"
	"strings"
)

// ExpressionKind is the Kind of a definition's hit that only gives the type of an expression.
const ExpressionKind = "expression"

// longestType is how many bytes of a type a text answer shows.
const longestType = 400

// layoutDefinitions cuts the longest bodies first, until all fit.
func layoutDefinitions(a *Answer, o Options) *document {
	d := &document{}
	expressions := 0
	for _, r := range a.Results {
		for _, h := range pick(r.Hits, Declaration) {
			label := fmt.Sprintf(" %s, lines %d-%d%s", Symbol{Name: r.Symbol.Name, Kind: h.Kind}.title(), h.StartLine, h.EndLine, when(h.Abstract, ", abstract"))
			label += when(h.Type != "", ", type "+clip(Escape(h.Type), min(longestType, o.MaxBytes/4)))
			if h.Kind == ExpressionKind {
				expressions++
			}
			where := fmt.Sprintf("%s:%d:", Escape(h.Path), h.Line)
			d.rows = append(d.rows, row{
				hit:      h,
				inline:   where + label + "\n" + escapeLines(h.Text),
				location: fmt.Sprint(where, h.Column, label),
			})
		}
	}
	definitions := len(d.rows) - expressions
	d.head = a.headline(a.subject() + ": " + tags(when(expressions > 0, plural(expressions, "expression")), when(definitions > 0, plural(definitions, "definition"))))
	if len(d.rows) == 0 {
		d.head = a.headline("no definition of " + a.subject())
	}
	room := o.MaxBytes*9/10 - len(lines(d.head...)) - min(len(lines(a.Notes...)), o.MaxBytes/2)
	share := fairShare(d.rows, room)
	for i, r := range d.rows {
		if len(r.inline) > share {
			d.rows[i].inline = shorten(r, share)
		}
	}
	for _, r := range a.Results {
		d.addUncertain(pick(r.Hits, Possible), nil)
	}
	return d
}

// fairShare is the largest size to which rows can be capped and still all fit,
// but no less than a signature needs.
func fairShare(rows []row, room int) int {
	sizes := make([]int, len(rows))
	for i, r := range rows {
		sizes[i] = len(r.inline) + 1
	}
	slices.Sort(sizes)
	left := room
	for i, size := range sizes {
		if share := left / (len(sizes) - i); size > share {
			return max(share-1, min(300, room))
		}
		left -= size
	}
	return room
}

// shorten keeps a type's signature and members, or the start of anything else.
func shorten(r row, room int) string {
	title, body, _ := strings.Cut(r.inline, "\n")
	h := r.hit
	hint := fmt.Sprintf("… cut; for all of it read %s:%d-%d", Escape(h.Path), h.StartLine, h.EndLine)
	source := strings.Split(body, "\n")
	room -= len(title) + len(hint) + 2
	if len(h.Summary) > 0 {
		source = strings.Split(escapeLines(strings.Join(h.Summary, "\n")), "\n")
		// Every member by its first words is worth more than some in full.
		for width := 160; width >= 40 && len(lines(source...)) > room; width -= 10 {
			for i := range source {
				source[i] = clip(source[i], width)
			}
		}
	} else if doc := h.Line - h.StartLine; doc < len(source) && len(strings.Join(source[:doc], "\n")) > room/2 {
		source = source[doc:]
	}
	kept := []string{title}
	for i, line := range source {
		if i == 0 {
			line = clip(line, max(room-1, 20))
		}
		if room -= len(line) + 1; room < 0 && i > 0 {
			break
		}
		kept = append(kept, line)
	}
	return strings.Join(append(kept, hint), "\n")
}
