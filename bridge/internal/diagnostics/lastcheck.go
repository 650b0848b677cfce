package diagnostics

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// LastCheck is what [Recheck] found the last time. Where that is the state before the next
// edit, it saves asking the server again. It may be nil.
type LastCheck struct {
	snapshot   *workspace.Snapshot
	epoch      int64
	ownVersion bool
	found      Inspection
}

// before returns what was found, if some changes are all that has happened since.
func (l *LastCheck) before(a *attempt.Attempt, changes []imports.Change) Inspection {
	if l == nil || l.epoch != a.Servers.Epoch() || l.ownVersion != a.OwnVersion {
		return Inspection{}
	}
	isAll := true
	a.Snapshot.Diff(l.snapshot, func(old, now *workspace.File) {
		f := now
		if f == nil {
			f = old
		}
		isAll = isAll && slices.ContainsFunc(changes, func(c imports.Change) bool { return c.Path == f.Path })
	})
	if !isAll {
		return Inspection{}
	}
	return l.found
}
