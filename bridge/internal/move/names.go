package move

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file finds the names that a move would hide in other files.

// checkNewModule declines if a new file's name means something else already.
func (p *part) checkNewModule(file, from string) {
	name := p.moduleWord(file)
	if p.traits.PackageFile == "" {
		return
	}
	stem := strings.TrimSuffix(file, path.Ext(file))
	if p.folder != "" {
		name, stem = path.Base(file), file
	}
	f := p.before.File(path.Join(path.Dir(stem), p.traits.PackageFile))
	if f == nil {
		return
	}
	// "from .load import load" is common, and works.
	isOther := func(b *source.Binding) bool {
		_, isMoved := lang.Below(from, cmp.Or(p.before.Bound(f.Path, b.ImportSpec), p.before.Resolve(f.Path, b.Module)))
		return !isMoved
	}
	if f.Scope.Offered[name] != "" && !p.cargo.holdsName(f, name) || slices.ContainsFunc(f.Scope.TopBindings(name), isOther) {
		p.declineUnlessForced(at(f, source.Words(f.Src, name)[0]), "%s has a name %s, which the new module would hide", f.Path, name)
	}
}

func (c *cargo) holdsName(f *lang.File, name string) bool {
	return c != nil && c.source().Path == f.Path && c.has(name)
}

// checkNewDestination is for a file that is made for symbols, and may hide a library.
func (p *part) checkNewDestination() {
	to := p.cargo.destination.Path
	if _, isNew := p.created[to]; !isNew || p.traits.PackageFile == "" {
		return
	}
	p.checkNewModule(to, p.cargo.home)
	for _, f := range p.candidates(func(*workspace.File) bool { return false }, []string{p.moduleWord(to)}) {
		for b := range f.Scope.Bindings() {
			p.checkNotHidden(&modules.Draft{File: f, Path: f.Path}, b.Module, at(f, b.Start))
		}
	}
}

// checkWildcards declines if a file that takes all of a module's names has another meaning for one that is new there.
func (p *part) checkWildcards(module, name string, users []*lang.File) {
	for _, f := range users {
		wildcards := p.before.Wildcards(f, module)
		if len(wildcards) == 0 {
			continue
		}
		for _, c := range f.Scope.Clauses {
			other := p.before.Resolve(f.Path, c.Module)
			if c.Wildcard && other != module && other != p.cargo.home && p.mayOffer(other, name, map[string]bool{p.cargo.home: true}) {
				p.decline(at(f, c.Start), "%s would get two meanings of %s, as it takes all names of both %s and %s", f.Path, name, module, other)
			}
		}
		for _, b := range f.Scope.TopBindings(name) {
			if p.traits.ImportsPassOn && b.Start < wildcards[0].Start && p.importedName(f, b) != name {
				p.decline(at(f, b.Start), "%s would hide this %s, as the file takes all its names", module, name)
			}
		}
	}
}

// reviewPassedOn is for a name that the home now exports, and that an entry makes part of its package's interface.
func (p *part) reviewPassedOn(name string, users []*lang.File) {
	for _, f := range users {
		for _, c := range p.before.Wildcards(f, p.cargo.home) {
			if c.Passes && modules.IsEntry(p.before.Language, f.Path) {
				p.addReview(at(f, c.Start), "this now offers %s too, which was private%s", name, p.adviseTogether())
			}
		}
	}
}

// mayOffer follows wildcards, but not into the modules that it has seen.
func (p *part) mayOffer(module, name string, seen map[string]bool) bool {
	f := p.before.File(module)
	if module == "" || seen[module] || f == nil {
		return false
	}
	seen[module] = true
	return p.offers(f, name) || slices.ContainsFunc(f.Scope.Clauses, func(c *source.Clause) bool {
		return c.Wildcard && p.mayOffer(p.before.Resolve(f.Path, c.Module), name, seen)
	})
}
