package servers

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

const (
	// MaxOpenDocuments is how many stay open in a server between questions.
	MaxOpenDocuments = 600
	// manyChanges is where starting afresh beats catching up.
	manyChanges = 500
)

// server is one supervised process and what it has been told.
type server struct {
	set        *Set
	profile    *profile.Profile
	variant    Variant
	supervisor *lspclient.Supervisor
	installing atomic.Pointer[string]
	starting   atomic.Bool
	synced     atomic.Pointer[syncState]
	outside    outside
	libraries  openLibraries
	// waiting counts the users that wait to have the server to themselves.
	waiting atomic.Int32
	// turn orders changes and the opening of documents. A channel can be
	// waited for with a deadline.
	turn chan struct{}
	// keptTimes are the modification times that survived a write. Guarded by turn.
	keptTimes map[time.Time]bool

	// Guarded by set.mu.
	users int
	used  time.Time
	// released is closed, and replaced, whenever a user leaves.
	released chan struct{}
}

// syncState is what one process knows. It is replaced, never changed.
type syncState struct {
	server   *server
	client   *lspclient.Client
	snapshot *workspace.Snapshot
	stamps   stamps
	loaded   *atomic.Bool
	// loadedMemory is the size of the process when it had loaded, if it caches on disk.
	loadedMemory *atomic.Int64
	memo         *sync.Map
	// soundModules holds the folders of the Go modules that are known to load.
	soundModules *sync.Map
	// embedded maps a Go file to what its patterns matched when gopls last looked.
	embedded *sync.Map
	// links are the linked packages of TypeScript.
	links []packageLink
}

// stampsHold looks at everything that the process read and no snapshot holds. It is
// false if the launch is out of date. Other changes advance the epoch, and wait for sync.
func (s *syncState) stampsHold() bool {
	s.server.outside.check(s.client, s.server.links())
	return s.stamps.hold()
}

// links are the symbolic links of the newest snapshot.
func (srv *server) links() []string { return srv.set.latest.Load().Links }

func newServer(set *Set, p *profile.Profile, variant Variant) *server {
	srv := &server{set: set, profile: p, variant: variant, turn: make(chan struct{}, 1), keptTimes: map[time.Time]bool{}}
	srv.released = make(chan struct{})
	srv.outside.invalidate = func() { set.epoch.Add(1) }
	srv.outside.needsRestart = func(file string) bool {
		// pyright 1.1.414 takes what lies outside for a library, and reads that again on a timer.
		return p.IsMarker(filepath.ToSlash(file)) || p.Language == "python" && !contains(set.config.Project.Root, file)
	}
	srv.supervisor = lspclient.Supervise(srv.startOrFallBack)
	return srv
}

func (srv *server) start(ctx context.Context) (*lspclient.Client, error) {
	srv.starting.Store(true)
	defer srv.starting.Store(false)
	config := srv.set.config
	exe, err := profile.Locate(ctx, srv.profile, config.Project, profile.LocateOptions{
		NoInstall: config.NoInstall,
		Failure:   earlierFailure,
		Progress:  func(message string) { srv.installing.Store(&message) },
	})
	srv.installing.Store(nil)
	if err != nil {
		return nil, err
	}
	// Taken first, so that whatever the server might miss comes later as a change.
	state := &syncState{
		server: srv, snapshot: srv.set.latest.Load(), stamps: stamps{}, loaded: new(atomic.Bool),
		loadedMemory: new(atomic.Int64), memo: new(sync.Map), soundModules: new(sync.Map), embedded: new(sync.Map),
	}
	launch, err := srv.prepare(ctx, exe, state)
	if err != nil {
		return nil, err
	}
	if state.client, err = startLoadable(ctx, launch, lspclient.Options{Stall: config.Stall}); err != nil {
		return nil, err
	}
	if srv.synced.Swap(state) != nil {
		srv.set.epoch.Add(1)
	}
	return state.client, nil
}

// prepare returns a launch, and notes the state of all that its process will read.
func (srv *server) prepare(ctx context.Context, exe profile.Executable, state *syncState) (*profile.Launch, error) {
	project := srv.set.Project()
	project.Markers = slices.DeleteFunc(slices.Clone(project.Markers), func(m string) bool { return !srv.profile.IsMarker(m) })
	project.Files = func() []string { return pathsIn(state.snapshot) }
	settings := srv.goSettings()
	launch, err := srv.profile.Launch(exe, srv.variant.apply(project, settings))
	if err != nil {
		return nil, err
	}
	state.stamps.add(launch.Stamps...)
	w := sweeper{root: project.Root, reads: srv.mayRead, fixed: []string{cmp.Or(project.CacheDir, profile.CacheDir())}}
	modules := map[string]string{}
	if srv.profile.Language == "typescript" {
		state.links = packageLinks(project.Root, state.snapshot.Dependencies)
		w.staysInside = staysInside(ctx, project.Root, state.snapshot, state.links, srv.mayRead)
		for _, l := range state.links {
			if !contains(project.Root, l.target) {
				modules[l.target] = l.link
			}
		}
	}
	if settings != nil {
		modules = settings.prepare(launch, project, state)
		w.fixed = append(w.fixed, settings.env.GOMODCACHE, settings.env.GOROOT)
	}
	srv.outside.begin(w, srv.links(), modules)
	return launch, nil
}

// pathsIn puts the ignored files last.
func pathsIn(snapshot *workspace.Snapshot) []string {
	var own, ignored []string
	for _, f := range snapshot.Files {
		if f.Ignored {
			ignored = append(ignored, f.Path)
		} else {
			own = append(own, f.Path)
		}
	}
	return append(own, ignored...)
}

// goSettings returns nil for the server of another language.
func (srv *server) goSettings() *goSettings {
	if srv.profile.Language != "go" {
		return nil
	}
	return srv.set.build()
}

// mayRead narrows a request to watch every file, so that a log costs nothing.
func (srv *server) mayRead(file string) bool {
	p := srv.profile
	file = filepath.ToSlash(file)
	return p.LanguageID(file) != "" || p.IsMarker(file) || p.Language == "typescript" && path.Ext(file) == ".json"
}

// findings describe a running process's surroundings, for people.
func (srv *server) findings(client *lspclient.Client) []string {
	findings := slices.Concat(client.Launch().Findings, srv.outside.findings(), srv.set.navigatorFindings(srv.profile.Language))
	for _, caveat := range caveats(client) {
		findings = append(findings, CaveatMark+caveat)
	}
	return findings
}

func (srv *server) state() string {
	client, lastErr := srv.supervisor.Current()
	switch state := srv.synced.Load(); {
	case srv.installing.Load() != nil:
		return "installing"
	case srv.starting.Load(), client == nil && lastErr == nil:
		return "starting"
	case client == nil:
		return "down"
	case state.loaded.Load():
		return "ready"
	}
	return "loading"
}

// restart is deliberate, so it earns no back-off.
func (srv *server) restart(client *lspclient.Client) {
	srv.supervisor.Succeeded()
	srv.set.epoch.Add(1)
	client.Close()
}

func (srv *server) take(ctx context.Context) (release func(), err error) {
	select {
	case srv.turn <- struct{}{}:
		return func() { <-srv.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (srv *server) lease(ctx context.Context, snapshot *workspace.Snapshot) (*Lease, error) {
	for {
		client, err := srv.supervisor.Client(ctx)
		if err != nil {
			return nil, err
		}
		if err := client.Ready(ctx); err != nil {
			return nil, err
		}
		state, err := srv.sync(ctx, client, snapshot)
		if err != nil {
			return nil, err
		}
		if state != nil {
			wasLoaded := state.loaded.Swap(true)
			if !wasLoaded && srv.profile.CachesOnDisk {
				state.loadedMemory.Store(client.Memory())
			}
			return newLease(ctx, state)
		}
	}
}

// sync returns nil if the server was, or had to be, restarted.
func (srv *server) sync(ctx context.Context, client *lspclient.Client, snapshot *workspace.Snapshot) (*syncState, error) {
	release, err := srv.take(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	state := srv.synced.Load()
	if state.client != client {
		return nil, nil
	}
	next := *state
	isCurrent := state.stampsHold()
	changes, reconfigured := srv.outside.take()
	if snapshot.Serial > state.snapshot.Serial {
		next.snapshot = snapshot
		var inside []lspclient.Change
		inside, reconfigured = srv.changes(ctx, state, snapshot, reconfigured)
		changes = append(inside, changes...)
	}
	if !isCurrent || reconfigured || len(changes) > manyChanges {
		srv.restart(client)
		return nil, nil
	}
	if len(changes) > 0 {
		next.memo = new(sync.Map)
		if err := client.FilesChanged(ctx, withLinkedNames(changes, state.links)); err != nil {
			// The changes inside will be found again, but not those outside.
			next.snapshot = state.snapshot
			srv.synced.CompareAndSwap(state, &next)
			return nil, err
		}
	}
	srv.synced.CompareAndSwap(state, &next)
	return &next, nil
}

func (srv *server) changes(ctx context.Context, state *syncState, current *workspace.Snapshot, reconfigured bool) ([]lspclient.Change, bool) {
	var changes []lspclient.Change
	var written []*workspace.File
	times, movedTimes := map[string]time.Time{}, map[time.Time]bool{}
	p, old := srv.profile, state.snapshot
	named := slices.DeleteFunc(state.client.Watches(), isCatchAll)
	current.Diff(old, func(before, after *workspace.File) {
		f := cmp.Or(after, before)
		source := p.LanguageID(f.Path) != "" || f.LanguageName() == p.Language
		if p.IsMarker(f.Path) && (!source || before == nil || after == nil) {
			reconfigured = true
		}
		isAskedFor := func(w lspclient.Watch) bool { return w.Matches(f.Abs()) }
		if !source && !srv.mayRead(f.Path) && !slices.ContainsFunc(named, isAskedFor) {
			return
		}
		if outgrown := state.client.Launch().Outgrown; outgrown != nil && outgrown(f.Abs()) {
			reconfigured = true
		}
		change := lspclient.Change{Path: f.Abs(), Kind: lspclient.Modified}
		switch {
		case before == nil:
			change.Kind = lspclient.Created
			// The first file in a src folder changes Python's import path.
			if parent, _, ok := strings.Cut("/"+f.Path, "/src/"); ok && p.Language == "python" && len(old.Under((parent + "/src")[1:])) == 0 {
				reconfigured = true
			}
		case after == nil:
			change.Kind = lspclient.Deleted
		default:
			if change.SameTime = before.Modified().Equal(after.Modified()); change.SameTime {
				srv.keptTimes[after.Modified()] = true
			}
		}
		changes = append(changes, change)
		if after == nil {
			movedTimes[before.Modified()] = true
		} else {
			times[change.Path] = after.Modified()
			written = append(written, after)
		}
	})
	// gopls 0.23 caches by inode and time, so its stale copy follows a file that is renamed.
	for i, change := range changes {
		if at, ok := times[change.Path]; ok && p.Language == "go" && (srv.keptTimes[at] || movedTimes[at]) {
			changes[i].SameTime = true
		}
	}
	if srv.outside.staysInside() && namePathsOutside(ctx, written) {
		reconfigured = srv.outside.widen() || reconfigured
	}
	usesDependencies := p.Language == "python" || p.Language == "typescript"
	return changes, reconfigured || usesDependencies && !slices.Equal(old.Dependencies, current.Dependencies)
}
