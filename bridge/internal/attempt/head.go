package attempt

import (
	"errors"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// AtHead asks a question about HEAD's version of the workspace. It makes a copy in
// the cache and starts servers for some languages there. Both are gone when it
// returns. The question's gaps are its own.
func (a *Attempt) AtHead(head *workspace.Head, languages []string, ask Question) (Outcome, error) {
	tree, err := a.Workspace.CopyHead(a.ctx, a.Snapshot, head, a.Servers.CopiesDir())
	if err != nil {
		return Outcome{}, err
	}
	defer tree.Remove()
	set, err := a.Servers.ForCopy(tree, languages)
	if err != nil {
		return Outcome{}, err
	}
	defer set.Close()
	return Scope{Workspace: tree.Workspace, Servers: set}.Run(a.caller, nil, a.Deadline(), Limits{OwnVersion: a.OwnVersion}, ask)
}

// Base returns how the workspace differs from a revision of git. See [workspace.Workspace.Base].
func (a *Attempt) Base(revision string) (head *workspace.Head, isMergeBase bool, err error) {
	head, isMergeBase, err = a.Workspace.Base(a.caller, a.Snapshot, revision)
	if why, isMiss := errors.AsType[workspace.NoBaseError](err); isMiss {
		err = Miss("%s", why)
	}
	return head, isMergeBase, err
}
