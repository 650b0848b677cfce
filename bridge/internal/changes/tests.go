package changes

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/reach"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/format"
)

// This file chooses the tests to run, and says where that choice is unsure.

const (
	// If more than mostChosen tests of one language may reach a change, up to fewChosen of the nearest are taken.
	mostChosen, fewChosen = 2500, 200
	// mostDoubts bounds those of one walk, of which one is enough to make it unsure.
	mostDoubts = 10
	// mostFirst is how many tests a quick first run has. It is offered if four times as many are chosen.
	mostFirst = 10
)

func (r *reviewer) tests() format.Tests {
	var found format.Tests
	languages := r.languagesToWalk()
	for _, name := range slices.Sorted(maps.Keys(languages)) {
		g := reach.New(r.a, languages[name])
		if g == nil {
			found.Unsure = append(found.Unsure, format.Doubt{Reason: "the tests of " + name + " code are not known"})
			continue
		}
		r.addStarts(g)
		tests, doubts := g.Walk(time.Now().Add(time.Until(r.a.Deadline()) / 2))
		for _, doubt := range doubts[:min(len(doubts), mostDoubts)] {
			found.Unsure = append(found.Unsure, doubtAt(doubt.Reason, doubt.At))
		}
		r.addTests(&found, suite{languages[name].(lang.Tester), r.tree(), tests})
	}
	if len(found.Chosen) < found.Total {
		found.Unsure = slices.Concat(r.doubtsAboutFiles(), found.Unsure, r.doubtsAboutTexts())
	}
	found.Sure = len(found.Unsure) == 0
	if found.Sure {
		found.AllCommands = nil
	}
	return found
}

func doubtAt(reason string, at site) format.Doubt {
	if !at.Exists() {
		return format.Doubt{Reason: reason}
	}
	return format.Doubt{Reason: reason, Path: at.Path, Line: at.LineNumber()}
}

// languagesToWalk returns those of the changed files. Any language with tests may read a file that is not code.
func (r *reviewer) languagesToWalk() map[string]lang.Language {
	languages := map[string]lang.Language{}
	for _, f := range r.files {
		if s := f.either(); s.Language != nil {
			languages[s.LanguageName()] = s.Language
		}
	}
	if slices.ContainsFunc(r.files, func(f *changedFile) bool { return f.either().Language == nil && r.mayBeRead(f.path) }) {
		for _, f := range r.a.Snapshot.Code() {
			if tester, ok := f.Language.(lang.Tester); ok && !f.Ignored && tester.IsTestFile(f.Path) {
				languages[f.LanguageName()] = f.Language
			}
		}
	}
	return languages
}

// mayBeRead is false of a document that no code names, and that lies apart from the tests.
func (r *reviewer) mayBeRead(file string) bool {
	if !review.IsProse(file) || r.a.IsTest(file) || strings.Contains(path.Dir(file), "test") {
		return true
	}
	for _, m := range r.a.Matches(path.Base(file)) {
		isRead := func(at site) bool {
			text, _ := at.Syntax().TextAt(at.Offset)
			return text.Kind == source.String || text.Kind == source.Directive
		}
		if slices.ContainsFunc(attempt.Occurrences(m), isRead) {
			return true
		}
	}
	return false
}

func (r *reviewer) addTests(found *format.Tests, s suite) {
	doubt := func(reason string) {
		if d := (format.Doubt{Reason: reason}); reason != "" && !slices.Contains(found.Unsure, d) {
			found.Unsure = slices.Insert(found.Unsure, 0, d)
		}
	}
	chosen := r.nearestFirst(s.tests)
	if reached := len(chosen); reached > mostChosen {
		chosen = s.fitting(chosen[:fewChosen])
		doubt(fmt.Sprintf("%d tests may reach the change, so only the nearest are named", reached))
	}
	for _, i := range chosen {
		test := s.tests[i]
		found.Chosen = append(found.Chosen, format.TestCase{Path: test.Path, Line: test.At.LineNumber(), Name: strings.Join(test.Names, "."), Distance: test.Distance})
		if view := r.a.View(test.At.Source); !view.IsDefault() {
			doubt(fmt.Sprintf("the command leaves out tests that are built only with %s", view.Variant))
		}
	}
	found.Total += len(s.tests)
	run := s.shortRun(chosen)
	found.Commands, found.WholeFiles = append(found.Commands, run.lines...), found.WholeFiles || run.isWider
	doubt(run.doubt)
	if len(chosen) >= 4*mostFirst {
		found.FirstCommands = append(found.FirstCommands, s.run(chosen[:mostFirst]).lines...)
	}
	if len(chosen) < len(s.tests) {
		found.AllCommands = append(found.AllCommands, s.runAll().lines...)
	}
}

// nearestFirst returns the numbers of the chosen tests. Of two that are equally near, the
// one whose path has more in common with a changed file's comes first.
func (r *reviewer) nearestFirst(tests []reach.Test) (chosen []int) {
	inChanged := map[string]bool{}
	for _, f := range r.files {
		for _, stem := range stems(f.path) {
			inChanged[stem] = true
		}
	}
	likeness := map[string]int{}
	for i, test := range tests {
		if !test.Chosen {
			continue
		}
		chosen = append(chosen, i)
		if _, known := likeness[test.Path]; !known {
			likeness[test.Path] = len(attempt.Keep(stems(test.Path), func(stem string) bool { return inChanged[stem] }))
		}
	}
	slices.SortStableFunc(chosen, func(i, j int) int {
		return cmp.Or(tests[i].Distance-tests[j].Distance, likeness[tests[j].Path]-likeness[tests[i].Path])
	})
	return chosen
}

// stems returns the first letters of each word of a path, so that "query" and "queries" are one.
func stems(file string) (found []string) {
	const length = 4
	for _, word := range strings.FieldsFunc(strings.TrimSuffix(file, path.Ext(file)), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if stem := strings.ToLower(word[:min(len(word), length)]); stem != "test" && !slices.Contains(found, stem) {
			found = append(found, stem)
		}
	}
	return found
}

func (r *reviewer) tree() *lang.Tree {
	tree := &lang.Tree{Read: func(name string) []byte {
		s, err := r.a.Source(name)
		if err != nil {
			return nil
		}
		return s.Bytes()
	}}
	for _, f := range r.a.Snapshot.Files {
		if !f.Ignored {
			tree.Paths = append(tree.Paths, f.Path)
		}
	}
	return tree
}

// doubtsAboutFiles is about the changed files whose effect no walk can follow.
func (r *reviewer) doubtsAboutFiles() (doubts []format.Doubt) {
	for _, f := range r.files {
		switch s := f.either(); {
		case s.Language == nil && r.mayBeRead(f.path):
			doubts = append(doubts, format.Doubt{Reason: "it is not code, and any test may depend on it", Path: f.path})
		case s.Language != nil && (!s.Syntax().Parsed || s.Syntax().Damaged() || s.IsBundle()):
			doubts = append(doubts, format.Doubt{Reason: "its symbols could not all be read", Path: f.path})
		}
	}
	return doubts
}

// doubtsAboutTexts finds the templates, settings and code in other languages that name a changed symbol.
func (r *reviewer) doubtsAboutTexts() (doubts []format.Doubt) {
	const mostSought = 50
	changed := attempt.Keep(r.symbols, func(c *symbolChange) bool {
		return c.old != nil && !c.isImplied && !c.old.decl().Is(source.Test) && !c.old.file.Traits().NoLookupByName
	})
	for _, c := range changed[:min(len(changed), mostSought)] {
		for _, m := range r.a.MatchesEverywhere(c.old.decl().Name) {
			isHost := slices.Contains(c.old.file.Traits().Hosts, m.LanguageName())
			if review.IsProse(m.Path) || m.Language != nil && !isHost {
				continue
			}
			namesIt := func(at site) bool { return review.IsDistinctive(at.Word()) || qualifierOf(at) == homeOf(c.old) }
			if sites := attempt.Keep(attempt.Occurrences(m), namesIt); len(sites) > 0 {
				doubts = append(doubts, doubtAt("a file that the walk does not read names "+c.old.name, sites[0]))
				break
			}
		}
	}
	return doubts
}
