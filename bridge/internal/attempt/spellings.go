package attempt

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// A template may write UserCard as <user-card>. This file makes that an occurrence
// of the name like any other.

// Spelling returns the one that starts at the site.
func (s Site) Spelling() (source.Spelling, bool) {
	spelling, ok := s.spellingAround()
	return spelling, ok && spelling.Start == s.Offset
}

func (s Site) spellingAround() (source.Spelling, bool) {
	if s.WholeFile || !lang.HasTemplate(s.Language, s.Path) {
		return source.Spelling{}, false
	}
	return s.Syntax().SpellingAround(s.Offset)
}

// Spells reports whether a name begins at the site, as it is or in a template's spelling.
func (s Site) Spells(name string) bool {
	if spelling, ok := s.Spelling(); ok {
		return spelling.Name == name
	}
	return !s.WholeFile && bytes.HasPrefix(s.Bytes()[s.Offset:], []byte(name))
}

// isAttribute is true in a template's tag. A server that does not know the component
// takes an attribute for its own declaration.
func (s Site) isAttribute() bool {
	spelling, _ := s.Spelling()
	return spelling.Long != nil || lang.HasTemplate(s.Language, s.Path) && s.Has(source.ArgumentLabel)
}

// withOtherSpellings adds to the matches of a name the places where a template spells it differently.
func (a *Attempt) withOtherSpellings(matches []workspace.Match, name string) []workspace.Match {
	templates := Remember(a, templatesKey{}, func() []*workspace.File {
		return Keep(a.Snapshot.Code(), func(f *workspace.File) bool { return lang.HasTemplate(f.Language, f.Path) })
	})
	if len(templates) == 0 {
		return matches
	}
	offsets := map[*workspace.Source][]int{}
	for _, other := range templates[0].Language.(lang.Templated).OtherSpellings(name) {
		found := a.searched(workspace.Words(a.caller, templates, other))
		ParseAll(found)
		for _, m := range found {
			for _, at := range Occurrences(m) {
				if spelling, ok := at.Spelling(); ok && spelling.Name == name {
					offsets[m.Source] = append(offsets[m.Source], at.Offset)
				}
			}
		}
	}
	if len(offsets) == 0 {
		return matches
	}
	for _, m := range matches {
		offsets[m.Source] = append(offsets[m.Source], m.Offsets...)
	}
	var all []workspace.Match
	for file, found := range offsets {
		all = append(all, workspace.Match{Source: file, Offsets: slices.Compact(slices.Sorted(slices.Values(found)))})
	}
	slices.SortFunc(all, func(x, y workspace.Match) int { return strings.Compare(x.Path, y.Path) })
	return all
}

type templatesKey struct{}
