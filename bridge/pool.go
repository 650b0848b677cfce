package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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
)

// Pool holds warm workspaces for any number of callers. Callers with the same
// root, settings and toolchain share servers. It is safe for concurrent use.
type Pool struct {
	limits Limits

	mu            sync.Mutex
	closed        bool
	sessions      map[sessionKey]*session
	evictionTimer *time.Timer
	closing       sync.WaitGroup
	emptied       chan struct{}
}

type sessionKey struct{ root, toolchain, settings string }

// NewPool returns an empty pool.
func NewPool(limits Limits) *Pool {
	limits.Idle, limits.MemoryMB = cmp.Or(limits.Idle, defaultIdle), cmp.Or(limits.MemoryMB, defaultMemoryMB)
	return &Pool{limits: limits, sessions: map[sessionKey]*session{}, emptied: make(chan struct{}, 1)}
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
	project, err := loadProjectConfig(root)
	if err != nil {
		return nil, nil, err
	}
	user := b.opts.Config
	settings := ProjectConfig{Ignore: slices.Concat(user.Ignore, project.Ignore), BuildTags: slices.Concat(user.BuildTags, project.BuildTags), Use: map[string]string{}}
	for _, choices := range []map[string]string{user.Use, project.Use, b.opts.Servers} {
		maps.Copy(settings.Use, choices)
	}
	key := sessionKey{root, b.toolchain, fmt.Sprintf("%q", settings)}

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, nil, errors.New("the bridge is closed")
	}
	if s = p.sessions[key]; s == nil {
		if s, err = newSession(root, b.opts, settings); err != nil {
			return nil, nil, err
		}
		s.expiry = time.AfterFunc(p.limits.Idle, func() { p.expire(key, s) })
		p.sessions[key] = s
	}
	s.users++
	s.background.pause()
	return s, func() { p.leave(s) }, nil
}

func (p *Pool) leave(s *session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.used = time.Now()
	if s.users--; p.closed {
		return
	}
	if s.users == 0 {
		s.expiry.Reset(p.limits.Idle)
		s.resumeBackground()
	}
	if p.evictionTimer == nil && len(p.sessions) > 1 {
		p.evictionTimer = time.AfterFunc(min(evictionInterval, p.limits.Idle), p.evictOverLimit)
	}
}

func (p *Pool) expire(key sessionKey, s *session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sessions[key] == s && s.users == 0 && time.Since(s.used) >= p.limits.Idle {
		p.dropLocked(key)
	}
}

func (p *Pool) dropLocked(key sessionKey) {
	s := p.sessions[key]
	delete(p.sessions, key)
	s.expiry.Stop()
	closed := p.closed
	p.closing.Go(func() {
		if s.close(); !closed {
			debug.FreeOSMemory()
		}
	})
	if len(p.sessions) == 0 {
		select {
		case p.emptied <- struct{}{}:
		default:
		}
	}
}

// evictOverLimit closes the least recently used workspaces past the limits, but never
// the most recent one.
func (p *Pool) evictOverLimit() {
	p.mu.Lock()
	sessions := maps.Clone(p.sessions)
	p.mu.Unlock()
	sizes, total := map[sessionKey]int64{}, int64(0)
	for key, s := range sessions {
		for _, server := range s.Servers.Status() {
			sizes[key] += server.Memory
			total += server.Memory
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.evictionTimer = nil
	keys := slices.SortedFunc(maps.Keys(p.sessions), func(a, b sessionKey) int { return p.sessions[a].used.Compare(p.sessions[b].used) })
	for _, key := range keys[:max(len(keys)-1, 0)] {
		if (total > p.limits.MemoryMB<<20 || len(p.sessions) > maxWorkspaces) && p.sessions[key].users == 0 {
			total -= sizes[key]
			p.dropLocked(key)
		}
	}
}

// Len returns the number of open workspaces.
func (p *Pool) Len() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.sessions)
}

// Emptied receives after the last workspace has been closed.
func (p *Pool) Emptied() <-chan struct{} { return p.emptied }

// Status describes the workspaces and their servers.
func (p *Pool) Status() *format.Status {
	status := &format.Status{Running: true, PID: os.Getpid(), Memory: residentBytes(), Workspaces: []format.WorkspaceStatus{}}
	p.mu.Lock()
	idle := map[*session]time.Duration{}
	for _, s := range p.sessions {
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
	if p.evictionTimer != nil {
		p.evictionTimer.Stop()
	}
	for key := range p.sessions {
		p.dropLocked(key)
	}
	p.mu.Unlock()
	p.closing.Wait()
}
