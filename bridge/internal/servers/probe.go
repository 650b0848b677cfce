package servers

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// Probe shows the server other content for a file while ask runs, as [Lease.Rewind] does.
func (l *Lease) Probe(ctx context.Context, s *workspace.Source, content *text.Content, ask func()) error {
	l.server.libraries.wasProbed.Store(true)
	if err := l.Rewind(ctx, []Earlier{{Path: s.Abs(), Content: content, Now: s}}, ask); err != nil {
		return err
	}
	if !isTypeScript(s.File) {
		return nil
	}
	// Until a request updates the project, tsserver 5.9 counts the probe's imports among its
	// files. It then answers "Could not find source file" for one of those.
	if _, err := l.Hover(ctx, Document(s), 0, 0); !errors.Is(err, lspclient.ErrUnsupported) {
		return err
	}
	return nil
}

// openLibraries are the files of dependencies that are open in a server. A probe can lead
// to one that nothing imports, and while that is open, files in no project see its global names.
type openLibraries struct {
	paths     sync.Map
	wasProbed atomic.Bool
}

// closeAfterProbe is for a moment when the server has no user.
func (o *openLibraries) closeAfterProbe(client *lspclient.Client) {
	if !o.wasProbed.Swap(false) {
		return
	}
	for path := range o.paths.Range {
		_ = client.CloseDocument(path.(string)) // a server that is down has nothing open
	}
	o.paths.Clear()
}
