package main

import (
	"context"
	"errors"
	"os"
	"sync"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/bridge/daemon"
	"github.com/lspbridge/lspbridge/format"
)

// connect returns the bridge that the flags ask for. It does no slow work.
func (f *workspaceFlags) connect(opts bridge.Options) (bridge.Service, error) {
	if f.noDaemon {
		return bridge.New(opts)
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	dir := daemon.RuntimeDir()
	client, err := daemon.NewClient(dir, []string{self, "daemon", dir}, opts)
	return &fallback{current: client, opts: opts}, err
}

// fallback moves into this process when there can be no daemon, as in a sandbox
// that allows no sockets.
type fallback struct {
	opts bridge.Options

	mu      sync.Mutex
	current bridge.Service
}

func (f *fallback) service() bridge.Service {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.current
}

func (f *fallback) try(do func(bridge.Service) error) error {
	first := f.service()
	err := do(first)
	if !errors.Is(err, daemon.ErrUnreachable) {
		return err
	}
	f.mu.Lock()
	if f.current == first {
		warn(err.Error() + "; working without it")
		local, err := bridge.New(f.opts)
		if err != nil {
			f.mu.Unlock()
			return err
		}
		f.current = local
	}
	f.mu.Unlock()
	return do(f.service())
}

func (f *fallback) Ask(ctx context.Context, r bridge.Request) (answer *format.Answer, err error) {
	err = f.try(func(s bridge.Service) (err error) { answer, err = s.Ask(ctx, r); return err })
	return answer, err
}

func (f *fallback) Warm(ctx context.Context, r bridge.Request) (status *format.WorkspaceStatus, err error) {
	err = f.try(func(s bridge.Service) (err error) { status, err = s.Warm(ctx, r); return err })
	return status, err
}

func (f *fallback) Prewarm(ctx context.Context, r bridge.Request) error {
	return f.try(func(s bridge.Service) error { return s.Prewarm(ctx, r) })
}

func (f *fallback) Close() error { return f.service().Close() }
