package move

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file makes imports follow the modules that move, or the file that holds them.

// followModules reports whether a file imports anything that moves.
func (p *part) followModules(f *lang.File) (importsMoved bool) {
	d := p.draft(f)
	rebound := map[*source.Binding]bool{}
	for _, c := range f.Scope.Clauses {
		importsMoved = importsMoved || p.isMoved(p.before.Resolve(f.Path, c.Module))
		for _, b := range c.Bindings {
			importsMoved = importsMoved || p.isMoved(p.before.Bound(f.Path, b.ImportSpec))
		}
		for _, b := range p.followClause(f, d, c) {
			p.rebind(f, d, b)
			rebound[b] = true
		}
	}
	for _, use := range f.Scope.Uses {
		module, n := p.before.Reach(f, use)
		if module != "" && !p.stillReaches(f, use, n, rebound[use.Binding]) {
			p.requalify(f, use, n, p.moved(module))
			importsMoved = true
		}
	}
	return importsMoved
}

func (p *part) isMoved(module string) bool { return p.moved(module) != module }

// followClause respells the module of a clause that will stand in a draft's file. It returns
// the imports of whole modules for which that is not enough.
func (p *part) followClause(f *lang.File, d *modules.Draft, c *source.Clause) (astray []*source.Binding) {
	written, problem := p.follow(f, d, c.Module, at(f, c.Start))
	for _, b := range c.Bindings {
		spec := b.ImportSpec
		spec.Module = cmp.Or(written, b.Module)
		module := p.before.Bound(f.Path, b.ImportSpec)
		switch {
		case module == "" && c.Module == "":
			p.checkNotHidden(d, b.Module, at(f, b.Start))
		case module == "":
		case problem != nil, p.after.Bound(d.Path, spec) != p.moved(module), p.getsOtherName(d, b, module):
			astray = append(astray, b)
		}
	}
	switch {
	case len(astray) > 0 && len(astray) == len(c.Bindings):
	case problem != nil:
		p.decline(at(f, c.Start), "%v", problem)
	case written != c.Module:
		p.replace(f.Path, c.ModuleSpan, written)
		p.respelled[c] = written
	}
	return astray
}

// follow returns how a draft's file is to write a module that another wrote in some way.
func (p *part) follow(f *lang.File, d *modules.Draft, written string, where place) (string, error) {
	if written == "" {
		return "", nil
	}
	module := p.before.Resolve(f.Path, written)
	if module == "" {
		written = p.before.Rebase(f.Path, written, func(name string) string {
			if name == f.Path {
				return d.Path
			}
			return p.moved(name)
		})
		p.checkNotHidden(d, written, where)
		return written, nil
	}
	if p.after.Resolve(d.Path, written) == p.moved(module) {
		return written, nil
	}
	spelling, err := p.after.Spell(d.Path, p.moved(module), lang.Example{Written: written, Module: module})
	if err == nil && spelling.Doubt != "" {
		p.addReview(where, "%s", spelling.Doubt)
	}
	return spelling.Text, err
}

// checkNotHidden is for an import that leads to no module of the project.
func (p *part) checkNotHidden(d *modules.Draft, written string, where place) {
	if module := p.after.Resolve(d.Path, written); p.after.Tree.Has(module) && p.before.Resolve(d.File.Path, written) == "" {
		p.declineUnlessForced(where, "the import of %s in %s would lead to %s", written, d.Path, module)
	}
}

// getsOtherName is true where an import takes its name from the module, and that changes.
func (p *part) getsOtherName(d *modules.Draft, b *source.Binding, module string) bool {
	if !p.traits.FolderModules || b.Aliased {
		return false
	}
	spec, err := p.after.Whole(d.Path, p.moved(module), lang.Example{}, b.ImportSpec)
	return err == nil && spec.Local != b.Local
}

// rebind writes an import of a whole module anew. Its uses take the module's new name if they can.
func (p *part) rebind(f *lang.File, d *modules.Draft, b *source.Binding) {
	module := p.moved(p.before.Bound(f.Path, b.ImportSpec))
	like := lang.Example{Written: b.Module, Module: p.before.Resolve(f.Path, b.Module)}
	spec, err := p.after.Whole(d.Path, module, like, b.ImportSpec)
	if err != nil {
		p.decline(at(f, b.Start), "%v", err)
		return
	}
	uses := attempt.Keep(f.Scope.Uses, func(use *source.Use) bool {
		return use.Binding != nil && use.Binding.Local == b.Local && use.Binding.Clause.Lazy == b.Clause.Lazy && isWhole(use)
	})
	if b.Clause.Lazy {
		uses = attempt.Keep(uses, func(use *source.Use) bool { return use.Binding == b })
	}
	isHidden := func(use *source.Use) bool { return isShadowed(f, spec.Root(), use.Start()) }
	isPlainName := b.Local == b.Root()
	switch {
	case b.Aliased, isPlainName && spec.Local != b.Local && p.mustKeepName(f, b):
		spec.Local, spec.Aliased = b.Local, true
	case spec.Root() == b.Root() || !p.isTaken(d, spec) && !slices.ContainsFunc(uses, isHidden):
	case isPlainName:
		spec.Local, spec.Aliased = b.Local, true
	default:
		spec.Local, spec.Aliased = p.after.AliasFor(spec.Local), true
	}
	d.Replace(b, spec)
	for _, use := range uses {
		if _, n := p.before.Reach(f, use); spec.Local != b.Local && p.stillReaches(f, use, n, true) {
			p.replace(f.Path, firstNames(use, use.Bound), spec.Local)
		}
	}
}

// mustKeepName reports whether something other than the file's own code depends on an import's name.
func (p *part) mustKeepName(f *lang.File, b *source.Binding) bool {
	isListed := slices.ContainsFunc(f.Scope.Uses, func(use *source.Use) bool { return use.Binding == b && use.Entries != nil })
	isAlsoDeclared := f.Scope.Offered[b.Local] != ""
	return b.Clause.Conditional || isListed || isAlsoDeclared || !b.Clause.Lazy && p.before.IsPassedOn(p.a, f.Path, b.Local)
}

// isWhole is false of the "a.c" that "import a.b" makes possible.
func isWhole(use *source.Use) bool { return use.Bound == strings.Count(use.Binding.Local, ".")+1 }

func firstNames(use *source.Use, n int) source.Span {
	return source.Span{Start: use.Start(), End: use.Names[n-1].End}
}

// stillReaches reports whether the first n names of a use lead to the same module, once its import does.
func (p *part) stillReaches(f *lang.File, use *source.Use, n int, isRebound bool) bool {
	if isRebound && !isWhole(use) {
		return false
	}
	start := *use
	start.Names = use.Names[:use.Bound]
	module, _ := p.before.Reach(f, &start)
	for _, name := range use.Names[use.Bound:max(n, use.Bound)] {
		child := p.before.Child(module, name.In(f.Src))
		if p.after.Child(p.moved(module), name.In(f.Src)) != p.moved(child) {
			return false
		}
		module = child
	}
	return true
}
