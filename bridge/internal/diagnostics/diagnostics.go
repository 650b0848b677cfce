// Package diagnostics answers which errors and warnings some files have.
package diagnostics

import (
	"fmt"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient"
)

// maxFiles bounds one question.
const maxFiles = 500

// Answer checks a file or a folder, or with no path the files that differ from git's HEAD.
func Answer(a *attempt.Attempt, name string) (*format.Answer, error) {
	files, err := filesToCheck(a, name)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 && name == "" {
		a.Note("no source file differs from git HEAD; give a path to check others")
	} else if len(files) == 0 {
		a.Gap("there is no source code at " + name)
	}
	hits, checked := check(a, files)
	isError := func(h format.Hit) bool { return h.Verdict == format.Error }
	hits = append(attempt.Keep(hits, isError), slices.DeleteFunc(hits, isError)...)
	result := format.Result{Symbol: format.Symbol{Name: name, Kind: "path", Path: name}, Hits: hits}
	return &format.Answer{Op: format.Diagnostics, Subject: name, Checked: checked, Results: []format.Result{result}}, nil
}

func filesToCheck(a *attempt.Attempt, name string) ([]*workspace.File, error) {
	if name == "" {
		files, err := a.Changed()
		if err != nil {
			return nil, attempt.Miss("%w, so there is no HEAD to compare with; give a file or folder", err)
		}
		return files, nil
	}
	files, err := a.Under(name)
	return attempt.Keep(files, func(f *workspace.File) bool { return f.Language != nil }), err
}

// check returns the errors and warnings of files, and how many a server checked.
func check(a *attempt.Attempt, files []*workspace.File) (hits []format.Hit, checked int) {
	for i, f := range files {
		if i >= maxFiles {
			a.Gap(fmt.Sprintf("at most %d files are checked at once; give a smaller folder", maxFiles), f.Path)
			continue
		}
		s := a.Load(f)
		if s == nil {
			continue
		}
		if len(files) > 1 && s.IsBundle() {
			a.Note("%s is minified, so it is checked only when asked for alone", s.Path)
			continue
		}
		found, ok := a.Diagnostics(s)
		if ok {
			checked++
			hits = append(hits, describe(a, s, found)...)
		}
	}
	return hits, checked
}

func describe(a *attempt.Attempt, s *workspace.Source, found []lspclient.Diagnostic) []format.Hit {
	slices.SortStableFunc(found, func(x, y lspclient.Diagnostic) int { return x.Offset - y.Offset })
	var hits []format.Hit
	for _, d := range slices.Compact(found) {
		if verdict := format.Verdict(d.Severity); verdict == format.Error || verdict == format.Warning {
			h := a.Hit(attempt.SiteAt(s, d.Offset), verdict)
			h.Note = d.Message
			hits = append(hits, h)
		}
	}
	return hits
}
