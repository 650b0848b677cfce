package members

import (
	"maps"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// This file finds the members that a class gets at run time, and that nothing declares.

// gapForAssigned looks through the file of each visited class of the workspace.
func (w *walk) gapForAssigned(found []Member) {
	isListed := map[string]bool{}
	for _, m := range found {
		isListed[m.Name] = true
	}
	for _, at := range slices.SortedFunc(maps.Keys(w.types), attempt.CompareSites) {
		class := symbol.Declared{Site: at, Decl: w.a.DeclAt(at)}
		if at.Outside || at.Ignored || !at.Traits().DuckTyped || !class.Is(source.Class) {
			continue
		}
		var places []string
		for _, name := range at.Syntax().Names {
			if !name.Role.Has(source.Sets) || !name.Role.Has(source.Member) {
				continue
			}
			if member := at.Moved(int(name.Offset)); !isListed[member.Word()] && isSetOn(member, class) {
				places = append(places, member.String())
			}
		}
		for _, merge := range at.Syntax().Merges {
			if merge.Into == class.Name {
				places = append(places, at.Moved(merge.At).String())
			}
		}
		if len(places) > 0 {
			w.a.Gap("the members that "+class.Name+" gets only by assignment at run time are missing", places...)
		}
	}
}

// isSetOn recognises the x of C.x, and of this.x inside C.
func isSetOn(member site, class symbol.Declared) bool {
	if member.Has(source.OnSelf) {
		return member.Syntax().Outline.Around(member.Offset, (*source.Decl).IsType) == class.Decl
	}
	return member.Has(source.OnName) && member.Receiver() == class.Name
}
