package bridge

import (
	"cmp"
	"errors"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lspbridge/lspbridge/format"
)

const (
	defaultIdle     = 30 * time.Minute
	defaultMemoryMB = 8192
	// maxWorkspaces stays well under the kernel's limit of watchers for one user.
	maxWorkspaces = 32
	// evictionInterval spaces out the measuring of memory.
	evictionInterval = 2 * time.Second
	sweepInterval    = 5 * time.Second
)

// Pool holds warm workspaces for any number of callers. Callers with the same
// root, settings and toolchain share servers. It is safe for concurrent use.
type Pool struct {
	limits Limits

	mu            sync.Mutex
	closed        bool
	workspaces    []*pooled
	sweepTimer    *time.Timer
	evictionTimer *time.Timer
	closing       sync.WaitGroup
	emptied       chan struct{}
}

// NewPool returns an empty pool.
func NewPool(limits Limits) *Pool {
	limits.Idle, limits.MemoryMB = cmp.Or(limits.Idle, defaultIdle), cmp.Or(limits.MemoryMB, defaultMemoryMB)
	return &Pool{limits: limits, emptied: make(chan struct{}, 1)}
}

// Bridge returns one caller's handle on the pool.
func (p *Pool) Bridge(opts Options) (*Bridge, error) {
	opts, err := opts.Resolved()
	if err != nil {
		return nil, err
	}
	return &Bridge{pool: p, opts: opts, toolchain: opts.toolchain()}, nil
}

// enter returns a workspace, which stays open until release is called.
func (p *Pool) enter(b *Bridge, root string) (s *session, release func(), err error) {
	c, err := newCaller(root, b.opts, b.toolchain)
	if err != nil {
		return nil, nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	w := p.findLocked(c)
	if p.closed {
		return nil, nil, errors.New("the bridge is closed")
	}
	if w == nil {
		if w, err = p.openLocked(c); err != nil {
			return nil, nil, err
		}
	}
	w.users++
	w.background.pause()
	return w.session, func() { p.leave(w) }, nil
}

// enterOpen is [Pool.enter] for the most recently used workspace under a root that holds a
// file, whoever opened it. It returns nil if there is none.
func (p *Pool) enterOpen(root, file string) (s *session, release func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	open := slices.DeleteFunc(slices.Clone(p.workspaces), func(w *pooled) bool {
		return w.obsolete || !within(root, w.owner.key.root) || !within(w.owner.key.root, file)
	})
	if len(open) == 0 {
		return nil, nil
	}
	w := slices.MaxFunc(open, func(x, y *pooled) int { return x.used.Compare(y.used) })
	w.users++
	w.background.pause()
	return w.session, func() { p.leave(w) }
}

// findLocked returns a workspace that a caller can use, or nil. It closes those of
// the same root that it finds to be out of date. Comparing reads the disk, so it
// lets go of the lock meanwhile, and then looks again.
func (p *Pool) findLocked(c caller) *pooled {
	suits := map[*pooled]bool{}
	for {
		var next *pooled
		for _, w := range p.workspaces {
			if w.obsolete || w.owner.key.root != c.key.root {
				continue
			}
			suitable, compared := suits[w]
			if suitable || w.owner.key == c.key {
				return w
			}
			if !compared {
				next = w
			}
		}
		if next == nil {
			return nil
		}
		p.mu.Unlock()
		suits[next] = next.suits(c)
		outdated := !suits[next] && next.isStale()
		p.mu.Lock()
		if outdated {
			p.retireLocked(next)
		}
	}
}

func (p *Pool) openLocked(c caller) (*pooled, error) {
	s, err := newSession(c.key.root, c.opts, c.settings)
	if err != nil {
		return nil, err
	}
	w := &pooled{session: s, owner: c, programs: c.programs()}
	w.expiry = time.AfterFunc(p.limits.Idle, func() { p.expire(w) })
	p.workspaces = append(p.workspaces, w)
	p.scheduleSweepLocked()
	return w, nil
}

func (p *Pool) leave(w *pooled) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w.used = time.Now()
	if w.users--; p.closed {
		return
	}
	if w.users == 0 && w.obsolete {
		p.dropLocked(w)
	} else if w.users == 0 {
		w.expiry.Reset(p.limits.Idle)
		w.resumeBackground()
	}
	if p.evictionTimer == nil && len(p.workspaces) > 1 {
		p.evictionTimer = time.AfterFunc(min(evictionInterval, p.limits.Idle), p.evictOverLimit)
	}
}

func (p *Pool) expire(w *pooled) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if w.users == 0 && time.Since(w.used) >= p.limits.Idle {
		p.dropLocked(w)
	}
}

// retireLocked closes a workspace as soon as nobody is using it.
func (p *Pool) retireLocked(w *pooled) {
	w.obsolete = true
	if w.users == 0 {
		p.dropLocked(w)
	}
}

// dropLocked does nothing to a workspace that has been dropped already.
func (p *Pool) dropLocked(w *pooled) {
	i := slices.Index(p.workspaces, w)
	if i < 0 {
		return
	}
	p.workspaces = slices.Delete(p.workspaces, i, i+1)
	w.expiry.Stop()
	closed := p.closed
	// The servers do not wait for the rest, which a slow disk can hold up.
	p.closing.Go(w.Servers.Close)
	p.closing.Go(func() {
		if w.close(); !closed {
			debug.FreeOSMemory()
		}
	})
	if len(p.workspaces) == 0 {
		select {
		case p.emptied <- struct{}{}:
		default:
		}
	}
}

func (p *Pool) list() []*pooled {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.workspaces)
}

// retireStale closes the workspaces that no caller would ask for again.
func (p *Pool) retireStale() {
	for _, w := range p.list() {
		if w.isStale() {
			p.mu.Lock()
			p.retireLocked(w)
			p.mu.Unlock()
		}
	}
}

// scheduleSweepLocked keeps looking for stale workspaces while there are any: no
// request will come for a worktree that has been removed.
func (p *Pool) scheduleSweepLocked() {
	if p.sweepTimer != nil || len(p.workspaces) == 0 {
		return
	}
	p.sweepTimer = time.AfterFunc(sweepInterval, func() {
		p.retireStale()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.sweepTimer = nil
		p.scheduleSweepLocked()
	})
}

// evictOverLimit closes the least recently used workspaces past the limits, but never
// the most recent one.
func (p *Pool) evictOverLimit() {
	sizes, total := map[*pooled]int64{}, int64(0)
	for _, w := range p.list() {
		for _, server := range w.Servers.Status() {
			sizes[w] += server.Memory
			total += server.Memory
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.evictionTimer = nil
	byUse := slices.SortedFunc(slices.Values(p.workspaces), func(a, b *pooled) int { return a.used.Compare(b.used) })
	for _, w := range byUse[:max(len(byUse)-1, 0)] {
		if (total > p.limits.MemoryMB<<20 || len(p.workspaces) > maxWorkspaces) && w.users == 0 {
			total -= sizes[w]
			p.dropLocked(w)
		}
	}
}

// Len returns the number of open workspaces.
func (p *Pool) Len() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.workspaces)
}

// Emptied receives after the last workspace has been closed.
func (p *Pool) Emptied() <-chan struct{} { return p.emptied }

// Status describes the workspaces and their servers.
func (p *Pool) Status() *format.Status {
	status := &format.Status{Running: true, PID: os.Getpid(), Memory: residentBytes(), Workspaces: []format.WorkspaceStatus{}}
	p.retireStale()
	p.mu.Lock()
	idle := map[*pooled]time.Duration{}
	for _, s := range p.workspaces {
		if idle[s] = 0; s.users == 0 {
			idle[s] = time.Since(s.used)
		}
	}
	p.mu.Unlock()
	for s, unused := range idle {
		w := s.status()
		w.IdleSeconds = int(unused.Seconds())
		status.Workspaces = append(status.Workspaces, *w)
	}
	slices.SortFunc(status.Workspaces, func(a, b format.WorkspaceStatus) int { return strings.Compare(a.Root, b.Root) })
	return status
}

// residentBytes is the kernel's figure on Linux, and the Go runtime's elsewhere.
func residentBytes() int64 {
	data, _ := os.ReadFile("/proc/self/statm")
	if fields := strings.Fields(string(data)); len(fields) > 1 {
		pages, _ := strconv.ParseInt(fields[1], 10, 64)
		return pages * int64(os.Getpagesize())
	}
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// Close ends every server, and returns when they are gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	for _, timer := range []*time.Timer{p.evictionTimer, p.sweepTimer} {
		if timer != nil {
			timer.Stop()
		}
	}
	for _, w := range slices.Clone(p.workspaces) {
		p.dropLocked(w)
	}
	p.mu.Unlock()
	p.closing.Wait()
}
