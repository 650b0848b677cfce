package refs

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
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
		if len(targets) == 0 {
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

func macroAround(at site) (site, bool) {
	d := at.Syntax().Outline.Around(at.Offset, func(d *source.Decl) bool { return d.Is(source.Macro) })
	if d == nil {
		return site{}, false
	}
	return at.Moved(d.At), true
}

type meaningsKey struct {
	file *workspace.Source
	name string
}

// meaningsIn expands all macros of a site's file that have its name in their bodies.
func (s *Search) meaningsIn(at site) map[site][][]site {
	return attempt.Remember(s.a, meaningsKey{at.Source, at.Word()}, func() map[site][][]site {
		var sites, uses []site
		seen := map[site]bool{}
		for _, other := range s.a.CodeSites(at.LanguageName(), at.Word()) {
			if macro, ok := macroAround(other); ok && other.Source == at.Source && other != macro {
				sites, uses = append(sites, other), append(uses, s.usesOfMacro(macro, seen)...)
			}
		}
		if uses = attempt.Unique(uses); len(uses) == 0 || len(uses) > mostExpansions || len(attempt.SourcesOf(uses)) > mostExpandedFiles {
			return nil
		}
		return s.a.TargetsWhenExpanded(attempt.Unique(sites), uses)
	})
}

// usesOfMacro gives, for a use in the body of another macro, the uses of that one.
func (s *Search) usesOfMacro(macro site, seen map[site]bool) []site {
	if seen[macro] {
		return nil
	}
	seen[macro] = true
	var uses []site
	for _, at := range s.a.CodeSites(macro.LanguageName(), macro.Word()) {
		if _, isUse := at.Language.(lang.Expander).Invocation(at.Syntax(), at.Bytes(), at.Offset); !isUse {
			continue
		}
		if outer, isNested := macroAround(at); isNested {
			uses = append(uses, s.usesOfMacro(outer, seen)...)
		} else if len(uses) > mostExpansions || slices.Contains(s.a.Targets(at), macro) {
			uses = append(uses, at)
		}
	}
	return uses
}
