package lspclient_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/lsptest"
)

func superviseFake(t *testing.T, script lsptest.Script) (*lspclient.Supervisor, *lsptest.Server) {
	t.Helper()
	launch, server := fakeLaunch(t, script)
	s := lspclient.Supervise(func(ctx context.Context) (*lspclient.Client, error) {
		return lspclient.Start(ctx, launch, lspclient.Options{})
	})
	t.Cleanup(s.Close)
	return s, server
}

func TestSupervisorRestartsOnceForAllCallers(t *testing.T) {
	s, server := superviseFake(t, lsptest.Script{CrashOn: references, Lives: 1})
	first, err := s.Client(t.Context())
	must(t, err)
	wantDown(t, ask(t.Context(), first), "crash")
	current, lastErr := s.Current()
	if wantDown(t, lastErr, "crash"); current != nil {
		t.Error("a dead server is current")
	}
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			c, err := s.Client(t.Context())
			if err == nil {
				err = ask(t.Context(), c)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	if pids := server.PIDs(); len(pids) != 2 {
		t.Errorf("lives: %v, want two", pids)
	}
	s.Close()
	_, err = s.Client(t.Context())
	wantDown(t, err, "stopped")
}

func TestSupervisorDeliberateRestartsEarnNoBackoff(t *testing.T) {
	s, server := superviseFake(t, lsptest.Script{})
	const restarts = 8 // enough failures to be refused
	for range restarts {
		c, err := s.Client(t.Context())
		must(t, err)
		s.Succeeded()
		c.Close()
	}
	if pids := server.PIDs(); len(pids) != restarts {
		t.Errorf("lives: %v", pids)
	}
}

// The remaining tests run on synctest's clock, where waiting takes no time.

func TestSupervisorBackoff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		broken := errors.New("broken")
		var starts []time.Time
		s := lspclient.Supervise(func(context.Context) (*lspclient.Client, error) {
			starts = append(starts, time.Now())
			return nil, broken
		})
		defer s.Close()
		refused := false
		for len(starts) < 12 {
			_, err := s.Client(t.Context())
			if !errors.Is(err, broken) {
				t.Fatalf("got %v", err)
			}
			if strings.Contains(err.Error(), "next start in") {
				refused = true
				<-time.After(time.Second)
			}
		}
		for i, milliseconds := range []time.Duration{0, 250, 500, 1000, 2000, 4000, 8000, 16000, 30000, 30000, 30000} {
			if gap := starts[i+1].Sub(starts[i]); gap != milliseconds*time.Millisecond {
				t.Errorf("restart %d came after %v, want %d ms", i+1, gap, milliseconds)
			}
		}
		if !refused {
			t.Error("callers sat through every back-off")
		}
	})
}

func TestSupervisorStartOutlivesItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		starts := 0
		s := lspclient.Supervise(func(ctx context.Context) (*lspclient.Client, error) {
			starts++
			<-ctx.Done()
			return nil, ctx.Err()
		})
		for range 2 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			if _, err := s.Client(ctx); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
			cancel()
		}
		errs := make(chan error)
		go func() { _, err := s.Client(t.Context()); errs <- err }()
		synctest.Wait()
		s.Close()
		if wantDown(t, <-errs, "stopped"); starts != 1 {
			t.Errorf("%d starts, want 1", starts)
		}
	})
}

func TestSupervisorClosedDuringBackoffStartsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		starts := 0
		s := lspclient.Supervise(func(context.Context) (*lspclient.Client, error) {
			starts++
			return nil, errors.New("broken")
		})
		errs := make(chan error)
		go func() {
			var err error
			for range 3 { // The third has to wait.
				_, err = s.Client(t.Context())
			}
			errs <- err
		}()
		synctest.Wait()
		s.Close()
		if wantDown(t, <-errs, "stopped"); starts != 2 {
			t.Errorf("%d starts, want 2", starts)
		}
	})
}
