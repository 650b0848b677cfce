package attempt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// maxNearPaths bounds the paths that are offered in place of a wrong one.
const maxNearPaths = 5

// adopt gives each file one Source for the whole attempt, and has it checked for
// changes at the end.
func (a *Attempt) adopt(s *workspace.Source) *workspace.Source {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.sources[s.File] == nil {
		a.sources[s.File] = s
	}
	return a.sources[s.File]
}

// Load returns nil, and records a gap, for a file that cannot be read.
func (a *Attempt) Load(f *workspace.File) *workspace.Source {
	s, err := f.Load()
	if err != nil {
		a.fail(f.Path, err)
		return nil
	}
	return a.adopt(s)
}

func (a *Attempt) abs(name string) string {
	if native := filepath.FromSlash(name); filepath.IsAbs(native) {
		return native
	}
	return filepath.Join(a.Workspace.Root(), filepath.FromSlash(name))
}

// File returns a file of the workspace, or a dependency that a server has pointed to.
func (a *Attempt) File(name string) (*workspace.File, error) {
	if f := a.Snapshot.File(name); f != nil {
		return f, nil
	}
	if a.Workspace.IsKnownDependency(a.abs(name)) {
		return a.Workspace.Resolve(a.Snapshot, a.abs(name))
	}
	return nil, a.noSuchPath(name)
}

// Source is [Attempt.File] with the content.
func (a *Attempt) Source(name string) (*workspace.Source, error) {
	f, err := a.File(name)
	if err != nil {
		return nil, err
	}
	s, err := f.Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return a.adopt(s), nil
}

// IsOnDisk reports whether there is anything at a path, ignored or not.
func (a *Attempt) IsOnDisk(name string) bool {
	_, err := os.Lstat(a.abs(name))
	return err == nil
}

// MayExist reports whether the disk has something at a path, under any ending or none.
func (a *Attempt) MayExist(name string) bool {
	entries, _ := os.ReadDir(filepath.Dir(a.abs(name))) // a missing folder holds nothing
	base := filepath.Base(a.abs(name))
	stem := strings.TrimSuffix(base, path.Ext(base))
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return e.Name() == base || strings.HasPrefix(e.Name(), stem+".")
	})
}

// CheckPath returns a miss unless a path is a known file or folder.
func (a *Attempt) CheckPath(name string) error {
	if len(a.Snapshot.Under(name)) > 0 || a.Workspace.IsKnownDependency(a.abs(name)) {
		return nil
	}
	return a.noSuchPath(name)
}

func (a *Attempt) noSuchPath(name string) error {
	info, err := os.Stat(a.abs(name))
	if err == nil && info.IsDir() && len(a.Snapshot.Under(name)) > 0 {
		return Miss("%s is a folder; give a file, or outline the folder", name)
	}
	if err == nil {
		return Miss("%s is ignored or empty, so it is not in the workspace", name)
	}
	var near []string
	for _, f := range a.Snapshot.Files {
		if path.Base(f.Path) == path.Base(name) && !f.Ignored && len(near) < maxNearPaths {
			near = append(near, f.Path)
		}
	}
	if len(near) > 0 {
		return Miss("there is no %s; did you mean %s", name, strings.Join(near, ", "))
	}
	return Miss("there is no %s in %s", name, a.Workspace.Root())
}

// Under returns the files at a path that are not ignored.
func (a *Attempt) Under(name string) ([]*workspace.File, error) {
	a.GapForAbsent(Keep(a.Snapshot.Absent, func(path string) bool {
		return name == "" || name == "." || strings.HasPrefix(path, name+"/")
	}))
	all := a.Snapshot.Under(name)
	files := Keep(all, func(f *workspace.File) bool { return !f.Ignored })
	switch {
	case len(files) > 0 || name == "" || name == ".":
		return files, nil
	case len(all) > 0:
		return nil, Miss("%s is ignored, so it is not in the workspace", name)
	}
	return nil, a.noSuchPath(name)
}

// FirstIgnored returns the first of some paths at which a new file would be ignored, or "".
func (a *Attempt) FirstIgnored(paths []string) string {
	return a.Workspace.FirstIgnored(a.caller, a.Snapshot, paths)
}

// Changed returns how the workspace differs from git's HEAD.
func (a *Attempt) Changed() (*workspace.Head, error) {
	return a.Workspace.Head(a.caller, a.Snapshot)
}

// Write makes an edit, provided that what it rests on still holds: the files
// that were read, and the occurrences of each name that was searched for.
// Otherwise it returns [workspace.ErrChanged], and the question is asked again.
func (a *Attempt) Write(e workspace.Edit) error {
	if err := context.Cause(a.question); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	current, err := a.Barrier(a.caller)
	if err != nil {
		return err
	}
	if !a.stillFresh() || a.gainedOccurrences(current) {
		return workspace.ErrChanged
	}
	if err := a.Workspace.Write(a.caller, a.Snapshot, e); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	if e.TooLargeToUndo() {
		a.Note("undo cannot restore this edit or those before it, since its files are over %d MB in all", workspace.MaxUndoBytes>>20)
	}
	return nil
}

func (a *Attempt) gainedOccurrences(current *workspace.Snapshot) bool {
	var changed []*workspace.File
	current.Diff(a.Snapshot, func(_, after *workspace.File) {
		if after != nil && after.Language != nil {
			changed = append(changed, after)
		}
	})
	for name := range a.matches {
		found, _, err := workspace.Words(a.caller, changed, name)
		if err != nil || len(found) > 0 {
			return true
		}
	}
	return false
}
