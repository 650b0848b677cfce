package symbol

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Declared is a declaration and its place.
type Declared struct {
	attempt.Site
	*source.Decl
}

// ParentSite returns where the declaration's parent, which it must have, is declared.
func (d Declared) ParentSite() attempt.Site { return d.Moved(d.Parent.At) }

// MayDeclare is false only if every occurrence in a file is surely a use.
func MayDeclare(m workspace.Match) bool {
	return !hasOnlyPlainUses(m) && slices.ContainsFunc(attempt.Occurrences(m), attempt.Site.MayDeclare)
}

// hasOnlyPlainUses does not parse the file.
func hasOnlyPlainUses(m workspace.Match) bool {
	spotter, canSpot := m.Language.(lang.UseSpotter)
	if !canSpot {
		return m.Language == nil
	}
	return !slices.ContainsFunc(attempt.Occurrences(m), func(at attempt.Site) bool {
		return !spotter.IsSurelyUse(m.Bytes()[:at.Offset], m.Bytes()[at.Offset+len(at.Word()):])
	})
}

// DeclaredAmong lists what the outlines of some files declare under a name. It leaves out bundles.
func DeclaredAmong(a *attempt.Attempt, matches []workspace.Match, name string) []Declared {
	matches = attempt.Keep(matches, func(m workspace.Match) bool { return !hasOnlyPlainUses(m) })
	attempt.ParseAll(matches)
	declaring := attempt.Keep(matches, func(m workspace.Match) bool { return MayDeclare(m) && !m.IsBundle() })
	return slices.Concat(attempt.Map(declaring, func(m workspace.Match) (found []Declared) {
		for _, d := range a.Outline(m.Source) {
			if d.Name == name && d.IsSymbol() && !d.Repeat {
				found = append(found, Declared{attempt.SiteAt(m.Source, d.At), d})
			}
		}
		return found
	})...)
}

// DeclaredIn is [DeclaredAmong] the files of one language.
func DeclaredIn(a *attempt.Attempt, language, name string) []Declared {
	a.GapIfAbsent(name)
	return DeclaredAmong(a, attempt.Keep(a.Matches(name), func(m workspace.Match) bool { return m.LanguageName() == language }), name)
}

// SitesOf returns the places of some declarations, in order.
func SitesOf(all []Declared) []attempt.Site {
	sites := make([]attempt.Site, len(all))
	for i, d := range all {
		sites[i] = d.Site
	}
	return attempt.Unique(sites)
}
