// Package oracle gives right answers about a corpus without asking any tool
// under test. It uses go/types, Python's ast and the TypeScript compiler API.
//
// Answers are sets of lines, because that is all that grep reports.
package oracle

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
)

// A Place is a line of a file. The path is relative to the root, with forward
// slashes, and lines start at 1.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Compare orders places by path, then line.
func (p Place) Compare(q Place) int {
	return cmp.Or(cmp.Compare(p.Path, q.Path), cmp.Compare(p.Line, q.Line))
}

// A Symbol is a top-level function or type, or a method.
type Symbol struct {
	Name      string `json:"name"`
	Container string `json:"container,omitempty"` // the type that has the method
	Kind      string `json:"kind"`                // function, method, class or type
	Place
}

// Qualified returns Container.Name for a method and Name for anything else.
func (s Symbol) Qualified() string {
	if s.Container == "" {
		return s.Name
	}
	return s.Container + "." + s.Name
}

// Truth sorts the lines that concern a symbol. The lists are disjoint.
type Truth struct {
	Declarations []Place `json:"declarations"` // several for overloads
	References   []Place `json:"references"`   // also through import aliases
	// Overrides declares methods that override, implement or are overridden by
	// the symbol. Tools disagree on whether these and their uses are references.
	Overrides    []Place `json:"overrides,omitempty"`
	OverrideUses []Place `json:"override_uses,omitempty"`
	// Unsure holds code that the oracle could not resolve or did not analyse.
	Unsure []Place `json:"unsure,omitempty"`
	// Unrelated holds the name in prose, in data, or meaning something else.
	Unrelated []Place `json:"unrelated,omitempty"`
}

// Unscored returns the lines that are neither right nor wrong to report.
func (t Truth) Unscored() []Place {
	return slices.Concat(t.Overrides, t.OverrideUses, t.Unsure)
}

// facts is what the analysis of one language yields. The scripts print it as JSON.
type facts struct {
	Files   []string     `json:"files"` // the files that were analysed
	Symbols []symbolFact `json:"symbols"`
	Uses    []use        `json:"uses"`
}

type symbolFact struct {
	Symbol
	Askable  bool  `json:"askable"`  // false for symbols listed only to be related to
	Related  []int `json:"related"`  // indexes of overriding and overridden methods
	Doubtful []int `json:"doubtful"` // indexes of symbols whose uses may count as this one's
}

// unresolved stands for the symbol of a use that the analysis is unsure about.
const unresolved = -1

// A use is an identifier. Those that surely mean an unlisted symbol are omitted.
type use struct {
	Place
	Name     string `json:"name"`
	Symbol   int    `json:"symbol"`
	Declares bool   `json:"declares"`
	// Global says that the bare name means the symbol at the top level of this file.
	Global bool `json:"global"`
}

// An Oracle knows the right answers for one corpus, as it was when analysed.
type Oracle struct {
	symbols  []symbolFact
	uses     map[int][]use
	unsure   map[string][]Place
	lines    map[string][]Place // where each askable name occurs as a whole word
	declared map[string]int     // how many symbols have each bare name
	namesake map[string]int     // how many have each qualified name
}

// Analyze reads a corpus. For TypeScript it first installs the pinned compiler into the cache.
func Analyze(ctx context.Context, c corpus.Corpus) (*Oracle, error) {
	var found facts
	var err error
	switch c.Language {
	case corpus.Go:
		found, err = analyzeGo(ctx, c)
	case corpus.Python:
		found, err = analyzePython(ctx, c)
	case corpus.TypeScript:
		found, err = analyzeTypeScript(ctx, c)
	default:
		err = fmt.Errorf("no oracle for language %q", c.Language)
	}
	if err != nil {
		return nil, fmt.Errorf("analysing %s: %w", c.Name, err)
	}

	o := &Oracle{
		symbols: found.Symbols, uses: map[int][]use{}, unsure: map[string][]Place{},
		lines: map[string][]Place{}, declared: map[string]int{}, namesake: map[string]int{},
	}
	for _, s := range found.Symbols {
		if s.Askable {
			o.lines[s.Name] = nil
		}
		if s.Path != "" {
			o.declared[s.Name]++
			o.namesake[s.Qualified()]++
		}
	}
	for _, u := range found.Uses {
		if u.Symbol == unresolved {
			o.unsure[u.Name] = append(o.unsure[u.Name], u.Place)
		} else {
			o.uses[u.Symbol] = append(o.uses[u.Symbol], u)
		}
	}
	slices.Sort(found.Files)
	return o, c.EachText(ctx, func(file string, content []byte) {
		_, analysed := slices.BinarySearch(found.Files, file)
		o.indexWords(file, content, !analysed && corpus.LanguageOf(file) == c.Language)
	})
}

func (o *Oracle) indexWords(file string, content []byte, unsure bool) {
	line := 1
	for i := 0; i < len(content); {
		start := i
		for i < len(content) && isWordByte(content[i]) {
			i++
		}
		if i == start {
			if content[i] == '\n' {
				line++
			}
			i++
			continue
		}
		if places, wanted := o.lines[string(content[start:i])]; wanted {
			word := string(content[start:i])
			o.lines[word] = append(places, Place{file, line})
			if unsure {
				o.unsure[word] = append(o.unsure[word], Place{file, line})
			}
		}
	}
}

func isWordByte(b byte) bool {
	return b == '_' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// Lookup returns the answer for the symbol that path declares under a qualified name.
func (o *Oracle) Lookup(path, qualified string) (Truth, bool) {
	for id, s := range o.symbols {
		if s.Askable && s.Path == path && s.Qualified() == qualified {
			return o.truth(id), true
		}
	}
	return Truth{}, false
}

func (o *Oracle) truth(id int) Truth {
	// A line goes to the first list that claims it.
	taken := map[Place]bool{}
	claim := func(places []Place) []Place {
		var mine []Place
		for _, p := range places {
			if !taken[p] {
				taken[p] = true
				mine = append(mine, p)
			}
		}
		slices.SortFunc(mine, Place.Compare)
		return mine
	}
	s := o.symbols[id]
	var t Truth
	t.Declarations = claim(o.places(true, id))
	t.References = claim(o.places(false, id))
	t.Overrides = claim(o.places(true, s.Related...))
	t.OverrideUses = claim(o.places(false, s.Related...))
	t.Unsure = claim(slices.Concat(o.unsure[s.Name], o.places(true, s.Doubtful...), o.places(false, s.Doubtful...)))
	t.Unrelated = claim(o.lines[s.Name])
	return t
}

func (o *Oracle) places(declares bool, ids ...int) []Place {
	var places []Place
	for _, id := range ids {
		for _, u := range o.uses[id] {
			if u.Declares == declares {
				places = append(places, u.Place)
			}
		}
	}
	return places
}
