package resolve

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file finds names that are like the one asked for.

const (
	maxSuggestions = 5
	// maxWildcardNames bounds the names that a wildcard stands for.
	maxWildcardNames = 300
)

// Suggest offers near matches for a spec that has no meaning.
func Suggest(a *attempt.Attempt, spec Spec) []string {
	if spec.Name == "" {
		return nil
	}
	if len(spec.Qualifiers) > 0 || spec.Place.Path != "" {
		var elsewhere []string
		for _, d := range best(nil, symbol.DeclaredAmong(a, a.Matches(spec.Name), spec.Name)) {
			elsewhere = append(elsewhere, d.Qualified()+" in "+d.Path)
		}
		if elsewhere = slices.Compact(elsewhere); len(elsewhere) > 0 {
			return elsewhere[:min(len(elsewhere), maxSuggestions)]
		}
	}
	distances := scoreNames(a, a.SearchForHint, func(word string) (int, bool) { return distance(spec.Name, word) })
	names := slices.SortedFunc(maps.Keys(distances), func(x, y string) int {
		return cmp.Or(distances[x]-distances[y], strings.Compare(x, y))
	})
	var suggestions []string
	for _, name := range names[:min(len(names), 4*maxSuggestions)] {
		found := a.SearchForHint(a.Snapshot.Code(), func(data []byte) []int { return source.Words(data, name) })
		if slices.ContainsFunc(found, symbol.MayDeclare) {
			suggestions = append(suggestions, name)
		}
		if len(suggestions) == maxSuggestions {
			break
		}
	}
	return suggestions
}

// distance says how far a word is from the wanted name, and whether it is near enough.
func distance(name, word string) (int, bool) {
	const mostAdded, mostEdits = 16, 2
	wanted := fold(name)
	if word == name || len(word) < len(wanted)-mostEdits || len(word) > len(wanted)+mostAdded {
		return 0, false
	}
	word = fold(word)
	if len(wanted) > 2 && strings.Contains(word, wanted) {
		return len(word) - len(wanted), true
	}
	if len(word) > len(wanted)+mostEdits {
		return 0, false
	}
	edits := levenshtein.ComputeDistance(word, wanted)
	return 2 * edits, edits <= min(len(wanted)/3, mostEdits)
}

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Wildcard returns the top-level symbols and members whose names match a pattern.
func Wildcard(a *attempt.Attempt, spec Spec) ([]*symbol.Symbol, error) {
	matching := scoreNames(a, a.Search, func(word string) (int, bool) {
		ok, _ := path.Match(spec.Name, word) // a bad pattern matches nothing
		return 0, ok
	})
	if len(matching) > maxWildcardNames {
		return nil, attempt.Miss("%s matches %d names, over the limit of %d; narrow it, or outline a file", spec.Text, len(matching), maxWildcardNames)
	}
	var found []symbol.Declared
	for name := range matching {
		for _, d := range best(spec.Qualifiers, symbol.DeclaredAmong(a, a.Matches(name), name)) {
			if d.Rank == source.Named && spec.Place.Holds(d.Path) {
				found = append(found, d)
			}
		}
	}
	return symbol.Join(a, symbol.SitesOf(found)), nil
}

type searcher func([]*workspace.File, func([]byte) []int) []workspace.Match

// scoreNames scores each distinct word of the source files, and returns those that score keeps.
func scoreNames(a *attempt.Attempt, search searcher, score func(word string) (int, bool)) map[string]int {
	var mu sync.Mutex
	kept, seen := map[string]int{}, map[string]bool{}
	files := attempt.Keep(a.Snapshot.Files, func(f *workspace.File) bool { return f.Language != nil })
	search(files, func(data []byte) []int {
		mu.Lock()
		defer mu.Unlock()
		for at := 0; at < len(data); at++ {
			start := at
			for at < len(data) && source.IsNameByte(data[at]) {
				at++
			}
			if at == start || seen[string(data[start:at])] {
				continue
			}
			word := string(data[start:at])
			seen[word] = true
			if n, ok := score(word); ok {
				kept[word] = n
			}
		}
		return nil
	})
	return kept
}
