package attempt

import (
	"fmt"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// RecentRequests returns the request of each edit that the workspace's history
// holds, newest first. An edit that was undone is not among them.
func (a *Attempt) RecentRequests() []string { return a.Workspace.RecentRequests() }

// LastEdit returns the newest edit that has not been undone, or nil.
func (a *Attempt) LastEdit() (*workspace.Record, error) { return a.Workspace.LastEdit(a.caller) }

// Undo makes the rewrites that reverse the last edit, and takes that out of the history.
func (a *Attempt) Undo(last *workspace.Record, rewrites []workspace.Rewrite) error {
	if err := a.Workspace.Undo(a.caller, a.Snapshot, last, rewrites); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	return nil
}
