package attempt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Matches returns the files in which a name occurs as a whole word. The caller
// must not change the result.
func (a *Attempt) Matches(name string) []workspace.Match {
	return once(&a.mu, a.matches, name, func() []workspace.Match {
		return a.searched(workspace.Words(a.caller, a.Snapshot.Files, name))
	})
}

// MatchesIn returns the [Attempt.Matches] of one language, parsed.
func (a *Attempt) MatchesIn(language, name string) []workspace.Match {
	matches := Keep(a.Matches(name), func(m workspace.Match) bool { return m.LanguageName() == language })
	ParseAll(matches)
	return matches
}

// ParseAll parses files on several cores, ahead of a loop that would parse them one by one.
func ParseAll(matches []workspace.Match) {
	unparsed := Keep(matches, func(m workspace.Match) bool { return !m.HasSyntax() })
	Each(unparsed, func(_ int, m workspace.Match) { m.Syntax() })
}

// CodeSites returns the occurrences of a name in the code of one language.
// The caller must not change the result.
func (a *Attempt) CodeSites(language, name string) []Site {
	return Remember(a, codeSitesKey{language, name}, func() (sites []Site) {
		for _, m := range a.MatchesIn(language, name) {
			sites = append(sites, Keep(Occurrences(m), func(at Site) bool { return at.IsCode() && at.IsWhole(name) })...)
		}
		return slices.Clip(sites)
	})
}

type codeSitesKey struct{ language, name string }

// Search runs find over the text of some files.
func (a *Attempt) Search(files []*workspace.File, find func(data []byte) []int) []workspace.Match {
	return a.searched(workspace.Search(a.caller, files, find))
}

// SearchForHint is [Attempt.Search] for a hint, which must not affect whether the answer
// is complete. It passes over what it cannot read.
func (a *Attempt) SearchForHint(files []*workspace.File, find func(data []byte) []int) []workspace.Match {
	found, _, _ := workspace.Search(a.caller, files, find)
	return found
}

// searched adopts the result of a text search, and names what it passed over.
func (a *Attempt) searched(found []workspace.Match, skipped []workspace.Skip, err error) []workspace.Match {
	if err != nil {
		a.fail(".", err)
	}
	var prose []string
	for _, skip := range skipped {
		if skip.Language != nil {
			a.fail(skip.Path, skip.Reason)
		} else {
			prose = append(prose, fmt.Sprintf("%s (%v)", skip.Path, cmp.Or(errors.Unwrap(skip.Reason), skip.Reason)))
		}
	}
	if len(prose) > 0 {
		a.Note("%d not searched for mentions: %s", len(prose), strings.Join(prose[:min(len(prose), 3)], ", "))
	}
	if len(a.Snapshot.Unreadable) > 0 {
		a.Gap("a folder cannot be read", a.Snapshot.Unreadable...)
	}
	for i := range found {
		found[i].Source = a.adopt(found[i].Source)
	}
	return found
}
