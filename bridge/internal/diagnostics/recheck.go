package diagnostics

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file finds the errors that another tool's edit has caused, within a few seconds.
// Nobody checked the files beforehand, and a second server would be too slow to start. So
// where there are errors now, the running server is shown the old text and asked again.

// Recheck returns the errors that are new since some files had earlier content. The
// content is nil for a new file. It asks only servers that are running.
func Recheck(a *attempt.Attempt, earlier []attempt.Version, last *LastCheck) (*format.Answer, *LastCheck) {
	began, total := time.Now(), time.Until(a.Deadline())
	var changes []imports.Change
	var edited []*workspace.File
	for _, v := range earlier {
		change := imports.Change{Path: v.Path, Language: a.Servers.Language(v.Path), Before: v.Content}
		if f := a.Snapshot.File(v.Path); f != nil {
			change.After, edited = contentOf(f), append(edited, f)
		}
		changes = append(changes, change)
	}
	now := newChecker(a)
	now.checksImport = touchedBy(changes)
	var dependents []*workspace.File
	attempt.Together(
		func() { now.check(attempt.Keep(edited, func(f *workspace.File) bool { return isQuickToCheck(a, f) })) },
		func() { dependents = likeliestFirst(a, imports.Dependents(a.Snapshot, changes), changes) },
	)

	// The second look at the files with errors is quicker than the first, so it gets less time.
	stop := began.Add(total * 2 / 3)
	limited, cancel := a.Within(time.Until(stop))
	defer cancel()
	now.a = limited
	for batch := range slices.Chunk(dependents, dependentsStep) {
		if limited.OutOfTime() || len(now.tried) >= maxFiles {
			break
		}
		now.check(attempt.Keep(batch, func(f *workspace.File) bool { return isQuickToCheck(a, f) }))
	}
	if left := attempt.Keep(dependents, func(f *workspace.File) bool { return !now.checked[f.Path] }); len(left) > 0 {
		a.Gap("some files that depend on the edit were not checked; lspbridge diagnostics goes further")
	}

	before := errorsBefore(a, changes, now.errors, last.before(a, changes))
	fresh := NewErrors(before, now.inspection(), func(text string) string { return text })
	for i := range fresh {
		fresh[i].Age = format.AgeNew
	}
	answer := newAnswer("", fresh, len(now.checked))
	answer.Op = format.Recheck
	return answer, &LastCheck{a.Snapshot, a.Servers.Epoch(), a.OwnVersion, now.inspection()}
}

// touchedBy chooses the imports that are new, or that lead to a changed file. Their check
// reads the disk and cannot be rewound, so any other that is broken would seem newly so.
func touchedBy(changes []imports.Change) importFilter {
	return func(importer *workspace.Source, imported source.Import, module string) bool {
		return slices.ContainsFunc(changes, func(c imports.Change) bool {
			if c.Path == importer.Path {
				return !bytes.Contains(c.Before, importer.Bytes()[imported.Start:imported.End])
			}
			return c.Path == module || c.Path == module+path.Ext(c.Path)
		})
	}
}

// isQuickToCheck is false of a file whose server would have to start.
func isQuickToCheck(a *attempt.Attempt, f *workspace.File) bool {
	isRunning := a.Servers.OwnVersionReady(f.LanguageName()) || !a.OwnVersion && a.Servers.Ready(f.LanguageName())
	if f.Language == nil || f.Ignored || !isRunning {
		return false
	}
	s := a.Load(f)
	return s != nil && !s.IsBundle() && a.View(s).IsDefault()
}

// likeliestFirst moves up the dependents that spell the name of a declaration that has changed.
func likeliestFirst(a *attempt.Attempt, dependents []*workspace.File, changes []imports.Change) []*workspace.File {
	const mostNames = 10
	if len(dependents) <= dependentsStep {
		return dependents
	}
	var names []string
	for _, change := range changes {
		names = append(names, changedNames(change)...)
	}
	spellsOne := map[*workspace.File]bool{}
	for _, name := range names[:min(len(names), mostNames)] {
		for _, m := range a.Matches(name) {
			spellsOne[m.File] = true
		}
	}
	isLikely := func(f *workspace.File) bool { return spellsOne[f] }
	return append(attempt.Keep(dependents, isLikely), slices.DeleteFunc(dependents, isLikely)...)
}

// changedNames returns the innermost declarations whose text is no longer in the file.
func changedNames(change imports.Change) []string {
	var names []string
	// Members come after their parents, so going backwards meets them first.
	var explained source.Span
	for _, d := range slices.Backward(change.Language.Parse(change.Path, change.Before).Outline) {
		text := change.Before[d.Start:min(d.End, len(change.Before))]
		if d.Contains(explained.Start) && explained.End > 0 {
			text = change.Before[d.Start:max(d.HeaderEnd, d.Start)]
		}
		if d.Rank == source.Named && !bytes.Contains(change.After, text) {
			names, explained = append(names, d.Name), d.Span
		}
	}
	return names
}

// errorsBefore checks the files that have errors now, as they were before some changes.
// It skips those that are known already.
func errorsBefore(a *attempt.Attempt, changes []imports.Change, errors []format.Hit, known Inspection) Inspection {
	before := newChecker(a)
	before.errors = slices.Clone(known.Errors)
	maps.Copy(before.checked, known.Checked)
	earlier := map[string][]attempt.Version{}
	for _, change := range changes {
		if change.Before == nil {
			before.checked[change.Path] = true
		} else {
			language := change.Language.Name()
			earlier[language] = append(earlier[language], attempt.Version{Path: change.Path, Content: change.Before})
		}
	}
	faulty := map[string][]*workspace.Source{}
	for i, h := range errors {
		if before.checked[h.Path] || i > 0 && errors[i-1].Path == h.Path {
			continue
		}
		if s := a.Load(a.Snapshot.File(h.Path)); s != nil {
			faulty[s.LanguageName()] = append(faulty[s.LanguageName()], s)
		}
	}
	for language, files := range faulty {
		if earlier[language] == nil { // A server cannot be shown that a new file is absent.
			continue
		}
		for s, problems := range a.DiagnosticsWith(earlier[language], files) {
			before.checked[s.Path] = true
			before.describe(s, problems)
		}
	}
	inspection := before.inspection()
	inspection.Errors = slices.DeleteFunc(inspection.Errors, func(h format.Hit) bool { return namesDeleted(h.Note, changes) })
	return inspection
}

// namesDeleted reports whether a message names a module that has been deleted. A server
// may look for imports on disk, and then misses the module even when it is shown the text.
func namesDeleted(message string, changes []imports.Change) bool {
	return slices.ContainsFunc(changes, func(c imports.Change) bool {
		if c.After != nil || c.Before == nil {
			return false
		}
		name := attempt.Last(c.Language.ModulePath(c.Path, &source.File{}))
		return name != "" && source.Words([]byte(message), name) != nil
	})
}
