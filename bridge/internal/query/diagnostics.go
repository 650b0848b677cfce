package query

import (
	"fmt"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient"
)

// maxCheckedFiles bounds one diagnostics question.
const maxCheckedFiles = 500

// Diagnostics returns the errors and warnings of a file or a folder, or with no
// path of the files that differ from git's HEAD.
func (q *Query) Diagnostics(name string) (*format.Answer, error) {
	files, err := q.under(name)
	if err != nil {
		return nil, err
	}
	if name == "" {
		if files, err = q.Workspace.Changed(q.outer, q.snapshot); err != nil {
			return nil, Miss("%w, so there is no HEAD to compare with; give a file or folder", err)
		}
	}
	files = slices.DeleteFunc(files, func(f *workspace.File) bool { return f.Syntax == nil })
	if len(files) == 0 && name == "" {
		q.note("no source file differs from git HEAD; give a path to check others")
	} else if len(files) == 0 {
		q.incomplete("there is no source code at " + name)
	}
	hits, checked := q.check(files)
	slices.SortStableFunc(hits, func(a, b format.Hit) int { return len(a.Verdict) - len(b.Verdict) }) // errors first
	result := format.Result{Symbol: format.Symbol{Name: name, Kind: "path", Path: name}, Hits: hits}
	return &format.Answer{Op: format.Diagnostics, Subject: name, Checked: checked, Results: []format.Result{result}}, nil
}

// check returns the errors and warnings of files, and how many a server checked.
func (q *Query) check(files []*workspace.File) (hits []format.Hit, checked int) {
	for _, f := range files[min(len(files), maxCheckedFiles):] {
		q.incomplete(fmt.Sprintf("at most %d files are checked at once; give a smaller folder", maxCheckedFiles), f.Path)
	}
	for _, f := range files[:min(len(files), maxCheckedFiles)] {
		s := q.load(f)
		if s == nil || isMinified(s) && len(files) > 1 {
			continue
		}
		found, err := q.diagnose(s)
		if err != nil {
			q.failed(f.Path, err)
			continue
		}
		checked++
		slices.SortStableFunc(found, func(a, b lspclient.Diagnostic) int { return a.Offset - b.Offset })
		for _, d := range slices.Compact(found) {
			if verdict := format.Verdict(d.Severity); verdict == format.Error || verdict == format.Warning {
				h := q.hit(site{s, d.Offset}, verdict)
				h.Note = d.Message
				hits = append(hits, h)
			}
		}
	}
	return hits, checked
}

func (q *Query) diagnose(s *workspace.Source) ([]lspclient.Diagnostic, error) {
	lease, err := q.server(s)
	if err != nil {
		return nil, err
	}
	if err := lease.Hold(q.ctx, s); err != nil {
		return nil, err
	}
	return lease.Diagnostics(q.ctx, servers.Document(s))
}
