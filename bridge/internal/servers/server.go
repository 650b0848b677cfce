package servers

import (
	"cmp"
	"context"
	"path"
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
	// turn orders changes and the opening of documents. A channel can be
	// waited for with a deadline.
	turn chan struct{}
	// keptTimes are the modification times that survived a write. Guarded by turn.
	keptTimes map[time.Time]bool

	// Guarded by set.mu.
	users int
	used  time.Time
}

// syncState is what one process knows. It is replaced, never changed.
type syncState struct {
	client   *lspclient.Client
	snapshot *workspace.Snapshot
	stamps   map[string]workspace.Stamp
	loaded   *atomic.Bool
	memo     *sync.Map
}

func (s *syncState) stampsHold() bool {
	for name, stamp := range s.stamps {
		if workspace.StampOf(name) != stamp {
			return false
		}
	}
	return true
}

func newServer(set *Set, p *profile.Profile, variant Variant) *server {
	srv := &server{set: set, profile: p, variant: variant, turn: make(chan struct{}, 1), keptTimes: map[time.Time]bool{}}
	srv.supervisor = lspclient.Supervise(srv.start)
	return srv
}

func (srv *server) start(ctx context.Context) (*lspclient.Client, error) {
	srv.starting.Store(true)
	defer srv.starting.Store(false)
	config := srv.set.config
	exe, err := profile.Locate(ctx, srv.profile, config.Project, profile.LocateOptions{
		NoInstall: config.NoInstall,
		Progress:  func(message string) { srv.installing.Store(&message) },
	})
	srv.installing.Store(nil)
	if err != nil {
		return nil, err
	}
	// Taken first, so that whatever the server might miss comes later as a change.
	state := &syncState{snapshot: srv.set.latest.Load(), stamps: map[string]workspace.Stamp{}, loaded: new(atomic.Bool), memo: new(sync.Map)}
	project := srv.variant.apply(srv.set.Project())
	project.Markers = slices.DeleteFunc(slices.Clone(project.Markers), func(m string) bool { return !srv.profile.IsMarker(m) })
	launch, err := srv.profile.Launch(exe, project)
	if err != nil {
		return nil, err
	}
	for _, name := range launch.Stamps {
		state.stamps[name] = workspace.StampOf(name)
	}
	if state.client, err = lspclient.Start(ctx, launch, lspclient.Options{Stall: config.Stall}); err != nil {
		return nil, err
	}
	if srv.synced.Swap(state) != nil {
		srv.set.epoch.Add(1)
	}
	return state.client, nil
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
			state.loaded.Store(true)
			return &Lease{Client: client, Memo: state.memo, server: srv}, nil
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
	var changes []lspclient.Change
	reconfigured := !state.stampsHold()
	if snapshot.Serial > state.snapshot.Serial {
		next.snapshot = snapshot
		changes, reconfigured = srv.changes(state.snapshot, snapshot, reconfigured)
	}
	if reconfigured || len(changes) > manyChanges {
		srv.restart(client)
		return nil, nil
	}
	if len(changes) > 0 {
		next.memo = new(sync.Map)
		if err := client.FilesChanged(ctx, changes); err != nil {
			return nil, err
		}
	}
	srv.synced.CompareAndSwap(state, &next)
	return &next, nil
}

func (srv *server) changes(old, current *workspace.Snapshot, reconfigured bool) ([]lspclient.Change, bool) {
	var changes []lspclient.Change
	times, movedTimes := map[string]time.Time{}, map[time.Time]bool{}
	p := srv.profile
	current.Diff(old, func(before, after *workspace.File) {
		f := cmp.Or(after, before)
		source := p.LanguageID(f.Path) != "" || f.LanguageName() == p.Language
		if p.IsMarker(f.Path) && (!source || before == nil || after == nil) {
			reconfigured = true
		}
		// TypeScript can import JSON.
		if !source && (p.Language != "typescript" || path.Ext(f.Path) != ".json") {
			return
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
		}
	})
	// gopls 0.23 caches by inode and time, so its stale copy follows a file that is renamed.
	for i, change := range changes {
		if at, ok := times[change.Path]; ok && p.Language == "go" && (srv.keptTimes[at] || movedTimes[at]) {
			changes[i].SameTime = true
		}
	}
	usesDependencies := p.Language == "python" || p.Language == "typescript"
	return changes, reconfigured || usesDependencies && !slices.Equal(old.Dependencies, current.Dependencies)
}

// Lease is a server for the length of one question. Its documents stay open
// until every lease is released.
type Lease struct {
	*lspclient.Client
	// Memo holds answers until a file of this language changes.
	Memo   *sync.Map
	server *server
}

// Profile returns the server's profile.
func (l *Lease) Profile() *profile.Profile { return l.server.profile }

// Document returns a file in the client's terms.
func Document(s *workspace.Source) lspclient.Document {
	return lspclient.Document{Path: s.Abs(), Content: s.Content}
}

// Hold opens files. It returns [workspace.ErrChanged] in place of setting the
// server back to a version that another question has already replaced.
func (l *Lease) Hold(ctx context.Context, sources ...*workspace.Source) error {
	release, err := l.server.take(ctx)
	if err != nil {
		return err
	}
	defer release()
	snapshot := l.server.synced.Load().snapshot
	for _, s := range sources {
		if !s.Outside && snapshot.File(s.Path) != s.File {
			return workspace.ErrChanged
		}
		if err := l.Open(Document(s)); err != nil {
			return err
		}
	}
	return nil
}

// Release ends the lease.
func (l *Lease) Release() {
	if l.Err() == nil {
		l.server.supervisor.Succeeded()
	}
	l.server.set.release(l.server)
}
