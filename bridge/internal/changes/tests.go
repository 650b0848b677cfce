package changes

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/reach"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/format"
)

// This file chooses the tests to run, and says where that choice is unsure.

const (
	// mostChosen bounds the tests of one language. Beyond it the nearest are taken.
	mostChosen = 1000
	// mostFirst is how many tests a quick first run has. It is offered if four times as many are chosen.
	mostFirst = 10
	// longestCommand is the length past which a command names whole files, and not single tests.
	longestCommand = 2000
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
		for _, doubt := range doubts {
			found.Unsure = append(found.Unsure, doubtAt(doubt.Reason, doubt.At))
		}
		r.addTests(&found, languages[name].(lang.Tester), tests)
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

func (r *reviewer) addTests(found *format.Tests, tester lang.Tester, tests []reach.Test) {
	tree := r.tree()
	commands := func(tests []reach.Test) []string {
		lines, doubt := commandLines(tester, tree, tests)
		if guess := (format.Doubt{Reason: doubt}); doubt != "" && !slices.Contains(found.Unsure, guess) {
			found.Unsure = append(found.Unsure, guess)
		}
		return lines
	}
	reached := len(attempt.Keep(tests, isChosen))
	if reached > mostChosen && reached < len(tests) || reached > 4*mostChosen {
		tests = nearest(tests, mostChosen/10)
		reason := fmt.Sprintf("%d tests may reach the change, so only the nearest are named", reached)
		found.Unsure = slices.Insert(found.Unsure, 0, format.Doubt{Reason: reason})
	}
	chosen := attempt.Keep(tests, isChosen)
	slices.SortStableFunc(chosen, func(x, y reach.Test) int { return cmp.Compare(x.Distance, y.Distance) })
	for _, test := range chosen {
		name := strings.Join(test.Names, ".")
		found.Chosen = append(found.Chosen, format.TestCase{Path: test.Path, Line: test.At.LineNumber(), Name: name, Distance: test.Distance})
		if view := r.a.View(test.At.Source); !view.IsDefault() {
			doubt := format.Doubt{Reason: fmt.Sprintf("the command leaves out tests that are built only with %s", view.Variant)}
			if !slices.Contains(found.Unsure, doubt) {
				found.Unsure = append(found.Unsure, doubt)
			}
		}
	}
	found.Total += len(tests)
	found.Commands = append(found.Commands, commands(tests)...)
	if len(chosen) >= 4*mostFirst {
		found.FirstCommands = append(found.FirstCommands, commands(nearest(tests, mostFirst))...)
	}
	if len(chosen) < len(tests) {
		lines, _ := commandLines(tester, tree, choosing(tests, func(reach.Test) bool { return true }))
		found.AllCommands = append(found.AllCommands, lines...)
	}
}

func isChosen(test reach.Test) bool { return test.Chosen }

func choosing(tests []reach.Test, choose func(reach.Test) bool) []reach.Test {
	tests = slices.Clone(tests)
	for i := range tests {
		tests[i].Chosen = choose(tests[i])
	}
	return tests
}

// nearest keeps some of the chosen tests chosen.
func nearest(tests []reach.Test, count int) []reach.Test {
	var distances []int
	for _, test := range attempt.Keep(tests, isChosen) {
		distances = append(distances, test.Distance)
	}
	slices.Sort(distances)
	furthest := distances[count-1]
	tied := count - slices.Index(distances, furthest)
	return choosing(tests, func(test reach.Test) bool {
		if test.Chosen && test.Distance == furthest {
			tied--
			return tied >= 0
		}
		return test.Chosen && test.Distance < furthest
	})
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
