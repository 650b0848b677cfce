package lspclient

import (
	"context"
	"fmt"
	"sync"
	"time"
)

const (
	firstBackoff = 250 * time.Millisecond
	maxBackoff   = 30 * time.Second
	// A server that lived this long was not failing at start-up.
	stableAfter = 10 * time.Second
	// longestWait is the most back-off that a caller sits through.
	longestWait = 2 * time.Second
)

var errStopped = fmt.Errorf("%w: it was stopped", ErrDown)

// Supervisor keeps one server available. It starts the server on first use and
// again after a crash, waiting longer each time that it fails soon after starting.
// A new server has no open documents.
type Supervisor struct {
	start func(context.Context) (*Client, error)
	life  context.Context
	stop  context.CancelFunc
	owned sync.WaitGroup

	mu       sync.Mutex
	current  *attempt
	failures int
	lastErr  error
}

type attempt struct {
	done       chan struct{}
	client     *Client
	err        error
	began, end time.Time
}

// Supervise returns a supervisor that calls start whenever it needs a server.
func Supervise(start func(context.Context) (*Client, error)) *Supervisor {
	s := &Supervisor{start: start}
	s.life, s.stop = context.WithCancel(context.Background())
	return s
}

// Client returns a live server. Starting goes on even if ctx ends first.
func (s *Supervisor) Client(ctx context.Context) (*Client, error) {
	a, err := s.attempt()
	if err != nil {
		return nil, err
	}
	select {
	case <-a.done:
		return a.client, a.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Supervisor) attempt() (*attempt, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return nil, errStopped
	}
	var wait time.Duration
	if last := s.current; last != nil {
		if last.end.IsZero() && (last.client == nil || last.client.Err() == nil) {
			return last, nil
		}
		s.ended(last)
		if s.failures > 1 {
			wait = time.Until(last.end.Add(min(firstBackoff<<min(s.failures-2, 10), maxBackoff)))
		}
		if wait > longestWait {
			return nil, fmt.Errorf("%w (next start in %v)", s.lastErr, wait.Round(time.Second))
		}
	}
	a := &attempt{done: make(chan struct{}), began: time.Now()}
	s.current = a
	s.owned.Go(func() { s.run(a, wait) })
	return a, nil
}

func (s *Supervisor) run(a *attempt, wait time.Duration) {
	client, err := s.startAfter(wait)
	s.mu.Lock()
	a.client, a.err = client, err
	if err != nil {
		s.ended(a)
	}
	s.mu.Unlock()
	close(a.done)
	if err != nil {
		return
	}
	select {
	case <-client.life.Done():
		s.mu.Lock()
		s.ended(a)
		s.mu.Unlock()
	case <-s.life.Done():
	}
	client.Close()
}

func (s *Supervisor) startAfter(wait time.Duration) (*Client, error) {
	select {
	case <-time.After(wait):
	case <-s.life.Done():
		return nil, errStopped
	}
	client, err := s.start(s.life)
	if err != nil && s.life.Err() != nil {
		return nil, errStopped // A caller would take "canceled" for its own context's.
	}
	return client, err
}

// ended records a failure once.
func (s *Supervisor) ended(a *attempt) {
	if !a.end.IsZero() {
		return
	}
	a.end = time.Now()
	if a.client != nil && a.client.closing.Load() { // Its owner ended it, so nothing failed.
		return
	}
	if s.lastErr = a.err; a.err == nil {
		s.lastErr = a.client.Err()
	}
	if s.failures++; a.err == nil && a.end.Sub(a.began) > stableAfter {
		s.failures = 1
	}
}

// Succeeded tells the supervisor that the server did useful work, which ends
// any back-off.
func (s *Supervisor) Succeeded() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures = 0
}

// Current returns the live server, or nil, and the most recent failure. It
// starts nothing.
func (s *Supervisor) Current() (client *Client, lastErr error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if a := s.current; a != nil && a.client != nil {
		if a.client.Err() == nil {
			return a.client, s.lastErr
		}
		s.ended(a)
	}
	return nil, s.lastErr
}

// Close ends the server, and returns when it is gone.
func (s *Supervisor) Close() {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	s.owned.Wait()
}
