package diagnostics

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file tells which errors git's HEAD had too.

// sortByAge groups errors, and sets the Age of each.
func sortByAge(a *attempt.Attempt, head *workspace.Head, changes []imports.Change, built []servers.BuiltPackage, errors []format.Hit) map[format.Age][]format.Hit {
	before := Inspection{Checked: map[string]bool{}}
	if head.Unread == nil {
		before = inspectHead(a, head, changes, errors)
	}
	return compareAges(before, built, errors)
}

func compareAges(before Inspection, built []servers.BuiltPackage, errors []format.Hit) map[format.Age][]format.Hit {
	type identity struct {
		path, message string
		line, column  int
	}
	identify := func(h format.Hit) identity { return identity{h.Path, h.Note, h.Line, h.Column} }
	isNew := map[identity]bool{}
	for _, h := range NewErrors(before, Inspection{Errors: errors}, func(text string) string { return text }) {
		isNew[identify(h)] = true
	}
	byAge := map[format.Age][]format.Hit{}
	for _, h := range errors {
		switch {
		case !before.Checked[h.Path]:
			h.Age = format.AgeUnknown
		case isNew[identify(h)]:
			h.Age = format.AgeNew
		case slices.ContainsFunc(built, func(b servers.BuiltPackage) bool { return !b.Holds(h.Path) }):
			h.Age = format.AgeUnknown // HEAD was checked against today's build output.
		default:
			h.Age = format.AgeOld
		}
		byAge[h.Age] = append(byAge[h.Age], h)
	}
	return byAge
}

// inspectHead returns HEAD's errors in the files that have errors now, under the
// paths that those files have now.
func inspectHead(a *attempt.Attempt, head *workspace.Head, changes []imports.Change, errors []format.Hit) Inspection {
	found := Inspection{Checked: map[string]bool{}}
	origins := map[string]string{}
	for _, h := range errors {
		if _, done := origins[h.Path]; !done {
			origins[h.Path] = origin(h.Path, changes)
		}
	}
	known := errorsAtHead(a, head, buildsOf(a, changes), attempt.Keep(slices.Sorted(maps.Values(origins)), func(path string) bool { return path != "" }))
	for path, origin := range origins {
		old, checked := known[origin]
		found.Checked[path] = checked || origin == ""
		for _, h := range old {
			h.Path = path
			found.Errors = append(found.Errors, h)
		}
	}
	return found
}

// origin returns the path that a file had at HEAD, or "" if it is new. Like git, it
// takes a new file for a moved one if most lines are those of a deleted file.
func origin(path string, changes []imports.Change) string {
	i := slices.IndexFunc(changes, func(change imports.Change) bool { return change.Path == path })
	if i < 0 || changes[i].Before != nil {
		return path
	}
	best, bestShare := "", 0.5
	for _, deleted := range changes {
		if deleted.After != nil || deleted.Language == nil {
			continue
		}
		if share := sharedLines(deleted.Before, changes[i].After); share > bestShare {
			best, bestShare = deleted.Path, share
		}
	}
	return best
}

// sharedLines returns the share of the longer text's lines that the other has too.
func sharedLines(x, y []byte) float64 {
	unused := map[string]int{}
	inX, inY, shared := 0, 0, 0
	for line := range strings.Lines(string(x)) {
		unused[strings.TrimSpace(line)]++
		inX++
	}
	for line := range strings.Lines(string(y)) {
		if line = strings.TrimSpace(line); unused[line] > 0 {
			unused[line]--
			shared++
		}
		inY++
	}
	return float64(shared) / float64(max(inX, inY, 1))
}

// headMemory is the errors of HEAD's files, as far as they have been asked for.
type headMemory struct {
	mu     sync.Mutex
	key    string
	errors map[string][]format.Hit
}

var headMemories workspace.Attached[workspace.Workspace, *headMemory]

// headKey changes with whatever HEAD's errors depend on: the commit, the servers and
// installed packages, and the ignored files, which may be generated code.
func headKey(a *attempt.Attempt, head *workspace.Head) string {
	ignored := fnv.New64a()
	for _, f := range a.Snapshot.Files {
		if f.Ignored {
			fmt.Fprintln(ignored, f.Path, f.Size(), f.Modified().UnixNano())
		}
	}
	return fmt.Sprint(head.Commit, " ", a.Servers.Epoch(), ignored.Sum64())
}

// update adds to what is known under a key, and returns all of that.
func (m *headMemory) update(key string, found map[string][]format.Hit) map[string][]format.Hit {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.key != key {
		m.key, m.errors = key, map[string][]format.Hit{}
	}
	maps.Copy(m.errors, found)
	return maps.Clone(m.errors)
}

// errorsAtHead has no entry for a path that could not be checked. A note says why.
func errorsAtHead(a *attempt.Attempt, head *workspace.Head, builds []servers.Variant, paths []string) map[string][]format.Hit {
	memory := headMemories.Get(a.Workspace, func() *headMemory { return &headMemory{} })
	key := fmt.Sprint(headKey(a, head), builds)
	known := memory.update(key, nil)
	var missing, languages []string
	for _, path := range slices.Compact(paths) {
		if _, ok := known[path]; !ok {
			missing = append(missing, path)
			languages = append(languages, a.Servers.Language(path).Name())
		}
	}
	if len(missing) == 0 {
		return known
	}
	var found map[string][]format.Hit
	outcome, err := a.AtHead(head, languages, func(inner *attempt.Attempt) (*format.Answer, error) {
		found = checkCopy(inner, builds, missing, a.Workspace.Root())
		return &format.Answer{}, nil
	})
	if err != nil {
		a.Note("HEAD could not be checked: %v", err)
		return known
	}
	for _, note := range outcome.Answer.Notes {
		a.Note("while checking HEAD: %s", note)
	}
	maps.Copy(known, memory.update(key, found))
	return known
}

// checkCopy words each error as it would be in the workspace at root.
func checkCopy(a *attempt.Attempt, builds []servers.Variant, paths []string, root string) map[string][]format.Hit {
	c := newProjectChecker(a)
	c.builds = builds
	c.check(filesAt(a, paths))
	found := map[string][]format.Hit{}
	for path := range c.checked {
		found[path] = nil
	}
	for _, h := range c.errors {
		h.Note = strings.ReplaceAll(h.Note, a.Workspace.Root(), root)
		found[h.Path] = append(found[h.Path], h)
	}
	return found
}
