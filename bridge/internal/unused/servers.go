package unused

import (
	"slices"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

const (
	// alwaysAsked symbols go to a server however long that takes, so that the answer
	// about a small project does not depend on timing.
	alwaysAsked = 150
	// serverTime is the cap for the others, unless JudgeTime is longer or has no cap.
	serverTime = 15 * time.Second
	// margin is kept before the question's deadline, for the requests that are under way.
	margin = 3 * time.Second
)

// resolveInProcess finds the uses that need no request, in a language that is checked in this process.
func (s *survey) resolveInProcess(open []*candidate) {
	open = attempt.Keep(open, func(c *candidate) bool { return s.a.ChecksInProcess(c.LanguageName()) })
	var nearest []*workspace.Source
	for _, c := range open {
		if len(c.inSource.open) > 0 {
			nearest = append(nearest, c.inSource.open[0].Source)
		}
	}
	s.a.CheckAll(nearest)
	attempt.Each(open, func(_ int, c *candidate) {
		isUse := func(at site) bool {
			return s.a.IsResolvedInProcess(at) && slices.ContainsFunc(s.a.Targets(at), func(target site) bool {
				// Whether the type fits the interface is not worth a request for each method.
				throughInterface := c.Is(source.Method) && !c.Abstract && target != at && s.a.DeclAt(target).Abstract
				return throughInterface || slices.Contains(symbol.SitesOf(c.parts), target)
			})
		}
		if slices.ContainsFunc(c.inSource.open, isUse) {
			c.state = used
		} else if slices.ContainsFunc(c.inTests.open, isUse) {
			c.inTests.isSure = true
		}
	})
}

// askServers takes the symbols first that are likeliest to be unused, since time may run out.
func (s *survey) askServers(open []*candidate) {
	isCapped, limit := s.a.JudgeTime >= 0, max(serverTime, s.a.JudgeTime)
	s.a.JudgeTime = -1
	for _, c := range open {
		c.isPublic = s.isPublic(c)
	}
	priority := func(c *candidate) int {
		n := len(c.inSource.open) + len(c.inTests.open)
		if c.inTests.isSure || c.isInTests {
			n += 2
		}
		if c.isPublic {
			n = 4*n + 4
		}
		return n
	}
	slices.SortStableFunc(open, func(x, y *candidate) int { return priority(x) - priority(y) })
	began := time.Now()
	attempt.Each(open, func(i int, c *candidate) {
		isAffordable := !isCapped || i < alwaysAsked || time.Since(began) < limit
		if isAffordable && time.Until(s.a.Deadline()) > margin {
			s.settle(c)
		}
	})
}

// settle decides about a symbol for which the text shows no sure use.
func (s *survey) settle(c *candidate) {
	if s.isPlainlyUsed(c) {
		c.state = used
		return
	}
	sym := symbol.At(s.a, c.Site)
	if !sym.IsAmong(c.Site) || s.isReached(sym, c.inSource.open) {
		c.state = used
		return
	}
	family := hierarchy.FamilyOf(s.a, sym)
	if s.hasImplicitUser(c, sym, family) {
		c.state = usedWithoutName
		return
	}
	c.inTests.isSure = c.inTests.isSure || s.isReached(sym, c.inTests.open)
	if !c.inTests.isSure && len(c.inSource.open)+len(c.inTests.open) > 0 && s.isFoundByFullSearch(c, sym) {
		c.state = used
		return
	}
	c.state = listed
	switch {
	case !c.isPublic:
		c.doubt = s.doubtAbout(c, family)
	case c.IsMember() && !s.hasPublicOwner(c):
		c.isPublic, c.doubt = false, "its type is not offered to other projects, but they may be handed its objects"
	}
}

// isPlainlyUsed tries the likeliest occurrences, before the symbol's relatives are worked out.
// A member of a value of unknown type is a possible use of every member of its name.
func (s *survey) isPlainlyUsed(c *candidate) bool {
	const tries = 4
	key := [2]string{c.LanguageName(), c.Name}
	if _, found := s.untypedUses.Load(key); found && c.IsMember() && len(c.inSource.open) > 0 {
		return true
	}
	return slices.ContainsFunc(c.inSource.open[:min(tries, len(c.inSource.open))], func(at site) bool {
		targets, answered := s.a.Definition(at)
		isUntyped := answered && len(targets) == 0 && c.IsMember() && c.Traits().DuckTyped && at.Has(source.Member)
		if isUntyped && !at.Has(source.OnSelf|source.OnSuper) && !s.a.IsTest(at.Path) {
			s.untypedUses.Store(key, nil)
			return true
		}
		return slices.Contains(targets, c.Site)
	})
}

func (s *survey) isReached(sym *symbol.Symbol, sites []site) bool {
	return len(sites) > 0 && refs.MayBeUsedAt(s.a, sym, sites)
}

// isFoundByFullSearch confirms that other symbols own all occurrences of the name, by the
// search that lists references. It notes a use in a test, and reports one elsewhere.
func (s *survey) isFoundByFullSearch(c *candidate, sym *symbol.Symbol) bool {
	s.searching.Lock()
	defer s.searching.Unlock()
	search := refs.Find(s.a, sym)
	for _, at := range search.Sites(format.Reference, format.Related, format.Possible) {
		switch {
		case c.holds(at) || search.RelatedDecls[at] || at.Has(source.Imported|source.PassedOn):
		case s.isTestOf(c, at.Path):
			c.inTests.isSure = true
		default:
			return true
		}
	}
	return false
}
