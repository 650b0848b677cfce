// Package workspace knows which files belong to a project, notices every change
// to them, searches their text, and writes edits all or nothing. It knows nothing
// of language servers.
package workspace

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/registry"
)

// Options configure a workspace.
type Options struct {
	// Watch uses the kernel's change events where they are reliable, in place
	// of a sweep over every file at each barrier.
	Watch bool
	// Ignore holds further patterns in .gitignore's syntax.
	Ignore []string
	// Language returns nil for a file that is not source code.
	Language func(file string) lang.Language
	// Git is the git program, or "" if there is none.
	Git string
	// StateDir holds the journals and locks of edits.
	StateDir string
}

// Workspace is the files below one root. It is safe for concurrent use.
type Workspace struct {
	root    string
	opts    Options
	journal string
	cache   contentCache
	life    context.Context
	end     context.CancelFunc

	watching atomic.Bool
	begun    atomic.Int64 // barriers started
	mu       sync.Mutex
	finished int64 // the number of the last barrier that succeeded
	snapshot *Snapshot
	watcher  *watcher
	// rules are the stamps of what decides the listing from outside the tree.
	rules map[string]Stamp
	// unwatched are the files that can change without an event for their path.
	unwatched []string
	// dirty holds the paths of files that were found changed between barriers.
	// Not every change has an event: a new hard link elsewhere has none.
	dirty sync.Map

	outside sync.Map // absolute path → *File
}

// Open returns the workspace at root, which must be absolute and free of
// symbolic links. It reads nothing until the first barrier.
func Open(root string, opts Options) *Workspace {
	if opts.Language == nil {
		opts.Language = registry.For
	}
	w := &Workspace{root: root, opts: opts, journal: journalPath(opts.StateDir, root)}
	w.life, w.end = context.WithCancel(context.Background())
	if opts.Watch {
		w.watcher = newWatcher(root)
	}
	return w
}

// Root returns the workspace's folder.
func (w *Workspace) Root() string { return w.root }

// Watching reports whether barriers use change events.
func (w *Workspace) Watching() bool { return w.watching.Load() }

// Close ends any barrier under way, and releases the watcher.
func (w *Workspace) Close() {
	w.end()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watcher.close()
}

// Barrier returns a snapshot that reflects every write finished before the call.
// It first recovers from any edit that was interrupted.
func (w *Workspace) Barrier(ctx context.Context) (*Snapshot, error) {
	if err := w.recoverEdit(ctx); err != nil {
		return nil, err
	}
	arrived := w.begun.Load()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.finished > arrived {
		return w.snapshot, nil
	}
	number := w.begun.Add(1)
	// The work serves every caller, so one that gives up does not abandon it.
	if err := w.refresh(w.life, w.finished == number-1); err != nil {
		return nil, err
	}
	w.finished = number
	w.watching.Store(w.watcher.usable())
	return w.snapshot, nil
}

// refresh may trust events only if the barrier before it consumed its own.
func (w *Workspace) refresh(ctx context.Context, continuous bool) error {
	events, complete := w.watcher.drain()
	for name := range w.dirty.Range {
		w.dirty.Delete(name)
		events = append(events, event{path: name.(string)})
	}
	for _, name := range w.unwatched {
		events = append(events, event{path: name})
	}
	if !complete || !continuous || w.snapshot == nil {
		return w.rescan(ctx, nil)
	}
	dirty := map[string]bool{}
	relist := false
	for name, stamp := range w.rules {
		relist = relist || StampOf(name) != stamp
	}
	for _, e := range events {
		known := w.snapshot.File(e.path)
		if known != nil {
			dirty[e.path] = true
		}
		var created Stamp
		if e.created {
			created = StampOf(w.abs(e.path))
		}
		if created.linked { // Its other names have changed too.
			return w.rescan(ctx, nil)
		}
		base := path.Base(e.path)
		relist = relist || created != Stamp{} && (known == nil || known.Ignored) || slices.Contains(w.snapshot.Dependencies, e.path) ||
			(base == ".gitignore" || base == ".git" || base == "pyvenv.cfg") && (known == nil || !known.Fresh())
	}
	if relist {
		return w.rescan(ctx, dirty)
	}
	if len(dirty) > 0 {
		next := w.snapshot.withFiles(slices.Clone(w.snapshot.Files))
		for name := range dirty {
			if i, _ := w.snapshot.index(name); !next.Files[i].Fresh() {
				next.Files[i] = w.newFile(name, next.Files[i].Ignored)
			}
		}
		w.publish(next)
	}
	return nil
}

// rescan lists the tree again. It checks the files in dirty, or all if that is nil.
func (w *Workspace) rescan(ctx context.Context, dirty map[string]bool) error {
	found, err := w.list(ctx)
	if err != nil {
		return err
	}
	next := &Snapshot{Files: make([]*File, len(found.entries)), Dependencies: found.dependencies, Unreadable: found.unreadable}
	next.Absent, next.GitRefusal = slices.Sorted(slices.Values(found.absent)), found.gitRefusal
	err = inParallel(ctx, len(found.entries), func(i int) {
		entry := found.entries[i]
		known := w.snapshot.File(entry.path)
		if known == nil || known.Ignored != entry.ignored || (dirty == nil || dirty[entry.path]) && !known.Fresh() {
			known = w.newFile(entry.path, entry.ignored)
		}
		next.Files[i] = known
	})
	if err != nil {
		return err
	}
	w.rules, next.Links = found.rules, slices.Sorted(slices.Values(found.links))
	w.publish(next)
	return nil
}

func (w *Workspace) publish(next *Snapshot) {
	next.Files = slices.DeleteFunc(next.Files, func(f *File) bool { return f == nil })
	if last := w.snapshot; last != nil {
		if slices.Equal(last.Files, next.Files) && slices.Equal(last.Links, next.Links) && last.SameSurroundings(next) {
			return
		}
		next.Serial = last.Serial + 1
	}
	w.snapshot, w.unwatched = next, nil
	for _, f := range next.Files {
		if f.stamp.linked || slices.ContainsFunc(next.Unreadable, func(dir string) bool { return strings.HasPrefix(f.Path, dir+"/") }) {
			w.unwatched = append(w.unwatched, f.Path)
		}
	}
}

func (w *Workspace) abs(rel string) string { return filepath.Join(w.root, filepath.FromSlash(rel)) }

// Rel returns the slash-separated form of an absolute path inside the root.
func (w *Workspace) Rel(abs string) (string, bool) {
	rel, err := filepath.Rel(w.root, abs)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Resolve returns the file that a server means by an absolute path: one of the
// snapshot, or else one outside the workspace. It returns ErrChanged, once, for
// an outside file that differs from when it was last resolved.
func (w *Workspace) Resolve(s *Snapshot, abs string) (*File, error) {
	if rel, ok := w.Rel(abs); ok && s.File(rel) != nil {
		return s.File(rel), nil
	}
	if known, ok := w.outside.Load(abs); ok {
		if f := known.(*File); f.Fresh() {
			return f, nil
		}
		w.outside.Delete(abs)
		return nil, ErrChanged
	}
	target, err := filepath.EvalSymlinks(abs)
	if err != nil {
		return nil, err
	}
	rel, inside := w.Rel(target)
	if !inside {
		rel = filepath.ToSlash(target)
	} else if f := s.File(rel); f != nil {
		return f, nil
	}
	if target != abs {
		return w.Resolve(s, target)
	}
	f := w.newFile(rel, true)
	if f == nil {
		return nil, errors.New(abs + " is not a regular file")
	}
	f.Outside = true
	known, _ := w.outside.LoadOrStore(abs, f)
	return known.(*File), nil
}

// IsKnownDependency reports whether Resolve has been asked for this file outside the workspace.
func (w *Workspace) IsKnownDependency(abs string) bool {
	_, ok := w.outside.Load(abs)
	return ok
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
