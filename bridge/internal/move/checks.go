package move

import (
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file finds what keeps the cargo from leaving its module.

// checkClashes declines if the target has its own meaning for one of the cargo's names.
func (p *part) checkClashes() {
	c := p.cargo
	for _, f := range p.targetFiles() {
		for _, name := range c.names() {
			if where, clashes := p.clashIn(f, name); clashes {
				p.decline(where, "the name %s is already taken in %s", name, f.Path)
			}
			if p.offeredName(name) == p.traits.DefaultName && p.traits.DefaultName != "" && p.offers(f, p.traits.DefaultName) {
				p.decline(place{}, "%s has a default export already", f.Path)
			}
		}
	}
}

// targetFiles returns those that the target has before the move.
func (p *part) targetFiles() []*lang.File {
	to := p.moved(p.cargo.source().Path)
	if p.cargo.destination != nil {
		to = p.cargo.destination.Path
	}
	return attempt.Keep(p.after.Members(to), func(f *lang.File) bool { return p.before.Tree.Has(f.Path) })
}

func (p *part) clashIn(f *lang.File, name string) (where place, clashes bool) {
	if declared := modules.Declared(f, name); len(declared) > 0 {
		return at(f, declared[0].At), true
	}
	for b := range f.Scope.Bindings() {
		if b.Root() == name && !b.Clause.Lazy && p.importedName(f, b) != name {
			return at(f, b.Start), true
		}
	}
	for _, use := range f.Scope.Uses {
		if use.Binding == nil && !use.MayBeKey && use.Names[0].In(f.Src) == name && !p.refersTo(name, at(f, use.Start())) {
			return at(f, use.Start()), true
		}
	}
	return place{}, false
}

// offers reports whether a file exports something of its own, or of a third module, under a name.
func (p *part) offers(f *lang.File, name string) bool {
	for b := range f.Scope.Bindings() {
		if b.Passes && b.Local == name && p.importedName(f, b) == "" {
			return true
		}
	}
	return slices.Contains(slices.Collect(maps.Values(f.Scope.Offered)), name)
}

// isPrivate reports whether the compiler keeps a name from other packages.
func (p *part) isPrivate(name string) bool {
	home := p.cargo.source()
	sym := lang.Symbol{Decl: &source.Decl{Name: name, Kind: source.Variable}, Path: home.Path, File: &source.File{Package: home.Syntax.Package}}
	return p.traits.FolderModules && lang.IsPrivate(p.before.Language, sym)
}

// checkPrivateName is for a name that the cargo uses and leaves behind.
func (p *part) checkPrivateName(f *lang.File, name string, where place) {
	prefix := p.traits.PrivatePrefix
	looksPrivate := prefix != "" && strings.HasPrefix(name, prefix) && !strings.HasSuffix(name, prefix)
	switch {
	case p.isPrivate(name):
		p.decline(where, "it uses %s, a private name that would stay behind%s", name, p.adviseTogether())
	case looksPrivate && !p.before.IsTaken(p.a, f.Path, name):
		p.declineUnlessForced(where, "it uses %s, a private name that would stay behind%s", name, p.adviseTogether())
	}
}

// adviseTogether names the declarations of the file that the cargo needs, directly or not.
func (p *part) adviseTogether() string {
	const mostNames = 20
	f, names := p.cargo.source(), p.cargo.names()
	own := len(names)
	for i := 0; i < len(names) && len(names) <= mostNames; i++ {
		for _, d := range f.Syntax.Outline {
			if d.Name == names[i] && modules.IsTopLevel(d) || d.Owner == names[i] {
				names = appendUsed(names, f, d.Span)
			}
		}
	}
	if len(names) == own || len(names) > mostNames || p.cargo.destination == nil {
		return ""
	}
	return "; to take along what it needs, move " + strings.Join(names, ",")
}

// appendUsed adds the file's own top-level names that some code uses.
func appendUsed(names []string, f *lang.File, code source.Span) []string {
	for _, use := range f.Scope.Uses {
		name := use.Names[0].In(f.Src)
		_, isCopied := f.Scope.PerModule[name]
		if code.Contains(use.Start()) && use.Binding == nil && !isCopied && !slices.Contains(names, name) && len(modules.Declared(f, name)) > 0 {
			names = append(names, name)
		}
	}
	return names
}

// checkWrites is for a variable that will be imported by name. Such an import cannot be assigned
// to, and in some languages does not follow the variable. Moves says which side will declare it.
func (p *part) checkWrites(f *lang.File, name string, moves bool) {
	for _, use := range f.Scope.Uses {
		if !use.Writes || use.Binding != nil || use.Names[0].In(f.Src) != name {
			continue
		}
		isWithVariable := p.cargo.holds(f.Path, use.Start()) == moves
		if !isWithVariable || use.Deferred && !p.traits.LiveImports {
			p.decline(at(f, use.Start()), "%s is assigned here, and would be one variable no longer once it is imported; move all its users with it", name)
		}
	}
}

// checkRedefinition declines if code that stays behind may use an earlier declaration of a name than the last.
func (p *part) checkRedefinition(f *lang.File, name string) {
	decls := p.cargo.named(name)
	between := source.Span{Start: decls[0].End, End: decls[len(decls)-1].Start}
	for _, use := range f.Scope.Uses {
		if use.RunsAtLoad() && between.Contains(use.Start()) && !p.cargo.holds(f.Path, use.Start()) && !p.traits.ErasedTypes {
			p.declineUnlessForced(at(f, use.Start()), "%s is declared again after this code, which may use the earlier one", name)
		}
	}
}

// checkPrivateMembers declines if the cargo and its package use each other's private fields or methods.
func (p *part) checkPrivateMembers() {
	if !p.traits.FolderModules {
		return
	}
	c := p.cargo
	files := p.before.Members(c.source().Path)
	// sides has, for each private member's name, whether it is declared in the cargo and whether outside.
	sides := map[string]map[bool]*source.Decl{}
	for _, f := range files {
		for _, d := range f.Syntax.Outline {
			if d.IsMember() && p.isPrivate(d.Name) {
				p.noteSide(sides, f, d)
			}
		}
	}
	for _, f := range files {
		for _, name := range f.Syntax.Names {
			offset := int(name.Offset)
			word, isInCargo := source.WordAt(f.Src, offset), c.holds(f.Path, offset)
			if sides[word][!isInCargo] == nil || p.obstacle != nil {
				continue
			}
			for _, target := range p.a.Targets(p.site(at(f, offset))) {
				if p.a.DeclAt(target).IsMember() && c.holds(target.Path, target.Offset) != isInCargo {
					p.decline(at(f, offset), "%s is private, and would be in another package than this use of it", p.a.DeclAt(target).Qualified())
				}
			}
		}
	}
}

func (p *part) noteSide(sides map[string]map[bool]*source.Decl, f *lang.File, d *source.Decl) {
	isInCargo := p.cargo.holds(f.Path, d.At)
	if sides[d.Name] == nil {
		sides[d.Name] = map[bool]*source.Decl{}
	}
	isOfInterface := func(d *source.Decl) bool { return d.Parent.Is(source.Interface) }
	if other := sides[d.Name][!isInCargo]; other != nil && other.Callable && d.Callable && (isOfInterface(other) || isOfInterface(d)) {
		p.declineUnlessForced(at(f, d.At), "the private method %s would no longer match %s, in another package", d.Qualified(), other.Qualified())
	}
	if sides[d.Name][isInCargo] == nil || isOfInterface(d) {
		sides[d.Name][isInCargo] = d
	}
}
