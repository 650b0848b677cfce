package reach

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file finds the users of top-level units, and of a file's loading.

func (g *Graph) expandUnit(n *node) {
	d := declared{n.file, n.decl}
	switch {
	case d.Is(source.Test):
		g.expandTitled(n)
	case isMethod(d.Decl):
		g.expandMethod(n, nil)
	default:
		g.expandTopLevel(n, d)
	}
}

// expandTitled ties the code of a group, such as its hooks, to the tests in it.
func (g *Graph) expandTitled(n *node) {
	for _, d := range n.file.syntax.Outline {
		if d.Is(source.Test) && n.decl.Covers(d.Span) {
			n.usedBy(g.unitOf(declared{n.file, d}), certain)
		}
	}
	if len(n.users) == 0 { // Some other file runs it.
		n.usedBy(g.loadOf(n.file), likely)
	}
}

func (g *Graph) expandTopLevel(n *node, d declared) {
	switch {
	case g.traits.FolderModules:
		g.addResolvedUses(n, d)
	case d.Owner != "":
		n.usedBy(g.memberNamed(d.Name), free)
		fallthrough
	default:
		n.usedBy(g.bindingOf(d.file, d.Name), free)
		g.addQuotedUses(n, d)
	}
	g.doubtRegistered(n, d)
	if d.Provides {
		g.addReceivers(n, d)
	}
	if d.Positional { // The next constant takes its type and value from this one.
		outline := d.file.syntax.Outline
		if i := slices.Index(outline, d.Decl) + 1; i < len(outline) {
			n.usedBy(g.unitOf(declared{d.file, outline[i]}), certain)
		}
	}
	role, use := g.tester.TestRole(d.forRules()), g.implicitUse(d)
	switch {
	case d.file.Main.Contains(d.At):
		n.usedBy(g.anyProgram(), free)
	case n.isTest:
	case role == lang.RunsAround:
		n.usedBy(g.loadOf(d.file), certain)
	case use.AnyName && len(d.Decorators) > 0:
		g.addDecoratorUses(n, d, use.Reason)
	case use.Reason != "" && (!use.Entry || d.Distinct):
		n.usedBy(g.doubtLoading(g.loadOf(d.file)), likely)
	case !g.traits.NoLookupByName && !g.isNamed(n):
		g.addUnnamedUses(n, d)
	}
}

func (g *Graph) implicitUse(d declared) lang.ImplicitUse {
	if conventions, ok := g.language.(lang.Conventions); ok {
		return conventions.ImplicitUse(d.forRules())
	}
	return lang.ImplicitUse{}
}

// isNamed reports whether any unit uses a node, directly or through junctions.
func (g *Graph) isNamed(n *node) bool {
	seen := map[*node]bool{n: true}
	for queue := []*node{n}; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].users {
			if seen[e.to] || e.to.kind == unnamed {
				continue
			}
			if e.to.kind != binding && e.to.kind != member {
				return true
			}
			e.to.findUsers()
			seen[e.to], queue = true, append(queue, e.to)
		}
	}
	return false
}

// addQuotedUses follows strings such as "shop.tasks.send" and getattr(tasks, "send").
func (g *Graph) addQuotedUses(n *node, d declared) {
	for _, m := range g.scripts[d.Name] {
		g.usedAt(n, m, guessed)
	}
	module := attempt.ModulePath(d.file.Source)
	for _, q := range g.quotes[d.Name] {
		before, endsInName := cutName(q.text, d.Name)
		isPath := g.traits.DottedPaths && endsInName && slices.Contains(module, attempt.Last(words(before)))
		isLookup := q.lookup == source.AsMember && (q.file == d.file || slices.Contains(d.file.importers, q.file))
		if isPath || isLookup {
			g.usedAt(n, q.mention, likely)
		}
	}
	for _, q := range g.affixes {
		if q.fits(d.Name) && (q.file == d.file || slices.Contains(d.file.importers, q.file)) {
			g.usedAt(n, q.mention, likely)
		}
	}
}

// cutName returns what stands before a name, if a text ends in that whole name.
func cutName(text, name string) (before string, ok bool) {
	before, ok = strings.CutSuffix(text, name)
	return before, ok && (before == "" || !source.IsNameByte(before[len(before)-1]))
}

func (q quote) fits(name string) bool {
	const shortest = 2
	if len(strings.Trim(q.text, "_")) < shortest {
		return false
	}
	return q.lookup == source.AsPrefix && strings.HasPrefix(name, q.text) || q.lookup == source.AsSuffix && strings.HasSuffix(name, q.text)
}

// addReceivers finds the functions to which a framework passes a provider's result.
func (g *Graph) addReceivers(n *node, d declared) {
	injector, ok := g.language.(lang.Injector)
	if !ok {
		return
	}
	reaches := func(receiver *file) bool {
		isNear := func(provider declared) bool {
			return provider.Provides && injector.Nearness(provider.file.Path, receiver.Path) > 0
		}
		return isNear(d) || slices.Contains(d.file.importers, receiver) || !slices.ContainsFunc(g.declarations[d.Name], isNear)
	}
	for _, m := range g.mentions(d.Name) {
		if !m.role.Has(source.Parameter) {
			continue
		}
		if function := m.file.syntax.Outline.FunctionAround(int(m.offset)); function != nil && function.Receives && reaches(m.file) {
			g.usedAt(n, m, certain)
		}
	}
	for _, q := range g.quotes[d.Name] {
		// A name may also be asked for through a variable, as in a list of parameters.
		if q.file.isTest && (q.lookup == source.AsInjected || q.text == d.Name && q.file == d.file) && reaches(q.file) {
			g.usedAt(n, q.mention, certain)
		}
	}
}

// addUnnamedUses is for a symbol that no code names. Something may yet load its module by a string, or search it.
func (g *Graph) addUnnamedUses(n *node, d declared) {
	for _, f := range append([]*file{d.file}, d.file.importers...) {
		for _, lookup := range f.Lookups {
			if !lookup.OnSelf {
				n.usedBy(g.unitAt(f, lookup.Offset), guessed)
			}
		}
	}
	g.addModuleQuotes(n, d.file)
	if len(d.file.importers) == 0 || d.Name == "main" {
		n.usedBy(g.anyProgram(), free)
	}
	isValue := d.Is(source.Variable, source.Constant) && !d.Callable || d.Name == g.traits.DefaultName
	switch {
	case isSample(d.file), g.tester.IsTestFile(d.file.Path):
	case isValue && (len(d.file.importers) == 0 || len(d.file.wildcards) > 0):
		n.doubt = "no code names " + d.Name + ", so a framework or a tool may read it"
	case isValue && n.callsAtLoad:
		n.doubt = d.Name + " is computed when its file is loaded, perhaps for an effect that any test may see"
	case d.Is(source.Class) && len(d.Bases) > 0:
		n.doubt = "no code names the class " + d.Name + ", so a framework may find it"
	}
}

// addModuleQuotes follows the strings that may load a file: "shop.urls" anywhere, and a bare "urls" in a test.
func (g *Graph) addModuleQuotes(n *node, f *file) {
	module := attempt.ModulePath(f.Source)
	if len(module) == 0 || !g.traits.DottedPaths {
		return
	}
	name := attempt.Last(module)
	for _, q := range g.quotes[name] {
		parts := words(q.text)
		i := slices.Index(parts, name)
		isQualified := i > 0 && len(module) > 1 && parts[i-1] == module[len(module)-2] && i == len(parts)-1
		if q.lookup == 0 && (isQualified || q.file.isTest && (q.text == name || strings.HasSuffix(f.Path, "/"+q.text))) {
			g.usedAt(n, q.mention, guessed)
		}
	}
}

func (g *Graph) expandLoad(n *node) {
	f := n.file
	for _, importer := range f.importers {
		n.usedBy(g.loadOf(importer), likely)
	}
	if injector, ok := g.language.(lang.Injector); ok && f.isTest {
		for _, other := range g.files {
			if other.isTest && injector.Nearness(f.Path, other.Path) > 0 {
				n.usedBy(g.loadOf(other), certain)
			}
		}
	}
	if f.syntax.Program || len(n.users) == 0 {
		n.usedBy(g.anyProgram(), free)
	}
	g.addImportsByString(n, f)
	if len(f.importers) == 0 && !g.tester.IsTestFile(f.Path) {
		g.addModuleQuotes(n, f)
	}
}

// doubtLoading is for code that runs when its file is loaded. The walk goes on through every
// import of the file, but a test may load it in other ways.
func (g *Graph) doubtLoading(n *node) *node {
	if n.kind == load && !g.traits.NoLookupByName && !g.tester.IsTestFile(n.file.Path) && !isSample(n.file) {
		n.doubt = "code that runs when this file is loaded is affected, and a test may load it without an import"
	}
	return n
}

// sampleFolders hold programs that stand apart from a project and its tests.
var sampleFolders = []string{"example", "examples", "benchmark", "benchmarks", "bench", "doc", "docs", "scripts"}

func isSample(f *file) bool {
	return len(f.importers) == 0 && slices.ContainsFunc(strings.Split(f.Path, "/"), func(folder string) bool { return slices.Contains(sampleFolders, folder) })
}

// anyProgram stands for each file that is run as a process. Any test that starts one may run it.
func (g *Graph) anyProgram() *node {
	return g.node(key{kind: program}, func(n *node) {
		for _, other := range g.files {
			for _, offset := range other.Spawns {
				if other.isTest {
					n.usedBy(g.unitAt(other, offset), guessed)
				}
			}
		}
	})
}
