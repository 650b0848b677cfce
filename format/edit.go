package format

import (
	"fmt"
	"strings"
)

// layoutEdit offers no offset, since repeating the call could edit again. It
// points to a search instead.
func layoutEdit(a *Answer, o Options) *document {
	e := a.Edit
	d := &document{}
	var hits []*Hit
	for _, r := range a.Results {
		hits = append(hits, all(r.Hits)...)
	}
	heading := fmt.Sprintf("left unchanged (%d):", len(hits))
	switch {
	case e.Declined != "":
		d.head, heading = []string{"declined, nothing changed: " + clip(Escape(e.Declined), o.MaxBytes/3)}, ""
	case e.Applied:
		check := plural(len(e.NewErrors), "new error")
		if !e.Verified {
			check = tags(when(len(e.NewErrors) > 0, check), "NOT fully checked for errors")
		} else if len(e.NewErrors) == 0 {
			check = "no new errors"
		}
		d.head = []string{Escape(e.Summary) + "; " + check}
	default:
		d.head = []string{"dry run, nothing written: " + Escape(e.Summary)}
	}
	if a.Op == Rename && e.Declined == "" {
		d.head[0] += "; " + plural(len(hits), "occurrence") + " of the old name left"
	}
	if e.Applied {
		var changed []string
		for _, f := range e.Files {
			changed = append(changed, Escape(f.Path)+":"+clip(strings.ReplaceAll(strings.Trim(fmt.Sprint(f.Lines), "[]"), " ", ","), 60))
		}
		d.head = append(d.head, list(plural(len(e.Files), "file")+" changed: ", changed, o.MaxBytes/3)+" ("+e.lineCounts()+")")
	}
	d.addProblems(all(e.NewErrors), "new errors:")
	d.add(hits, [2]string{heading}, func(h *Hit) string { return tags(string(h.Verdict), h.Target, h.Note) })
	for i := range d.rows {
		d.rows[i].mention = false
	}
	if fit := fitting(d.rows, o.MaxBytes*3/4-len(lines(d.head...))-min(len(lines(a.Notes...)), o.MaxBytes/2)); fit < len(d.rows) {
		d.foot = []string{
			plural(len(d.rows)-fit, "more line") + ": to see them, search for the name" + when(len(e.NewErrors) > 0, " and get diagnostics"),
			countsPerFile(d.rows[fit:], o.MaxBytes/6),
		}
		d.rows = d.rows[:fit]
	}
	return d.sameInBothArms()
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
