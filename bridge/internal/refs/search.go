package refs

import (
	"maps"
	"path"
	"slices"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// definitionsPerSearch is about how many definition requests cost as much as one
// references request.
const definitionsPerSearch = 30

// Classification is the verdict on one site.
type Classification struct {
	Verdict format.Verdict
	// Reason says why a site is only possible.
	Reason string
	// Target is what the site resolves to, if that was asked and is not the symbol.
	Target site
}

// Search is the verdicts for one symbol: exactly one for each occurrence of its
// name, and one for each use of an alias.
type Search struct {
	a      *attempt.Attempt
	Symbol *symbol.Symbol
	Family hierarchy.Family
	// RelatedDecls are the declarations whose uses are related.
	RelatedDecls map[site]bool
	// Listed are the sites that a references request returned.
	Listed   map[site]bool
	Verdicts map[site]Classification
	// InIgnoredFiles are the uses that the server listed outside the workspace. They get no verdict.
	InIgnoredFiles []site

	// functions have the symbol, or a relative of it, as a parameter.
	functions []symbol.Declared
	// receivers are the parameters that a framework fills by name, each with its provider if that is known.
	receivers map[site]site
	// importing are the files with an import of the name that the server did not list.
	importing map[*workspace.Source]bool
}

// Sites returns, in order, the sites with one of some verdicts, or all of them.
func (s *Search) Sites(verdicts ...format.Verdict) []attempt.Site {
	sites := attempt.Keep(slices.Collect(maps.Keys(s.Verdicts)), func(at site) bool {
		return len(verdicts) == 0 || slices.Contains(verdicts, s.Verdicts[at].Verdict)
	})
	return attempt.Unique(sites)
}

func newSearch(a *attempt.Attempt, sym *symbol.Symbol) *Search {
	s := &Search{a: a, Symbol: sym, RelatedDecls: map[site]bool{}, Listed: map[site]bool{}, Verdicts: map[site]Classification{}}
	s.receivers, s.importing = map[site]site{}, map[*workspace.Source]bool{}
	return s
}

// Find settles declaration, reference and related with no regard to time, and
// only then spends what is left of JudgeTime on the rest.
func Find(a *attempt.Attempt, sym *symbol.Symbol) *Search {
	s := newSearch(a, sym)
	if !a.ChecksInProcess(sym.Language()) {
		a.OpenAll(sym.Language(), sym.Name)
	}
	var references []site
	var reliable bool
	attempt.Together(
		func() {
			if s.needsServerList() {
				references, reliable = s.serverReferences(sym)
			}
		},
		func() { s.Family = hierarchy.FamilyOf(a, sym) },
	)
	relatives := symbol.Join(a, s.Family.All())
	for _, relative := range relatives {
		for _, at := range relative.Sites {
			s.RelatedDecls[at] = true
		}
	}
	s.classifyListed(references)
	s.classifyDeclarations()
	s.findBindings()
	open := s.classifyByText()
	for _, at := range open {
		s.importing[at.Source] = s.importing[at.Source] || at.Has(source.Imported)
	}

	// Are there uses of relatives that the server has not listed?
	unlisted := len(s.Family.ViaSharedSubtype) > 0 || len(s.RelatedDecls) > 0 && sym.Traits().Relatives != lang.RelativesIncluded
	if unlisted && reliable && !a.ChecksInProcess(sym.Language()) && len(open) > definitionsPerSearch*len(relatives) {
		unlisted = !s.searchRelatives(relatives)
	}
	// What may yet be a reference must be asked about. The rest is possible or other.
	home := a.View(origin(sym).Source)
	var must, may []site
	a.CheckAll(attempt.SourcesOf(open))
	for _, at := range open {
		if _, done := s.Verdicts[at]; done {
			continue
		}
		wouldBeListed := reliable && a.View(at.Source) == home && !a.IsPassedOver(at.Source)
		switch {
		case s.belongsToLibrary(at, wouldBeListed):
			s.Verdicts[at] = Classification{Verdict: format.Other}
		case !wouldBeListed || unlisted || s.mayBeUnlisted(at) || a.IsResolvedInProcess(at) || a.DependsOnLibrary(at):
			must = append(must, at)
		default:
			may = append(may, at)
		}
	}
	a.ReserveVariants(attempt.Keep(must, func(at site) bool { return !a.IsResolvedInProcess(at) }))
	s.classifyByDefinition(a, must)
	s.classifyWithinCap(may)
	s.followModuleAliases()
	s.followAliases()
	s.addListedAliases()
	s.classifyKeys()
	s.classifyHoles()
	s.settleUnbuilt()
	s.noteUnresolvedUses()
	return s
}

// noteUnresolvedUses passes over a member in a file that does not name its owner. Most
// scripts have some, and no server resolves those.
func (s *Search) noteUnresolvedUses() {
	seen := map[*workspace.Source]bool{}
	for at, c := range s.Verdicts {
		if c.Reason != whyUnresolved || seen[at.Source] {
			continue
		}
		seen[at.Source] = true
		if !s.Symbol.IsMember() || namesOwner(at, s.Symbol) {
			s.a.NoteUnresolvedUse(at.Source)
		}
	}
}

func (s *Search) classifyDeclarations() {
	for at := range s.RelatedDecls {
		if !at.Ignored {
			s.Verdicts[at] = Classification{Verdict: format.Related, Target: at}
		}
	}
	for _, at := range s.Symbol.Sites {
		if !at.WholeFile {
			s.Verdicts[at] = Classification{Verdict: format.Reference}
		}
	}
	for _, at := range s.Symbol.Declarations() {
		s.Verdicts[at] = Classification{Verdict: format.Declaration}
	}
}

// classifyByText settles the occurrences that need no server, and returns the rest.
func (s *Search) classifyByText() (open []site) {
	unavailable := map[string]error{s.Symbol.Language(): nil, "": nil}
	for _, name := range slices.Compact([]string{s.Symbol.Name, s.Symbol.Asked}) {
		attempt.ParseAll(s.a.Matches(name))
		for _, m := range s.a.MatchesEverywhere(name) {
			language := m.LanguageName()
			if _, asked := unavailable[language]; !asked && mayHost(language, s.Symbol, s.a.Editing) {
				unavailable[language] = s.a.Unavailable(language)
			}
			for _, at := range attempt.Occurrences(m) {
				if _, done := s.Verdicts[at]; done {
					continue
				}
				isCode := at.IsCode() || language == s.Symbol.Language() && s.a.MayBeCode(at)
				switch {
				case !isCode:
					s.Verdicts[at] = Classification{Verdict: format.Mention}
				case unavailable[language] != nil:
					s.a.Gap(unavailable[language].Error(), at.Path)
					s.Verdicts[at] = Classification{Verdict: format.Possible, Reason: whyUnverified}
				case at.IsWhole(name) && symbol.LandsNear(s.a, at, s.Symbol):
					s.Verdicts[at] = Classification{Verdict: format.Possible, Reason: whyMacro}
				case cannotMean(s.Symbol, at, name) && (!s.isInBoundFunction(at) || at.Has(source.Member)):
					s.Verdicts[at] = Classification{Verdict: format.Other}
				default:
					open = append(open, at)
				}
			}
		}
	}
	return open
}

// classifyWithinCap takes the likely sites first, since time may run out.
func (s *Search) classifyWithinCap(sites []site) {
	if s.a.JudgeTime < 0 {
		s.classifyByDefinition(s.a, sites)
		return
	}
	order := make(map[site]int, len(sites))
	for _, at := range sites {
		order[at] = unlikeliness(s.Symbol, at)
	}
	slices.SortStableFunc(sites, func(x, y site) int { return order[x] - order[y] })
	began := time.Now()
	limited, stop := s.a.Within(s.a.JudgeTime)
	defer stop()
	s.classifyByDefinition(limited, sites)
	s.a.JudgeTime = max(s.a.JudgeTime-time.Since(began), 0)
}

// unlikeliness is low for a site that is written as this kind of symbol is, and is near it.
func unlikeliness(sym *symbol.Symbol, at site) int {
	n := 0
	for _, against := range []bool{
		at.Has(source.Member) != sym.IsMember(),
		at.Has(source.Call) != sym.Callable,
		at.IsBundle(),
		path.Dir(at.Path) != path.Dir(sym.Site.Path),
	} {
		n *= 2
		if against {
			n++
		}
	}
	return n
}

// classifyByDefinition asks through an attempt that may have a time limit of its own.
func (s *Search) classifyByDefinition(limited *attempt.Attempt, sites []site) {
	rules := s.rules()
	verdicts := attempt.Map(sites, func(at site) Classification {
		targets, answered := limited.Definition(at)
		switch {
		case !answered && limited.OutOfTime():
			return Classification{Verdict: format.Unchecked}
		case !answered:
			return Classification{Verdict: format.Possible, Reason: whyUnverified}
		case len(targets) > 0:
			return rules.resolved(at, targets)
		}
		if s.isReferenceByRule(at) {
			return Classification{Verdict: format.Reference}
		}
		if s.isAnotherLabel(at) {
			return Classification{Verdict: format.Other}
		}
		return rules.unresolved(at)
	})
	for i, at := range sites {
		s.Verdicts[at] = verdicts[i]
	}
}
