package move

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// reviewTags is for a component whose file gets another name. A tag with no import may
// find it by that name: in the component itself, or where a tool imports it unasked.
func (p *part) reviewTags(from string) {
	if p.folder != "" || !lang.HasTemplate(p.before.Language, from) {
		return
	}
	language := p.before.Language.(lang.Templated)
	old, now := language.TagName(from), language.TagName(p.moved(from))
	if old == now {
		return
	}
	isImported := false
	for _, m := range p.a.MatchesIn(p.before.Language.Name(), old) {
		sites := attempt.Occurrences(m)
		if slices.ContainsFunc(sites, func(at attempt.Site) bool { return at.Has(source.Imported) }) {
			isImported = true
			continue
		}
		for _, at := range sites {
			if at.Has(source.Element) && lang.HasTemplate(at.Language, at.Path) {
				p.addReview(place{at.Path, at.Offset}, "a tag with no import, which may find %s by its name", from)
			}
		}
	}
	if isImported {
		p.note("imports and tags keep the name %s; to change it, rename %s to %s", old, old, now)
	}
}
