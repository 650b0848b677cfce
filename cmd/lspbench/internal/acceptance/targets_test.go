//go:build corpus

package acceptance

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
)

// A place is where a name starts. Columns count characters.
type place struct {
	Path         string
	Line, Column int
}

// String returns the place as lspbridge takes it.
func (p place) String() string { return fmt.Sprintf("%s:%d:%d", p.Path, p.Line, p.Column) }

// A target is a declaration to rename or delete. Targets come from the
// language's own parser, so what lspbridge can do has no say in the sample.
type target struct {
	place
	Name, Kind string
}

// targetKinds lists the kinds of target. Every named type counts as a class.
var targetKinds = []string{"function", "method", "class", "field", "constant", "parameter"}

// targets returns the declarations of the source files, in an order that the seed decides.
// A name appears once for each kind, so that one repeated in many files does not fill the sample.
func (w *tree) targets(isSource func(file string) bool, seed uint64) []target {
	files := slices.DeleteFunc(w.codeFiles(), func(file string) bool { return !isSource(file) })
	byFile := map[string][]target{}
	switch w.Language {
	case corpus.Python:
		byFile = runScript[target](w.t, w.Corpus, files, "python_targets.py")
	case corpus.TypeScript:
		byFile = runScript[target](w.t, w.Corpus, files, "typescript_targets.cjs")
	case corpus.Go:
		for _, file := range files {
			byFile[file] = goTargets(w.Path(file))
		}
	}
	var all []target
	seen := map[[2]string]bool{}
	random := rand.New(rand.NewPCG(seed, 0))
	for _, i := range random.Perm(len(files)) {
		// The first place in a file declares a field. Later ones only assign to it.
		for _, found := range byFile[files[i]] {
			found.Path = files[i]
			key := [2]string{found.Name, found.Kind}
			if found.Name != "_" && !seen[key] {
				seen[key] = true
				all = append(all, found)
			}
		}
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

// codeFiles lists the files in the corpus's language, tests included.
func (w *tree) codeFiles() []string {
	return slices.DeleteFunc(must(w.Files(w.t.Context())), func(file string) bool {
		return corpus.LanguageOf(file) != w.Language
	})
}

// toRename takes each kind in turn, since parameters would outnumber the rest.
// It leaves out names such as __init__, which Python fixes and nobody renames.
func toRename(targets []target, n int) []target {
	byKind := map[string][]target{}
	for _, candidate := range targets {
		isFixed := strings.HasPrefix(candidate.Name, "__") && strings.HasSuffix(candidate.Name, "__")
		if !isFixed {
			byKind[candidate.Kind] = append(byKind[candidate.Kind], candidate)
		}
	}
	var sample []target
	for round := range n {
		for _, kind := range targetKinds {
			if round < len(byKind[kind]) {
				sample = append(sample, byKind[kind][round])
			}
		}
	}
	return sample[:min(n, len(sample))]
}

// toDelete takes the names that occur least, because those are the ones that look unused.
// It leaves out parameters, whose removal changes a signature and deletes no symbol.
func toDelete(targets []target, occurrences map[string]int, n int) []target {
	sample := slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return t.Kind == "parameter" })
	slices.SortStableFunc(sample, func(a, b target) int {
		return occurrences[a.Name] - occurrences[b.Name]
	})
	return sample[:min(n, len(sample))]
}

var identifier = regexp.MustCompile(`[\pL\pN_$]+`)

// wordCounts says how often each word occurs in the code files.
func (w *tree) wordCounts() map[string]int {
	counts := map[string]int{}
	for _, file := range w.codeFiles() {
		for _, word := range identifier.FindAll(must(os.ReadFile(w.Path(file))), -1) {
			counts[string(word)]++
		}
	}
	return counts
}
