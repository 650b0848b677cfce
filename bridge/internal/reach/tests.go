package reach

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file lists the tests that a runner would find.

// Test is one test, and whether it reaches the changed code.
type Test struct {
	lang.Test
	At attempt.Site
	// Distance orders the chosen tests. It is 1 for one that has changed itself.
	Distance int
}

type test struct {
	Test
	node *node
}

func (g *Graph) findTests() {
	for _, f := range g.files {
		if !f.isTest {
			continue
		}
		isCollected, count := g.tester.IsTestFile(f.Path), len(g.tests)
		for i, d := range f.syntax.Outline {
			switch {
			case d.Is(source.Test):
				isGroup := slices.ContainsFunc(f.syntax.Outline[i+1:], func(inner *source.Decl) bool { return inner.Is(source.Test) && d.Covers(inner.Span) })
				if !isGroup {
					g.addTest(declared{f, d}, titles(f, d), declared{f, d})
				}
			case !isCollected || d.Rank != source.Named:
			case d.Is(source.Class):
				g.addMethods(declared{f, d})
			case d.Owner == "" && g.tester.TestRole(declared{f, d}.forRules()) == lang.IsTest:
				g.addTest(declared{f, d}, []string{d.Name}, declared{f, d})
			}
		}
		// Where tests have titles, a file that shows none may make them in a loop, or be a script.
		if isCollected && count == len(g.tests) && g.tester.TestRole(lang.Symbol{Decl: &source.Decl{Kind: source.Test}}) == lang.IsTest {
			g.addTest(declared{f, &source.Decl{}}, nil)
		}
	}
}

func titles(f *file, test *source.Decl) (names []string) {
	for _, d := range f.syntax.Outline {
		if d.Is(source.Test) && d.Covers(test.Span) {
			names = append(names, unquoted(d.Name))
		}
	}
	return names
}

// addMethods adds the tests that a class has or inherits. One with no base runs them only because of its name.
func (g *Graph) addMethods(class declared) {
	if g.tester.TestRole(class.forRules()) != lang.HoldsTests && !g.hasLibraryBase(class) {
		return
	}
	seen := map[string]bool{}
	for _, base := range closure(g.bases, class) {
		for _, d := range membersOf(base) {
			method := declared{base.file, d}
			if !seen[d.Name] && g.tester.TestRole(method.forRules()) == lang.IsTest {
				place := class
				if base == class {
					place = method
				}
				g.addTest(place, append(words(class.Qualified()), d.Name), method, class)
			}
			seen[d.Name] = true
		}
	}
}

func membersOf(class declared) (members []*source.Decl) {
	outline := class.file.syntax.Outline
	from, _ := slices.BinarySearchFunc(outline, class.Start, func(d *source.Decl, start int) int { return d.Start - start })
	for i := from; i < len(outline) && outline[i].Start < class.End; i++ {
		if outline[i].Parent == class.Decl {
			members = append(members, outline[i])
		}
	}
	return members
}

// addTest adds a test that loads its file, and runs some units.
func (g *Graph) addTest(place declared, names []string, runs ...declared) {
	t := &test{Test: Test{Test: lang.Test{Path: place.file.Path, Names: names}, At: place.site()}, node: &node{key: key{kind: testCase}}}
	g.tests, g.all = append(g.tests, t), append(g.all, t.node)
	g.loadOf(place.file).usedBy(t.node, free)
	for _, d := range runs {
		g.unitOf(d).isTest = true
		g.unitOf(d).usedBy(t.node, free)
	}
}
