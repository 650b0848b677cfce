package servers

import (
	"context"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// Lease is a server for the length of one question. Its documents stay open
// until every lease is released.
type Lease struct {
	*lspclient.Client
	// Memo holds answers until a file of this language changes.
	Memo   *sync.Map
	server *server
	state  *syncState

	// goSettings is nil for another language. The maps are guarded by the server's turn.
	goSettings    *goSettings
	brokenModules map[string]error
	refreshed     map[*workspace.File]bool
}

func newLease(ctx context.Context, state *syncState) (*Lease, error) {
	l := &Lease{
		Client: state.client, Memo: state.memo, server: state.server, state: state,
		goSettings: state.server.goSettings(), brokenModules: map[string]error{}, refreshed: map[*workspace.File]bool{},
	}
	// The files of the root's module are asked about without being held.
	if l.goSettings != nil && l.goSettings.usesModules() && state.snapshot.File("go.mod") != nil {
		if err := l.checkModule(ctx, "."); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// BlindSpots are notes on what the server cannot see: a change in some places, or a part of the build.
func (l *Lease) BlindSpots() []string {
	return append(l.server.outside.blindSpots(), caveats(l.Client)...)
}

// CaveatMark begins each finding about a server that works with less than a whole build.
const CaveatMark = "limited: "

func caveats(client *lspclient.Client) (all []string) {
	launch := client.Launch()
	if launch.Caveat != "" {
		all = append(all, launch.Caveat)
	}
	if trouble, failed := client.Trouble(); trouble != "" && !failed {
		all = append(all, launch.Profile.Name+" says: "+trouble)
	}
	return all
}

// Profile returns the server's profile.
func (l *Lease) Profile() *profile.Profile { return l.server.profile }

// Document returns a file in the client's terms.
func Document(s *workspace.Source) lspclient.Document {
	return lspclient.Document{Path: s.Abs(), Content: s.Content}
}

// Hold opens files. It returns [workspace.ErrChanged] in place of setting the
// server back to a version that another question has already replaced.
func (l *Lease) Hold(ctx context.Context, sources ...*workspace.Source) error {
	release, err := l.server.take(ctx)
	if err != nil {
		return err
	}
	defer release()
	snapshot := l.server.synced.Load().snapshot
	for _, s := range sources {
		if !s.Outside && snapshot.File(s.Path) != s.File {
			return workspace.ErrChanged
		}
		if l.goSettings != nil && HasViews(s.File) && !s.Outside {
			if err := l.admitGo(ctx, snapshot, s); err != nil {
				return err
			}
		}
		if s.Outside {
			l.server.libraries.paths.Store(s.Abs(), nil)
		}
		if err := l.Open(Document(s)); err != nil {
			return err
		}
	}
	return nil
}

// Release ends the lease.
func (l *Lease) Release() {
	if l.Err() == nil {
		l.server.supervisor.Succeeded()
	}
	// A server asks for watches as it reads, and a file may be gone by the next question.
	l.server.outside.adopt(l.Client)
	l.server.set.release(l.server)
}
