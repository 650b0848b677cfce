package query

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

const maxSuggestions = 5

// suggest offers near matches for a spec that has no meaning.
func (q *Query) suggest(spec Spec) []string {
	if spec.name == "" {
		return nil
	}
	if len(spec.qualifiers) > 0 || spec.Place.Path != "" {
		var elsewhere []string
		for _, d := range best(Spec{}, q.declarations(q.matches(spec.name), spec.name)) {
			elsewhere = append(elsewhere, d.qualified()+" in "+d.Path)
		}
		if elsewhere = slices.Compact(elsewhere); len(elsewhere) > 0 {
			return elsewhere[:min(len(elsewhere), maxSuggestions)]
		}
	}
	wanted := fold(spec.name)
	distances := q.collectNames(func(word []byte) (int, bool) {
		if len(word) < len(wanted)-2 || len(word) > len(wanted)+16 || string(word) == spec.name {
			return 0, false
		}
		folded := fold(string(word))
		if len(wanted) > 2 && strings.Contains(folded, wanted) {
			return len(folded) - len(wanted), true
		}
		if len(folded) > len(wanted)+2 {
			return 0, false
		}
		distance := levenshtein.ComputeDistance(folded, wanted)
		return 2 * distance, distance <= min(len(wanted)/3, 2)
	})
	names := slices.SortedFunc(maps.Keys(distances), func(a, b string) int { return cmp.Or(distances[a]-distances[b], strings.Compare(a, b)) })
	var suggestions []string
	for _, name := range names[:min(len(names), 4*maxSuggestions)] {
		// Searched apart from the question, whose completeness a hint must not affect.
		found, _, _ := workspace.Words(q.outer, q.snapshot.Files, name)
		if len(suggestions) < maxSuggestions && slices.ContainsFunc(found, mayDeclare) {
			suggestions = append(suggestions, name)
		}
	}
	return suggestions
}

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// collectNames scores each distinct word of the source files, bundles aside.
func (q *Query) collectNames(score func(word []byte) (int, bool)) map[string]int {
	const bundleSize = 512 << 10
	var mu sync.Mutex
	kept, seen := map[string]int{}, map[string]bool{}
	files := slices.DeleteFunc(slices.Clone(q.snapshot.Files), func(f *workspace.File) bool {
		return f.Syntax == nil || f.Syntax.Language == typescript && f.Size() > bundleSize
	})
	_, _, err := workspace.Search(q.outer, files, func(data []byte) []int {
		mu.Lock()
		defer mu.Unlock()
		for at := 0; at < len(data); at++ {
			start := at
			for at < len(data) && lex.IsNameByte(data[at]) {
				at++
			}
			if word := data[start:at]; at > start && !seen[string(word)] {
				seen[string(word)] = true
				if n, ok := score(word); ok {
					kept[string(word)] = n
				}
			}
		}
		return nil
	})
	if err != nil {
		q.failed(".", err)
	}
	return kept
}
