package query

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// clashes returns the uses of the new name that the rename would collide with,
// capture or be captured by.
func (r *renaming) clashes() []site {
	var found []site
	for _, member := range r.members {
		if member.site.Ignored {
			continue
		}
		for _, d := range r.declarationsIn(member.language(), r.new) {
			if d.owner == member.owner && d.rank == member.rank && namespace(d.Source) == namespace(member.site.Source) &&
				(d.rank == rankNamed || d.parent == member.parent) {
				found = append(found, d.site)
			}
		}
		if member.parent.isType() {
			class := site{member.site.Source, member.parent.at}
			found = append(found, r.membersOf(r.ancestors(class), r.new)...)
			for _, d := range r.declarationsIn(member.language(), r.new) {
				if d.parent.isType() && slices.Contains(r.ancestors(site{d.Source, d.parent.at}), class) {
					found = append(found, d.site)
				}
			}
		}
	}
	if !r.sym.isMember() && r.sym.rank != rankIncidental {
		found = append(found, r.captures()...)
	}
	slices.SortFunc(found, compareSites)
	return slices.Compact(found)
}

// isPairedWith recognises the second name of "const {old: new} = lib", which
// the rename turns back into a shorthand.
func (r *renaming) isPairedWith(at site) bool {
	key := site{at.Source, max(at.at-len(r.old+": "), 0)}
	return language(at.Source) == typescript && at.before() == ":" && r.rulings[key].verdict == format.Reference
}

// captures looks at files in which both names stand unqualified. That is safe
// only if one of the two is local to a function where the other does not appear.
func (r *renaming) captures() []site {
	bare := map[*workspace.Source][]site{}
	for _, at := range r.certain() {
		if _, aliased := at.alias(); !at.dotted() && !aliased && (language(at.Source) != python || !at.isKeywordArgument() || slices.Contains(r.sym.sites, at)) {
			bare[at.Source] = append(bare[at.Source], at)
		}
	}
	var found []site
	uses := r.codeSites(r.sym.language(), r.new)
	for _, use := range uses {
		ours := bare[use.Source]
		if len(ours) == 0 || use.dotted() || language(use.Source) == python && use.isKeywordArgument() {
			continue
		}
		if _, aliased := use.alias(); aliased {
			continue
		}
		o := r.outline(use.Source)
		within := func(scope *decl, at site) bool { return scope == nil || scope.start <= at.at && at.at < scope.end }
		isFunction := func(d *decl) bool { return d.callable }
		if r.sym.rank == rankLocal && !within(o.around(r.sym.site.at, isFunction), use) {
			continue
		}
		// An import inside a function binds the name there alone.
		if scope := o.around(use.at, isFunction); scope != nil && !slices.ContainsFunc(ours, func(at site) bool { return within(scope, at) }) &&
			slices.ContainsFunc(uses, func(at site) bool { return at.Source == use.Source && within(scope, at) && at.isImport() }) {
			continue
		}
		meaning := append(r.meaning(use), use)[0]
		theirs := r.declAt(meaning)
		switch {
		case r.sym.isAmong([]site{meaning}), r.isPairedWith(meaning):
		// Directly in a Python class body, the class's members are in scope.
		case theirs.isMember() && (language(use.Source) != python || meaning.Source != use.Source || !slices.ContainsFunc(ours, func(at site) bool {
			return o.around(at.at, func(d *decl) bool { return d.callable || d.isType() }) == theirs.parent
		})):
		case theirs.rank == rankIncidental && use.after() == ":":
		case theirs.rank == rankLocal && meaning.Source == use.Source &&
			!slices.ContainsFunc(ours, func(at site) bool { return within(o.around(meaning.at, isFunction), at) }):
		default:
			found = append(found, use)
		}
	}
	return found
}
