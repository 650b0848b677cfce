package attempt

import (
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// DiagnosticsOfAll returns the problems of each file that a server did check.
func (a *Attempt) DiagnosticsOfAll(files []*workspace.Source) map[*workspace.Source][]lspclient.Diagnostic {
	// Opening a file makes a server drop some of its work, so all are opened first.
	// An error is ignored here because the request repeats and reports it.
	for _, s := range files {
		_, _ = a.serverHolding(s)
	}
	problems, checked := make([][]lspclient.Diagnostic, len(files)), make([]bool, len(files))
	Each(files, func(i int, s *workspace.Source) { problems[i], checked[i] = a.Diagnostics(s) })
	found := map[*workspace.Source][]lspclient.Diagnostic{}
	for i, s := range files {
		if checked[i] {
			found[s] = problems[i]
		}
	}
	return found
}
