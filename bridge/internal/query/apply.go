package query

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// plan is an edit that has been worked out and not yet made.
type plan struct {
	edits map[*workspace.Source][]text.Edit
	// affected are unchanged files in which the edit may cause errors.
	affected []*workspace.Source
	// reword turns the message of an old error into what it would be afterwards.
	reword func(string) string
}

func (p *plan) add(s *workspace.Source, e text.Edit) {
	if p.edits == nil {
		p.edits = map[*workspace.Source][]text.Edit{}
	}
	p.edits[s] = append(p.edits[s], e)
}

// lineAfter returns the number that the line of an old offset has after the edit.
func (p *plan) lineAfter(at site) int {
	line := at.OffsetLine(at.at)
	for _, e := range p.edits[at.Source] {
		if e.End <= at.at && e.Start < at.at {
			line += strings.Count(e.Text, "\n") - bytes.Count(at.Bytes()[e.Start:e.End], []byte("\n"))
		}
	}
	return line
}

func newEditAnswer(op format.Op, spec Spec) *format.Answer {
	return &format.Answer{Op: op, Subject: spec.Text, Edit: &format.Edit{Files: []format.ChangedFile{}, NewErrors: []format.Hit{}}}
}

func decline(a *format.Answer, hits []format.Hit, reason string, args ...any) (*format.Answer, error) {
	a.Edit.Declined = fmt.Sprintf(reason, args...)
	if len(a.Results) == 0 {
		a.Results = []format.Result{{}}
	}
	a.Results[0].Hits = hits
	return a, nil
}

// target returns the one symbol that an edit is about, or nil after declining.
func (q *Query) target(a *format.Answer, spec Spec) (*symbol, error) {
	symbols, err := q.resolve(spec)
	if err != nil {
		return nil, err
	}
	// A method and its overrides are renamed together, so they are one choice.
	if a.Op == format.Rename && len(symbols) > 1 && len(symbols) <= mostSearched {
		together := q.closure(symbols[0])
		if !slices.ContainsFunc(symbols, func(s *symbol) bool { return !anyAmong(together, s.sites...) }) {
			symbols = symbols[:1]
		}
	}
	switch {
	case len(q.gaps) > 0:
		_, err = decline(a, nil, incompleteSearch)
	case len(symbols) == 0:
		a.Suggestions = q.suggest(spec)
		_, err = decline(a, nil, "there is no symbol %s", spec.Text)
	case len(symbols) > 1:
		var candidates []format.Hit
		for _, sym := range symbols {
			h := q.placedHit(sym.site, format.Declaration)
			h.Target = sym.qualified()
			candidates = append(candidates, h)
		}
		_, err = decline(a, candidates, "%s is ambiguous; repeat with one of these %d, by qualified name or path:line", spec.Text, len(symbols))
	case symbols[0].site.Ignored:
		_, err = decline(a, nil, "%s is declared outside the workspace, at %s", symbols[0].qualified(), symbols[0].site)
	case symbols[0].kind == "module" || symbols[0].kind == "package":
		_, err = decline(a, nil, "%s is a %s, and files are not moved", symbols[0].name, symbols[0].kind)
	default:
		a.Results = []format.Result{{Symbol: symbols[0].describe()}}
		return symbols[0], nil
	}
	return nil, err
}

const incompleteSearch = "the search was incomplete, so an edit could miss uses"

// carryOut writes a plan and reports the errors that it introduced, or with
// dryRun gives its diff.
func (q *Query) carryOut(a *format.Answer, p *plan, dryRun bool) (*format.Answer, error) {
	var rewrites []workspace.Rewrite
	for _, s := range slices.SortedFunc(maps.Keys(p.edits), func(a, b *workspace.Source) int { return strings.Compare(a.Path, b.Path) }) {
		data, err := s.Apply(p.edits[s])
		if err != nil {
			return nil, err
		}
		changed := format.ChangedFile{Path: s.Path}
		for _, e := range p.edits[s] {
			changed.Lines = append(changed.Lines, p.lineAfter(site{s, e.Start}))
		}
		changed.Lines = slices.Compact(slices.Sorted(slices.Values(changed.Lines)))
		a.Edit.Files = append(a.Edit.Files, changed)
		rewrites = append(rewrites, workspace.Rewrite{Path: s.Path, Old: s.Bytes(), New: data})
		p.affected = append(p.affected, s)
	}
	if dryRun {
		for _, r := range rewrites {
			a.Edit.Diff += udiff.Unified(diffName("a/"+r.Path), diffName("b/"+r.Path), string(r.Old), string(r.New))
		}
		if !utf8.ValidString(a.Edit.Diff) {
			a.Edit.DiffBytes = []byte(a.Edit.Diff)
		}
		return a, nil
	}

	var paths []string
	for _, s := range p.affected {
		if s.Syntax != nil && !s.Ignored {
			paths = append(paths, s.Path)
		}
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	// Half of the time that is left goes to each check, before and after.
	deadline, _ := q.ctx.Deadline()
	before, _ := q.errorsIn(paths, midpoint(deadline))
	if err := context.Cause(q.ctx); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return nil, err
	}
	// What the plan rests on must still hold, including files that did not exist then.
	if current, err := q.Barrier(q.outer); err != nil {
		return nil, err
	} else if !q.stillFresh() || q.gainedOccurrences(current) {
		return nil, workspace.ErrChanged
	}
	if err := q.Workspace.Write(q.outer, q.snapshot, rewrites); err != nil {
		return nil, fmt.Errorf("nothing was changed: %w", err)
	}
	a.Edit.Applied = true
	after, notes := q.errorsIn(paths, deadline)
	for _, note := range notes {
		q.note("while checking for new errors: %s", note)
	}
	a.Edit.Verified = before.complete && after.complete
	a.Edit.NewErrors = newErrors(before, after, p.reword)
	return a, nil
}

func (q *Query) gainedOccurrences(current *workspace.Snapshot) bool {
	var changed []*workspace.File
	current.Diff(q.snapshot, func(_, after *workspace.File) {
		if after != nil {
			changed = append(changed, after)
		}
	})
	for name := range q.occurrences {
		if found, _, err := workspace.Words(q.outer, changed, name); err != nil || len(found) > 0 {
			return true
		}
	}
	return false
}

// diffName quotes a path as git does when it must.
func diffName(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return strconv.Quote(path)
	} else if strings.Contains(path, " ") {
		return path + "\t"
	}
	return path
}
