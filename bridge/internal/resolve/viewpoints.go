package resolve

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Which dependencies there are depends on the file that asks. This file picks such files.

const (
	// maxViewpoints bounds the projects of one language from which a name is looked up.
	maxViewpoints = 3
	// rareShare says that a language with under one in so many files is not worth starting a server for.
	rareShare = 20
)

// viewpoints returns the files that import the first word of a name, then those of the
// projects that depend on it, and then one file of each other language that is not rare.
func viewpoints(a *attempt.Attempt, spec Spec) []*workspace.Source {
	words := wordsOf(spec.written())
	if len(words) == 0 {
		return nil
	}
	total, byLanguage := 0, map[string][]*workspace.File{}
	for _, f := range a.Snapshot.Code() {
		if _, isTyped := f.Language.(lang.Typed); isTyped && !f.Ignored && spec.Place.Holds(f.Path) {
			total, byLanguage[f.LanguageName()] = total+1, append(byLanguage[f.LanguageName()], f)
		}
	}
	languages := slices.SortedFunc(maps.Keys(byLanguage), func(x, y string) int {
		return cmp.Or(len(byLanguage[y])-len(byLanguage[x]), strings.Compare(x, y))
	})
	var likely, others []*workspace.Source
	for _, language := range languages {
		files := byLanguage[language]
		found := onePerProject(a, slices.Concat(importing(a, files, words[0]), depending(a, files, words[0])))
		likely = append(likely, found...)
		if len(found) == 0 && len(files)*rareShare >= total {
			others = append(others, typical(a, files)...)
		}
	}
	return append(likely, others...)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !source.IsWordRune(r) })
}

// importing returns some of the files whose imports have a word.
func importing(a *attempt.Attempt, files []*workspace.File, word string) []*workspace.Source {
	const mostParsed = 50
	isWanted := map[*workspace.File]bool{}
	for _, f := range files {
		isWanted[f] = true
	}
	matches := attempt.Keep(a.Matches(word), func(m workspace.Match) bool { return isWanted[m.File] })
	// Imports come early in a file.
	slices.SortStableFunc(matches, func(x, y workspace.Match) int { return x.Offsets[0] - y.Offsets[0] })
	var found []*workspace.Source
	for _, m := range matches[:min(len(matches), mostParsed)] {
		if slices.ContainsFunc(attempt.Occurrences(m), isInImport) && isSound(a, m.Source) {
			found = append(found, m.Source)
		}
	}
	return found
}

func isInImport(at site) bool {
	_, ok := at.Syntax().ImportAt(at.Offset)
	return ok || at.Has(source.Imported)
}

// depending returns one file of each project whose list of dependencies has a word.
func depending(a *attempt.Attempt, files []*workspace.File, word string) []*workspace.Source {
	names := manifestNames(files[0])
	manifests := attempt.Keep(a.Snapshot.Files, func(f *workspace.File) bool { return !f.Ignored && slices.Contains(names, path.Base(f.Path)) })
	var found []*workspace.Source
	for _, m := range a.SearchForHint(manifests, func(data []byte) []int { return source.Words(data, word) }) {
		project := Place{Path: path.Dir(m.Path)}
		if len(found) < maxViewpoints {
			found = append(found, typical(a, attempt.Keep(files, func(f *workspace.File) bool { return project.Holds(f.Path) }))...)
		}
	}
	return found
}

func manifestNames(f *workspace.File) []string {
	if prober, ok := f.Language.(lang.Prober); ok {
		return prober.Manifests()
	}
	return f.Traits().ProjectFiles
}

func onePerProject(a *attempt.Attempt, files []*workspace.Source) []*workspace.Source {
	seen := map[string]bool{}
	return attempt.Keep(files, func(s *workspace.Source) bool {
		dir := path.Dir(s.Path)
		hasManifest := func(name string) bool { return a.Snapshot.File(path.Join(dir, name)) != nil }
		for dir != "." && !slices.ContainsFunc(manifestNames(s.File), hasManifest) {
			dir = path.Dir(dir)
		}
		isNew := !seen[dir] && len(seen) < maxViewpoints
		seen[dir] = true
		return isNew
	})
}

// typical returns at most one file. It has the commonest ending, and is no test if possible.
func typical(a *attempt.Attempt, files []*workspace.File) []*workspace.Source {
	counts := map[string]int{}
	for _, f := range files {
		counts[path.Ext(f.Path)]++
	}
	rank := func(f *workspace.File) int {
		if a.IsTest(f.Path) {
			return 0
		}
		return counts[path.Ext(f.Path)]
	}
	depth := func(f *workspace.File) int { return strings.Count(f.Path, "/") }
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(x, y *workspace.File) int { return cmp.Or(rank(y)-rank(x), depth(x)-depth(y)) })
	for _, f := range files {
		if s := a.Load(f); s != nil && isSound(a, s) {
			return []*workspace.Source{s}
		}
	}
	if len(files) > 0 {
		a.Gap("dependencies were not searched, since that takes a file without syntax errors", files[0].Path)
	}
	return nil
}

// isSound is false of a file in which added code might be misread.
func isSound(a *attempt.Attempt, s *workspace.Source) bool {
	return !s.Syntax().Damaged() && !s.IsBundle() && !a.View(s).Loose
}
