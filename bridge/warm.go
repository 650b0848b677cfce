package bridge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/memory"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/warmup"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

const (
	backgroundTimeout = 10 * time.Minute
	// quietPeriod is how long after a question background work resumes.
	quietPeriod = 300 * time.Millisecond
	// parseBatch is how many files are loaded under one lease.
	parseBatch = 100
	// serverGrowth is how many bytes a server must gain while warming to be worth a restart.
	serverGrowth = 1 << 30
)

// background runs one job while no question is being answered.
type background struct {
	mu      sync.Mutex
	cancel  context.CancelFunc
	timer   *time.Timer
	running sync.WaitGroup
}

func (b *background) start(delay time.Duration, job func(context.Context)) {
	b.pause()
	b.mu.Lock()
	defer b.mu.Unlock()
	ctx, cancel := context.WithCancel(context.Background())
	b.running.Add(1)
	b.cancel, b.timer = cancel, time.AfterFunc(delay, func() {
		defer b.running.Done()
		job(ctx)
	})
}

func (b *background) pause() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.timer != nil {
		if b.cancel(); b.timer.Stop() {
			b.running.Done()
		}
		b.timer = nil
	}
}

func (b *background) stop() {
	b.pause()
	b.running.Wait()
}

// resumeBackground loads the workspace once, and after that keeps the index current.
func (s *session) resumeBackground() {
	delay := quietPeriod
	if s.eager.Swap(false) {
		delay = 0
	}
	s.background.start(delay, func(ctx context.Context) {
		if !s.loaded.Load() {
			_, _ = s.warm(ctx, Request{}) // whatever fails, the next question reports
		} else if snapshot := s.Servers.Latest(); snapshot != nil {
			workspace.Index(ctx, snapshot.Files)
			if ctx.Err() == nil {
				memory.Release()
			}
		}
	})
}

// warm starts the servers, proves each with a question, and fills the caches.
func (s *session) warm(ctx context.Context, r Request) (*format.WorkspaceStatus, error) {
	defer s.preparing.Store(nil)
	deadline := time.Now().Add(cmp.Or(r.Timeout, backgroundTimeout))
	snapshot, err := s.Barrier(ctx)
	if err != nil {
		return nil, err
	}
	probe := func(a *attempt.Attempt) (*format.Answer, error) { return warmup.Servers(a, r.EveryLanguage) }
	probed, err := s.Run(ctx, snapshot, deadline, attempt.Limits{}, probe)
	if err == nil && ctx.Err() == nil && s.Servers.RetireGrown(serverGrowth) {
		probed, err = s.Run(ctx, nil, deadline, attempt.Limits{}, probe)
	}
	if err != nil {
		return nil, err
	}
	s.preparing.Store(new("indexing words"))
	workspace.Index(ctx, probed.Snapshot.Files)
	if err := s.parseAhead(ctx, warmup.Likeliest(probed.Snapshot), deadline); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.loaded.Store(true)
	memory.Release()
	status := s.status()
	for i, server := range status.Servers {
		for _, note := range probed.Answer.Notes {
			if outcome, ok := strings.CutPrefix(note, server.Language+": "); ok && server.Variant == "" {
				status.Servers[i].Probe = outcome
			}
		}
	}
	status.Problems = slices.DeleteFunc(slices.Clone(probed.Answer.Notes), func(note string) bool {
		return slices.ContainsFunc(status.Servers, func(s format.ServerStatus) bool {
			// A server that is limited has loaded all the same, so only a check of everything minds.
			isLimit := slices.Contains(s.Environment, servers.CaveatMark+note) && !r.EveryLanguage
			return isLimit || strings.HasPrefix(note, s.Language+": ")
		})
	})
	return status, nil
}

func (s *session) parseAhead(ctx context.Context, files []*workspace.File, deadline time.Time) error {
	timed, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	done := 0
	for batch := range slices.Chunk(files, parseBatch) {
		s.preparing.Store(new(fmt.Sprintf("parsing files %d/%d", done, len(files))))
		_, err := s.Run(ctx, nil, deadline, attempt.Limits{}, func(a *attempt.Attempt) (*format.Answer, error) {
			warmup.Files(timed, a, batch)
			return &format.Answer{}, nil
		})
		if err != nil {
			return err
		}
		done += len(batch)
	}
	return nil
}
