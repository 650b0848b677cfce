package servers

import (
	"context"
	"errors"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// Earlier is what a file held before an edit.
type Earlier struct {
	// Path is absolute.
	Path    string
	Content *text.Content
	// Now is nil if the file has been deleted.
	Now *workspace.Source
}

// Rewind shows the server earlier versions of some files while ask runs. No other question
// may see those, so it waits until this lease is the only one, and holds up new ones.
// Ask must use only the lease's client.
func (l *Lease) Rewind(ctx context.Context, files []Earlier, ask func()) error {
	release, err := l.server.takeAlone(ctx)
	if err != nil {
		return err
	}
	defer release()
	// Restoring an older text than the server has been told of would leave it stale for good.
	synced := l.server.synced.Load().snapshot
	isOutdated := func(f Earlier) bool { return f.Now != nil && !f.Now.Outside && synced.File(f.Now.Path) != f.Now.File }
	if synced != l.state.snapshot || slices.ContainsFunc(files, isOutdated) {
		return workspace.ErrChanged
	}
	var errs []error
	for _, f := range files {
		errs = append(errs, l.Open(lspclient.Document{Path: f.Path, Content: f.Content}))
	}
	// This runs after a panic too, since a server that kept the old text would give stale answers.
	defer func() {
		for _, f := range files {
			if f.Now == nil || l.Profile().ReparsesOnlyOpened {
				_ = l.CloseDocument(f.Path) // Only a server that is down fails, and that forgets it all.
			} else {
				_ = l.Open(Document(f.Now))
			}
		}
		_ = l.CloseOutdated()
	}()
	if err := errors.Join(errs...); err != nil {
		return err
	}
	ask()
	return nil
}

// takeAlone takes the turn at a moment when the server's other users, if any, wait here too.
func (srv *server) takeAlone(ctx context.Context) (release func(), err error) {
	srv.waiting.Add(1)
	defer srv.waiting.Add(-1)
	for {
		release, err := srv.take(ctx)
		if err != nil {
			return nil, err
		}
		srv.set.mu.Lock()
		isAlone, released := srv.users == int(srv.waiting.Load()), srv.released
		srv.set.mu.Unlock()
		if isAlone {
			return release, nil
		}
		release()
		select {
		case <-released:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
