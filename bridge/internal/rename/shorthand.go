package rename

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// A name can pass through an object's key, as in "{f}", and keep resolving to the
// symbol. A rename keeps such keys, so what lies beyond them must keep the old
// name too.

// withOwnName returns the sites that hold the symbol's own name, whether or not a
// server proposed them: it stops at a re-export, and at the end of a project.
func (r *renaming) withOwnName(certain []site) []site {
	if r.renamesKey() {
		// A bare name is a variable that was taken from the member.
		return attempt.Keep(certain, func(at site) bool {
			isKey := at.Has(source.Member|source.Key|source.ArgumentLabel) || at.Has(source.Shorthand) && (r.Listed[at] || at.Has(source.Imported))
			return isKey || r.isBareMember(at) || !at.IsCode() || r.Verdicts[at].Verdict == format.Declaration || r.RelatedDecls[at]
		})
	}
	if !slices.ContainsFunc(certain, r.passesThroughKey) {
		return certain
	}
	reExported := false
	for at, proposal := range r.proposed {
		reExported = reExported || at.Has(source.Imported) && !at.Has(source.Shorthand) && proposal != r.new
	}
	imports := map[*workspace.Source]bool{}
	for _, at := range certain {
		if imported, ok := at.Syntax().ImportAt(at.Offset); ok && imported.Static {
			imports[at.Source] = true
		}
	}
	loads := r.loadsBeside(certain)
	return attempt.Keep(certain, func(at site) bool {
		switch {
		case r.Verdicts[at].Verdict == format.Declaration || slices.Contains(r.aliases, at), loads.reachDirectly(at):
			return true
		case at.Has(source.Member):
			return reExported && r.Listed[at] || isOnNamespace(at)
		}
		return imports[at.Source] || reExported && r.Listed[at]
	})
}

// renamesKey reports whether the symbol is reached through an object, not by a variable.
func (r *renaming) renamesKey() bool {
	return r.aliases == nil && (r.Symbol.IsMember() || r.Symbol.Is(source.Property) || r.Symbol.Assigned)
}

// passesThroughKey reports whether a use puts the symbol into an object under its own name.
func (r *renaming) passesThroughKey(at site) bool {
	key, isPair := partner(at)
	return at.Syntax().KeysBeside(at.Offset) != nil && at.Has(source.Shorthand) || isPair && at.Has(source.KeyedValue) && key.Word() == r.old
}

// writtenOut spells a shorthand of which only one half changes.
func (r *renaming) writtenOut(at site) string {
	isPattern := at.Syntax().KeysBeside(at.Offset) == nil
	separator := at.Traits().KeySeparator
	if r.renamesKey() || isPattern && !r.Symbol.IsAmong(at) && !slices.Contains(r.aliases, at) {
		return r.new + separator + r.old
	}
	return r.old + separator + r.new
}

// isOnNamespace recognises the f of lib.f after "import * as lib".
func isOnNamespace(at site) bool {
	receiver := at.Receiver()
	return receiver != "" && slices.ContainsFunc(at.Syntax().Imports, func(i source.Import) bool { return i.Namespace == receiver })
}

// partner returns the other name of a pair such as {a: b}, given either.
func partner(at site) (site, bool) {
	syntax := at.Syntax()
	if at.Has(source.KeyedValue) {
		return at.Moved(syntax.NameBefore(at.Offset)), true
	}
	next := syntax.NameAfter(at.Offset)
	return at.Moved(next), at.Has(source.Key) && next >= 0 && syntax.RoleAt(next).Has(source.KeyedValue)
}

// becomesShorthand returns the pair that a change would turn into {a: a}. It is
// written {a}, so that renaming back undoes a rename.
func (r *renaming) becomesShorthand(at site) (source.Span, bool) {
	other, ok := partner(at)
	if !ok || r.chosen[at] != r.new || other.Word() != r.new || r.Verdicts[at].Verdict == format.Declaration {
		return source.Span{}, false
	}
	pair := source.Span{Start: min(at.Offset, other.Offset), End: max(at.Offset+len(r.old), other.Offset+len(r.new))}
	// Anything more between the two is a comment, which must not be lost.
	return pair, pair.End-pair.Start <= len(r.old)+len(": ")+len(r.new)
}
