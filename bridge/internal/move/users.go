package move

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file makes the users of the cargo follow it to another module.

func (p *part) followNames() {
	c := p.cargo
	isInvolved := func(f *workspace.File) bool {
		isHome := f.Language != nil && path.Dir(f.Path) == path.Dir(c.source().Path) && p.before.Of(f.Path) == c.home
		return isHome || f.Path == c.target
	}
	users := p.candidates(isInvolved, c.names())
	for _, name := range c.exported {
		p.checkWildcards(c.home, name, users)
		p.reviewPassedOn(name, users)
	}
	var public []string
	for _, name := range c.names() {
		isStillOffered := p.staysOffered(name, users)
		if !isStillOffered && p.isPublic(name) && p.traits.FolderModules {
			public = append(public, name)
		}
		for _, f := range users {
			p.followImports(f, name)
			p.followQualified(f, name, isStillOffered)
			if p.before.Of(f.Path) == c.home {
				p.followAtHome(f, name, isStillOffered)
			} else if !isStillOffered {
				p.followWildcards(f, name)
			}
		}
		p.checkWildcards(c.target, name, users)
		p.reviewUsers(name)
	}
	if len(public) > 0 {
		p.note("any users outside the workspace must follow too: %s", strings.Join(public, ", "))
	}
	p.reviewReplacements(users)
	p.reviewLoading()
	p.reviewHomeName()
	p.reviewUnimportedHome(users)
}

// search returns the verdicts on one of the cargo's names.
func (p *part) search(name string) *refs.Search {
	where := p.site(at(p.cargo.source(), p.cargo.named(name)[0].At))
	return attempt.Remember(p.a, searchKey{where}, func() *refs.Search { return refs.Find(p.a, symbol.At(p.a, where)) })
}

type searchKey struct{ attempt.Site }

// refersTo reports whether a server takes a place for a use of one of the cargo's names.
func (p *part) refersTo(name string, where place) bool {
	return p.search(name).Verdicts[p.site(where)].Verdict == format.Reference
}

// offeredName returns the name by which other modules import one of the cargo's, if that goes with it.
func (p *part) offeredName(name string) string {
	f, d := p.cargo.source(), p.cargo.named(name)[0]
	offered := f.Scope.Offered[name]
	isOnDeclaration := offered == name || source.Words(f.Syntax.Mask(f.Src, source.Span{Start: d.Start, End: d.At}), offered) != nil
	if !isOnDeclaration {
		return ""
	}
	return offered
}

// importedName returns which of the cargo's names an import takes, directly or not, or "".
func (p *part) importedName(f *lang.File, b *source.Binding) string {
	for _, name := range p.cargo.names() {
		if p.takesFromHome(f, b, name) {
			return name
		}
		if offsets := source.Words(f.Src[b.Start:b.End], name); b.Name == name && p.refersTo(name, at(f, b.Start+offsets[0])) {
			return name
		}
	}
	return ""
}

func (p *part) takesFromHome(f *lang.File, b *source.Binding, name string) bool {
	return b.Name != "" && b.Name == p.offeredName(name) && p.before.Resolve(f.Path, b.Module) == p.cargo.home
}

func (p *part) isInTarget(f *lang.File, offset int) bool {
	return p.cargo.holds(f.Path, offset) || p.before.Of(f.Path) == p.cargo.target
}

// followImports rewrites the imports of one name.
func (p *part) followImports(f *lang.File, name string) {
	for b := range f.Scope.Bindings() {
		switch d := p.draft(f); {
		case p.cargo.holds(f.Path, b.Start):
			if p.takesFromHome(f, b, name) {
				p.decline(at(f, b.Start), "it imports itself; move it as text")
			}
		case p.isInTarget(f, b.Start) && p.importedName(f, b) == name:
			p.dropImport(f, b, name)
		case p.takesFromHome(f, b, name):
			spec := b.ImportSpec
			spec.Module = p.spell(d, p.cargo.target, lang.Example{Written: b.Module, Module: p.cargo.home}, at(f, b.Start))
			d.Replace(b, spec)
		}
	}
}

// dropImport is for an import of a name in the file that will declare it.
func (p *part) dropImport(f *lang.File, b *source.Binding, name string) {
	isForOthers := b.Passes || !b.Clause.Lazy && b.Local != name && p.before.IsPassedOn(p.a, f.Path, b.Local)
	if isForOthers && b.Local != p.offeredName(name) {
		p.decline(at(f, b.Start), "%s offers it under the name %s; move it as text", f.Path, b.Local)
	}
	p.draft(f).Remove(b)
	for _, use := range f.Scope.Uses {
		if use.Binding == b && b.Local != name {
			p.renameUse(f, use, name)
		}
	}
}

// followQualified rewrites the uses that spell the home and then the name. Those that go
// through a package that still offers it stay as they are.
func (p *part) followQualified(f *lang.File, name string, isStillOffered bool) {
	isInterface := isStillOffered && modules.IsEntry(p.before.Language, p.cargo.source().Path)
	for _, use := range f.Scope.Uses {
		module, n := p.before.Reach(f, use)
		if module != p.cargo.home || n == len(use.Names) || use.Names[n].In(f.Src) != p.offeredName(name) {
			continue
		}
		switch {
		case p.cargo.holds(f.Path, use.Start()): // Carrying has dealt with it.
		case p.isInTarget(f, use.Start()):
			p.unqualify(f, use, n)
		case !isInterface:
			p.requalify(f, use, n, p.cargo.target)
		}
	}
}

// followAtHome lets the code that stays behind use a name that has left.
func (p *part) followAtHome(f *lang.File, name string, isStillOffered bool) {
	c, d := p.cargo, p.draft(f)
	uses := attempt.Keep(f.Scope.Uses, func(use *source.Use) bool {
		return use.Binding == nil && use.Names[0].In(f.Src) == name && !c.holds(f.Path, use.Start()) && !p.isKey(f, use)
	})
	if p.traits.FolderModules {
		for _, use := range uses {
			if p.isPrivate(name) {
				p.decline(at(f, use.Start()), "%s is private, and code that stays behind uses it; export it first", name)
			}
			p.qualify(f, use, c.target)
		}
		return
	}
	if f.Path != c.source().Path {
		return
	}
	isListed := slices.ContainsFunc(uses, func(use *source.Use) bool { return use.Entries != nil })
	staysListed := isStillOffered && p.traits.ImportsPassOn
	if isListed && !staysListed {
		d.Withdraw(name)
		uses = attempt.Keep(uses, func(use *source.Use) bool { return use.Entries == nil })
	}
	if f.Scope.Offered[name] != "" || len(uses) > 0 {
		p.draft(c.destination).Offer(name, isListed)
	}
	if len(uses) == 0 && !isStillOffered {
		return
	}
	where := at(f, c.named(name)[0].At)
	spec := source.ImportSpec{Module: p.spell(d, c.target, p.styleOf(d, c.target), where), Name: cmp.Or(p.offeredName(name), name), Local: name}
	for _, use := range uses {
		spec.TypesOnly = p.needsOnlyType(f, use, c.named(name))
		d.Add(spec, nil)
	}
	if len(uses) > 0 {
		p.checkWrites(f, name, true)
		p.checkRedefinition(f, name)
	}
	if isStillOffered {
		d.Add(p.passOn(f, spec, name), nil)
	}
}

func (p *part) passOn(f *lang.File, spec source.ImportSpec, name string) source.ImportSpec {
	spec.Local, spec.TypesOnly = spec.Name, p.traits.ErasedTypes && modules.AreTypes(p.cargo.named(name))
	return p.after.PassOn(f, spec)
}

// followWildcards names the import in a file that took it with all the home's names.
func (p *part) followWildcards(f *lang.File, name string) {
	c := p.cargo
	if p.offeredName(name) != name || p.isInTarget(f, 0) {
		return
	}
	for _, wildcard := range p.before.Wildcards(f, c.home) {
		if p.traits.FolderModules {
			p.followDotImport(f, name)
			continue
		}
		isUsed := p.usesUnbound(f, name) && p.isInWildcard(name)
		isForOthers := wildcard.Passes || p.isInWildcard(name) && p.before.IsPassedOn(p.a, f.Path, name)
		isOwn := p.offers(f, name) || !wildcard.Passes && len(f.Scope.TopBindings(name)) > 0
		isCovered := wildcard.Passes && slices.ContainsFunc(p.before.Wildcards(f, c.target), func(other *source.Clause) bool { return !other.TypesOnly })
		if isOwn || isCovered || !isForOthers && !isUsed {
			continue
		}
		d, like := p.draft(f), lang.Example{Written: wildcard.Module, Module: c.home}
		spec := source.ImportSpec{Module: p.spell(d, c.target, like, at(f, wildcard.Start)), Name: name, Local: name}
		if isForOthers {
			spec = p.passOn(f, spec, name)
		}
		spec.TypesOnly = spec.TypesOnly || wildcard.TypesOnly
		d.Add(spec, wildcard)
	}
}

// isInWildcard reports whether an import of all the home's names takes one.
func (p *part) isInWildcard(name string) bool {
	f := p.cargo.source()
	var listed []string
	for _, quoted := range f.Syntax.QuotedNames {
		if quoted.Lookup == source.AsExport {
			listed = append(listed, quoted.In(f.Src))
		}
	}
	if len(listed) > 0 {
		return slices.Contains(listed, name)
	}
	return p.traits.PrivatePrefix == "" || !strings.HasPrefix(name, p.traits.PrivatePrefix)
}

func (p *part) followDotImport(f *lang.File, name string) {
	for _, use := range f.Scope.Uses {
		if use.Binding == nil && use.Names[0].In(f.Src) == name && p.refersTo(name, at(f, use.Start())) {
			p.qualify(f, use, p.cargo.target)
		}
	}
}
