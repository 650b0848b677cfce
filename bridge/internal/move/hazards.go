package move

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/implicit"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// This file lists the code that may behave differently after a move, though every import is right.

// reviewHazards is for code whose meaning depends on where it stands.
func (p *part) reviewHazards(f *lang.File, code source.Span, to string) {
	changesFolder := path.Dir(f.Path) != path.Dir(to)
	if p.folder != "" { // What lies around the code comes along.
		changesFolder = path.Dir(p.folder) != path.Dir(p.moved(p.folder))
	}
	for _, hazard := range f.Scope.Hazards {
		applies := hazard.OnlyFolder && changesFolder || !hazard.OnlyFolder && p.cargo.isCutOut(f.Path, hazard.Offset)
		if applies && code.Contains(hazard.Offset) {
			p.addReview(at(f, hazard.Offset), "%s", hazard.Reason)
		}
	}
	for _, text := range f.Syntax.TextsIn(code) {
		isImport := slices.ContainsFunc(f.Scope.Clauses, func(c *source.Clause) bool { return c.Touches(text.Span) })
		if text.Kind == source.String && !isImport && p.losesItsFile(strings.Trim(text.In(f.Src), "\"'`"), f.Path, to) {
			p.addReview(at(f, text.Start), "a path that may start from the folder that the code was in")
		}
	}
}

// losesItsFile reports whether a string is a path from a file's old folder, and not from its new one.
func (p *part) losesItsFile(text, from, to string) bool {
	named := path.Join(path.Dir(from), text)
	looksLikePath := strings.ContainsAny(text, "./") && strings.Trim(text, "./") != "" && !strings.HasPrefix(text, "/") || text == "testdata"
	return looksLikePath && named != "." && len(p.a.Snapshot.Under(named)) > 0 && path.Join(path.Dir(to), text) != p.moved(named)
}

// reviewUsers lists those that reach one of the cargo's names through its home, and through no import.
func (p *part) reviewUsers(name string) {
	c, search := p.cargo, p.search(name)
	isStillBound := slices.ContainsFunc(p.draft(c.source()).Imports(), func(b *source.Binding) bool {
		return b.Local == name && !b.TypesOnly
	})
	rewritten := p.followDottedName(name, isStillBound)
	word := p.moduleWord(c.source().Path)
	for _, item := range review.Occurrences(p.a, search, name) {
		namesHome := source.Words(item.Line(item.LineNumber()), word) != nil
		if (namesHome || item.Verdict == format.Reference) && !rewritten[item.Site] && !c.holds(item.Path, item.Offset) {
			p.review = append(p.review, review.Hits(p.a, []review.Item{item})...)
		}
	}
	for _, site := range search.Sites(format.Reference) {
		if site.Has(source.Write) && site.Has(source.Member) && isStillBound {
			p.addReview(place{site.Path, site.Offset}, "%s has its own import of %s, which this no longer replaces", c.source().Path, name)
		}
	}
	if !isStillBound {
		p.reviewImplicitUsers(search.Symbol)
		p.reviewLookups(name)
	}
	for _, site := range search.Sites(format.Mention) {
		if before := site.Bytes()[:site.Offset]; !rewritten[site] && bytes.HasSuffix(before, []byte(word+".")) {
			p.unchanged = append(p.unchanged, p.a.Hit(site, format.Mention))
		}
	}
}

// reviewLookups is for the code that stays behind and finds the home's names by strings.
func (p *part) reviewLookups(name string) {
	f := p.cargo.source()
	for _, hazard := range f.Scope.Hazards {
		if hazard.SeesAll && !p.cargo.holds(f.Path, hazard.Offset) {
			p.addReview(at(f, hazard.Offset), "looks up the names of this module, which no longer has %s", name)
		}
	}
}

// reviewImplicitUsers is for a symbol that no longer comes with its home.
func (p *part) reviewImplicitUsers(sym *symbol.Symbol) {
	to := p.draftAt(p.cargo.source(), sym.Site.Offset).Path
	staysTest := p.a.IsTest(sym.Site.Path) && p.a.IsTest(to) && !sym.Provides
	for _, user := range implicit.Users(p.a, sym, hierarchy.FamilyOf(p.a, sym)) {
		if !user.Entry || !staysTest {
			p.addReview(place{user.Path, user.Offset}, "%s, and it is no longer loaded with %s", user.Reason, p.cargo.home)
		}
	}
}

// reviewReplacements finds the tests that replace a name in the home, which the cargo no longer reads there.
func (p *part) reviewReplacements(users []*lang.File) {
	c := p.cargo
	for _, d := range c.decls {
		if d.Distinct && d.Callable && modules.IsTopLevel(d) {
			p.addReview(at(c.source(), d.At), "%s runs when its package is loaded, which is now another", d.Name)
		}
	}
	if p.traits.FolderModules {
		return
	}
	used := map[string]bool{}
	for _, use := range c.uses(c.pieces[0]) {
		used[use.Names[0].In(c.source().Src)] = true
	}
	for _, name := range c.names() {
		used[name] = true
	}
	for _, f := range users {
		for _, clause := range f.Scope.Clauses {
			if clause.Mock && p.before.Resolve(f.Path, clause.Module) == c.home {
				p.addReview(at(f, clause.Start), "a mock of %s, which no longer covers the moved code", c.home)
			}
		}
		for offset, name := range p.replacedAtHome(f) {
			if used[name] && !c.holds(f.Path, offset) {
				p.needed[boundName{c.source().Path, name}] = true
				p.addReview(at(f, offset), "may replace %s in %s, which the moved code no longer sees", name, c.home)
			}
		}
	}
	for _, where := range p.dottedNamesAtHome() {
		if name := where.Word(); used[name] && !c.has(name) {
			p.addReview(place{where.Path, where.Offset}, "may replace %s in %s, which the moved code no longer sees", name, c.home)
		}
	}
}

// replacedAtHome yields the name of each `home.name = …` and `f(home, "name")` in a file.
func (p *part) replacedAtHome(f *lang.File) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, use := range f.Scope.Uses {
			module, n := p.before.Reach(f, use)
			if module != p.cargo.home {
				continue
			}
			offset := -1
			if n+1 == len(use.Names) && f.Syntax.RoleAt(use.Names[n].Start).Has(source.Write) && !p.cargo.has(use.Names[n].In(f.Src)) {
				offset = use.Names[n].Start
			} else if comma := f.Syntax.NextCode(f.Src, use.Names[n-1].End); n == len(use.Names) && bytes.HasPrefix(f.Src[comma:], []byte(",")) {
				if text, isText := f.Syntax.TextAt(f.Syntax.NextCode(f.Src, comma+1)); isText {
					offset = text.Start + 1
				}
			}
			if offset >= 0 && !yield(offset, source.WordAt(f.Src, offset)) {
				return
			}
		}
	}
}
