// Package changes reviews how a workspace differs from a commit: which symbols
// changed, what that may have broken or left behind, and which tests reach them.
package changes

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/diagnostics"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

type site = attempt.Site

// A changedFile has two versions. One of them is nil if the file is new or gone.
type changedFile struct {
	path     string
	old, now *workspace.Source
}

func (f *changedFile) either() *workspace.Source { return cmp.Or(f.now, f.old) }

// A reviewer holds what the parts of one review share.
type reviewer struct {
	a       *attempt.Attempt
	files   []*changedFile
	symbols []*symbolChange
	// mustCheck and mayCheck are the files that the change is sure to concern, and that it may.
	mustCheck, mayCheck []string
	// stale is the code that still names something removed.
	stale []site
	// brokenImporters may import a file that is gone.
	brokenImporters []*workspace.Source
	// undecided are the names that may be unused, and were not searched for.
	undecided []string
}

// Answer reviews the changes since a revision, or since HEAD if that is "".
func Answer(a *attempt.Attempt, base string) (*format.Answer, error) {
	base = cmp.Or(base, "HEAD")
	head, isMergeBase, err := a.Base(base)
	if err != nil {
		return nil, err
	}
	r := &reviewer{a: a, files: changedFiles(a, head)}
	for _, f := range r.files {
		if f.either().Language != nil {
			a.Prestart(f.either().LanguageName())
		}
	}
	r.symbols = compareSymbols(r.files)
	// Tests come last, in the answer and for every budget.
	inTests := func(c *symbolChange) bool { return a.IsTest(c.either().file.Path) }
	tests := attempt.Keep(r.symbols, inTests)
	r.symbols = append(slices.DeleteFunc(r.symbols, inTests), tests...)
	r.noteUnparsed()

	review := &format.Changes{Base: base, Commit: head.Commit, MergeBase: isMergeBase, Files: r.describeFiles()}
	answer := &format.Answer{Op: format.ReviewChanges, Subject: base, Changes: review}
	// Errors matter most, so the other parts leave them half of the time.
	limited, stop := a.Within(time.Until(a.Deadline()) / 2)
	defer stop()
	r.a = limited
	review.Leftovers = r.leftovers()
	r.findBrokenImporters()
	r.checkPassedNames()
	r.findUsers()
	review.Unused = r.unused()
	if limited.OutOfTime() {
		a.Gap("time ran out, so users, leftovers or unused symbols may be missing; ask again")
	}
	r.a = a
	errors := diagnostics.Since(a, head, r.mustCheck, r.mayCheck, func() { review.Tests = r.tests() })
	review.NewErrors, review.UncheckedDependents, answer.Checked = errors.Errors, errors.Unchecked, errors.Checked
	for _, c := range r.symbols {
		if !c.isImplied {
			review.Symbols = append(review.Symbols, c.describe())
		}
	}
	fillLists(review)
	return answer, nil
}

// changedFiles leaves out ignored files, and those that are as they were. A moved file has its old path's content.
func changedFiles(a *attempt.Attempt, head *workspace.Head) []*changedFile {
	origins := diagnostics.Origins(a, head)
	isOrigin := map[string]bool{}
	for _, origin := range origins {
		isOrigin[origin] = true
	}
	var files []*changedFile
	for _, path := range head.Changed {
		f, now := &changedFile{path: path}, a.Snapshot.File(path)
		if now != nil && now.Ignored || isOrigin[path] || slices.Contains(a.Snapshot.Absent, path) {
			continue
		}
		language := a.Servers.Language(path)
		if now != nil {
			language, f.now = now.Language, load(a, now)
		}
		oldPath := cmp.Or(origins[path], path)
		if content, existed := head.Content[oldPath]; existed {
			f.old = workspace.Draft(oldPath, language, content)
		}
		isSame := f.old != nil && f.now != nil && oldPath == path && len(f.old.Bytes()) > 0 && bytes.Equal(f.old.Bytes(), f.now.Bytes())
		if f.either() != nil && !isSame {
			files = append(files, f)
		}
	}
	return files
}

// load takes a file that cannot be read for an empty one that is no code. For source code that is a gap.
func load(a *attempt.Attempt, f *workspace.File) *workspace.Source {
	if f.Language == nil {
		if s, err := f.Load(); err == nil {
			return s
		}
	} else if s := a.Load(f); s != nil {
		return s
	}
	return workspace.Draft(f.Path, nil, nil)
}

// noteUnparsed says where symbols could not be compared.
func (r *reviewer) noteUnparsed() {
	for _, f := range r.files {
		switch s := f.either(); {
		case s.Language == nil:
		case !s.Syntax().Parsed:
			r.a.Gap("symbols are not compared in a file that has no parser", f.path)
		case f.now != nil && f.now.Syntax().Damaged():
			r.a.GapIfBroken(f.now)
		}
	}
}

func (r *reviewer) describeFiles() []format.FileChange {
	var files []format.FileChange
	for _, f := range r.files {
		file := format.FileChange{Path: f.path, Change: format.Changed}
		switch {
		case f.old == nil:
			file.Change = format.Added
		case f.now == nil:
			file.Change = format.Removed
		case f.old.Path != f.path:
			file.Change, file.From = format.Moved, f.old.Path
		}
		files = append(files, file)
	}
	return files
}

// fillLists makes each list that is empty [] in JSON, and not null.
func fillLists(c *format.Changes) {
	fill(&c.Files)
	fill(&c.Symbols)
	for i := range c.Symbols {
		fill(&c.Symbols[i].Users)
	}
	fill(&c.NewErrors)
	fill(&c.Leftovers)
	fill(&c.Unused)
	fill(&c.Tests.Chosen)
	fill(&c.Tests.Commands)
	fill(&c.Tests.Unsure)
}

func fill[T any](list *[]T) {
	if *list == nil {
		*list = []T{}
	}
}
