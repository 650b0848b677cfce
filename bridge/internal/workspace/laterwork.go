package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// oldJournalPace is the longest that an edit of journal version 1 is taken to need
// for one file. What was written later than that is someone else's.
const oldJournalPace = int64(time.Second)

const (
	gitChanged   = "git's HEAD or index has changed since"
	filesChanged = "other files have changed since"
)

func changedSince(rel string) string { return rel + " has changed since" }

// laterWork names a sign that someone has gone on working since an edit was
// interrupted, or returns "". Any such work may rely on the edit, so doubt counts
// as a sign.
func (w *Workspace) laterWork(j journal, p progress) (string, error) {
	began := StampOf(w.journal).modified
	if sign := p.changedFile(); sign != "" {
		return sign, nil
	}
	for _, r := range p.unmade {
		if w.verifyOld(r) != nil {
			return changedSince(r.Path), nil
		}
	}
	now, err := w.peek()
	if err != nil {
		return "", err
	}
	if j.Version < firstWithChecksums {
		return w.laterWorkByClock(j, p, now, began), nil
	}
	for _, r := range p.made {
		if StampOf(w.abs(r.Path)).modified != j.Modified[r.Path] {
			return changedSince(r.Path), nil
		}
	}
	// The times show a commit even where git cannot be run.
	if w.sumGit(w.life, j.Rewrites) != j.Git || w.gitWroteAfter(began, j.Rewrites, "logs/HEAD") {
		return gitChanged, w.life.Err()
	}
	if sumOtherFiles(now, j.Rewrites) == j.OtherFiles {
		return "", nil
	}
	if newer := newerFile(now, j.Rewrites, began); newer != "" {
		return changedSince(newer), nil
	}
	return filesChanged, nil
}

// laterWorkByClock is for a journal that has no checksums. Its edit replaced the
// files in order, one right after another.
func (w *Workspace) laterWorkByClock(j journal, p progress, now *Snapshot, began int64) string {
	if w.gitWroteAfter(began, j.Rewrites, "HEAD", "logs/HEAD", "index") {
		return gitChanged
	}
	ended := began
	for i, r := range p.made {
		written := StampOf(w.abs(r.Path)).modified
		if r.Path != j.Rewrites[i].Path || written > ended+oldJournalPace {
			return changedSince(r.Path)
		}
		ended = max(ended, written)
	}
	if newer := newerFile(now, j.Rewrites, began); newer != "" {
		return changedSince(newer)
	}
	// Only its folder shows that a file was deleted.
	checked := map[string]bool{}
	for _, f := range now.Files {
		for dir := path.Dir(f.Path); !f.Ignored && !checked[dir]; dir = path.Dir(dir) {
			checked[dir] = true
			if StampOf(w.abs(dir)).modified > ended+oldJournalPace {
				return filesChanged
			}
		}
	}
	return ""
}

// peek lists the files as they are, which a barrier does not while there is a journal.
func (w *Workspace) peek() (*Snapshot, error) {
	opts := w.opts
	opts.Watch = false
	view := Open(w.root, opts)
	view.journal = ""
	defer view.Close()
	return view.Barrier(w.life)
}

// otherFiles returns the files that are neither ignored nor part of an edit.
func otherFiles(s *Snapshot, rewrites []Rewrite) []*File {
	edited := pathSet(rewrites)
	return slices.DeleteFunc(slices.Clone(s.Files), func(f *File) bool { return f.Ignored || edited[f.Path] })
}

func sumOtherFiles(s *Snapshot, rewrites []Rewrite) [sha256.Size]byte {
	sum := sha256.New()
	for _, f := range otherFiles(s, rewrites) {
		fmt.Fprintf(sum, "%s\x00%d %d\x00", f.Path, f.stamp.size, f.stamp.modified)
	}
	return [sha256.Size]byte(sum.Sum(nil))
}

// newerFile returns another file that was written after a time, or "".
func newerFile(s *Snapshot, rewrites []Rewrite, moment int64) string {
	for _, f := range otherFiles(s, rewrites) {
		if f.stamp.changed > moment {
			return f.Path
		}
	}
	return ""
}

// sumGit covers the commit and the staged content of each repository that an edit
// reaches. The index's own stamp will not do, since "git status" rewrites it.
func (w *Workspace) sumGit(ctx context.Context, rewrites []Rewrite) [sha256.Size]byte {
	sum := sha256.New()
	for _, repository := range w.repositoriesOf(rewrites) {
		dir, _ := w.Rel(repository)
		// Where git fails, as before the first commit, no output is a state like any other.
		commit, _ := w.gitOutput(ctx, dir, "", "rev-parse", "--quiet", "--verify", "HEAD")
		index, _ := w.gitOutput(ctx, dir, "", "ls-files", "-z", "--stage")
		sum.Write(commit)
		sum.Write(index)
	}
	return [sha256.Size]byte(sum.Sum(nil))
}

// gitWroteAfter checks some files of the git folder of each repository that an edit reaches.
func (w *Workspace) gitWroteAfter(moment int64, rewrites []Rewrite, names ...string) bool {
	for _, repository := range w.repositoriesOf(rewrites) {
		own, _ := gitDirs(repository)
		for _, name := range names {
			if StampOf(filepath.Join(own, name)).modified > moment {
				return true
			}
		}
	}
	return false
}

// repositoriesOf returns several for an edit that reaches into submodules.
func (w *Workspace) repositoriesOf(rewrites []Rewrite) []string {
	found := map[string]bool{repositoryAround(w.root): true}
	for _, r := range rewrites {
		found[repositoryAround(filepath.Dir(w.abs(r.Path)))] = true
	}
	delete(found, "")
	return slices.Sorted(maps.Keys(found))
}

func pathSet(rewrites []Rewrite) map[string]bool {
	paths := map[string]bool{}
	for _, r := range rewrites {
		paths[r.Path] = true
	}
	return paths
}
