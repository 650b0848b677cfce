package attempt

import (
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// DiagnosticsBy is [Attempt.DiagnosticsOfAll] with the server of a check. That server
// is released at once, so a question can go through more projects than may run together.
func (a *Attempt) DiagnosticsBy(check *profile.Check, files []*workspace.Source) map[*workspace.Source][]lspclient.Diagnostic {
	lease, err := a.Servers.AcquireChecker(a.ctx, a.Snapshot, check)
	if err == nil {
		defer lease.Release()
		err = lease.Hold(a.ctx, files...)
	}
	problems, errs := make([][]lspclient.Diagnostic, len(files)), make([]error, len(files))
	Each(files, func(i int, s *workspace.Source) {
		if errs[i] = err; err == nil {
			problems[i], errs[i] = lease.Diagnostics(a.ctx, servers.Document(s))
		}
	})
	found := map[*workspace.Source][]lspclient.Diagnostic{}
	for i, s := range files {
		if errs[i] != nil {
			a.fail(s.Path, errs[i])
		} else {
			found[s] = problems[i]
		}
	}
	return found
}
