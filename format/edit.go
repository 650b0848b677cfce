package format

import (
	"fmt"
	"strings"
)

// mostChangedLines is how many lines of a rename are shown. They are all much alike.
const mostChangedLines = 20

// layoutEdit offers no offset, since repeating the call could edit again. It
// points to a search instead.
func layoutEdit(a *Answer, o Options) *document {
	e := a.Edit
	var hits []*Hit
	for _, r := range a.Results {
		hits = append(hits, all(r.Hits)...)
	}
	others, counted := e.withoutReview(hits), ""
	if e.Declined == "" {
		others, counted = withoutUnrelated(others)
	}

	// Rows are cut from the end, so the review list goes first.
	d := &document{}
	d.addReview(e)
	reviewRows := len(d.rows)
	d.addProblems(all(e.NewErrors), "new errors:")
	d.add(others, [2]string{e.othersHeading(len(others))}, func(h *Hit) string { return tags(string(h.Verdict), h.Target, h.Note) })

	first := e.reviewCount() + outcome(a, o)
	if a.Op == Rename && e.Declined == "" {
		first += "; " + plural(len(hits), "occurrence") + " of the old name left"
	}
	hint := reviewHint(a, others)
	room := o.MaxBytes*3/4 - len(lines(first, counted, hint)) - min(len(lines(a.Notes...)), o.MaxBytes/2)
	room -= len(lines(a.rootLine()))
	if reviewRows > 0 {
		// The last quarter of a small budget is too little for the lines on what was cut.
		const moreRoom = 90
		room -= max(moreRoom+o.MaxBytes/6-o.MaxBytes/4, 0)
	}
	changed := e.changedFiles(o.MaxBytes / 3)
	if fitting(d.rows, room-len(lines(changed))) < reviewRows {
		changed = e.changedFiles(0) // The names give way to the review list.
	}
	room -= len(lines(changed))
	if fit := fitting(d.rows, room); fit < len(d.rows) {
		more := plural(len(d.rows)-fit, "more line") + when(fit < reviewRows, fmt.Sprintf(" (%d to review)", reviewRows-fit))
		d.foot = []string{
			more + ": to see them, search for the name" + when(len(e.NewErrors) > 0, " and get diagnostics"),
			countsPerFile(d.rows[fit:], o.MaxBytes/6),
		}
		d.rows = d.rows[:fit]
	} else if d.addChangedLines(e, room) {
		changed = e.changedFiles(0) // The lines name every file.
	}
	for i := range d.rows {
		d.rows[i].optional = false
	}
	d.head = []string{first, changed}
	d.foot = append(d.foot, counted, hint)
	return d.sameInBothArms()
}

// withoutUnrelated takes out the hits that a reader need not look at, and counts them in a line.
func withoutUnrelated(hits []*Hit) (kept []*Hit, counted string) {
	others, mentions := 0, 0
	for _, h := range hits {
		switch {
		case h.Verdict == Other:
			others++
		case h.Verdict == Mention && h.Unlikely:
			mentions++
		default:
			kept = append(kept, h)
		}
	}
	counts := tags(countVerdict(others, Other), when(mentions > 0, plural(mentions, "unlikely mention")))
	return kept, when(counts != "", "left and not shown: "+counts)
}

// addChangedLines adds as many as fit after the other rows, and reports whether that was all.
func (d *document) addChangedLines(e *Edit, room int) bool {
	if len(e.Changed) == 0 {
		return false
	}
	before := len(d.rows)
	changed := mostUsefulFirst(all(e.Changed))
	heading := "changed lines:"
	if len(changed) > mostChangedLines {
		changed, heading = changed[:mostChangedLines], fmt.Sprintf("some of the %d changed lines:", len(changed))
	}
	d.add(changed, [2]string{heading}, func(*Hit) string { return "" })
	d.sameInBothArms()
	d.rows = d.rows[:max(fitting(d.rows, room), before)]
	return len(d.rows)-before == len(e.Changed)
}

// outcome says what was done, and what is known of new errors.
func outcome(a *Answer, o Options) string {
	e := a.Edit
	summary := Escape(e.Summary)
	newErrors := plural(len(e.NewErrors), "new error")
	switch {
	case e.Declined != "":
		return "declined, nothing changed: " + clip(Escape(e.Declined), o.MaxBytes/3)
	case !e.Applied:
		return "dry run, nothing written: " + summary
	case a.Op == Undo:
		return summary + "; not checked for errors"
	case !e.Verified:
		return summary + "; " + tags(when(len(e.NewErrors) > 0, newErrors), "NOT fully checked for errors")
	case len(e.NewErrors) == 0:
		return summary + "; no new errors"
	}
	return summary + "; " + newErrors
}

// othersHeading stands above the hits that are not in the review list.
func (e *Edit) othersHeading(count int) string {
	if e.Declined == "" {
		return fmt.Sprintf("left unchanged (%d):", count)
	}
	return when(len(e.Review) > 0, fmt.Sprintf("in the way (%d):", count))
}

// changedFiles names as many files as fit in room. It is "" if nothing was written.
func (e *Edit) changedFiles(room int) string {
	if !e.Applied {
		return ""
	}
	label := plural(len(e.Files), "file") + " changed"
	if room == 0 {
		return label + " (" + e.lineCounts() + ")"
	}
	var changed []string
	for _, f := range e.Files {
		changed = append(changed, f.describe())
	}
	return list(label+": ", changed, room) + " (" + e.lineCounts() + ")"
}

func (f ChangedFile) describe() string {
	name := Escape(f.Path)
	numbers := strings.ReplaceAll(strings.Trim(fmt.Sprint(f.Lines), "[]"), " ", ",")
	switch {
	case f.Created:
		return name + " (new)"
	case f.Deleted:
		return name + " (removed)"
	case f.From != "":
		return name + when(numbers != "", ":"+clip(numbers, 60)) + " (moved)"
	}
	return name + ":" + clip(numbers, 60)
}

// lineCounts lets a reader see at once that an edit took more than it should.
func (e *Edit) lineCounts() string {
	removed, added := 0, 0
	for _, f := range e.Files {
		removed += f.Removed
		added += f.Added
	}
	return fmt.Sprintf("%s removed, %d added", plural(removed, "line"), added)
}

// patch is byte for byte what git apply needs, except on a terminal.
func (e *Edit) patch(o Options) string {
	diff := e.Diff
	if e.DiffBytes != nil {
		diff = string(e.DiffBytes)
	}
	if o.Terminal {
		return escapeLines(diff)
	}
	return diff
}
