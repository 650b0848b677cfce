package reach

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file tells a decorator that may keep a function from one that only wraps it.

// addDecoratorUses ties a decorated symbol to whatever may keep it: the "app" of "@app.route", or else its file.
func (g *Graph) addDecoratorUses(n *node, d declared, reason string) {
	isNamed := g.isNamed(n)
	if isNamed && g.isOnlyWrapped(d) {
		return
	}
	isKept := false
	for _, decorator := range d.Decorators {
		object, _, isMember := strings.Cut(decorator, ".")
		for _, keeper := range g.visibleFrom(d.file, object) {
			if isMember && keeper.Is(source.Variable, source.Constant) {
				isKept = true
				n.usedBy(g.unitOf(keeper), likely)
			}
		}
	}
	for _, q := range g.quotes[d.Name] { // It may be registered under its name.
		if q.text == d.Name && q.file.isTest {
			g.usedAt(n, q.mention, likely)
		}
	}
	n.doubt = d.Qualified() + ": " + reason
	if !isNamed && !isKept {
		n.usedBy(g.loadOf(d.file), guessed)
	}
}

// visibleFrom returns the top-level declarations that a name may mean in a file.
func (g *Graph) visibleFrom(f *file, name string) []declared {
	if g.isFromLibrary(f, name) {
		return nil
	}
	found := attempt.Keep(g.declarations[name], func(d declared) bool { return d.Owner == "" && isUnit(d.Decl) })
	if own := attempt.Keep(found, func(d declared) bool { return d.file == f }); len(own) > 0 {
		return own
	}
	if offset, isImported := f.imported[name]; isImported {
		targets := g.targetsAt(f, offset)
		if direct := attempt.Keep(found, func(d declared) bool { return slices.Contains(targets, d.file) }); len(direct) > 0 {
			return direct
		}
	}
	return found
}

// isOnlyWrapped reports whether each decorator that may register a declaration is one of the workspace that wraps it.
func (g *Graph) isOnlyWrapped(d declared) bool {
	return !slices.ContainsFunc(d.Decorators, func(decorator string) bool {
		alone := *d.Decl
		alone.Decorators = []string{decorator}
		if !g.implicitUse(declared{d.file, &alone}).AnyName {
			return false
		}
		functions := g.visibleFrom(d.file, decorator)
		return len(functions) == 0 || slices.ContainsFunc(functions, func(function declared) bool { return !g.wraps(function) })
	})
}

// wraps reports whether a function has one inside it that calls a parameter of an outer one.
func (g *Graph) wraps(function declared) bool {
	syntax, src := function.file.syntax, function.file.Bytes()
	takenBy := map[string]*source.Decl{}
	for _, name := range syntax.NamesIn(function.Span) {
		word, around := source.WordAt(src, int(name.Offset)), syntax.Outline.FunctionAround(int(name.Offset))
		if name.Role.Has(source.Parameter) {
			takenBy[word] = around
		} else if name.Role.Has(source.Call) && !name.Role.Has(source.Member) && takenBy[word] != nil && takenBy[word] != around {
			return true
		}
	}
	return false
}
