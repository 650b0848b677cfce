// Package servers runs the language servers of one workspace, and hands them out
// synchronised with a snapshot.
package servers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/registry"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// Config says which servers to run, and how.
type Config struct {
	// Project gives the root, environment, cache and build tags.
	Project   profile.Project
	NoInstall bool
	// Choices maps a language to the name of its server.
	Choices map[string]string
	// Custom profiles come before the built-in ones.
	Custom []*profile.Profile
	Stall  time.Duration
}

// Set is the servers of one workspace. It is safe for concurrent use.
type Set struct {
	config    Config
	profiles  []*profile.Profile
	languages map[string]lang.Language // by file ending, for custom servers
	build     goBuild
	checkers  goCheckers
	latest    atomic.Pointer[workspace.Snapshot]
	// epoch grows when something outside the snapshot may have changed an answer.
	epoch atomic.Int64

	mu      sync.Mutex
	closed  bool
	servers map[key]*server
	retired sync.WaitGroup
	// described is the project of the snapshot in describedFor.
	described    profile.Project
	describedFor *workspace.Snapshot
	typescript   typeScriptState
	// withComponents maps a profile to its [profile.Profile.WithComponents].
	withComponents map[*profile.Profile]*profile.Profile
	// pluginFailure is why that could not be installed.
	pluginFailure error
	// navigatorFailure is why it could not be installed or started.
	navigatorFailure error
}

type key struct {
	language    string
	variant     Variant
	isNavigator bool
}

// New returns a set that has started nothing yet.
func New(config Config) (*Set, error) {
	s := &Set{
		config: config, profiles: slices.Concat(config.Custom, profile.All()),
		withComponents: map[*profile.Profile]*profile.Profile{},
		languages:      map[string]lang.Language{}, servers: map[key]*server{}, build: newGoBuild(config.Project),
	}
	for _, p := range config.Custom {
		for ending := range p.Extensions {
			if known := registry.For(ending); known == nil || known.Name() != p.Language {
				s.languages[ending] = registry.Configured(ending, p.Language)
			}
		}
	}
	if err := s.checkChoices(); err != nil {
		return nil, err
	}
	return s, nil
}

// Language returns nil for a file that is not source code.
func (s *Set) Language(file string) lang.Language {
	if configured := s.languages[path.Ext(file)]; configured != nil {
		return configured
	}
	return registry.For(file)
}

// describeLocked collects the project files of a snapshot.
func (s *Set) describeLocked(snapshot *workspace.Snapshot) {
	if s.describedFor == snapshot {
		return
	}
	var markers []string
	if s.describedFor != nil {
		markers = slices.Clone(s.described.Markers)
	}
	snapshot.Diff(cmp.Or(s.describedFor, &workspace.Snapshot{}), func(before, after *workspace.File) {
		f := cmp.Or(after, before)
		s.typescript.scriptLead += scriptWeight(after) - scriptWeight(before)
		s.typescript.components += componentCount(after) - componentCount(before)
		if slices.ContainsFunc(s.profiles, func(p *profile.Profile) bool { return p.IsMarker(f.Path) }) {
			s.typescript.forget()
			if markers = slices.DeleteFunc(markers, func(m string) bool { return m == f.Path }); after != nil && !after.Ignored {
				markers = append(markers, f.Path)
			}
		}
	})
	slices.Sort(markers)
	s.described, s.describedFor = s.config.Project, snapshot
	s.described.Markers, s.described.Dependencies = markers, snapshot.Dependencies
	s.described.MostlyJavaScript = s.typescript.scriptLead > 0
	s.described.HasComponents = s.typescript.components > 0 && s.pluginFailure == nil
}

// Project describes the newest snapshot that the set has seen.
func (s *Set) Project() profile.Project {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.describeLocked(s.latest.Load())
	return s.described
}

// Advance tells the set of a new snapshot. It must precede any other use.
func (s *Set) Advance(snapshot *workspace.Snapshot) {
	s.checkTypeScriptStamps()
	for {
		last := s.latest.Load()
		if last != nil && last.Serial >= snapshot.Serial || s.latest.CompareAndSwap(last, snapshot) {
			return
		}
	}
}

// Latest returns the newest snapshot that the set has seen, or nil.
func (s *Set) Latest() *workspace.Snapshot { return s.latest.Load() }

// Files counts the files of the workspace when it was last looked at.
func (s *Set) Files() int {
	n := 0
	for _, f := range cmp.Or(s.Latest(), &workspace.Snapshot{}).Files {
		if !f.Ignored {
			n++
		}
	}
	return n
}

// Available returns why a language cannot be served, without starting anything.
func (s *Set) Available(ctx context.Context, language string) error {
	p := s.Profile(language)
	if p == nil {
		return s.noServer(language)
	}
	if navigator := s.Navigator(language); s.Ready(language) || navigator != nil && s.canStart(ctx, navigator) == nil {
		return nil
	}
	err := s.canStart(ctx, p)
	if err != nil && s.abandonPlugin(ctx, p, err) {
		return s.Available(ctx, language)
	}
	return err
}

func (s *Set) canStart(ctx context.Context, p *profile.Profile) error {
	_, err := profile.Locate(ctx, p, s.config.Project, profile.LocateOptions{NoInstall: true})
	if missing, ok := errors.AsType[*profile.MissingError](err); ok && missing.Installable && !s.config.NoInstall {
		return nil
	}
	return err
}

// Ready reports whether the server that resolves a language's names is running and loaded.
func (s *Set) Ready(language string) bool {
	return s.isReady(key{language: language, isNavigator: s.Navigator(language) != nil})
}

// OwnVersionReady is [Set.Ready] for the server that fits the project's version.
func (s *Set) OwnVersionReady(language string) bool { return s.isReady(key{language: language}) }

func (s *Set) isReady(k key) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	srv := s.servers[k]
	return srv != nil && srv.state() == "ready"
}

// Request says which of a language's servers is wanted.
type Request struct {
	Language string
	Variant  Variant
	// OwnVersion passes over the [Set.Navigator].
	OwnVersion bool
}

// Acquire returns a ready server that has seen every change up to snapshot.
func (s *Set) Acquire(ctx context.Context, snapshot *workspace.Snapshot, r Request) (*Lease, error) {
	srv, isNavigator, err := s.claim(r)
	if err != nil {
		return nil, err
	}
	lease, err := srv.lease(ctx, snapshot)
	if err == nil {
		return lease, nil
	}
	s.release(srv)
	neverRan := srv.synced.Load() == nil
	if isNavigator && neverRan && ctx.Err() == nil && !s.isRetired(srv) {
		s.abandonNavigator(err)
		return s.Acquire(ctx, snapshot, r)
	}
	if neverRan && s.abandonPlugin(ctx, srv.profile, err) {
		return s.Acquire(ctx, snapshot, r)
	}
	return nil, err
}

func (s *Set) isRetired(srv *server) bool {
	return !slices.Contains(s.running(), srv)
}

// claim counts one more user of a server. It retires those that no longer fit the project.
func (s *Set) claim(r Request) (srv *server, isNavigator bool, err error) {
	p, navigator := s.Profile(r.Language), s.Navigator(r.Language)
	if p == nil {
		return nil, false, s.noServer(r.Language)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, false, fmt.Errorf("%w: its workspace was closed", lspclient.ErrDown)
	}
	profileFor := func(k key) *profile.Profile {
		if k.isNavigator {
			return navigator
		}
		return p
	}
	for k, running := range s.servers {
		if k.language == r.Language && running.profile != profileFor(k) {
			s.retireLocked(k)
		}
	}
	k := key{r.Language, r.Variant, navigator != nil && !r.OwnVersion}
	if s.servers[k] == nil {
		s.servers[k] = newServer(s, profileFor(k), r.Variant)
	}
	srv = s.servers[k]
	srv.users++
	srv.used = time.Now()
	s.limitVariantsLocked()
	return srv, k.isNavigator, nil
}

func (s *Set) release(srv *server) {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(srv.released)
	srv.released = make(chan struct{})
	if srv.users--; srv.users == 0 {
		if client, _ := srv.supervisor.Current(); client != nil {
			srv.libraries.closeAfterProbe(client)
			client.Trim(cmp.Or(srv.profile.MaxOpenDocuments, MaxOpenDocuments))
		}
	}
}

func (s *Set) retireLocked(k key) {
	if srv := s.servers[k]; srv != nil {
		delete(s.servers, k)
		s.retired.Go(srv.supervisor.Close)
	}
}

func (s *Set) limitVariantsLocked() {
	variants := slices.DeleteFunc(slices.Collect(maps.Keys(s.servers)), func(k key) bool { return k.variant == Variant{} })
	slices.SortFunc(variants, func(a, b key) int { return s.servers[b].used.Compare(s.servers[a].used) })
	for _, k := range variants[min(MaxVariants, len(variants)):] {
		if s.servers[k].users == 0 {
			s.retireLocked(k)
		}
	}
}

func (s *Set) running() []*server {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.servers), func(a, b *server) int {
		return cmp.Or(
			cmp.Compare(a.profile.Language, b.profile.Language),
			cmp.Compare(a.variant.String(), b.variant.String()),
			cmp.Compare(a.profile.Name, b.profile.Name),
		)
	})
}

// Epoch changes whenever an answer about an unchanged snapshot might: a server
// restarted, or its dependencies changed.
func (s *Set) Epoch() int64 {
	if s.checkers.forgetIfOutdated() {
		s.epoch.Add(1)
	}
	for _, srv := range s.running() {
		if state := srv.synced.Load(); state != nil && !state.stampsHold() {
			return s.epoch.Add(1)
		}
	}
	return s.epoch.Load()
}

// DependencyChanged restarts the servers that may hold an old copy of a file
// outside the workspace.
func (s *Set) DependencyChanged(file string) {
	for _, srv := range s.running() {
		if client, _ := srv.supervisor.Current(); client != nil && srv.profile.LanguageID(file) != "" {
			srv.restart(client)
		}
	}
}

// Activity says what the servers that are not ready are doing, or "".
func (s *Set) Activity() string {
	for _, srv := range s.running() {
		if message := srv.installing.Load(); message != nil {
			return *message
		} else if state := srv.state(); state != "ready" && state != "down" {
			return srv.profile.Name + " is " + state
		}
	}
	return ""
}

// Status describes each server that has been asked for.
func (s *Set) Status() []format.ServerStatus {
	statuses := []format.ServerStatus{}
	for _, srv := range s.running() {
		status := format.ServerStatus{Language: srv.profile.Language, Name: srv.profile.Name, Variant: srv.variant.String(), State: srv.state()}
		client, lastErr := srv.supervisor.Current()
		if client != nil {
			status.Version, status.PID, status.Memory, status.OpenDocuments = client.Version(), client.PID(), client.Memory(), client.OpenCount()
			status.Program, status.Environment = client.Launch().Command[0], srv.findings(client)
		}
		if lastErr != nil {
			status.LastError = lastErr.Error()
		}
		statuses = append(statuses, status)
	}
	return statuses
}

// Close ends every server, and returns when they are gone.
func (s *Set) Close() {
	s.mu.Lock()
	s.closed = true
	for k := range s.servers {
		s.retireLocked(k)
	}
	s.mu.Unlock()
	s.retired.Wait()
}
