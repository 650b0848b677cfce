package servers

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lspbridge/lspbridge/lspclient"
)

// The limits of sweeping, in entries of folders.
const (
	maxSweep     = 10_000
	maxAllSweeps = 30_000
)

// outside notices changes to the files that a server reads and no snapshot holds:
// those beyond the root, and those behind links. It outlives the server's process,
// so that the next one is watched from its start.
type outside struct {
	// invalidate is called for every change that is found.
	invalidate func()
	// needsRestart reports whether an event is not enough for a change to a file.
	needsRestart func(resolved string) bool

	mu      sync.Mutex
	sweeper sweeper
	started time.Time
	trees   map[lspclient.Watch]*tree
	// pending and restart are what the server has yet to be told.
	pending map[string]lspclient.Change
	restart bool
}

// tree is one watch and its last sweep.
type tree struct {
	*sweep
	// origin says why it is watched, for people.
	origin string
	// link is the path of the link in the workspace that it lies behind, or "".
	link string
}

func isListed(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

const (
	askedByServer = "as the server asked"
	behindLink    = "through a link"
	namedIn       = "named in "
)

// begin takes the state of the disk for a process that is about to start. Folders
// maps each further one to watch to the file that names it.
func (o *outside) begin(w sweeper, links []string, folders map[string]string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sweeper, o.started = w, time.Now()
	previous := o.trees
	o.trees, o.pending = map[lspclient.Watch]*tree{}, map[string]lspclient.Change{}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		o.add(lspclient.Watch{Base: dir, Pattern: "**"}, namedIn+folders[dir])
	}
	o.addLinks(links)
	for watch, t := range previous {
		if t.origin == askedByServer {
			o.addAsked(watch)
		}
	}
	o.restart = false
}

// adopt starts on what the server has asked for since the last call.
func (o *outside) adopt(client *lspclient.Client) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, watch := range client.Watches() {
		o.addAsked(watch)
	}
}

func (o *outside) addAsked(watch lspclient.Watch) {
	if o.trees[watch] != nil || contains(o.sweeper.root, watch.Base) || o.sweeper.isFixed(watch.Base) {
		return
	}
	if whole := o.trees[lspclient.Watch{Base: watch.Base, Pattern: "**"}]; whole == nil || whole.origin == askedByServer {
		o.add(watch, askedByServer)
	}
}

func (o *outside) addLinks(links []string) {
	for _, link := range links {
		watch := lspclient.Watch{Base: filepath.Join(o.sweeper.root, filepath.FromSlash(link)), Pattern: "**"}
		o.add(watch, behindLink)
		o.trees[watch].link = link
	}
}

// add has no earlier state to compare with. If anything is newer than the process,
// the server may have read it before it changed.
func (o *outside) add(watch lspclient.Watch, origin string) {
	if o.trees[watch] != nil {
		return
	}
	t := &tree{sweep: o.sweep(watch), origin: origin}
	o.trees[watch] = t
	if origin == behindLink && !t.hasFiles() {
		return
	}
	for _, e := range t.entries {
		// The folders around the root change for many reasons.
		if e.modified.After(o.started) && !contains(e.resolved, o.sweeper.root) {
			o.requireRestart()
			return
		}
	}
}

func (o *outside) sweep(watch lspclient.Watch) *sweep {
	left := maxAllSweeps
	for other, t := range o.trees {
		if other != watch {
			left -= t.visited
		}
	}
	return o.sweeper.sweep(watch, min(left, maxSweep))
}

func (o *outside) staysInside() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.sweeper.staysInside
}

// widen takes in the folders beside the root from now on. It reports whether the
// server has already asked for them, and so must start again.
func (o *outside) widen() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	defer func() { o.sweeper.staysInside = false }()
	for watch, t := range o.trees {
		if o.sweeper.skipsNeighbours(t.entries[watch.Base].resolved) {
			return true
		}
	}
	return false
}

func (o *outside) requireRestart() {
	o.restart = true
	o.invalidate()
}

// check looks for changes, and keeps them for take. Links are sorted.
func (o *outside) check(client *lspclient.Client, links []string) {
	o.adopt(client)
	o.mu.Lock()
	defer o.mu.Unlock()
	for watch, t := range o.trees {
		if !t.holds() {
			before := t.sweep
			t.sweep = o.sweep(watch)
			o.compare(watch.Base, before, t.sweep)
		}
		if t.link != "" && !isListed(links, t.link) {
			delete(o.trees, watch)
		}
	}
	o.addLinks(links)
}

func (o *outside) compare(base string, before, after *sweep) {
	was, now := before.entries[base], after.entries[base]
	isRetargeted := was.resolved != now.resolved && (was.isLink || now.isLink) && (before.hasFiles() || after.hasFiles())
	isReinstalled := (before.installed || after.installed) && (was.stamp != now.stamp || was.target != now.target)
	if isRetargeted || isReinstalled {
		o.requireRestart()
	}
	for name, was := range before.entries {
		if !was.isFile {
			continue
		}
		now, found := after.entries[name]
		if !found { // It is gone, or now beyond the limit.
			now = look(name, "")
		}
		switch {
		case !now.isFile:
			o.report(lspclient.Change{Path: name, Kind: lspclient.Deleted}, was.resolved)
		case now.resolved != was.resolved:
			o.requireRestart()
		case !was.hasSameContent(now):
			o.report(lspclient.Change{Path: name, Kind: lspclient.Modified, SameTime: was.modified.Equal(now.modified)}, now.resolved)
		}
	}
	for name, now := range after.entries {
		if now.isFile && !before.entries[name].isFile {
			o.report(lspclient.Change{Path: name, Kind: lspclient.Created}, now.resolved)
		}
	}
}

// report uses both names of a linked file, since servers differ in which they know.
func (o *outside) report(change lspclient.Change, resolved string) {
	o.invalidate()
	o.restart = o.restart || o.needsRestart(resolved)
	names := []string{change.Path}
	if resolved != change.Path && !contains(o.sweeper.root, resolved) {
		names = append(names, resolved)
	}
	for _, name := range names {
		change.Path = name
		// Servers miss a new file that is reported as modified.
		if change.Kind != lspclient.Modified || o.pending[name].Kind != lspclient.Created {
			o.pending[name] = change
		}
	}
}

// take returns what the server must now be told, or that it must be restarted.
func (o *outside) take() (changes []lspclient.Change, restart bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	changes = slices.SortedFunc(maps.Values(o.pending), func(a, b lspclient.Change) int { return cmp.Compare(a.Path, b.Path) })
	clear(o.pending)
	return changes, o.restart
}

// blindSpots name the places where a change could go unseen, and those that are missing.
func (o *outside) blindSpots() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	var notes []string
	for watch, t := range o.trees {
		base := t.entries[watch.Base].resolved
		if base == "" && strings.HasPrefix(t.origin, namedIn) {
			notes = append(notes, fmt.Sprintf("%s, %s, does not exist", watch.Base, t.origin))
			continue
		}
		isTooWide := t.origin != behindLink && !o.sweeper.staysInside && len(o.sweeper.starts(watch, base)) == 0
		if isTooWide || t.truncated && t.hasFiles() {
			notes = append(notes, fmt.Sprintf("%s is too large to watch fully; after a change there, run lspbridge stop", watch.Base))
		}
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}

// findings name the first few places where files are watched.
func (o *outside) findings() []string {
	const named = 10
	o.mu.Lock()
	var found []string
	for watch, t := range o.trees {
		if t.hasFiles() {
			found = append(found, "watching "+watch.Base+", "+t.origin)
		}
	}
	o.mu.Unlock()
	slices.Sort(found)
	if len(found) > named {
		found = append(found[:named], fmt.Sprintf("watching %d more places", len(found)-named))
	}
	return append(found, o.blindSpots()...)
}
