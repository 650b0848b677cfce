package bridge

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/diagnostics"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// session is one warm workspace.
type session struct {
	attempt.Scope
	answers    answerCache
	background background
	// eager means that loading should begin without the usual pause.
	eager, loaded atomic.Bool
	// preparing describes the progress of warming, if it is under way.
	preparing atomic.Pointer[string]
	// lastCheck is what the last hook found, or nil.
	lastCheck atomic.Pointer[diagnostics.LastCheck]

	// Guarded by the pool's mutex.
	users  int
	used   time.Time
	expiry *time.Timer
}

func newSession(root string, opts Options, settings ProjectConfig) (*session, error) {
	project := profile.Project{Root: root, Env: opts.Env, CacheDir: opts.CacheDir, BuildTags: settings.BuildTags}
	set, err := servers.New(servers.Config{
		Project: project, NoInstall: opts.NoInstall, Choices: settings.Use, Custom: opts.Config.profiles(), Stall: opts.Config.Limits.Stall,
	})
	if err != nil {
		return nil, err
	}
	files := workspace.Open(root, workspace.Options{
		Watch: !opts.NoWatch, Ignore: settings.Ignore, Language: set.Language,
		Git: project.LookPath("git"), StateDir: filepath.Join(opts.CacheDir, "edits"),
	})
	return &session{Scope: attempt.Scope{Workspace: files, Servers: set}, answers: answerCache{affectsNames: set.MayAffectNames}, used: time.Now()}, nil
}

func (s *session) close() {
	s.Workspace.Close()
	s.background.stop()
	s.Servers.Close()
}

func (s *session) status() *format.WorkspaceStatus {
	return &format.WorkspaceStatus{Root: s.Workspace.Root(), Files: s.Servers.Files(), Watching: s.Workspace.Watching(), Servers: s.Servers.Status()}
}

func (s *session) ask(ctx context.Context, r Request, at routing) (*format.Answer, error) {
	deadline := time.Now().Add(r.Timeout)
	// A review shows a server earlier text, so two at once would each wait for the other to leave it.
	if r.Writes() || r.Op == format.ReviewChanges {
		turn, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		release, err := s.Workspace.LockForEdit(turn)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	snapshot, err := s.Barrier(ctx)
	if err != nil {
		return nil, err
	}
	// The others depend on more than files: on git's HEAD, or on being done.
	cacheable := slices.Contains([]format.Op{format.References, format.Definition, format.Implementations, format.Calls, format.Search, format.Outline}, r.Op)
	key := fmt.Sprintf("%#v", []any{r.Op, at.specs, at.place, r.Symbol, r.Context, r.Direction, r.Depth, r.Pattern, r.Literal, r.IgnoreCase, r.JudgeTime, r.Only, at.in, r.Unused})
	epoch := s.Servers.Epoch()
	if answer := s.answers.get(ctx, key, snapshot, epoch); answer != nil {
		return answer, nil
	}
	limits := attempt.Limits{JudgeTime: r.JudgeTime, Context: r.Context, Editing: r.plansEdit()}
	// Errors depend on the compiler's version, and an edit must not rest on a translated project.
	limits.OwnVersion = limits.Editing || r.Op == format.Diagnostics || r.Op == format.ReviewChanges || r.Op == format.RawRequest
	outcome, err := s.Run(ctx, snapshot, deadline, limits, func(a *attempt.Attempt) (*format.Answer, error) {
		return r.dispatch(a, at)
	})
	if err == nil && cacheable && outcome.Reusable {
		outcome.AboutFiles = r.Op == format.Search || r.Op == format.Outline
		s.answers.put(key, outcome, epoch)
	}
	return outcome.Answer, err
}

// report tells progress what is being waited for, until stop is called.
func (s *session) report(progress func(string)) (stop func()) {
	if progress == nil {
		return func() {}
	}
	const first, interval = 200 * time.Millisecond, time.Second
	var mu sync.Mutex
	var timer *time.Timer
	stopped := false
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(first, func() {
		mu.Lock()
		defer mu.Unlock()
		if stopped {
			return
		}
		message := s.Servers.Activity()
		if preparing := s.preparing.Load(); message == "" && preparing != nil {
			message = *preparing
		} else if message == "" {
			message = "searching"
		}
		progress(message)
		timer.Reset(interval)
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		stopped = true
		timer.Stop()
	}
}
