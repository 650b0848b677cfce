package refs

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// Macros with more uses than these, or with uses in more files, are not expanded.
const (
	mostExpansions    = 200
	mostExpandedFiles = 20
)

// ExpandMacros settles a name in the body of a macro, if it means the same wherever the
// macro is used. No other request of this question may be under way.
func (s *Search) ExpandMacros() {
	if _, canExpand := s.Symbol.Site.Language.(lang.Expander); !canExpand {
		return
	}
	// A use of what a macro declares is settled a round after that declaration.
	for range 2 {
		for _, at := range s.Sites(format.Possible) {
			c := s.followGenerated(s.Verdicts[at])
			if c.Reason == whyMacro && !at.Has(source.Shorthand) {
				if common, ok := s.commonVerdict(at, s.meaningsIn(at)[at]); ok {
					c = common
				}
			}
			s.Verdicts[at] = c
		}
	}
}

// mayBeGenerated reports whether a target is a name from which a macro makes a member
// that may implement the symbol, or what the symbol implements.
func (s *Search) mayBeGenerated(target site) bool {
	_, canExpand := target.Language.(lang.Expander)
	isRequired := s.Symbol.Parent.Is(source.Interface) || len(s.Family.Up) > 0
	return canExpand && isRequired && !target.Ignored && target.Word() == s.Symbol.Name && target.Syntax().Parsed && !target.Has(source.Declares)
}

// followGenerated gives a use of such a member the verdict that its name has in the macro.
func (s *Search) followGenerated(c Classification) Classification {
	if c.Reason != whyGenerated {
		return c
	}
	switch s.Verdicts[c.Target].Verdict {
	case format.Reference, format.Related:
		return Classification{Verdict: format.Related, Target: c.Target}
	case format.Other:
		return Classification{Verdict: format.Other, Target: c.Target}
	default:
		return c
	}
}

// commonVerdict fails unless all meanings are tied to the symbol, or none is.
func (s *Search) commonVerdict(at site, meanings [][]site) (common Classification, ok bool) {
	rules := s.rules()
	for i, targets := range meanings {
		if len(targets) == 0 || s.isHiddenLocal(at, targets[0]) {
			return common, false
		}
		c := s.followGenerated(rules.resolved(at, targets))
		if c.Verdict == format.Possible || i > 0 && (c.Verdict == format.Other) != (common.Verdict == format.Other) {
			return common, false
		}
		if i == 0 || c.Verdict == format.Reference {
			common = c
		}
	}
	return common, len(meanings) > 0
}

// isHiddenLocal is true of a variable where a macro is used. The macro's body sees only those where it is defined.
func (s *Search) isHiddenLocal(at, target site) bool {
	if target.WholeFile || target.Syntax().IsIn(source.MacroBody, target.Offset) || s.a.DeclAt(target).Rank != source.Local {
		return false
	}
	function := target.Syntax().Outline.FunctionAround(target.Offset)
	return target.Source != at.Source || target.Offset > at.Offset || function == nil || !function.Contains(at.Offset)
}

type meaningsKey struct {
	file *workspace.Source
	name string
}

// meaningsIn expands all macros of a site's file that have its name in their bodies.
func (s *Search) meaningsIn(at site) map[site][][]site {
	return attempt.Remember(s.a, meaningsKey{at.Source, at.Word()}, func() map[site][][]site {
		var sites, uses []site
		for _, other := range s.a.CodeSites(at.LanguageName(), at.Word()) {
			macro, isInMacro := symbol.MacroAround(other)
			if !isInMacro || other.Source != at.Source || other == macro {
				continue
			}
			if all, ok := s.usesOfMacro(macro); ok {
				sites, uses = append(sites, other), append(uses, all...)
			}
		}
		if uses = attempt.Unique(uses); len(uses) == 0 || len(uses) > mostExpansions || len(attempt.SourcesOf(uses)) > mostExpandedFiles {
			return nil
		}
		return s.a.TargetsWhenExpanded(attempt.Unique(sites), uses)
	})
}

// usesOfMacro gives, for a use in the body of another macro, the uses of that one. It fails if there
// are too many, or if one is out of reach: under an alias, passed to a macro, or left out of the build.
func (s *Search) usesOfMacro(macro site) (uses []site, ok bool) {
	macros := []site{macro}
	for i := 0; i < len(macros); i++ {
		for _, at := range s.a.CodeSites(macro.LanguageName(), macros[i].Word()) {
			_, isCall := at.Language.(lang.Expander).Invocation(at.Syntax(), at.Bytes(), at.Offset)
			_, hasAlias := at.ImportAlias()
			outer, isNested := symbol.MacroAround(at)
			switch {
			case at.Has(source.Declares), !isCall && at.Has(source.Imported|source.Member|source.Call) && !hasAlias:
			case isCall && isNested:
				macros = appendNew(macros, outer)
			case s.meansAnother(at, macros[i]):
			case !isCall || len(s.a.Targets(at)) == 0 || len(uses) == mostExpansions:
				return nil, false
			default:
				uses = append(uses, at)
			}
		}
	}
	return uses, true
}

func (s *Search) meansAnother(at, declaration site) bool {
	targets := s.a.Targets(at)
	return len(targets) > 0 && !slices.Contains(targets, declaration)
}

func appendNew(sites []site, at site) []site {
	if slices.Contains(sites, at) {
		return sites
	}
	return append(sites, at)
}
