package diagnostics

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file finds the new errors for the review of a change. In a large project most files
// depend on most others, so it checks those that use what changed, and says what it left out.

const (
	// allBytes is the size up to which a few dependents are all checked.
	allBytes = 400 << 10
	// likelyBytes bounds the files that are checked because they use a symbol whose signature is as it was.
	likelyBytes = 100 << 10
)

// Review is what is known of the errors since a commit.
type Review struct {
	// Errors are new, or of unknown age.
	Errors  []format.Hit
	Checked int
	// Unchecked counts the files that depend on the change, and were left out.
	Unchecked int
}

// Since checks the changed files and those that must be, such as the users of a changed signature. If few
// others depend on the change it checks those too, and otherwise the smallest of the likely ones.
//
// Meanwhile runs during that check. It has returned before any server is shown earlier text.
func Since(a *attempt.Attempt, head *workspace.Head, must, likely []string, meanwhile func()) Review {
	a.GapForAbsentDependents(head.Changed)
	changes := changesSince(a, head)
	c := newChecker(a)
	c.builds = buildsOf(a, changes)
	canRewind := len(c.builds) == 0 && !slices.ContainsFunc(changes, func(change imports.Change) bool { return needsCopy(a, change) })
	if canRewind {
		c.checksImport = touchedBy(changes)
	} else {
		c.checkOf = a.Servers.Checks()
	}
	changed := attempt.Keep(filesAt(a, head.Changed), func(f *workspace.File) bool { return !f.Ignored })
	var dependents, chosen, left []*workspace.File
	attempt.Together(meanwhile, func() {
		dependents = c.passClean(imports.Dependents(a.Snapshot, changes), Edit{})
		chosen = withoutBundles(a, worthChecking(dependents, must, likely))
		// Half of the time is left for checking the earlier versions.
		left = c.checkUntil(time.Now().Add(time.Until(a.Deadline())/2), batchSize, slices.Concat(withoutBundles(a, changed), chosen))
	})
	if len(left) > 0 {
		a.Gap("some files that the change touches or may break were not checked for errors; run diagnostics on them", pathsOf(left)...)
	}
	noteUnchecked(a, changed)
	built := a.Servers.BuiltPackages(a.Snapshot, head.Changed, c.tried)
	for _, b := range built {
		if b.IsOutdated {
			a.Gap(b.Advice())
		}
	}
	var before Inspection
	if canRewind {
		before = inspectRewound(a, head, changes, c.errors)
	} else {
		before = inspectHead(a, head, changes, c.errors)
	}
	byAge := compareAges(before, built, c.errors)
	if len(byAge[format.AgeUnknown]) > 0 {
		a.Gap("it is not known whether some errors are new")
	}
	return Review{Errors: slices.Concat(byAge[format.AgeNew], byAge[format.AgeUnknown]), Checked: len(c.checked), Unchecked: len(dependents) - len(chosen)}
}

func worthChecking(dependents []*workspace.File, must, likely []string) []*workspace.File {
	size := int64(0)
	for _, f := range dependents {
		size += f.Size()
	}
	if len(dependents) <= fewDependents && size <= allBytes {
		return dependents
	}
	isAmong := func(paths []string) func(*workspace.File) bool {
		paths = slices.Sorted(slices.Values(paths))
		return func(f *workspace.File) bool {
			_, found := slices.BinarySearch(paths, f.Path)
			return found
		}
	}
	chosen := attempt.Keep(dependents, isAmong(must))
	others := slices.DeleteFunc(attempt.Keep(dependents, isAmong(likely)), isAmong(must))
	slices.SortStableFunc(others, func(x, y *workspace.File) int { return cmp.Compare(x.Size(), y.Size()) })
	size = 0
	for _, f := range others {
		if size += f.Size(); size <= likelyBytes {
			chosen = append(chosen, f)
		}
	}
	return chosen
}

// needsCopy is true of a change that a running server cannot be made to forget: one to
// settings, or to which files there are.
func needsCopy(a *attempt.Attempt, change imports.Change) bool {
	if change.Language != nil {
		return change.After == nil || change.Before == nil && change.Language.Traits().FolderModules
	}
	return slices.ContainsFunc(a.Snapshot.Code(), func(f *workspace.File) bool {
		linker, ok := f.Language.(lang.Linker)
		return ok && linker.AlsoLinks(change.Path)
	})
}

// rewoundMemories is apart from headMemories, since another server may have found those errors.
var rewoundMemories workspace.Attached[workspace.Workspace, *headMemory]

// inspectRewound is [inspectHead] by showing the running server the earlier text. A new file is shown empty.
func inspectRewound(a *attempt.Attempt, head *workspace.Head, changes []imports.Change, errors []format.Hit) Inspection {
	memory := rewoundMemories.Get(a.Workspace, func() *headMemory { return &headMemory{} })
	var earlier []imports.Change
	var created []string
	for _, change := range changes {
		if change.Language != nil && change.Before == nil {
			change.Before, created = []byte{}, append(created, change.Path)
		}
		if change.Language != nil {
			earlier = append(earlier, change)
		}
	}
	key := fmt.Sprint(headKey(a, head), created)
	known := inspectionOf(memory.update(key, nil))
	for _, path := range created {
		known.Checked[path] = true
	}
	before := errorsBefore(a, earlier, errors, known)
	found := map[string][]format.Hit{}
	for path := range before.Checked {
		found[path] = nil
	}
	for _, h := range before.Errors {
		found[h.Path] = append(found[h.Path], h)
	}
	memory.update(key, found)
	return before
}

func inspectionOf(errors map[string][]format.Hit) Inspection {
	found := Inspection{Checked: map[string]bool{}}
	for _, path := range slices.Sorted(maps.Keys(errors)) {
		found.Checked[path], found.Errors = true, append(found.Errors, errors[path]...)
	}
	return found
}

// Origins returns the path that each moved file had. No two have the same.
func Origins(a *attempt.Attempt, head *workspace.Head) map[string]string {
	var changes []imports.Change
	for _, change := range changesSince(a, head) {
		if change.Language != nil && (change.Before == nil) != (change.After == nil) {
			change.Before, change.After = withoutBlankLines(change.Before), withoutBlankLines(change.After)
			changes = append(changes, change)
		}
	}
	origins := map[string]string{}
	for _, added := range attempt.Keep(changes, func(change imports.Change) bool { return change.After != nil }) {
		if from := origin(added.Path, changes); from != "" {
			origins[added.Path] = from
			changes = slices.DeleteFunc(changes, func(change imports.Change) bool { return change.Path == from })
		}
	}
	return origins
}

// withoutBlankLines keeps two short files from seeming alike. It leaves nil as it is.
func withoutBlankLines(content []byte) []byte {
	kept := content[:0:0]
	for line := range bytes.Lines(content) {
		if len(bytes.TrimSpace(line)) > 0 {
			kept = append(kept, line...)
		}
	}
	return kept
}
