package bridge

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

const (
	// cacheBudget bounds the remembered answers, in bytes.
	cacheBudget = 16 << 20
	// maxChangedTexts is where asking again beats looking at what changed.
	maxChangedTexts = 200
)

// answerCache remembers complete answers until a file changes that could affect them.
// A log or a document affects only the answers about names that it holds.
// It keeps copies and hands out copies, so no caller can change what another gets.
type answerCache struct {
	// affectsNames tells the files that matter to every answer from plain texts.
	affectsNames func(*workspace.File) bool

	mu       sync.Mutex
	snapshot *workspace.Snapshot
	epoch    int64
	size     int
	entries  map[string]*cached
	// changedTexts holds the serial of the snapshot in which each was last seen to change.
	changedTexts map[string]int64
}

type cached struct {
	attempt.Outcome
	// serial is that of the newest snapshot for which the answer is known to hold.
	serial int64
}

// advanceLocked moves on to a snapshot. It reports false for one that is outdated.
func (c *answerCache) advanceLocked(snapshot *workspace.Snapshot, epoch int64) bool {
	if c.snapshot != nil && snapshot.Serial < c.snapshot.Serial {
		return false
	}
	holds := c.snapshot != nil && c.epoch == epoch && snapshot.SameSurroundings(c.snapshot)
	if holds && snapshot != c.snapshot {
		snapshot.Diff(c.snapshot, func(before, after *workspace.File) {
			c.changedTexts[cmp.Or(after, before).Path] = snapshot.Serial
			holds = holds && !c.affectsNames(cmp.Or(before, after)) && !c.affectsNames(cmp.Or(after, before))
		})
	}
	if !holds || len(c.changedTexts) > maxChangedTexts {
		c.clearLocked()
	}
	c.snapshot, c.epoch = snapshot, epoch
	return true
}

func (c *answerCache) clearLocked() {
	c.size, c.entries, c.changedTexts = 0, map[string]*cached{}, map[string]int64{}
}

func (c *answerCache) get(ctx context.Context, key string, snapshot *workspace.Snapshot, epoch int64) *format.Answer {
	entry, changed := c.lookUp(key, snapshot, epoch)
	if entry == nil || !entry.Survives(ctx, snapshot, changed) {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	entry.serial = max(entry.serial, snapshot.Serial)
	return entry.Answer.Clone()
}

// lookUp also returns the texts that have changed since the entry was last known to hold.
func (c *answerCache) lookUp(key string, snapshot *workspace.Snapshot, epoch int64) (entry *cached, changed []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.advanceLocked(snapshot, epoch) || c.entries[key] == nil {
		return nil, nil
	}
	for path, serial := range c.changedTexts {
		if serial > c.entries[key].serial {
			changed = append(changed, path)
		}
	}
	slices.Sort(changed)
	return c.entries[key], changed
}

func (c *answerCache) put(key string, outcome attempt.Outcome, epoch int64) {
	const overhead = 300
	size := overhead
	for _, r := range outcome.Answer.Results {
		for _, h := range r.Hits {
			size += overhead + len(h.Text)*(1+len(h.Before)+len(h.After))
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if size > cacheBudget || !c.advanceLocked(outcome.Snapshot, epoch) {
		return
	}
	if c.size+size > cacheBudget {
		c.clearLocked()
	}
	entry := &cached{outcome, outcome.Snapshot.Serial}
	entry.Answer, entry.Snapshot = outcome.Answer.Clone(), nil // An old snapshot must not be kept alive.
	c.entries[key], c.size = entry, c.size+size
}
