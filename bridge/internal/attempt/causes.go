package attempt

import (
	"cmp"
	"errors"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// This file turns what a server cannot do into one line with its cause.

// checkProject says why a server's replies about a file are worth nothing.
func (a *Attempt) checkProject(lease *servers.Lease, s *workspace.Source) error {
	key := memoKey{"project", s.File, 0}
	if _, isSound := lease.Memo.Load(key); isSound {
		return nil
	}
	err := cmp.Or(lease.CheckProject(a.ctx, s), lease.CheckSourceFolder(a.ctx, s))
	if err == nil {
		lease.Memo.Store(key, nil)
	}
	return withoutStack(err)
}

// explainFailedImport leaves a gap if packages are installed but hidden from the server.
// The import may then lead to the symbol, and give it a name that nobody searches for.
func (a *Attempt) explainFailedImport(at Site) {
	why := Remember(a, hiddenPackagesKey{at.Source}, func() string { return servers.HiddenPackages(at.Source) })
	if why != "" {
		a.Gap(why, at.Path)
	}
}

type hiddenPackagesKey struct{ *workspace.Source }

// withoutStack cuts a server's error where its stack trace begins, and joins the
// lines before that.
func withoutStack(err error) error {
	if err == nil || errors.Is(err, lspclient.ErrDown) {
		return err
	}
	var kept []string
	for line := range strings.Lines(err.Error()) {
		text := strings.TrimSpace(line)
		if len(kept) > 0 && beginsStack(line) {
			return shortened{strings.Join(kept, " "), err}
		}
		// Node repeats the message above the trace.
		if len(kept) == 0 || text != "" && !strings.HasSuffix(text, ": "+Last(kept)) {
			kept = append(kept, text)
		}
	}
	return err
}

// beginsStack knows the traces of Node, Java, Go and Python.
func beginsStack(line string) bool {
	text := strings.TrimLeft(line, " \t")
	return text != line && strings.HasPrefix(text, "at ") || strings.HasPrefix(line, "goroutine ") || strings.HasPrefix(line, "Traceback ")
}

type shortened struct {
	text  string
	cause error
}

func (e shortened) Error() string { return e.text }
func (e shortened) Unwrap() error { return e.cause }
