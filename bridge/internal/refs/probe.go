package refs

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// MayBeUsedAt asks what some sites mean, in order, until one may mean the symbol or a
// relative. That costs far less than [Find] for a symbol that is in use. False is no
// proof that it is not.
func MayBeUsedAt(a *attempt.Attempt, sym *symbol.Symbol, sites []site) bool {
	if len(sites) > 0 && sym.IsAmong(a.Targets(sites[0])...) {
		return true
	}
	s := newSearch(a, sym)
	s.Family = hierarchy.FamilyOf(a, sym)
	for _, at := range s.Family.All() {
		s.RelatedDecls[at] = true
	}
	return slices.ContainsFunc(sites, func(at site) bool {
		s.classifyByDefinition(a, []site{at})
		return s.Verdicts[at].Verdict != format.Other
	})
}

// IsPassedAround reports whether one of a module's importers uses it as an object, as in "boot(plugin)".
func IsPassedAround(module *workspace.Source, importers []*workspace.Source) bool {
	return slices.ContainsFunc(importers, func(importer *workspace.Source) bool {
		return slices.ContainsFunc(moduleNames(importer, module), func(name string) bool { return StandsAlone(importer, name) })
	})
}
