package query

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// renaming is one rename being planned.
type renaming struct {
	// judgement merges the verdicts of all members.
	*judgement
	// members are the symbol and the relatives that must keep the same name.
	members  []*symbol
	old, new string
	// proposed is the servers' new text for each site that they would change.
	proposed map[site]string
	// reachable are the sites that must change although no server proposed it.
	reachable []site
	// chosen is the new text for each site that will change.
	chosen map[site]string
}

// Rename changes a symbol's name wherever it means that symbol.
func (q *Query) Rename(spec Spec, newName, mentions string, dryRun bool) (*format.Answer, error) {
	a := newEditAnswer(format.Rename, spec)
	sym, err := q.target(a, spec)
	if sym == nil {
		return a, err
	}
	newName = strings.TrimSpace(newName)
	if problem := invalidName(sym, newName); problem != "" {
		return decline(a, nil, "%s", problem)
	}
	r := &renaming{members: q.closure(sym), old: sym.name, new: newName, proposed: map[site]string{}, chosen: map[site]string{}}
	if reason := r.judgeMembers(q); reason != "" {
		q.notes = nil
		return decline(a, nil, "%s", reason)
	}
	if len(q.gaps) > 0 {
		return decline(a, r.hits(r.sites(format.Possible)), incompleteSearch)
	}
	if first, _ := utf8.DecodeRuneInString(newName); unicode.IsLower(first) && slices.ContainsFunc(r.certain(), site.isJSXTag) {
		return decline(a, nil, "%q is not a valid name: JSX would take it for an HTML element", newName)
	}
	if clashes := r.clashes(); len(clashes) > 0 {
		var hits []format.Hit
		for _, at := range clashes {
			hits = append(hits, q.placedHit(at, format.Other))
		}
		return decline(a, hits, "the name %s is already taken where %s is used", newName, sym.name)
	}
	if err := r.askServers(); err != nil {
		return decline(a, nil, "%s", strings.Join(strings.Fields(err.Error()), " "))
	}
	for _, member := range r.members {
		if member.site.Ignored && member.parent != nil && member.parent.kind == "interface" {
			q.note("the method no longer implements %s (%s), which matters if that is tested at run time", member.qualified(), member.site.Path)
		}
	}
	r.reconcile()
	inCode := len(r.chosen)
	r.chooseMentions(mentions)
	if len(q.gaps) > 0 {
		return decline(a, nil, incompleteSearch)
	}

	p := r.plan()
	left := slices.DeleteFunc(r.sites(), func(at site) bool {
		_, changed := r.chosen[at]
		return changed || !bytes.HasPrefix(at.Bytes()[at.at:], []byte(r.old)) || at.word() != r.old && r.rulings[at].verdict == format.Reference
	})
	order := []format.Verdict{format.Possible, format.Related, format.Reference, format.Mention, format.Other}
	slices.SortStableFunc(left, func(a, b site) int {
		return slices.Index(order, r.rulings[a].verdict) - slices.Index(order, r.rulings[b].verdict)
	})
	for _, at := range left {
		if ruled := r.rulings[at]; ruled.verdict == format.Reference {
			r.rulings[at] = ruling{verdict: ruled.verdict, why: "through a key or variable that keeps the old name"}
		}
	}
	a.Results[0].Hits = r.hits(left)
	a.Edit.Summary = fmt.Sprintf("renamed %s to %s: %d in code, %d in comments or strings", sym.qualified(), newName, inCode, len(r.chosen)-inCode)
	return q.carryOut(a, p, dryRun)
}

var identifier = regexp.MustCompile(`^[\pL_][\pL\p{Nd}\pM_]*$`)

func invalidName(sym *symbol, name string) string {
	lang := sym.language()
	plain := name
	if lang == typescript {
		plain = strings.ReplaceAll(name, "$", "_")
	}
	switch {
	case name == sym.name:
		return "the new name is the same as the old one"
	case !identifier.MatchString(plain) || len(name) > 200 || name == "_" && lang == golang:
		return fmt.Sprintf("%q is not a valid name", name)
	case slices.Contains(keywords[lang], name) && (lang != typescript || !sym.isMember()):
		return fmt.Sprintf("%q is not a valid name: it is a keyword", name)
	case isSpecial(sym), sym.site.word() == "default":
		return "the language gives the name " + sym.name + " its meaning"
	}
	return ""
}

// closure returns a symbol and every member that overrides or is overridden by
// one of those returned.
func (q *Query) closure(sym *symbol) []*symbol {
	members := []*symbol{sym}
	for i := 0; i < len(members); i++ {
		if members[i].site.Ignored {
			continue
		}
		for _, relative := range q.symbols(q.family(members[i]).all()) {
			if !anyAmong(members, relative.sites...) {
				members = append(members, relative)
			}
		}
	}
	return members
}

// judgeMembers returns a reason to decline, or "".
func (r *renaming) judgeMembers(q *Query) string {
	strength := []format.Verdict{format.Other, format.Mention, format.Possible, format.Related, format.Reference, format.Declaration}
	for i := 0; i < len(r.members); i++ {
		member := r.members[i]
		if member.site.Ignored && member.language() != golang {
			return fmt.Sprintf("it overrides, or shares a use with, %s, which is declared outside the workspace, at %s", member.qualified(), member.site)
		} else if member.site.Ignored {
			continue // Go methods match by accident; gopls refuses where the match is relied on.
		}
		// The verdicts of a base already cover its overrides and their uses.
		if r.judgement != nil && r.rulings[member.site].verdict == format.Related && member.language() == python && len(q.family(member).down) == 0 {
			continue
		}
		j := q.judge(member)
		if r.judgement == nil {
			r.judgement = j
		}
		for at, ruled := range j.rulings {
			if slices.Index(strength, ruled.verdict) > slices.Index(strength, r.rulings[at].verdict) {
				r.rulings[at] = ruled
			}
		}
		maps.Copy(r.listed, j.listed)
		r.joinUnions(j)
	}
	for at, ruled := range r.rulings {
		if ruled.verdict == format.Related && ruled.target.Ignored {
			if language(at.Source) != golang {
				return fmt.Sprintf("it is tied to a member that is declared outside the workspace, at %s", ruled.target)
			}
			r.rulings[at] = ruling{verdict: format.Other, target: ruled.target}
		}
	}
	return ""
}

// joinUnions adds the members that share a use with this one, as in "x.save()"
// where x is one of two types, or in an import with a fallback. Renaming only one would break that use.
func (r *renaming) joinUnions(j *judgement) {
	if j.sym.language() == golang || j.sym.language() == typescript && !j.sym.isMember() {
		return
	}
	uses := slices.DeleteFunc(j.sites(format.Reference, format.Related), func(at site) bool { return j.sym.isMember() && !at.dotted() || at.word() != r.old })
	targets := make([][]site, len(uses))
	each(uses, func(i int, at site) { targets[i] = r.definition(at) })
	for i, use := range uses {
		for _, target := range targets[i] {
			if len(targets[i]) == 1 || target.word() != r.old || anyAmong(r.members, target) || r.declAt(target).isMember() != j.sym.isMember() {
				continue
			}
			r.note("%s (%s) is renamed too, since %s may mean either", r.declAt(target).qualified(), target, use)
			for _, joined := range r.closure(r.symbolAt(target)) {
				if !anyAmong(r.members, joined.sites...) {
					r.members = append(r.members, joined)
				}
			}
		}
	}
}

func (r *renaming) certain() []site {
	return slices.DeleteFunc(r.sites(format.Declaration, format.Reference, format.Related), func(at site) bool { return at.word() != r.old })
}

// askServers collects the servers' own renames, and returns their objection, if any.
func (r *renaming) askServers() error {
	external := slices.ContainsFunc(r.members, func(m *symbol) bool { return m.site.Ignored && m.parent != nil && m.parent.kind == "interface" })
	for i, member := range r.members {
		if _, covered := r.proposed[member.site]; member.site.Ignored || i > 0 && member.language() != golang && (covered || member.language() != typescript) {
			continue
		}
		err := r.askServer(member.site)
		// gopls objects to one method of a family, not knowing that all will change.
		if err != nil && (len(r.members) == 1 || external && !r.blames(err) || !strings.Contains(err.Error(), "no longer assignable")) {
			return err
		}
	}
	// TypeScript stops at a re-export, but beyond it shorthands need its help too.
	r.reachable = r.unproposed()
	for _, at := range r.reachable {
		if _, known := r.proposed[at]; !known && language(at.Source) == typescript && at.mayBeShorthand() {
			if err := r.askServer(at); err != nil {
				return err
			}
		}
	}
	return nil
}

// blames reports whether an objection is about an interface that is renamed too.
func (r *renaming) blames(err error) bool {
	return slices.ContainsFunc(r.members, func(m *symbol) bool {
		return !m.site.Ignored && m.parent != nil && m.parent.kind == "interface" && lex.Words([]byte(err.Error()), m.owner) != nil
	})
}

func (r *renaming) askServer(at site) error {
	lease, err := r.server(at.Source)
	var edits []lspclient.TextEdit
	if err == nil {
		name := r.new
		if at.before() == "#" {
			name = "#" + name
		}
		edits, err = lease.Rename(r.ctx, servers.Document(at.Source), at.at, name)
	}
	if errors.Is(err, lspclient.ErrUnsupported) {
		return nil
	} else if errors.Is(err, lspclient.ErrDown) || r.ctx.Err() != nil {
		r.failed(at.Path, errors.Join(err, r.ctx.Err()))
	}
	for _, e := range edits {
		if s, ok := r.locate(lease, e.Location, r.old); ok && s.word() == r.old {
			if _, known := r.proposed[s]; !known {
				r.proposed[s] = e.NewText
			}
		}
	}
	return err
}

// reconcile takes the sites from the verdicts, and from the servers only how to
// spell a shorthand, and sites that references leave out.
func (r *renaming) reconcile() {
	keepsLocal := map[string]bool{}
	for at, proposal := range r.proposed {
		switch ruled := r.rulings[at].verdict; {
		case at.Ignored:
			r.note("%s is ignored, so it keeps the old name", at.Path)
		case proposal == r.new+": "+r.old && ruled != format.Other && ruled != format.Possible:
			keepsLocal[at.Path] = true
			r.chosen[at] = proposal
		case proposal == r.old+": "+r.new && ruled != format.Other && ruled != format.Possible:
			r.chosen[at] = proposal
		case language(at.Source) == golang && at.isCode() && r.sym.isType():
			r.chosen[at] = r.new // the name of an embedded field is its type's
		}
	}
	for _, at := range r.certain() {
		_, proposed := r.proposed[at]
		if _, done := r.chosen[at]; !done && (proposed || slices.Contains(r.reachable, at) && (at.dotted() || at.isImport() || !keepsLocal[at.Path])) {
			r.chosen[at] = r.new
		}
	}
	if r.sym.language() == golang && r.sym.isType() {
		r.followEmbeddedFields()
	}
}

// followEmbeddedFields covers the views that gopls's rename does not.
func (r *renaming) followEmbeddedFields() {
	for _, at := range r.sites(format.Other) {
		if target := r.rulings[at].target; target.Source != nil && r.chosen[target] != "" {
			r.chosen[at] = r.new
		}
	}
}

func (r *renaming) plan() *plan {
	either := regexp.MustCompile(`\b(` + regexp.QuoteMeta(r.old) + `|` + regexp.QuoteMeta(r.new) + `)\b`)
	p := &plan{reword: func(message string) string { return either.ReplaceAllLiteralString(message, r.new) }}
	for _, at := range slices.SortedFunc(maps.Keys(r.chosen), compareSites) {
		e := text.Edit{Start: at.at, End: at.at + len(r.old), Text: r.chosen[at]}
		if language(at.Source) == typescript && e.Text == r.new && at.isCode() {
			r.restoreShorthand(at, &e)
		}
		p.add(at.Source, e)
	}
	for _, at := range r.sites(format.Possible, format.Other, format.Reference) {
		if language(at.Source) == r.sym.language() && (r.rulings[at].verdict != format.Other || len(p.affected) < 50) {
			p.affected = append(p.affected, at.Source)
		}
	}
	return p
}
