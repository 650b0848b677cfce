// Package diagnostics answers which errors and warnings some files have, and which
// errors are new since an edit or since git's HEAD.
package diagnostics

import (
	"fmt"
	"slices"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// Answer checks a file or a folder. With no path it checks the files that differ
// from git's HEAD, and those that depend on them.
func Answer(a *attempt.Attempt, name string) (*format.Answer, error) {
	if name == "" {
		return sinceHead(a)
	}
	files, err := a.Under(name)
	if err != nil {
		return nil, err
	}
	files = attempt.Keep(files, func(f *workspace.File) bool { return f.Language != nil })
	if len(files) == 0 {
		a.Gap("there is no source code at " + name)
	}
	c := newProjectChecker(a)
	c.checksImport = nil
	if len(files) > 1 {
		files = withoutBundles(a, c.withoutSkipped(files, name))
	}
	c.check(files[:min(len(files), maxFiles)])
	c.noteSettings()
	if len(files) > maxFiles {
		a.Gap(fmt.Sprintf("at most %d files are checked at once; give a smaller folder", maxFiles), pathsOf(files[maxFiles:])...)
	}
	return newAnswer(name, append(c.errors, c.warnings...), len(c.checked)), nil
}

func newAnswer(name string, hits []format.Hit, checked int) *format.Answer {
	result := format.Result{Symbol: format.Symbol{Name: name, Kind: "path", Path: name}, Hits: hits}
	return &format.Answer{Op: format.Diagnostics, Subject: name, Checked: checked, Results: []format.Result{result}}
}

func sinceHead(a *attempt.Attempt) (*format.Answer, error) {
	head, err := a.Changed()
	if err != nil {
		return nil, attempt.Miss("%w, so there is no HEAD to compare with; give a file or folder", err)
	}
	if head.Unread != nil {
		a.Gap("what depended on HEAD's files is not fully known: " + head.Unread.Error())
	}
	a.GapForAbsentDependents(head.Changed)
	changes := changesSince(a, head)
	files := attempt.Keep(filesAt(a, head.Changed), func(f *workspace.File) bool { return !f.Ignored })
	changedFiles := len(files)
	files = append(files, imports.Dependents(a.Snapshot, changes)...)
	isSource := func(change imports.Change) bool { return change.Language != nil }
	if len(files) == 0 && slices.ContainsFunc(changes, isSource) {
		a.Note("no file depends on the deleted ones; give a path to check others")
	} else if len(files) == 0 {
		a.Note("no source file differs from git HEAD; give a path to check others")
	}
	c := newProjectChecker(a)
	c.builds = buildsOf(a, changes)
	c.checkNearest(withoutBundles(a, slices.Concat(files[:changedFiles], c.passClean(files[changedFiles:], Edit{}))))
	c.noteSettings()
	noteUnchecked(a, files[:changedFiles])

	isChanged := func(h format.Hit) bool {
		_, found := slices.BinarySearch(head.Changed, h.Path)
		return found
	}
	built := a.Servers.BuiltPackages(a.Snapshot, head.Changed, c.tried)
	for _, b := range built {
		if b.IsOutdated {
			a.Gap(b.Advice())
		}
	}
	byAge := sortByAge(a, head, changes, built, c.errors)
	old := byAge[format.AgeOld]
	listed := attempt.Keep(old, isChanged)
	if len(listed) < len(old) {
		a.Note("old errors in unchanged files are only counted; give a path to list them")
	}
	answer := newAnswer("", slices.Concat(byAge[format.AgeNew], byAge[format.AgeUnknown], listed, attempt.Keep(c.warnings, isChanged)), len(c.checked))
	answer.OldErrors = len(old)
	return answer, nil
}

// checkNearest leaves half of the time for checking HEAD.
func (c *checker) checkNearest(files []*workspace.File) {
	stop := time.Now().Add(time.Until(c.a.Deadline()) / 2)
	first := min(batchSize, len(files))
	c.check(files[:first])
	left := c.checkUntil(stop, batchSize, files[first:])
	if len(left) == 0 {
		return
	}
	advice := "time ran out, so ask again or give a folder"
	if len(c.tried) == maxFiles {
		advice = "that is the limit, so give a folder for more"
	}
	all := len(c.passed) + len(files)
	c.a.Gap(fmt.Sprintf("only the nearest %d of %d changed and dependent files were checked; %s", all-len(left), all, advice), pathsOf(left)...)
}

func changesSince(a *attempt.Attempt, head *workspace.Head) []imports.Change {
	var changes []imports.Change
	for _, path := range head.Changed {
		change := imports.Change{Path: path, Language: a.Servers.Language(path), Before: head.Content[path]}
		f := a.Snapshot.File(path)
		if f != nil && f.Ignored {
			continue
		}
		if f != nil {
			change.After = contentOf(f)
		}
		changes = append(changes, change)
	}
	return changes
}

// contentOf takes an unreadable file for an empty one. If it is source code, its
// check reports the failure.
func contentOf(f *workspace.File) []byte {
	s, err := f.Load()
	if err != nil {
		return []byte{}
	}
	return s.Bytes()
}
