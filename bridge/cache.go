package bridge

import (
	"slices"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// cacheBudget bounds the remembered answers, in bytes.
const cacheBudget = 16 << 20

// answerCache remembers complete answers until anything in the workspace changes.
// It keeps copies and hands out copies, so no caller can change what another gets.
type answerCache struct {
	mu       sync.Mutex
	snapshot *workspace.Snapshot
	epoch    int64
	size     int
	outcomes map[string]attempt.Outcome
}

func (c *answerCache) get(key string, snapshot *workspace.Snapshot, epoch int64) *format.Answer {
	c.mu.Lock()
	outcome, ok := c.outcomes[key]
	ok = ok && c.snapshot == snapshot && c.epoch == epoch
	c.mu.Unlock()
	if !ok || slices.ContainsFunc(outcome.Outside, func(f *workspace.File) bool { return !f.Fresh() }) {
		return nil
	}
	return outcome.Answer.Clone()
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
	if c.snapshot != outcome.Snapshot || c.epoch != epoch || c.size+size > cacheBudget {
		c.snapshot, c.epoch, c.size, c.outcomes = outcome.Snapshot, epoch, 0, map[string]attempt.Outcome{}
	}
	if size <= cacheBudget {
		outcome.Answer = outcome.Answer.Clone()
		c.outcomes[key], c.size = outcome, c.size+size
	}
}
