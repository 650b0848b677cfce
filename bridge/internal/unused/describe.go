package unused

import (
	"maps"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// usage says in which group a listed symbol belongs, and why it may have to stay.
func (c *candidate) usage() (usage format.Usage, reason string) {
	switch {
	case c.inTests.isSure && c.isPublic:
		return format.UsagePublic, "public API, used only by tests"
	case c.inTests.isSure:
		return format.UsageTests, "used only by tests"
	case c.isPublic:
		return format.UsagePublic, "public API"
	case slices.ContainsFunc(c.passedOnBy, func(file *workspace.Source) bool { return file != c.Source }):
		other := attempt.Keep(c.passedOnBy, func(file *workspace.Source) bool { return file != c.Source })[0]
		return format.UsageExports, "only imported or re-exported, as in " + other.Path
	case len(c.passedOnBy) > 0:
		return format.UsageExports, "only in the exports of its file"
	case c.doubt != "":
		return format.UsageDoubtful, c.doubt
	}
	return format.UsageNone, ""
}

// isCoveredBy reports whether listing a type says all there is to say about its member.
func (c *candidate) isCoveredBy(owner *candidate) bool {
	return owner != nil && owner.isListed() && (!owner.inTests.isSure || c.inTests.isSure)
}

// describe gives each file a result, with a hit for each declaration to delete.
func (s *survey) describe(all []*candidate) []format.Result {
	byIdentity := map[identity]*candidate{}
	for _, c := range all {
		byIdentity[identityOf(c.Source, c.Decl)] = c
	}
	hits := map[string][]format.Hit{}
	for _, c := range attempt.Keep(all, (*candidate).isListed) {
		if c.isCoveredBy(byIdentity[identity{namespace: symbol.Namespace(c.Source), name: c.Owner}]) {
			continue
		}
		usage, reason := c.usage()
		if usage != format.UsageDoubtful && c.doubt != "" {
			reason += ", but " + c.doubt
		}
		for _, part := range c.parts {
			// The methods of a type must go with it, wherever they are declared.
			if part.Name != c.Name && usage != format.UsageNone {
				continue
			}
			h := s.a.Hit(part.Site, format.Declaration)
			h.Text, h.Kind, h.Target, h.Container = part.Syntax().Signature(part.Bytes(), part.Decl), string(part.Kind), part.Qualified(), part.Owner
			h.StartLine, h.EndLine = part.OffsetLine(part.Start), part.OffsetLine(max(part.End, part.CommentsEnd)-1)
			h.Usage, h.Reason, h.Test, h.Before, h.After = usage, reason, s.a.IsTest(part.Path), nil, nil
			hits[part.Path] = append(hits[part.Path], h)
		}
	}
	var results []format.Result
	for _, file := range slices.Sorted(maps.Keys(hits)) {
		slices.SortStableFunc(hits[file], func(x, y format.Hit) int { return x.Line - y.Line })
		results = append(results, format.Result{Symbol: format.Symbol{Name: file, Kind: "file", Path: file}, Hits: hits[file]})
	}
	return results
}
