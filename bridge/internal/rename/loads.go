package rename

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// A call such as require() gives an ordinary object, whose key is the new name or the
// old one. That depends on whether the module exports the symbol itself, or a key of its name.

// loads tells the two apart, for a symbol that some file puts under a key.
type loads struct {
	declaring *workspace.Source
	// keyed are the files that put the symbol under a key.
	keyed []*workspace.Source
}

func (r *renaming) loadsBeside(certain []site) loads {
	l := loads{keyed: attempt.SourcesOf(attempt.Keep(certain, r.passesThroughKey))}
	if r.aliases == nil && !r.renamesKey() {
		l.declaring = r.Symbol.Site.Source
	}
	return l
}

// exportChanges reports whether the declaring module offers the symbol under its new name.
func (l loads) exportChanges() bool {
	return l.declaring != nil && !slices.Contains(l.keyed, l.declaring)
}

func (l loads) mayGiveKey(imported source.Import) bool {
	return slices.ContainsFunc(l.keyed, func(s *workspace.Source) bool { return hierarchy.MayImport(imported.Module, s) })
}

func isLoad(imported source.Import) bool { return !imported.Static && !imported.Mock }

// takesFromObject is true of the x in "m.x" and in "const {x} = m". The variable that
// gets it keeps its name.
func takesFromObject(at site) bool {
	isInPattern := at.Has(source.Shorthand|source.Key) && at.Syntax().KeysBeside(at.Offset) == nil
	return isInPattern || at.Has(source.Member)
}

// reachDirectly reports whether a site gets the symbol from a load of the declaring module.
func (l loads) reachDirectly(at site) bool {
	imports := at.Syntax().Imports
	direct := attempt.Keep(imports, func(imported source.Import) bool {
		return l.exportChanges() && isLoad(imported) && hierarchy.MayImport(imported.Module, l.declaring) && !l.mayGiveKey(imported)
	})
	if !at.Has(source.Member) {
		return takesFromObject(at) && len(direct) > 0 && !slices.ContainsFunc(imports, l.mayGiveKey)
	}
	return slices.ContainsFunc(direct, func(imported source.Import) bool {
		variable := source.WordAt(at.Bytes(), imported.Start)
		return imported.End+len(".") == at.Offset || at.Receiver() != "" && at.Receiver() == variable
	})
}

// unexplainedLoads lists the uses that keep the old name in a file that loads modules,
// although none of those is known to have a key of that name.
func (r *renaming) unexplainedLoads() []review.Item {
	certain := r.certain()
	l := r.loadsBeside(certain)
	if !l.exportChanges() || len(l.keyed) == 0 {
		return nil
	}
	var items []review.Item
	for _, at := range attempt.Keep(certain, takesFromObject) {
		imports := at.Syntax().Imports
		if r.chosen[at] == "" && slices.ContainsFunc(imports, isLoad) && !slices.ContainsFunc(imports, l.mayGiveKey) {
			items = append(items, review.Item{Site: at, Verdict: format.Reference, Reason: "a use that needs the new name, unless it passes through a key"})
		}
	}
	return items
}
