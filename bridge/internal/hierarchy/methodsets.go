package hierarchy

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// This file relates types by their methods, where interfaces are implicit. Asking a
// server costs a type check for each candidate, and a process for each other build.

// isImplementation reports whether the implementations of a candidate include the symbol.
// Both are methods, or both are types.
func isImplementation(a *attempt.Attempt, sym *symbol.Symbol, candidate symbol.Declared) bool {
	if related, known := relatedByMethods(a, sym, candidate); known {
		return related
	}
	return sym.IsAmong(a.Implementations(candidate.Site)...)
}

func isAbstract(d *source.Decl) bool {
	return d.Is(source.Interface) || d.Is(source.Method) && d.Abstract
}

func relatedByMethods(a *attempt.Attempt, sym *symbol.Symbol, candidate symbol.Declared) (related, known bool) {
	if !a.ChecksInProcess(sym.Language()) {
		return false, false
	}
	if !isAbstract(sym.Decl) && !isAbstract(candidate.Decl) {
		return false, true
	}
	ours, theirs := a.MethodSet(sym.Site), a.MethodSet(candidate.Site)
	switch {
	case ours == nil || theirs == nil:
		return false, false
	case !isAbstract(candidate.Decl):
		return theirs.Implements(ours)
	case !sym.Is(source.Method) || isAbstract(sym.Decl):
		return ours.Implements(theirs)
	}
	holders, known := holdersOf(a, sym)
	for _, holder := range holders {
		implements, isSure := holder.Implements(theirs)
		if implements {
			return true, true
		}
		known = known && isSure
	}
	return false, known
}

type holdersKey struct{ method site }

// holdersOf returns the methods of each type that has a method, as its own or by embedding.
func holdersOf(a *attempt.Attempt, method *symbol.Symbol) (holders []*servers.MethodSet, known bool) {
	holders = attempt.Remember(a, holdersKey{method.Site}, func() []*servers.MethodSet {
		found := []*servers.MethodSet{a.MethodSet(method.Site)}
		for names, i := []string{method.Owner}, 0; i < len(names); i++ {
			for _, heir := range mayEmbed(a, method.Language(), names[i]) {
				set := a.MethodSet(heir)
				if set == nil {
					return nil
				}
				if !slices.ContainsFunc(method.Sites, func(at site) bool { return set.Has(at.Abs(), at.Offset) }) {
					continue
				}
				found = append(found, set)
				if !slices.Contains(names, heir.Word()) {
					names = append(names, heir.Word())
				}
			}
		}
		return found
	})
	return holders, holders != nil
}

// mayEmbed returns the types that name another anywhere but in the type of a field or a method.
func mayEmbed(a *attempt.Attempt, language, name string) []site {
	var heirs []site
	for _, use := range a.CodeSites(language, name) {
		outline := a.Outline(use.Source)
		heir := outline.Around(use.Offset, (*source.Decl).IsType)
		if heir == nil || heir.At == use.Offset || a.View(use.Source).Loose {
			continue
		}
		if use.Has(source.Declares) || !heir.Is(source.Struct, source.Interface) {
			heirs = append(heirs, use.Moved(heir.At))
		}
	}
	return attempt.Unique(heirs)
}

// MayShareMethods reports whether a method's type may embed another, or be embedded in one.
func MayShareMethods(a *attempt.Attempt, method *symbol.Symbol) bool {
	return slices.ContainsFunc(a.CodeSites(method.Language(), method.Owner), func(use site) bool {
		around := a.Outline(use.Source).Around(use.Offset, (*source.Decl).IsType)
		// An embedded field has no name of its own, so it never ranks as Named.
		if d := a.DeclAt(use); use.Has(source.Declares) && d.Is(source.Field) && d.Rank != source.Named {
			return true
		}
		if around == nil {
			return false
		}
		// An alias, or a type that is defined by another, has what that one embeds.
		if around.At == use.Offset {
			return len(around.Bases) > 0 || around.DefinedBy != 0
		}
		return around.DefinedBy == use.Offset || slices.Contains(around.Bases, use.Offset)
	})
}
