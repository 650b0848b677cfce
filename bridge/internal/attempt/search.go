package attempt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Matches returns the files of code in which a name occurs as a whole word. The
// caller must not change the result.
func (a *Attempt) Matches(name string) []workspace.Match {
	return once(&a.mu, a.matches, name, func() []workspace.Match {
		return a.withOtherSpellings(a.searched(workspace.Words(a.caller, a.Snapshot.Code(), name)), name)
	})
}

// MatchesIn returns the [Attempt.Matches] of one language, parsed. It is for finding
// every use of a name, so a file that has it and is not on disk is a gap.
func (a *Attempt) MatchesIn(language, name string) []workspace.Match {
	a.GapIfAbsent(name)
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
	found, skipped, err := workspace.Search(a.caller, files, find)
	skipped = slices.DeleteFunc(skipped, func(skip workspace.Skip) bool {
		count, isCounted := errors.AsType[workspace.CountedError](skip.Reason)
		if isCounted {
			a.Gap("the matches in a large file are listed only if it is given as the path", fmt.Sprintf("%s (%d)", skip.Path, count.Mentions))
		}
		return isCounted
	})
	return a.searched(found, skipped, err)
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
	var texts []workspace.Skip
	for _, skip := range skipped {
		if skip.Language != nil {
			a.fail(skip.Path, skip.Reason)
		} else {
			texts = append(texts, skip)
		}
	}
	a.noteSkippedTexts(texts)
	if len(a.Snapshot.Unreadable) > 0 {
		a.Gap("a folder cannot be read", a.Snapshot.Unreadable...)
	}
	for i := range found {
		found[i].Source = a.adopt(found[i].Source)
	}
	return found
}

func (a *Attempt) noteSkippedTexts(texts []workspace.Skip) {
	const named = 3
	var counted, unread []string
	total := 0
	for _, skip := range texts {
		described := fmt.Sprintf("%s (%v)", skip.Path, cmp.Or(errors.Unwrap(skip.Reason), skip.Reason))
		if count, ok := errors.AsType[workspace.CountedError](skip.Reason); ok {
			counted = append(counted, described)
			total += count.Mentions
		} else {
			unread = append(unread, described)
		}
		a.mu.Lock()
		a.skippedTexts[skip.Path] = true
		a.mu.Unlock()
	}
	if len(counted) > 0 {
		a.Note("%d more mentions, in large or repetitive files, are only counted: %s", total, strings.Join(counted[:min(len(counted), named)], ", "))
	}
	if len(unread) > 0 {
		a.Note("%d not searched for mentions: %s", len(unread), strings.Join(unread[:min(len(unread), named)], ", "))
	}
}
