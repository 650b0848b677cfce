package hierarchy

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file is for a language in which blocks such as "impl I for T" give a type its
// methods and its interfaces.

func hasExtensions(at site) bool { return at.Traits().Extensions && at.Syntax().Parsed }

type extensionsKey struct{ class site }

// ExtensionsOf returns the blocks that extend a type: those of the workspace, and for a
// dependency's type those in its own file.
func ExtensionsOf(a *attempt.Attempt, class attempt.Site) []attempt.Site {
	if !hasExtensions(class) || a.DeclAt(class).Is(source.Extension, source.Interface) {
		return nil
	}
	return attempt.Remember(a, extensionsKey{class}, func() []site {
		own := attempt.Occurrences(workspace.Match{Source: class.Source, Offsets: source.Words(class.Bytes(), class.Word())})
		blocks := attempt.Keep(attempt.Unique(append(mayName(a, class), own...)), func(use site) bool {
			return a.Outline(use.Source).ExtensionAt(use.Offset) != nil
		})
		return attempt.Keep(blocks, func(block site) bool {
			types := TypesNamedBy(a, block)
			// A block that the build leaves out may resolve to nothing.
			return slices.Contains(types, class) || len(types) == 0 && block.Source == class.Source
		})
	})
}

// extended returns the workspace's type that a block extends. For any other type, and
// for what is no block, it returns the site itself.
func extended(a *attempt.Attempt, block site) site {
	if !hasExtensions(block) || a.Outline(block.Source).DeclAt(block.Offset) != nil {
		return block
	}
	if types := TypesNamedBy(a, block); len(types) == 1 && !types[0].Ignored {
		return types[0]
	}
	return block
}

// generatedHeirs returns the types for which a macro implements an interface.
func generatedHeirs(a *attempt.Attempt, class site) []site {
	if !hasExtensions(class) || !a.DeclAt(class).Is(source.Interface) {
		return nil
	}
	var heirs []site
	for _, at := range a.Implementations(class) {
		if !at.Ignored && a.Outline(at.Source).ExtensionAt(at.Offset) == nil {
			heirs = append(heirs, extended(a, at))
		}
	}
	return heirs
}

// familyByExtensions ties a member of an interface to those of the blocks that name the
// interface itself. An interface that extends another overrides nothing.
func familyByExtensions(a *attempt.Attempt, sym *symbol.Symbol) Family {
	requiredBy := func(member symbol.Declared) []site {
		if !member.Parent.Is(source.Extension) {
			return nil
		}
		var interfaces []site
		for _, name := range BaseNames(a, member.ParentSite()) {
			interfaces = append(interfaces, TypesNamedBy(a, name)...)
		}
		return MembersOf(a, interfaces, sym.Name)
	}
	if !sym.Parent.Is(source.Interface) {
		return Family{Up: requiredBy(symbol.Declared{Site: sym.Site, Decl: sym.Decl})}
	}
	var f Family
	others := symbol.DeclaredIn(a, sym.Language(), sym.Name)
	for i, required := range attempt.Map(others, requiredBy) {
		if sym.IsAmong(required...) {
			f.Down = append(f.Down, others[i].Site)
		}
	}
	return f
}

// InOtherExtensions returns the members of a name that a type has through any block or
// interface. It takes the type, or one of its blocks.
func InOtherExtensions(a *attempt.Attempt, class attempt.Site, name string) []attempt.Site {
	if !hasExtensions(class) {
		return nil
	}
	return MembersOf(a, LookupOrder(a, extended(a, class)), name)
}
