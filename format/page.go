package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// DefaultMaxBytes is below the size at which any known host cuts a result.
const DefaultMaxBytes = 8000

// The first page shows all the likely mentions if they are few, and else a sample.
const (
	fewMentions    = 5
	sampleMentions = 3
)

// Options choose a rendering. The zero value is the default.
type Options struct {
	// Locations leaves source text out and changes nothing else.
	Locations bool
	MaxBytes  int
	// Offset skips that many lines of hits, to continue an answer that was cut.
	Offset int
	// Terminal escapes control characters in a diff too, which spoils it for git apply.
	Terminal bool
	Color    bool
}

// row is the unit of paging: one source line, or one definition.
type row struct {
	// headings are printed whenever they differ from those of the row before.
	headings [2]string
	hit      *Hit
	// inline and location are the row in each arm.
	inline, location string
	// unmarked is equal for the hits that share a row, as a read and a write on one line do.
	unmarked string
	// optional rows come last, and are the first to be left to a later page.
	optional bool
}

// document is an answer laid out, before a page is chosen.
type document struct {
	head, foot []string
	rows       []row
	// perFile adds counts per file for the rows that do not fit.
	perFile bool
}

// Text renders an answer within the byte budget. The diff of a dry run is the
// exception: it is never cut.
func Text(a *Answer, o Options) string {
	o.MaxBytes = cmp.Or(o.MaxBytes, DefaultMaxBytes)
	d := layout(a, o)
	d.head = append(d.head, a.rootLine())
	room := o.MaxBytes / 2
	for i, note := range a.Notes {
		if room < 40 {
			d.head = append(d.head, "note: "+plural(len(a.Notes)-i, "more note"))
			break
		}
		note = "note: " + clip(Escape(note), room)
		d.head, room = append(d.head, note), room-len(note)
	}
	if len(a.Suggestions) > 0 {
		d.head = append(d.head, "did you mean: "+Escape(strings.Join(a.Suggestions, ", ")))
	}
	out := d.page(o)
	if o.Color {
		out = colorize(out)
	}
	if a.Edit != nil {
		out += a.Edit.patch(o)
	}
	return out
}

// rootLine is "" when the reader can be in no doubt about the root.
func (a *Answer) rootLine() string {
	return when(a.Elsewhere || a.HasWorktrees, "root: "+Escape(a.Root))
}

// page shrinks an answer in steps: context, mentions, then rows. The hits on a
// page never depend on the arm.
func (d *document) page(o Options) string {
	rows := d.rows[min(max(o.Offset, 0), len(d.rows)):]
	if len(rows) == 0 && o.Offset > 0 {
		return lines(d.head...) + lines(fmt.Sprintf("nothing at offset %d; the last is %d", o.Offset, max(len(d.rows)-1, 0)))
	}
	essential := len(rows)
	for essential > 0 && rows[essential-1].optional {
		essential--
	}
	count := essential
	for count < len(rows) && !rows[count].hit.Unlikely {
		count++
	}
	if count > essential+fewMentions {
		count = essential + sampleMentions
	}
	if essential == 0 && o.Offset > 0 {
		count = len(rows)
	}
	const hintRoom = 70
	room := o.MaxBytes - len(lines(d.head...)) - len(lines(d.foot...))
	if count < len(rows) || fitting(rows, room) < count {
		room -= hintRoom
	}
	var files string
	if fitting(rows, room) < essential && d.perFile {
		count = max(fitting(rows, room*3/4), 1)
		files = countsPerFile(rows[min(count, essential):essential], room/4)
	} else {
		count = min(count, max(fitting(rows, room), 1))
	}

	foot := d.foot
	if rest := len(rows) - count; rest > 0 {
		noun := rows[count].nounForRest()
		foot = slices.Concat([]string{fmt.Sprintf("%s: repeat with offset=%d", plural(rest, noun), o.Offset+count), files}, foot)
	}
	body := write(rows[:count], o.Locations, !o.Locations)
	if len(body) > room-len(files) {
		if plain := write(rows[:count], o.Locations, false); plain != body {
			if body = plain; len(body)+hintRoom/2 < room-len(files) {
				foot = append(slices.Clip(foot), "context left out to fit")
			}
		}
	}
	return lines(d.head...) + body + lines(foot...)
}

// nounForRest says what the rows from this one on are.
func (r row) nounForRest() string {
	switch {
	case !r.optional:
		return "more line"
	case r.hit.Unlikely:
		return "unlikely mention"
	}
	return "more mention"
}

// fitting counts the leading rows that fit in either arm.
func fitting(rows []row, room int) int {
	var headings [2]string
	for i, r := range rows {
		if room -= len(r.newHeadings(&headings)) + max(len(r.inline), len(r.location)) + 1; room < 0 {
			return i
		}
	}
	return len(rows)
}

func (r row) newHeadings(last *[2]string) string {
	before := *last
	*last = r.headings
	switch {
	case before[0] != r.headings[0]:
		return lines(r.headings[:]...)
	case before[1] != r.headings[1]:
		return lines(r.headings[1])
	}
	return ""
}

// write merges overlapping context as grep does.
func write(rows []row, locations, context bool) string {
	var b strings.Builder
	var headings [2]string
	printed := 0 // the last line printed of the run of rows in one file
	follows := func(i int) bool {
		return i > 0 && i < len(rows) && rows[i].hit != nil && rows[i-1].hit != nil && rows[i].headings == rows[i-1].headings &&
			rows[i].hit.Path == rows[i-1].hit.Path && rows[i].hit.Line > rows[i-1].hit.Line
	}
	for i, r := range rows {
		heading := r.newHeadings(&headings)
		b.WriteString(heading)
		if locations && r.location != "" {
			b.WriteString(r.location + "\n")
			continue
		}
		h := r.hit
		if !context || h == nil || len(h.Before)+len(h.After) == 0 {
			b.WriteString(r.inline + "\n")
			continue
		}
		if !follows(i) {
			printed = -1
		}
		if i > 0 && heading == "" && h.Line-len(h.Before) > printed+1 {
			b.WriteString("--\n")
		}
		for j, text := range h.Before {
			if line := h.Line - len(h.Before) + j; line > printed {
				fmt.Fprintf(&b, "%s-%d- %s\n", Escape(h.Path), line, Escape(text))
			}
		}
		b.WriteString(r.inline + "\n")
		printed = h.Line
		for _, text := range h.After {
			if follows(i+1) && printed+1 >= rows[i+1].hit.Line {
				break
			}
			printed++
			fmt.Fprintf(&b, "%s-%d- %s\n", Escape(h.Path), printed, Escape(text))
		}
	}
	return b.String()
}

func countsPerFile(rows []row, room int) string {
	counts := map[string]int{}
	var paths []string
	for _, r := range rows {
		if counts[r.hit.Path]++; counts[r.hit.Path] == 1 {
			paths = append(paths, r.hit.Path)
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return counts[b] - counts[a] })
	for i, path := range paths {
		paths[i] = fmt.Sprintf("%s (%d)", Escape(path), counts[path])
	}
	if len(paths) == 0 || room < 40 {
		return ""
	}
	return list("they are in: ", paths, room)
}

// list joins as many items as fit, and counts the rest.
func list(label string, items []string, room int) string {
	const countRoom = len(", and 100000 more\n")
	room -= len(label) + countRoom
	for i, item := range items {
		if room -= len(item) + len(", "); room < 0 {
			return label + strings.Join(append(items[:i:i], fmt.Sprintf("and %d more", len(items)-i)), ", ")
		}
	}
	return label + strings.Join(items, ", ")
}
