package servers

import (
	"hash/maphash"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// This file looks at files that no snapshot holds.

// packageFolders hold installed packages. Only such a folder itself is watched.
var packageFolders = []string{"node_modules", "site-packages", "dist-packages", "lib-dynload", "__pycache__"}

// clockTick is how long a file's times may stay the same in spite of a write.
const clockTick = 50 * time.Millisecond

var hashSeed = maphash.MakeSeed()

// entry is the state of a file or folder, after following any link.
type entry struct {
	// resolved is its path with no links, or "" if it does not exist.
	resolved string
	isFile   bool
	modified time.Time
	// stamp is that of the path itself, and target that of resolved if the path is a link.
	stamp, target workspace.Stamp
	isLink        bool
	// racy means that it was too new for its stamp to show a further write.
	// A file then has a hash.
	racy bool
	hash uint64
}

// look returns the state of a path. Resolved is "" unless the caller knows what it is for all but a link.
func look(name, resolved string) entry {
	e := entry{stamp: workspace.StampOf(name), resolved: resolved}
	info, err := os.Lstat(name)
	if err != nil {
		return entry{stamp: e.stamp}
	}
	e.isLink, e.modified = info.Mode()&os.ModeSymlink != 0, info.ModTime()
	if e.isLink || resolved == "" {
		e.resolved, _ = filepath.EvalSymlinks(name) // "" for a link that leads nowhere
	}
	if e.isLink {
		e.target = workspace.StampOf(e.resolved)
		if info, err = os.Stat(e.resolved); err != nil {
			return e
		}
		e.modified = slices.MaxFunc([]time.Time{e.modified, info.ModTime()}, time.Time.Compare)
	}
	e.isFile = info.Mode().IsRegular()
	e.racy = time.Since(e.modified).Abs() < clockTick
	return e
}

func hashOf(name string) uint64 {
	if info, err := os.Stat(name); err != nil || info.Size() > workspace.MaxFileSize {
		return 0
	}
	data, _ := os.ReadFile(name) // a file that cannot be read hashes as empty
	return maphash.Bytes(hashSeed, data)
}

// holds is the quick test: one system call for all but a link.
func (e entry) holds(name string) bool {
	if e.racy || workspace.StampOf(name) != e.stamp {
		return false
	}
	if !e.isLink {
		return true
	}
	resolved, _ := filepath.EvalSymlinks(name)
	return resolved == e.resolved && workspace.StampOf(resolved) == e.target
}

func (e entry) hasSameContent(now entry) bool {
	return e.stamp == now.stamp && e.target == now.target && (!e.racy || e.hash == hashOf(now.resolved))
}

// sweep is one look at the files of a watch, and at the folders in which more could appear.
type sweep struct {
	entries map[string]entry
	// visited counts the entries of folders that were read.
	visited int
	// truncated means that there is more than was looked at.
	truncated bool
	// installed means that the base holds installed packages, and was not entered.
	installed bool
}

func (s *sweep) holds() bool {
	for name, e := range s.entries {
		if !e.holds(name) {
			return false
		}
	}
	return true
}

func (s *sweep) hasFiles() bool {
	for _, e := range s.entries {
		if e.isFile {
			return true
		}
	}
	return false
}

// sweeper says what a sweep covers.
type sweeper struct {
	root string
	// fixed are folders that nobody edits, such as caches and toolchains.
	fixed []string
	// reads reports whether the server can have a use for a file.
	reads func(name string) bool
	// staysInside means that the server has no reason to read a folder beside the root.
	staysInside bool
}

// sweep visits at most limit entries, the shallowest first.
func (w sweeper) sweep(watch lspclient.Watch, limit int) *sweep {
	s := &sweep{entries: map[string]entry{}}
	base := look(watch.Base, "")
	if base.isFile && watch.Pattern != "" && !w.reads(watch.Base) {
		// A link to a busy log matters only if it comes to lead elsewhere.
		s.entries[watch.Base] = entry{stamp: base.stamp}
		return s
	}
	s.keep(watch.Base, base)
	s.installed = w.isInstalled(base.resolved)
	if base.isFile || base.resolved == "" || s.installed || watch.Pattern == "" {
		return s
	}
	entered := map[string]bool{}
	for _, start := range w.starts(watch, base.resolved) {
		s.keep(start, look(start, ""))
		if w.skipsNeighbours(base.resolved) {
			w.read(s, lspclient.Watch{Base: start, Pattern: "*"}, start, limit)
			continue
		}
		for queue := []string{start}; len(queue) > 0 && !s.truncated; queue = queue[1:] {
			if resolved := s.entries[queue[0]].resolved; !entered[resolved] {
				entered[resolved] = true
				queue = append(queue, w.read(s, watch, queue[0], limit)...)
			}
		}
	}
	return s
}

// skipsNeighbours reports whether a watch covers only the files in the root's parents.
func (w sweeper) skipsNeighbours(base string) bool { return w.staysInside && contains(base, w.root) }

func (s *sweep) keep(name string, e entry) {
	if e.racy && e.isFile {
		e.hash = hashOf(name)
	}
	s.entries[name] = e
}

// starts returns the folders to sweep. For a base around the root, those are the
// root's parents, nearest first, short of the folders that all projects share.
// TypeScript 7.1 asks for all of /tmp if a project there imports from ../other.
func (w sweeper) starts(watch lspclient.Watch, resolved string) []string {
	if !contains(resolved, w.root) || !isRecursive(watch) {
		return []string{watch.Base}
	}
	if contains(w.root, watch.Base) { // a link that leads back to the root or above it
		return nil
	}
	var starts []string
	for dir := filepath.Dir(w.root); contains(resolved, dir) && !isSharedFolder(dir); dir = filepath.Dir(dir) {
		below, _ := filepath.Rel(resolved, dir) // it is inside
		starts = append(starts, filepath.Join(watch.Base, below))
	}
	return starts
}

// read keeps what matters in one folder, and returns the folders to enter.
func (w sweeper) read(s *sweep, watch lspclient.Watch, dir string, limit int) (folders []string) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	children, _ := folder.ReadDir(max(limit-s.visited, 0) + 1) // the server cannot read the rest either
	s.visited += len(children)
	s.truncated = s.visited > limit
	if slices.ContainsFunc(children, marksEnvironment) {
		return nil
	}
	for _, child := range children {
		name := filepath.Join(dir, child.Name())
		isWanted := watch.Matches(name) && (!isCatchAll(watch) || w.reads(name))
		mayEnter := isRecursive(watch) && !child.Type().IsRegular() && !workspace.IsToolFolder(child.Name())
		if !isWanted && !mayEnter {
			continue
		}
		e := look(name, filepath.Join(s.entries[dir].resolved, child.Name()))
		switch {
		case e.isFile && isWanted, e.resolved == "":
			s.keep(name, e)
		case !e.isFile && mayEnter && !contains(e.resolved, w.root) && !w.isInstalled(e.resolved):
			s.keep(name, e)
			folders = append(folders, name)
		}
	}
	return folders
}

// marksEnvironment recognises a Python environment or standard library by one of its entries.
func marksEnvironment(child os.DirEntry) bool {
	return slices.Contains([]string{"pyvenv.cfg", "conda-meta", "_collections_abc.py"}, child.Name())
}

func (w sweeper) isInstalled(resolved string) bool {
	if rel, err := filepath.Rel(w.root, resolved); err == nil && filepath.IsLocal(rel) {
		resolved = rel // The root itself may lie in a cache.
	}
	isPackageFolder := func(part string) bool { return slices.Contains(packageFolders, part) }
	return w.isFixed(resolved) || slices.ContainsFunc(strings.Split(resolved, string(filepath.Separator)), isPackageFolder)
}

func (w sweeper) isFixed(name string) bool {
	return slices.ContainsFunc(w.fixed, func(dir string) bool { return contains(dir, name) })
}

func isSharedFolder(dir string) bool {
	home, _ := os.UserHomeDir() // "" is inside no folder
	temp, _ := filepath.EvalSymlinks(os.TempDir())
	return dir == filepath.Dir(dir) || contains(dir, home) || contains(dir, temp)
}

func isRecursive(w lspclient.Watch) bool {
	return strings.Contains(w.Pattern, "**") || strings.Contains(w.Pattern, "/")
}

// isCatchAll reports whether a pattern takes any name, as pyright's "**" does.
func isCatchAll(w lspclient.Watch) bool {
	return strings.HasSuffix("/"+w.Pattern, "/*") || strings.HasSuffix("/"+w.Pattern, "/**")
}

// contains reports whether a path is a folder or lies below it.
func contains(dir, name string) bool {
	rel, err := filepath.Rel(dir, name)
	return dir != "" && err == nil && filepath.IsLocal(rel)
}
