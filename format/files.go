package format

import (
	"fmt"
	"path"
	"strings"
)

// The layouts in this file are the same in both arms.

func (d *document) sameInBothArms() *document {
	for i := range d.rows {
		d.rows[i].location = ""
	}
	return d
}

func layoutSearch(a *Answer) *document {
	d := &document{perFile: true}
	var hits []*Hit
	for _, r := range a.Results {
		hits = append(hits, all(r.Hits)...)
	}
	d.head = a.headline(tally(hits, "match"))
	d.add(hits, [2]string{}, func(h *Hit) string {
		return strings.TrimSpace(when(h.Verdict == Declaration, "declaration ") + when(h.Container != "", "in "+h.Container))
	})
	return d.sameInBothArms()
}

func layoutOutline(a *Answer) *document {
	d := &document{}
	symbols := 0
	for _, r := range a.Results {
		symbols += len(r.Hits)
		if r.Symbol.Path == a.Subject {
			for _, h := range all(r.Hits) {
				d.rows = append(d.rows, row{inline: fmt.Sprintf("%s%d-%d %s%s",
					strings.Repeat("  ", h.Depth), h.StartLine, h.EndLine, Escape(h.Text), when(h.Abstract, " [abstract]"))})
			}
			continue
		}
		d.rows = append(d.rows, row{inline: symbolsLine(r)})
	}
	summary := plural(symbols, "symbol")
	if len(a.Results) != 1 || a.Results[0].Symbol.Path != a.Subject {
		summary = plural(len(a.Results), "file") + ", " + plural(symbols, "top-level symbol")
	}
	d.head = a.headline(a.subject() + ": " + summary)
	return d
}

// layoutMap gives each package a line. Files with no symbols share the last one.
func layoutMap(a *Answer) *document {
	d := &document{}
	headings := map[string]string{
		"package": "main packages and their main symbols (with how many source files import each):", "folder": "folders:", "file": "files:",
	}
	var plainFiles []string
	for _, r := range a.Results {
		if r.Symbol.Kind == "file" && len(r.Hits) == 0 {
			plainFiles = append(plainFiles, path.Base(r.Symbol.Path))
		} else {
			d.rows = append(d.rows, row{headings: [2]string{headings[r.Symbol.Kind]}, inline: symbolsLine(r)})
		}
	}
	if len(plainFiles) > 0 {
		d.rows = append(d.rows, row{headings: [2]string{headings["file"]}, inline: Escape(list("", plainFiles, 600))})
	}
	d.head = a.headline(a.subject() + ": a map, since there are too many files to list")
	return d
}

// symbolsLine names a file or package, and its symbols.
func symbolsLine(r Result) string {
	var names []string
	for _, h := range r.Hits {
		if h.Importers > 0 {
			names = append(names, fmt.Sprintf("%s (%d)", h.Target, h.Importers))
		} else {
			names = append(names, fmt.Sprintf("%s:%d", h.Target, h.Line))
		}
	}
	return Escape(list(r.Symbol.Name+when(len(names) > 0, ": "), names, 400))
}

func layoutRead(a *Answer, o Options) *document {
	d := &document{head: a.headline("cannot read " + a.subject())}
	for _, r := range a.Results {
		d.head = []string{Escape(r.Symbol.Name)}
		for _, h := range r.Hits {
			d.rows = append(d.rows, row{inline: fmt.Sprintf("%d: %s", h.Line, clip(Escape(h.Text), o.MaxBytes/2))})
		}
	}
	return d
}

func layoutDiagnostics(a *Answer) *document {
	d := &document{perFile: true}
	var errors, warnings []*Hit
	for _, r := range a.Results {
		errors, warnings = append(errors, pick(r.Hits, Error)...), append(warnings, pick(r.Hits, Warning)...)
	}
	byAge := map[Age][]*Hit{}
	for _, h := range errors {
		byAge[h.Age] = append(byAge[h.Age], h)
	}
	summary := a.countErrors(byAge)
	summary = tags(summary, when(len(warnings) > 0, plural(len(warnings), "warning"))) + " in " + plural(a.Checked, "checked file")
	if a.Checked == 0 {
		summary = "no file was checked"
	}
	d.head = a.headline(summary)
	d.addProblems(append(byAge[""], byAge[AgeNew]...), "")
	d.addProblems(byAge[AgeUnknown], "new or old:")
	d.addProblems(byAge[AgeOld], "already at HEAD:")
	d.addProblems(warnings, when(len(byAge[AgeUnknown])+len(byAge[AgeOld]) > 0, "warnings:"))
	return d
}

// layoutRecheck offers no offset, since nobody can repeat a hook.
func layoutRecheck(a *Answer, o Options) *document {
	d := &document{}
	for _, r := range a.Results {
		d.addProblems(all(r.Hits), "")
	}
	d.head = []string{"lspbridge: " + plural(len(d.rows), "new error") + " after this edit"}
	if fit := fitting(d.rows, o.MaxBytes/3); fit < len(d.rows) {
		d.foot = []string{plural(len(d.rows)-fit, "more error") + "; lspbridge diagnostics lists them", countsPerFile(d.rows[fit:], o.MaxBytes/8)}
		d.rows = d.rows[:fit]
	}
	return d
}

// countErrors says "no" only of what is known: "2 new errors, 5 old", "no errors".
func (a *Answer) countErrors(byAge map[Age][]*Hit) string {
	fresh, unknown := len(byAge[AgeNew]), len(byAge[AgeUnknown])
	old := when(a.OldErrors > 0, fmt.Sprintf("%d old", a.OldErrors))
	switch {
	case unknown > 0:
		return tags(when(fresh > 0, plural(fresh, "new error")), plural(unknown, "error")+" of unknown age", old)
	case fresh == 0 && old != "" && a.Complete:
		return tags("no new errors", old)
	case fresh > 0 || old != "":
		return tags(plural(fresh, "new error"), old)
	case len(byAge[""]) == 0 && a.Complete:
		return "no errors"
	}
	return plural(len(byAge[""]), "error")
}

func (d *document) addProblems(hits []*Hit, heading string) {
	for _, h := range hits {
		message := clip(Escape(strings.Join(strings.Fields(h.Note), " ")), 400)
		d.rows = append(d.rows, row{headings: [2]string{heading}, hit: h, inline: fmt.Sprintf("%s:%d:%d: %s: %s\n    %s",
			Escape(h.Path), h.Line, h.Column, h.Verdict, message, Escape(strings.TrimSpace(h.Text)))})
	}
}
