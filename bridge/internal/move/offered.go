package move

import (
	"fmt"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/format"
)

// This file finds the users that cannot follow the cargo, for which its home goes on offering it.

// staysOffered reports whether the home must go on offering a name, for users that cannot be rewritten.
func (p *part) staysOffered(name string, users []*lang.File) bool {
	c := p.cargo
	if p.offeredName(name) == "" {
		return false
	}
	why, where := p.unseenUser(name)
	if p.traits.FolderModules {
		if why != "" {
			p.declineUnlessForced(where, "%s", why)
		}
		return false
	}
	if why == "" && modules.IsEntry(p.before.Language, c.source().Path) && p.isPublic(name) {
		why = "it is part of the package's interface"
	}
	for _, f := range users {
		if offset, escapes := p.escapeIn(f); escapes && why == "" && (p.traits.PrivatePrefix == "" || p.isInWildcard(name)) {
			why = fmt.Sprintf("%s takes the module as a whole", p.site(at(f, offset)))
		}
	}
	if why != "" {
		p.note("%s still offers %s, since %s", c.source().Path, name, why)
	}
	return why != ""
}

func (p *part) isPublic(name string) bool {
	f := p.cargo.source()
	publisher, ok := p.before.Language.(lang.Publisher)
	return ok && publisher.IsPublic(p.before.Tree, lang.Symbol{Decl: p.cargo.named(name)[0], Path: f.Path, File: f.Syntax}, f.Src)
}

// unseenUser finds a use that a server knows, and whose import leads nowhere by syntax alone.
func (p *part) unseenUser(name string) (why string, where place) {
	for _, site := range p.search(name).Sites(format.Reference) {
		f := p.before.File(site.Path)
		if f != nil && !p.examined[site.Path] && edit.IsVendored(p.a, p.traits, site) {
			continue
		}
		if f == nil || !p.examined[site.Path] || p.comesFromNowhere(f, site.Offset) {
			return fmt.Sprintf("%s reaches it by an import that cannot be rewritten", site), place{site.Path, site.Offset}
		}
	}
	return "", place{}
}

func (p *part) comesFromNowhere(f *lang.File, offset int) bool {
	isUnresolved := func(b *source.Binding) bool { return b != nil && p.before.Resolve(f.Path, b.Module) == "" }
	for b := range f.Scope.Bindings() {
		if b.Contains(offset) {
			return isUnresolved(b)
		}
	}
	return slices.ContainsFunc(f.Scope.Uses, func(use *source.Use) bool {
		return firstNames(use, len(use.Names)).Contains(offset) && isUnresolved(use.Binding)
	})
}

// escapeIn finds a place where a file gets the home as a value, and so may use any of its names.
func (p *part) escapeIn(f *lang.File) (offset int, escapes bool) {
	home := p.cargo.home
	for _, c := range f.Scope.Clauses {
		isWholePassed := slices.ContainsFunc(c.Bindings, func(b *source.Binding) bool { return b.Passes && b.Name == "" })
		if (c.Dynamic && !c.Mock || isWholePassed) && p.before.Resolve(f.Path, c.Module) == home {
			return c.Start, true
		}
	}
	for _, use := range f.Scope.Uses {
		if module, n := p.before.Reach(f, use); module == home && n == len(use.Names) && use.Entries == nil || module == home && use.Entries != nil && !p.traits.ImportsPassOn {
			return use.Start(), true
		}
	}
	return 0, false
}
