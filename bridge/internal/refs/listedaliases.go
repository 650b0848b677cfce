package refs

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/format"
)

// addListedAliases finds the uses under another name for a server that the user
// defined. Its references are not trusted to be complete, but no text search finds a
// default import, or an alias in a syntax that is not known.
func (s *Search) addListedAliases() {
	sym := s.Symbol
	if !s.a.Servers.IsConfigured(sym.Language()) || sym.Is(source.Module, source.Package) {
		return
	}
	if !sym.IsMember() && sym.Rank == source.Named && !sym.Site.Outside {
		for _, importer := range hierarchy.Importers(s.a, sym.Site.Source) {
			if !importer.IsBundle() {
				s.a.Open(importer)
			}
		}
	}
	opened := map[string]bool{sym.Name: true}
	listed, _ := s.a.References(origin(sym))
	for s.openImporters(listed, opened) {
		listed, _ = s.a.References(origin(sym))
	}
	aliases := attempt.Keep(listed, func(at site) bool {
		_, done := s.Verdicts[at]
		return !done && !at.Ignored && at.Word() != sym.Name && isName(at) && !s.isConstructor(at)
	})
	for i, targets := range attempt.Map(aliases, s.a.Targets) {
		if sym.IsAmong(targets...) {
			s.Verdicts[aliases[i]] = Classification{Verdict: format.Reference}
		} else if !sym.IsMember() { // A member's list has the uses of its relatives too.
			s.Verdicts[aliases[i]] = Classification{Verdict: format.Possible, Reason: "listed by the server under another name"}
		}
	}
}
