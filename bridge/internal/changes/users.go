package changes

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file finds the users of changed symbols that the change did not touch.

// A search costs a server about as much as the files that spell the name. These bound their
// sum, for the symbols whose users may no longer compile and for the rest.
const (
	filesForSignatures = 400
	filesForBodies     = 60
)

// A budget counts files and not time, so that one change always gets the same answer.
type budget struct{ files int }

func (b *budget) allows(a *attempt.Attempt, language, name string) bool {
	cost := len(a.MatchesIn(language, name))
	if a.ChecksInProcess(language) {
		cost = cost/10 + 1
	}
	if cost > b.files || a.OutOfTime() {
		return false
	}
	b.files -= cost
	return true
}

func (r *reviewer) findUsers() {
	signatures, bodies := &budget{filesForSignatures}, &budget{filesForBodies}
	var unsearched []string
	for _, c := range r.symbols {
		if c.kind() == format.Added && c.now.decl().IsMember() && !c.isImplied {
			r.checkUsersOfOwner(c.now)
		}
		if c.old == nil || c.now == nil || c.now.decl().Is(source.Test) {
			continue
		}
		language, name := c.now.file.LanguageName(), soughtName(c.now.decl())
		mayBreak := c.hasNewSignature() || c.hasNewHome() && !c.now.decl().IsMember()
		if mayBreak {
			r.checkUsersOfOwner(c.now)
		}
		switch {
		case !mayBreak && (c.isImplied || !c.hasNewCode()):
		case c.isImplied:
			r.mustCheck = append(r.mustCheck, r.pathsWith(language, name)...)
		case mayBreak && signatures.allows(r.a, language, name), !mayBreak && bodies.allows(r.a, language, name):
			r.search(c, mayBreak)
		case mayBreak:
			unsearched, r.mustCheck = append(unsearched, c.now.name), append(r.mustCheck, r.pathsWith(language, name)...)
		}
	}
	if len(unsearched) > 0 {
		r.a.Gap("too many files to search for the users of every new signature; run refs on each", unsearched...)
	}
}

// soughtName is, for a constructor, that of its class.
func soughtName(d *source.Decl) string {
	if d.Constructs && d.Parent != nil {
		return d.Parent.Name
	}
	return d.Name
}

func (r *reviewer) pathsWith(language, name string) (paths []string) {
	for _, m := range r.a.MatchesIn(language, name) {
		paths = append(paths, m.Path)
	}
	return paths
}

// checkUsersOfOwner is for a member that is new or different. A type may then no longer fit
// an interface, and a call that makes one may lack an argument, where nothing spells the member.
func (r *reviewer) checkUsersOfOwner(member *version) {
	d := member.decl()
	if d.Owner == "" {
		return
	}
	paths := r.pathsWith(member.file.LanguageName(), attempt.Last(strings.Split(d.Owner, ".")))
	if d.Abstract || !d.Callable && !isSetInFunction(member.file, d) {
		r.mustCheck = append(r.mustCheck, paths...)
	} else {
		r.mayCheck = append(r.mayCheck, paths...)
	}
}

// search has every file checked that may use a symbol whose users may break.
func (r *reviewer) search(c *symbolChange, mayBreak bool) {
	at, d := c.now.site(), c.now.decl()
	if d.Constructs && d.Parent != nil {
		at = at.Moved(d.Parent.At)
	}
	search := refs.Find(r.a, symbol.At(r.a, at))
	c.isSearched, c.others = !r.a.OutOfTime() && len(search.Sites(format.Unchecked)) == 0, map[site]bool{}
	for _, other := range search.Sites(format.Other) {
		c.others[other] = !d.Constructs
	}
	if mayBreak {
		for _, s := range attempt.SourcesOf(search.Sites(format.Reference, format.Related, format.Possible, format.Unchecked)) {
			r.mustCheck = append(r.mustCheck, s.Path)
		}
	}
	var untouched []site
	for _, use := range search.Sites(format.Reference, format.Related, format.Possible) {
		isOverride := search.RelatedDecls[use]
		switch {
		case !use.IsCode(), use.Has(source.Imported) && !c.hasNewHome(), isOverride && !c.hasNewSignature():
		case d.Constructs && !use.Has(source.Call) && !isBase(use):
		case !c.hasNewCode() && search.Verdicts[use].Verdict != format.Possible: // It only moved, and this use still finds it.
		case r.isTouched(use):
			c.touched++
		default:
			untouched = append(untouched, use)
			if search.Verdicts[use].Verdict != format.Possible {
				r.mayCheck = append(r.mayCheck, use.Path)
			}
		}
	}
	c.users = search.RatedHits(untouched, review.Unlikely)
	c.untouched = untouched
}

func isBase(at site) bool {
	class := at.Syntax().Outline.Around(at.Offset, (*source.Decl).IsType)
	return class != nil && slices.Contains(class.Bases, at.Offset)
}

// isTouched reports whether a use is new, or is written differently now.
func (r *reviewer) isTouched(use site) bool {
	i := slices.IndexFunc(r.files, func(f *changedFile) bool { return f.path == use.Path })
	if i < 0 {
		return false
	}
	old, span := r.files[i].old, source.Span{}
	if old != nil {
		span.End = len(old.Bytes())
	}
	// The same line may stand elsewhere in the file, so only the symbol around it is compared.
	for _, c := range r.symbols {
		if c.now == nil || c.now.file != use.Source || len(c.now.decls) > 1 || !c.now.decl().Contains(use.Offset) || isSetInFunction(use.Source, c.now.decl()) {
			continue
		}
		if old = nil; c.old != nil {
			old, span = c.old.file, source.Span{Start: c.old.decl().Start, End: c.old.decls[len(c.old.decls)-1].End}
		}
	}
	type key struct {
		*workspace.Source
		source.Span
	}
	return old == nil || !strings.Contains(attempt.Remember(r.a, key{old, span}, func() string { return squeezed(codeOf(old, span, nil)) }), useAt(use))
}
