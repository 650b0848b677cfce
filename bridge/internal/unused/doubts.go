package unused

import (
	"cmp"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file finds the reservations: why a symbol that nothing names may have to stay.

// doubtAbout returns the first reservation, or "".
func (s *survey) doubtAbout(c *candidate, family hierarchy.Family) string {
	for _, part := range c.parts {
		if doubt := cmp.Or(syntaxDoubt(c.rules, part), c.rules.Doubt(forRules(part), part.Bytes())); doubt != "" && part.Name == c.Name {
			return doubt
		}
	}
	if relatives := family.All(); len(relatives) > 0 {
		return "it goes with " + s.a.DeclAt(relatives[0]).Qualified() + ", which has no use either"
	}
	if c.IsMember() {
		return cmp.Or(s.interfaceDoubt(c), s.memberDoubt(c), dataDoubt(c), s.handoverDoubt(c))
	}
	if c.Is(source.Class) {
		if doubt := s.classDoubt(c); doubt != "" {
			return doubt
		}
	}
	return s.topLevelDoubt(c)
}

func syntaxDoubt(rules lang.UsageRules, d symbol.Declared) string {
	switch {
	case d.Syntax().Damaged():
		return "its file has a syntax error, or syntax that the parser does not know"
	case isCopied(d.Path) || isGenerated(d.Source):
		return "its file is generated, vendored or test data"
	case d.Positional:
		return "the values after it depend on its position"
	case d.Is(source.EnumMember):
		return "its value may come from data, or from a loop over its enum"
	case d.Shared:
		return "its statement does other things too"
	case d.Abstract && d.IsMember():
		return "it decides which types fit " + d.Owner
	}
	return effectDoubt(rules, d)
}

// effectDoubt is for a declaration that runs code, whether or not anything uses it.
func effectDoubt(rules lang.UsageRules, d symbol.Declared) string {
	piece := "value"
	if d.IsType() || d.Callable {
		piece = "declaration"
	}
	runsItsCalls := d.Is(source.Class, source.Enum) || !d.Callable && !d.IsType()
	for _, name := range d.Syntax().NamesIn(d.Span) {
		at := d.Moved(int(name.Offset))
		runsNow := runsItsCalls && at.Offset > d.At && at.Has(source.Call) && (!at.Has(source.InFunction) || d.Has(source.InFunction))
		if runsNow && !rules.IsInertCall(at.Word()) && !rules.IsInertCall(at.Receiver()+"."+at.Word()) {
			return "the call of " + at.Word() + " in its " + piece + " may be there for its effect"
		}
	}
	if d.Acts {
		return "its " + piece + " runs code that may be there for its effect"
	}
	return ""
}

// lineage returns a class and its bases.
func (s *survey) lineage(class site) []symbol.Declared {
	sites := []site{class}
	if hierarchy.MethodFor(s.a, class.Source) == hierarchy.FromBases {
		sites = append(sites, hierarchy.Ancestors(s.a, class)...)
	}
	lineage := make([]symbol.Declared, len(sites))
	for i, at := range sites {
		lineage[i] = symbol.Declared{Site: at, Decl: s.a.DeclAt(at)}
	}
	return lineage
}

func inspectorAmong(rules lang.UsageRules, lineage []symbol.Declared) string {
	for _, class := range lineage {
		if rules.InspectsHeirs(forRules(class), class.Bytes()) {
			return class.Name
		}
	}
	return ""
}

func (s *survey) classDoubt(c *candidate) string {
	lineage := s.lineage(c.Site)
	if name := inspectorAmong(c.rules, lineage); name != "" {
		return "a library or a metaclass may find it through " + name
	}
	if names := hierarchy.UnresolvedBases(s.a, symbol.SitesOf(lineage)); len(names) > 0 {
		return "its base " + names[0].Word() + " could not be resolved"
	}
	for _, base := range lineage[1:] {
		if at, ok := s.lookupInto(c, base); ok {
			return "the heirs of " + base.Name + " may be listed at " + at.String()
		}
	}
	return ""
}

// lookupInto finds a computed lookup in a file that names a class of the workspace.
func (s *survey) lookupInto(c *candidate, class symbol.Declared) (site, bool) {
	if class.Ignored || class.Outside {
		return site{}, false
	}
	for _, file := range s.sourcesWith(c, class.Name) {
		if at, ok := computedLookupIn(file, class.Name); ok {
			return at, true
		}
	}
	return site{}, false
}

// computedLookupIn finds one that may reach a class, or the file's own symbols if class is "".
// It passes over a lookup with a fixed part. Where that fits a name, it is an implicit user.
func computedLookupIn(file *workspace.Source, class string) (site, bool) {
	const shortestPart = 3
	for _, lookup := range file.Syntax().ComputedLookups {
		hasFixedPart := slices.ContainsFunc(file.Syntax().QuotedNames, func(quoted source.QuotedName) bool {
			isPart := quoted.Lookup == source.AsPrefix || quoted.Lookup == source.AsSuffix
			return isPart && lookup.Covers(quoted.Span) && quoted.End-quoted.Start >= shortestPart
		})
		mayReach := lookup.OfModule == (class == "") && (lookup.Type == "" || lookup.Type == class)
		if mayReach && !hasFixedPart {
			return attempt.SiteAt(file, lookup.Start), true
		}
	}
	return site{}, false
}

func (s *survey) topLevelDoubt(c *candidate) string {
	if c.Traits().NoLookupByName {
		return ""
	}
	if at, ok := computedLookupIn(c.Source, ""); ok {
		return "a computed name may reach it at " + at.String()
	}
	if c.Parent != nil && s.standsAlone(c, c.Parent.Name) {
		return "its namespace is used as an object"
	}
	if c.rules.IsExported(forRules(c.Declared), c.Bytes()) {
		return s.moduleDoubt(c.rules, c.Source, map[*workspace.Source]bool{})
	}
	return ""
}

func (s *survey) standsAlone(c *candidate, name string) bool {
	return slices.ContainsFunc(s.sourcesWith(c, name), func(file *workspace.Source) bool { return refs.StandsAlone(file, name) })
}
