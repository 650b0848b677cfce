package move

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// This file checks the files that a plan gives, and writes them.

func (m *move) commit(answer *format.Answer, summary string) (*format.Answer, error) {
	var rewrites []workspace.Rewrite
	if m.obstacle == nil {
		var err error
		if rewrites, err = m.rewrites(); err != nil {
			return nil, err
		}
		m.verify(rewrites)
	}
	m.a.DropNotes() // The searches' remarks are about references, which the answer does not list.
	if m.obstacle != nil {
		return edit.Decline(answer, m.obstacle.hits, "%s", m.obstacle.reason), nil
	}
	if m.options.IsBlockedByGaps(m.a) {
		return edit.Decline(answer, nil, edit.IncompleteSearch), nil
	}
	for _, note := range m.notes {
		m.a.Note("%s", note)
	}
	for _, r := range workspace.JoinMoves(rewrites) {
		answer.Edit.Files = append(answer.Edit.Files, edit.Describe(r))
	}
	answer.Edit.Summary, answer.Edit.Review = summary, m.placed(m.review, rewrites)
	if len(answer.Results) == 0 {
		answer.Results = []format.Result{{}}
	}
	answer.Results[0].Hits = m.placed(m.unchanged, rewrites)
	plan := &edit.Plan{NewPath: m.newPath, MayBreak: func(file string) bool { return m.examined[file] }}
	return edit.Write(m.a, answer, plan, rewrites, m.options.DryRun)
}

// rewrites returns one for each changed or created file, and two for each moved one.
func (m *move) rewrites() ([]workspace.Rewrite, error) {
	names := slices.Concat(m.movedFiles(), slices.Collect(maps.Keys(m.edits)), slices.Collect(maps.Keys(m.contents)), slices.Collect(maps.Keys(m.created)))
	var rewrites []workspace.Rewrite
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		old, isCreated := m.created[name]
		var mode fs.FileMode
		var err error
		if !isCreated {
			if old, mode, err = m.a.Snapshot.File(name).ReadAny(); err != nil {
				return nil, fmt.Errorf("cannot read %s: %w", name, err)
			}
		}
		content := m.contentOf(name, old)
		switch to := m.moved(name); {
		case isCreated:
			rewrites = append(rewrites, workspace.Rewrite{Path: name, New: content, Presence: workspace.Presence{Creates: true}})
		case to != name:
			rewrites = append(rewrites,
				workspace.Rewrite{Path: name, Old: old, Presence: workspace.Presence{Removes: true, Twin: to, Mode: mode}},
				workspace.Rewrite{Path: to, New: content, Presence: workspace.Presence{Creates: true, Twin: name, Mode: mode}})
		case !bytes.Equal(old, content):
			rewrites = append(rewrites, workspace.Rewrite{Path: name, Old: old, New: content})
		}
	}
	return rewrites, nil
}

func (m *move) contentOf(name string, old []byte) []byte {
	content, isFinished := m.contents[name]
	if !isFinished && len(m.edits[name]) == 0 {
		return old
	}
	if !isFinished {
		var err error
		if content, err = modules.Apply(old, m.edits[name]); err != nil {
			m.decline(place{}, "%s: %v", name, err)
			return old
		}
	}
	// A new file is formatted if the one that its code comes from is.
	model := name
	if _, isCreated := m.created[name]; isCreated && m.cargo != nil {
		model = m.cargo.source().Path
	}
	if site := m.site(place{model, 0}); site.Exists() && site.Language != nil {
		return edit.KeepFormat(site.Source, content)
	}
	return content
}

// verify keeps the first promise of an edit: no declaration is lost or gained, and all that
// was a statement of its own still is one.
func (m *move) verify(rewrites []workspace.Rewrite) {
	balance := map[string]int{}
	for _, r := range workspace.JoinMoves(rewrites) {
		language := m.a.Servers.Language(r.Path)
		if language == nil || bytes.Equal(r.Old, r.New) {
			continue
		}
		before, after := m.syntaxes(language, r)
		if len(after.Errors) > len(before.Errors) {
			m.decline(place{}, "the move would leave a syntax error in %s; move it as text", r.Path)
		}
		count(balance, before, -1)
		count(balance, after, 1)
	}
	for _, name := range slices.Sorted(maps.Keys(balance)) {
		isCopy := m.cargo != nil && m.cargo.copied[name] && balance[name] == 1
		if balance[name] != 0 && !isCopy {
			m.decline(place{}, "the move would also change %s; move it as text", name)
		}
	}
}

// syntaxes returns those of a file before and after. Most have been parsed already.
func (m *move) syntaxes(language lang.Language, r workspace.Rewrite) (before, after *source.File) {
	before = &source.File{}
	if old := m.site(place{cmp.Or(r.Twin, r.Path), 0}); old.Exists() {
		before = old.Syntax()
	}
	if f := m.finished[r.Path]; f != nil && bytes.Equal(f.Src, r.New) {
		return before, f.Syntax
	}
	return before, language.Parse(r.Path, r.New)
}

func count(balance map[string]int, f *source.File, sign int) {
	balance["how a statement is read"] += sign * len(f.LooseStatements)
	for _, d := range f.Outline {
		if d.IsSymbol() && !d.Is(source.Package) && d.Rank != source.Incidental {
			balance[d.Qualified()] += sign
		}
	}
}

// newPath returns the file that a line is in afterwards.
func (m *move) newPath(file string, line int) string {
	if m.cargo != nil && m.cargo.destination != nil {
		if site := m.site(place{file, 0}); site.Exists() && line <= site.LineCount() {
			if start, _ := site.LineSpan(line); m.cargo.holds(file, start) {
				return m.cargo.destination.Path
			}
		}
	}
	return m.moved(file)
}

// placed puts hits in order, one for each line, and where they are once the move is made.
func (m *move) placed(hits []format.Hit, rewrites []workspace.Rewrite) []format.Hit {
	hits = append([]format.Hit{}, hits...)
	for i := range hits {
		if !m.options.DryRun {
			m.place(&hits[i], rewrites)
		}
	}
	compare := func(x, y format.Hit) int { return cmp.Or(strings.Compare(x.Path, y.Path), x.Line-y.Line) }
	slices.SortStableFunc(hits, compare)
	return slices.CompactFunc(hits, func(x, y format.Hit) bool { return compare(x, y) == 0 })
}

// place finds a hit's line in the new content: the nearest that is the same, or else that has its word.
func (m *move) place(h *format.Hit, rewrites []workspace.Rewrite) {
	old := m.siteOf(*h)
	oldLine := bytes.TrimSpace(old.Line(h.Line))
	h.Path = m.newPath(h.Path, h.Line)
	i := slices.IndexFunc(rewrites, func(r workspace.Rewrite) bool { return r.Path == h.Path })
	if i < 0 {
		return
	}
	content := text.New(rewrites[i].New)
	best, bestCost := min(h.Line, max(content.LineCount(), 1)), math.MaxInt
	for line := 1; line <= content.LineCount(); line++ {
		cost := max(line-h.Line, h.Line-line)
		if !bytes.Equal(bytes.TrimSpace(content.Line(line)), oldLine) {
			cost += content.LineCount() + old.LineCount()
			if source.Words(content.Line(line), old.Word()) == nil {
				continue
			}
		}
		if cost < bestCost {
			best, bestCost = line, cost
		}
	}
	if !bytes.Equal(content.Line(best), old.Line(h.Line)) {
		h.Text = string(content.Line(best))
	}
	h.Line = best
}
