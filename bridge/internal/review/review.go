// Package review lists what a person must look at after an edit: the places that
// may depend on a symbol in ways that no server checks.
//
// The list is only worth reading while it is short. So prose is never in it, nor
// a use of another symbol, nor a string in a file that has nothing to do with the symbol.
package review

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/implicit"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

type site = attempt.Site

// Item is one place to review.
type Item struct {
	attempt.Site
	Verdict format.Verdict
	Reason  string
}

// Occurrences returns those of a name that may mean the searched symbol without being known to.
func Occurrences(a *attempt.Attempt, search *refs.Search, name string) []Item {
	var items []Item
	mentions := newMentions(search, name)
	for _, at := range search.Sites(format.Possible, format.Mention) {
		c := search.Verdicts[at]
		if !at.Spells(name) {
			continue
		}
		if c.Verdict == format.Possible {
			items = append(items, Item{at, c.Verdict, c.Reason})
		} else if reason := mentions.reason(at); reason != "" {
			items = append(items, Item{at, c.Verdict, reason})
		}
	}
	for _, at := range search.InIgnoredFiles {
		if at.Word() == name && !a.Snapshot.InDependency(at.Path) {
			kind := "an ignored"
			if !at.Ignored {
				kind = "a vendored"
			}
			items = append(items, Item{at, format.Reference, "a use in " + kind + " file, which edits leave alone"})
		}
	}
	return items
}

// Users turns implicit users into items.
func Users(users []implicit.User) []Item {
	var items []Item
	for _, user := range users {
		items = append(items, Item{user.Site, format.Possible, user.Reason})
	}
	return items
}

// Derived is a word that is made from a symbol's name.
type Derived struct {
	attempt.Site
	lang.Derived
}

// DerivedNames returns the words in code and strings that a language's conventions
// tie to a symbol's name.
func DerivedNames(a *attempt.Attempt, sym *symbol.Symbol) []Derived {
	conventions, ok := sym.Site.Language.(lang.Conventions)
	if !ok || sym.Rank == source.Local {
		return nil
	}
	// A leading underscore may be dropped.
	core := cmp.Or(strings.TrimLeft(sym.Name, "_"), sym.Name)
	files := attempt.Keep(a.Snapshot.Files, func(f *workspace.File) bool { return f.LanguageName() == sym.Language() })
	var found []Derived
	for _, m := range a.Search(files, func(data []byte) []int { return wordsWith(data, []byte(core)) }) {
		for _, at := range attempt.Occurrences(m) {
			// Most words are ruled out whatever their role, which spares parsing their files.
			_, may := conventions.Derive(sym.ForRules(), at.Word(), lang.Use{Path: at.Path, Role: source.Declares | source.ArgumentLabel})
			if !may || at.Word() == sym.Name {
				continue
			}
			text, _ := at.Syntax().TextAt(at.Offset)
			derived, ok := conventions.Derive(sym.ForRules(), at.Word(), at.Use())
			if ok && (at.IsCode() || text.Kind == source.String) {
				found = append(found, Derived{at, derived})
			}
		}
	}
	return found
}

// wordsWith returns the start of each word that has some text in it.
func wordsWith(data, text []byte) []int {
	var starts []int
	for at := 0; ; {
		i := bytes.Index(data[at:], text)
		if i < 0 {
			return starts
		}
		start, end := source.NameAt(data, at+i)
		starts = append(starts, start)
		at = max(end, at+i+1)
	}
}

// Hits describes items in order of place, each place once.
func Hits(a *attempt.Attempt, items []Item) []format.Hit {
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(x, y Item) int { return attempt.CompareSites(x.Site, y.Site) })
	hits := []format.Hit{}
	for _, item := range slices.CompactFunc(items, func(x, y Item) bool { return x.Site == y.Site }) {
		h := a.Hit(item.Site, item.Verdict)
		h.Reason = item.Reason
		hits = append(hits, h)
	}
	return hits
}
