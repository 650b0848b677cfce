// Package move moves files, folders and top-level symbols, and rewrites the imports on
// every side.
//
// It plans from syntax, with package modules, and so works alike with every server.
// Servers then check the plan: they name the uses that it has not seen, and the errors
// that it causes.
package move

import (
	"fmt"
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// move is one move being planned. Paths and offsets are those before it.
type move struct {
	a       *attempt.Attempt
	options edit.Options
	// paths has the new path of each file that moves, and of the folder that was named.
	paths  map[string]string
	folder string
	// cargo is the code that leaves its module or its file. It is nil if only whole modules move.
	cargo *cargo

	// edits change text other than whole imports.
	edits map[string][]source.Edit
	// created are the new files, as they start out.
	created map[string][]byte
	// contents are those of the changed files once they are finished.
	contents map[string][]byte
	// finished are the same by their new paths, and parsed.
	finished map[string]*lang.File
	// examined are the files in which the move could cause an error.
	examined map[string]bool

	review, unchanged []format.Hit
	notes             []string
	obstacle          *obstacle
}

// obstacle is the reason to decline.
type obstacle struct {
	reason  string
	hits    []format.Hit
	isCycle bool
}

func newMove(a *attempt.Attempt, options edit.Options) *move {
	return &move{
		a: a, options: options,
		paths:    map[string]string{},
		edits:    map[string][]source.Edit{},
		created:  map[string][]byte{},
		contents: map[string][]byte{},
		finished: map[string]*lang.File{},
		examined: map[string]bool{},
	}
}

// moved returns the new path of any file or folder.
func (m *move) moved(name string) string {
	if to, moves := m.paths[name]; moves {
		return to
	}
	if rest, isInside := lang.Below(m.folder, name); isInside && m.folder != "" {
		return path.Join(m.paths[m.folder], rest)
	}
	return name
}

// place is an offset in a file. The zero value is no place.
type place struct {
	path   string
	offset int
}

func at(f *lang.File, offset int) place { return place{f.Path, offset} }

// site returns the zero value for a file that is not there yet.
func (m *move) site(p place) attempt.Site {
	s, err := m.a.Source(p.path)
	if err != nil {
		return attempt.Site{}
	}
	return attempt.SiteAt(s, p.offset)
}

func (m *move) hits(p place, verdict format.Verdict) []format.Hit {
	if site := m.site(p); site.Exists() {
		return []format.Hit{m.a.Hit(site, verdict)}
	}
	return nil
}

// decline keeps the first reason only, since later ones often follow from it.
func (m *move) decline(p place, reason string, args ...any) {
	if m.obstacle == nil {
		m.obstacle = &obstacle{reason: fmt.Sprintf(reason, args...), hits: m.hits(p, format.Reference)}
	}
}

// declineUnlessForced is for what only may go wrong. Force turns it into a place to review.
func (m *move) declineUnlessForced(p place, reason string, args ...any) {
	if m.options.Force {
		m.addReview(p, reason, args...)
	} else {
		m.decline(p, reason+"; force moves it anyway", args...)
	}
}

func (m *move) addReview(p place, reason string, args ...any) {
	for _, h := range m.hits(p, format.Possible) {
		h.Reason = fmt.Sprintf(reason, args...)
		m.review = append(m.review, h)
	}
}

// note is said only if the move is made.
func (m *move) note(text string, args ...any) { m.notes = append(m.notes, fmt.Sprintf(text, args...)) }

// replace changes some text of a file. The same change twice counts once.
func (m *move) replace(file string, span source.Span, text string) {
	if e := (source.Edit{Span: span, Text: text}); !slices.Contains(m.edits[file], e) {
		m.edits[file] = append(m.edits[file], e)
	}
}

// checkVacant declines unless new files can be made at some paths.
func (m *move) checkVacant(paths []string) {
	for _, file := range paths {
		if !m.a.Workspace.IsVacant(file) {
			m.decline(place{}, "%s cannot be made: something is there already, or a file or link lies on the way", file)
		}
	}
	if ignored := m.a.FirstIgnored(paths); ignored != "" {
		m.decline(place{}, "%s would be ignored, and so leave the workspace", ignored)
	}
}

// checkOwn declines for a file that is not the project's to change.
func (m *move) checkOwn(f *workspace.File) {
	if f.Ignored || f.Outside {
		m.decline(place{}, "%s is outside the workspace", f.Path)
	}
	if f.Language != nil && edit.IsVendored(m.a, f.Language.Traits(), attempt.SiteAt(&workspace.Source{File: f}, 0)) {
		m.decline(place{}, "%s is a vendored copy of a dependency", f.Path)
	}
}
