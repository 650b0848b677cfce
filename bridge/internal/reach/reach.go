// Package reach finds the tests that may run some code.
//
// It walks from the code to what uses it, and on to what uses that. Asking a server at each
// step would take minutes in a large project, so the walk goes by syntax: a top-level name is
// followed through imports, and a method to every use of a member of its name. One rule keeps
// that from reaching everything: a method counts only for the tests that also reach its class.
package reach

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Graph is the code of one language. It is not safe for concurrent use.
type Graph struct {
	a        *attempt.Attempt
	language lang.Language
	traits   *lang.Traits
	tester   lang.Tester
	imports  *imports.Index
	index
	classes

	nodes map[key]*node
	// all are the nodes in the order in which they were made, so that no answer depends on a map's.
	all      []*node
	starts   []*node
	tests    []*test
	resolved map[string]*resolution
	// changedTypes are the names whose uses in annotations count too.
	changedTypes map[string]bool
	// requests counts what servers were asked about libraries, and walked the nodes that were reached.
	requests, walked int
}

// A node is a unit of code, or a junction that several units share. The units are
// top-level declarations, methods, tests, and what a file runs when it is loaded.
type node struct {
	key
	// users may run it. They are found by expand, once the walk gets here.
	users  []edge
	expand func(*node)
	// class is the type that a test must reach as well, for this method to count.
	class *node
	// isTest means that a runner runs it, as a test or as the class of one.
	isTest bool
	// doubt says why it may have users that are not known.
	doubt string
	// callsAtLoad means that the unit calls reached code as soon as its file is loaded.
	callsAtLoad bool

	// distance is 0 off the walk, and 1 at its start.
	distance int
	// live are the tests that may run it, and open those for which running it may run the changed code.
	live, open testSet
}

type key struct {
	kind kind
	file *file
	decl *source.Decl
	name string
}

type kind uint8

const (
	unit kind = iota
	load
	// binding is a top-level name in one file, declared or imported.
	binding
	// member is the uses of a member's name, on any object.
	member
	// unnamed is code that may get at something without naming it.
	unnamed
	// program is a file that is run as a process.
	program
	testCase
)

// An edge's cost is higher the less likely it is to be a real use. That orders the tests.
type edge struct {
	to   *node
	cost int
}

const (
	// free leads to a junction.
	free    = 0
	certain = 2
	likely  = 3
	guessed = 4
)

// New reads every file of a language. It returns nil if that language's tests are not known.
func New(a *attempt.Attempt, language lang.Language) *Graph {
	tester, hasTests := language.(lang.Tester)
	index := imports.NewIndex(a.Snapshot, language)
	if !hasTests || index == nil {
		return nil
	}
	g := &Graph{a: a, language: language, traits: language.Traits(), tester: tester, imports: index}
	g.nodes, g.resolved, g.changedTypes = map[key]*node{}, map[string]*resolution{}, map[string]bool{}
	g.readFiles()
	g.linkFiles()
	g.linkClasses()
	g.findTests()
	return g
}

// StartAt begins the walk at the unit around a site. Others are the occurrences
// of that unit's name which are known to mean something else.
func (g *Graph) StartAt(at attempt.Site, others map[attempt.Site]bool) {
	f := g.byFile[at.File]
	if f == nil {
		return
	}
	n := g.doubtLoading(g.unitAt(f, at.Offset))
	g.starts = append(g.starts, n)
	if n.decl.IsType() {
		g.changedTypes[n.decl.Name] = true
	}
	if n.decl != nil && n.decl.At == at.Offset && isMethod(n.decl) && len(others) > 0 {
		n.expand = func(n *node) { g.expandMethod(n, others) }
	}
}

// StartAtLoad begins the walk at what a file runs when it is loaded.
func (g *Graph) StartAtLoad(s *workspace.Source) {
	if f := g.byFile[s.File]; f != nil {
		g.starts = append(g.starts, g.doubtLoading(g.loadOf(f)))
	}
}

// StartAtProgram begins the walk at code that runs only in a process of its own.
func (g *Graph) StartAtProgram() { g.starts = append(g.starts, g.anyProgram()) }

// StartAtBinding begins the walk at the users of a name that a file imports, or used to.
func (g *Graph) StartAtBinding(s *workspace.Source, name string) {
	if f := g.byFile[s.File]; f != nil && !g.traits.FolderModules {
		g.starts = append(g.starts, g.bindingOf(f, name))
	}
}

// ChooseTestAt chooses the test around a known use of changed code, if there is one.
func (g *Graph) ChooseTestAt(use attempt.Site) {
	if f := g.byFile[use.File]; f != nil && g.unitAt(f, use.Offset).isTest {
		known := g.node(key{kind: unnamed, name: "known uses"}, nil)
		known.usedBy(g.unitAt(f, use.Offset), guessed)
		g.starts = append(g.starts, known)
	}
}

// StartAtRemoved begins the walk at a symbol that a file no longer has. Its users may now get another.
func (g *Graph) StartAtRemoved(s *workspace.Source, old *source.Decl) {
	f := g.fileOrSibling(s)
	if f == nil {
		return
	}
	owner, exists := g.ownerOf(declared{f, old})
	if !exists {
		// Something that registered itself, or ran by itself, now does not.
		if use := g.implicitUse(declared{f, old}); old.Owner == "" && use.Reason != "" && (!use.Entry || old.Distinct) {
			g.starts = append(g.starts, g.doubtLoading(g.loadOf(f)))
		}
		if old.Owner == "" && !old.Is(source.Test) {
			g.startAtRemainingUses(f, old.Name)
		}
		return
	}
	// A library may ask at run time whether a value has the method.
	mayBeAskedFor := g.traits.ImplicitInterfaces && !lang.IsPrivate(g.language, declared{f, old}.forRules())
	if mayBeAskedFor || !isMethod(old) || old.Implicit || old.Constructs || g.hasLibraryBase(owner) {
		g.starts = append(g.starts, g.unitOf(owner))
		return
	}
	g.starts = append(g.starts, g.node(key{kind: member, file: f, decl: old, name: old.Name}, func(n *node) {
		n.class = g.unitOf(owner)
		for _, m := range g.mentions(old.Name) {
			if m.role.Has(source.Member) {
				g.usedAt(n, m, likely)
			}
		}
	}))
}

// fileOrSibling returns, for a file that is gone from a folder that is a module, another file of that.
func (g *Graph) fileOrSibling(s *workspace.Source) *file {
	if f := g.byFile[s.File]; f != nil || !g.traits.FolderModules || s.LanguageName() != g.language.Name() {
		return f
	}
	namespace := g.language.Namespace(s.Path, s.Syntax())
	for _, f := range g.files {
		if g.language.Namespace(f.Path, f.syntax) == namespace {
			return f
		}
	}
	return nil
}

// startAtRemainingUses is for a top-level name that is gone. It may now mean a built-in, or what a wildcard imports.
func (g *Graph) startAtRemainingUses(f *file, name string) {
	if !g.traits.FolderModules {
		g.starts = append(g.starts, g.bindingOf(f, name))
		return
	}
	namespace := g.language.Namespace(f.Path, f.syntax)
	for _, m := range g.mentions(name) {
		if isPlainUse(m) && !m.role.Has(source.Member) && g.language.Namespace(m.file.Path, m.file.syntax) == namespace {
			g.starts = append(g.starts, g.unitAt(m.file, int(m.offset)))
		}
	}
}

// StartAtQuotes begins the walk at each string that ends in a file's name.
func (g *Graph) StartAtQuotes(name string) {
	for _, q := range g.quotes[attempt.Last(words(name))] {
		if _, isNamed := cutName(q.text, name); isNamed {
			g.starts = append(g.starts, g.unitAt(q.file, int(q.offset)))
		}
	}
}

func (g *Graph) node(k key, expand func(*node)) *node {
	if g.nodes[k] == nil {
		g.nodes[k] = &node{key: k, expand: expand}
		g.all = append(g.all, g.nodes[k])
	}
	return g.nodes[k]
}

func (n *node) usedBy(user *node, cost int) {
	isRepeat := len(n.users) > 0 && n.users[len(n.users)-1] == edge{user, cost}
	if user != n && !isRepeat {
		n.users = append(n.users, edge{user, cost})
	}
}

// usedAt makes the unit around a mention a user.
func (g *Graph) usedAt(n *node, m mention, cost int) {
	user := g.doubtLoading(g.unitAt(m.file, int(m.offset)))
	if m.role.Has(source.Call) && !m.role.Has(source.InFunction) && user.kind == unit && !user.decl.Callable {
		user.callsAtLoad = true
	}
	n.usedBy(user, cost)
}

func (g *Graph) unitAt(f *file, offset int) *node {
	if d := unitAround(f.syntax.Outline, offset); d != nil {
		return g.unitOf(declared{f, d})
	}
	if f.Main.Contains(offset) {
		return g.anyProgram()
	}
	return g.loadOf(f)
}

func (g *Graph) unitOf(d declared) *node {
	return g.node(key{kind: unit, file: d.file, decl: d.Decl}, g.expandUnit)
}

func (g *Graph) loadOf(f *file) *node { return g.node(key{kind: load, file: f}, g.expandLoad) }

// unitAround returns the unit that holds an offset, or nil for code at the top level.
func unitAround(outline source.Outline, offset int) *source.Decl {
	if d := outline.DeclAt(offset); d != nil && isUnit(d) {
		return d
	}
	return outline.Around(offset, isUnit)
}

// isUnit is false of a field, which is part of its type, and of what is declared inside a function or a value.
func isUnit(d *source.Decl) bool {
	if d.Is(source.Test) {
		return true
	}
	if d.Rank != source.Named || !d.IsSymbol() || d.Is(source.Namespace, source.Module) {
		return false
	}
	return d.Parent == nil || d.Parent.Is(source.Namespace, source.Module) || d.Callable && d.Parent.IsType() || d.Is(source.Class)
}

func isMethod(d *source.Decl) bool { return d.Callable && (d.IsMember() || d.Owner != "") }
