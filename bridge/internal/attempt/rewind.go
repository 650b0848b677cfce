package attempt

import (
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// Version is the content that a file once had.
type Version struct {
	Path    string
	Content []byte
}

// DiagnosticsWith returns the problems that some files of one server would have if
// others, or they themselves, had earlier content. The keys of the result are those
// earlier versions. It leaves out a file that could not be checked.
func (a *Attempt) DiagnosticsWith(earlier []Version, files []*workspace.Source) map[*workspace.Source][]lspclient.Diagnostic {
	found := map[*workspace.Source][]lspclient.Diagnostic{}
	lease, err := a.server(files[0])
	if err != nil {
		a.fail(files[0].Path, err)
		return found
	}
	var shown []servers.Earlier
	contents := map[string]*text.Content{}
	for _, v := range earlier {
		e := servers.Earlier{Path: a.abs(v.Path), Content: text.New(v.Content)}
		if f := a.Snapshot.File(v.Path); f != nil {
			e.Now = a.Load(f)
		}
		if e.Now != nil && !a.View(e.Now).IsDefault() { // That file belongs to another server.
			continue
		}
		shown, contents[v.Path] = append(shown, e), e.Content
	}
	err = lease.Rewind(a.ctx, shown, func() {
		for _, s := range files {
			if content := contents[s.Path]; content != nil {
				s = &workspace.Source{File: s.File, Content: content}
			}
			if problems, err := lease.Diagnostics(a.ctx, servers.Document(s)); err != nil {
				a.fail(s.Path, withoutStack(err))
			} else {
				found[s] = problems
			}
		}
	})
	if err != nil {
		a.fail(files[0].Path, err)
	}
	return found
}
