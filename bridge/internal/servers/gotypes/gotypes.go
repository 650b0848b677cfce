// Package gotypes resolves Go names in this process, with go/types.
//
// gopls type-checks a package anew for every request about a file that is not open, and
// needs a process of its own for each build configuration. This package checks each
// package once, and keeps only where each name is declared.
//
// It reads the workspace, the standard library, and the small libraries that the workspace
// imports itself. Other libraries stay unread, so some names stay unresolved. It says
// which, and the caller asks gopls about those.
package gotypes

import (
	"cmp"
	"context"
	"go/build"
	"log"
	"path"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Config is one build configuration, as the go command sees it.
type Config struct {
	Root    string
	Context build.Context
	// These have the values that "go env" gives.
	GOROOT, GOMODCACHE, GOMOD, GOWORK string
	// KeepImports is how long imported packages are kept after their last use. They are
	// large, and are needed again only when a file changes.
	KeepImports time.Duration
}

// Checker resolves names for one build configuration. It is safe for concurrent use.
type Checker struct {
	config Config
	// turn guards loader. A channel can be waited for with a deadline.
	turn   chan struct{}
	loader *loader
	idle   *time.Timer

	mu       sync.Mutex
	snapshot *workspace.Snapshot
	units    map[unit]*checked
}

// unit is the files that are checked together.
type unit struct {
	dir, name string
	// script is the path of a file that is a program by itself, or "".
	script string
}

// checked is the result for a unit, once done is closed.
type checked struct {
	done  chan struct{}
	files map[*workspace.File]*Names
	// reads are the workspace's folders that the result depends on. Guarded by the checker's mutex.
	reads map[string]bool
	err   error
}

// New returns a checker that has read nothing yet.
func New(config Config) *Checker {
	c := &Checker{config: config, turn: make(chan struct{}, 1), units: map[unit]*checked{}}
	c.idle = time.AfterFunc(config.KeepImports, func() {
		c.turn <- struct{}{}
		c.loader = nil
		<-c.turn
	})
	return c
}

// Names returns what the names in a file mean, or nil if its package cannot be checked.
// A script is checked without the files beside it.
func (c *Checker) Names(ctx context.Context, snapshot *workspace.Snapshot, s *workspace.Source, isScript bool) (*Names, error) {
	u := unit{dir: path.Dir(s.Path), name: s.Syntax().Package}
	if isScript {
		u.script = s.Path
	}
	for ctx.Err() == nil {
		result, current, isNew := c.claim(snapshot, u)
		if current.File(s.Path) != s.File {
			if isNew {
				c.finish(u, result, nil, workspace.ErrChanged)
			}
			return nil, workspace.ErrChanged
		}
		if isNew {
			c.check(ctx, current, u, result)
			return result.files[s.File], result.err
		}
		select {
		case <-result.done:
			if result.err == nil { // Otherwise whoever began it gave up.
				return result.files[s.File], nil
			}
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

// claim returns the result for a unit in the newest snapshot. The caller must finish a new one.
func (c *Checker) claim(snapshot *workspace.Snapshot, u unit) (result *checked, current *workspace.Snapshot, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.snapshot == nil {
		c.snapshot = snapshot
	}
	if snapshot.Serial > c.snapshot.Serial {
		changes := changesBetween(c.snapshot, snapshot)
		for u, result := range c.units {
			isUnfinished := result.reads == nil && !changes.isEmpty()
			if isUnfinished || changes.tests[u.dir] || changes.affect(result.reads) {
				delete(c.units, u)
			}
		}
		c.snapshot = snapshot
	}
	if c.units[u] == nil {
		c.units[u], isNew = &checked{done: make(chan struct{})}, true
	}
	return c.units[u], c.snapshot, isNew
}

func (c *Checker) check(ctx context.Context, snapshot *workspace.Snapshot, u unit, result *checked) {
	defer func() {
		// go/types can panic on odd code. The package is then left to gopls, until it changes.
		if cause := recover(); cause != nil {
			log.Printf("type-checking %s: %v\n%s", u.dir, cause, debug.Stack())
			c.finish(u, result, map[string]bool{u.dir: true}, nil)
		}
	}()
	p, err := c.prepare(ctx, snapshot, u)
	if err != nil {
		c.finish(u, result, nil, err)
		return
	}
	result.files = p.check()
	c.finish(u, result, p.reads, nil)
}

// prepare loads all that a unit imports, so that several units can then be checked at once.
func (c *Checker) prepare(ctx context.Context, snapshot *workspace.Snapshot, u unit) (*prepared, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer c.idle.Reset(c.config.KeepImports)
	if c.loader == nil || !c.loader.moveTo(snapshot) {
		c.loader = newLoader(c.config, snapshot)
	}
	return c.loader.prepare(ctx, u)
}

func (c *Checker) finish(u unit, result *checked, reads map[string]bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	result.reads, result.err = reads, err
	if err != nil && c.units[u] == result {
		delete(c.units, u)
	}
	close(result.done)
}

// changes is how two snapshots differ, as far as types are concerned.
type changes struct {
	// packages and tests hold folders.
	packages, tests map[string]bool
	// modules means that imports, or symbolic links, may lead elsewhere now.
	modules bool
}

func changesBetween(old, current *workspace.Snapshot) changes {
	found := changes{packages: map[string]bool{}, tests: map[string]bool{}, modules: !slices.Equal(old.Links, current.Links)}
	current.Diff(old, func(before, after *workspace.File) {
		file := cmp.Or(after, before).Path
		switch {
		case isTest(file):
			found.tests[path.Dir(file)] = true
		case strings.HasSuffix(file, ".go"):
			found.packages[path.Dir(file)] = true
		case slices.Contains([]string{"go.mod", "go.sum", "go.work", "modules.txt"}, path.Base(file)):
			found.modules = true
		}
	})
	return found
}

func (c changes) isEmpty() bool { return !c.modules && len(c.packages)+len(c.tests) == 0 }

func (c changes) affect(reads map[string]bool) bool {
	for dir := range c.packages {
		if reads[dir] {
			return true
		}
	}
	return c.modules
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }
