package query

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient"
)

// The reasons for the verdict possible.
const (
	whyUnresolved = "not resolved, type or import unknown"
	whyUnverified = "unverified text hits, no server judged them"
	whyIgnored    = "resolved to an ignored file that may be a built copy"
)

// definitionsPerSearch is about how many definition requests cost as much as one
// references request.
const definitionsPerSearch = 30

var importsFolder = regexp.MustCompile(`["'][./]+(index(\.\w+)?)?["']`)

var (
	declarationRequest request = (*lspclient.Client).Declaration
	referencesRequest  request = (*lspclient.Client).References
)

// ruling is the verdict on one site.
type ruling struct {
	verdict format.Verdict
	why     string
	// target is what the site resolves to, if that was asked and is not the symbol.
	target site
}

// judgement is the verdicts for one symbol: exactly one for each occurrence of
// its name, and one for each use of an alias.
type judgement struct {
	*Query
	sym    *symbol
	family family
	// kin are the declarations whose uses are related.
	kin     map[site]bool
	rulings map[site]ruling
}

func (j *judgement) sites(verdicts ...format.Verdict) []site {
	sites := slices.SortedFunc(maps.Keys(j.rulings), compareSites)
	return slices.DeleteFunc(sites, func(s site) bool { return len(verdicts) > 0 && !slices.Contains(verdicts, j.rulings[s].verdict) })
}

// judge settles declaration, reference and related with no regard to time, and
// only then spends what is left of JudgeTime on the rest.
func (q *Query) judge(sym *symbol) *judgement {
	j := &judgement{Query: q, sym: sym, kin: map[site]bool{}, rulings: map[site]ruling{}}
	q.openAll(sym.language(), sym.name)
	var ahead sync.WaitGroup
	if sym.language() == golang && sym.kind == "method" {
		ahead.Go(func() { q.implementations(sym.site) }) // gopls works on both at once
	}
	references, searched := j.references(sym)
	ahead.Wait()
	j.family = q.family(sym)
	for _, member := range q.symbols(j.family.all()) {
		for _, at := range member.sites {
			j.kin[at] = true
		}
	}
	j.ruleOnReferences(references)
	for _, at := range sym.sites {
		if j.rulings[at] = (ruling{verdict: format.Reference}); sym.declares(at) {
			j.rulings[at] = ruling{verdict: format.Declaration}
		}
	}
	for at := range j.kin {
		if !at.Ignored && !slices.Contains(sym.sites, at) {
			j.rulings[at] = ruling{verdict: format.Related, target: at}
		}
	}

	open := j.ruleLexically()
	usesOfKin := sym.language() != golang && sym.language() != typescript && len(j.kin) > 0
	if usesOfKin && searched && len(open) > definitionsPerSearch*len(j.family.all()) {
		usesOfKin = !j.searchKin()
	}
	home := q.view(sym.origin().Source)
	var must, may []site
	for _, at := range open {
		if _, done := j.rulings[at]; done {
			continue
		}
		if !searched || usesOfKin || q.view(at.Source) != home {
			must = append(must, at)
		} else {
			may = append(may, at)
		}
	}
	j.startVariants(must)
	j.ruleByDefinition(q.ctx, must)
	j.ruleWithinCap(may)
	j.followAliases()
	return j
}

// origin is where to ask for references: servers search the workspace only from inside it.
func (s *symbol) origin() site {
	if (s.site.Outside || s.kind == "module") && s.use.Source != nil {
		return s.use
	}
	return s.site
}

// references returns the server's references, and whether they can be relied
// on for the symbol's own view.
func (j *judgement) references(sym *symbol) ([]site, bool) {
	origin := sym.origin()
	home := j.view(origin.Source)
	lease, err := j.server(origin.Source)
	if err != nil || lease.Profile().PartialReferences || home.Loose || sym.kind == "module" || sym.kind == "package" {
		return nil, false
	}
	opened := map[string]bool{sym.name: true}
	for {
		found, err := j.ask(j.ctx, "", referencesRequest, origin)
		if err != nil {
			return nil, false // the definition requests that follow will report it
		}
		if sym.language() == typescript {
			// A type and a value of one name are searched apart, and a search
			// from an import is partial.
			for _, at := range sym.sites {
				if at != origin && (!slices.Contains(found, at) || at == sym.site || j.declAt(at).kind != sym.kind) {
					more, err := j.ask(j.ctx, "", referencesRequest, at)
					if found = append(found, more...); err != nil {
						return nil, false
					}
				}
			}
			if j.openImporters(append(found, sym.site), opened) {
				continue
			}
		}
		// A server that knows the symbol returns at least the place asked about.
		return slices.DeleteFunc(found, func(s site) bool { return !s.Outside && j.view(s.Source) != home }), len(found) > 0
	}
}

// openImporters opens the files that may use the symbol under another name, and
// reports whether there were any.
func (j *judgement) openImporters(references []site, opened map[string]bool) bool {
	more := false
	for _, at := range references {
		names := []string{at.word()}
		if at.isKeyword() || at.word() == "constructor" {
			names = nil
		}
		if !at.Outside && (at.word() == "default" || at.isDefaultExport()) {
			names = append(names, lastOf(modulePath(at.Path)))
			for _, sibling := range j.snapshot.Under(path.Dir(at.Path)) { // from "." or ".."
				if strings.HasPrefix(path.Base(at.Path), "index.") && !opened[sibling.Path] && !sibling.Ignored && sibling.Syntax != nil && sibling.Syntax.Language == typescript {
					if s := j.load(sibling); s != nil && importsFolder.Match(s.Bytes()) {
						_, _ = j.server(s) // a failure shows in the request that follows
						opened[sibling.Path], more = true, true
					}
				}
			}
		}
		for _, name := range names {
			if name != "" && !opened[name] {
				opened[name], more = true, true
				j.openAll(typescript, name)
			}
		}
	}
	return more
}

// ruleOnReferences separates the symbol's own uses from its relatives', which
// gopls and TypeScript return mixed.
func (j *judgement) ruleOnReferences(references []site) {
	mixed := len(j.kin) > 0 && j.sym.language() != python
	if j.sym.language() == typescript && j.sym.isMember() {
		for _, at := range references {
			if at.word() != j.sym.name || slices.Contains(j.sym.sites, at) || !at.mayDeclare() {
				continue
			}
			if at.Outside {
				j.kin[at], mixed = true, true
			} else if d := j.outline(at.Source).at(at.at); d != nil && (d.parent.isType() || d.kind == "method") {
				j.kin[at], mixed = true, true
			}
		}
	}
	references = slices.DeleteFunc(references, func(s site) bool {
		return s.Ignored || s.word() == "" || s.word() != j.sym.name && (s.isKeyword() || s.word() == "constructor")
	})
	targets := make([][]site, len(references))
	if mixed {
		each(references, func(i int, at site) { targets[i] = j.definition(at) })
	}
	for i, at := range references {
		j.rulings[at] = ruling{verdict: format.Reference}
		if k := slices.IndexFunc(targets[i], func(t site) bool { return j.kin[t] }); k >= 0 && !j.sym.isAmong(targets[i]) {
			j.rulings[at] = ruling{verdict: format.Related, target: targets[i][k]}
		}
	}
}

// searchKin finds the uses of each relative, and reports whether that worked.
func (j *judgement) searchKin() bool {
	for _, member := range j.symbols(j.family.all()) {
		uses, searched := j.references(member)
		if !searched {
			return false
		}
		for _, at := range uses {
			if _, done := j.rulings[at]; !done && !at.Ignored {
				j.rulings[at] = ruling{verdict: format.Related, target: member.site}
			}
		}
	}
	return true
}

// ruleLexically settles the occurrences that need no server, and returns the rest.
func (j *judgement) ruleLexically() (open []site) {
	unavailable := map[string]error{}
	for _, name := range slices.Compact([]string{j.sym.name, j.sym.asked}) {
		for _, m := range j.matches(name) {
			lang := language(m.Source)
			if _, asked := unavailable[lang]; !asked && lang != "" && lang != j.sym.language() {
				unavailable[lang] = j.Servers.Available(j.ctx, lang)
			}
			for _, offset := range m.Offsets {
				at := site{m.Source, offset}
				if _, done := j.rulings[at]; done {
					continue
				}
				switch {
				case !at.isCode():
					j.rulings[at] = ruling{verdict: format.Mention}
				case unavailable[lang] != nil:
					j.failed(at.Path, unavailable[lang])
					j.rulings[at] = ruling{verdict: format.Possible, why: whyUnverified}
				case lang != j.sym.language(), !at.isWhole(name), cannotSee(j.sym, at):
					j.rulings[at] = ruling{verdict: format.Other}
				default:
					open = append(open, at)
				}
			}
		}
	}
	return open
}

// cannotSee knows where the rules of a language put a symbol out of reach.
func cannotSee(sym *symbol, at site) bool {
	elsewhere := at.Source != sym.site.Source
	switch sym.language() {
	case golang:
		if sym.site.Outside || sym.kind == "package" {
			return false
		}
		return sym.rank == rankLocal && elsewhere && sym.kind != "field" ||
			path.Dir(at.Path) != path.Dir(sym.site.Path) && !token.IsExported(sym.name)
	case python:
		if at.isKeywordArgument() {
			return sym.callable || sym.isType()
		}
		return elsewhere && (sym.rank == rankLocal || sym.kind == "method" && !at.dotted())
	}
	return false
}

// startVariants takes the build configurations in a fixed order, since only the
// first few get a server.
func (j *judgement) startVariants(sites []site) {
	for _, at := range sites {
		if view := j.view(at.Source); view.Variant != (servers.Variant{}) {
			_, _ = j.lease(golang, view.Variant) // each request reports a failure for its own file
		}
	}
}

func (j *judgement) ruleWithinCap(sites []site) {
	if j.JudgeTime < 0 {
		j.ruleByDefinition(j.ctx, sites)
		return
	}
	// Likely first: written as this kind of symbol is, and near it.
	unlikeliness := func(at site) int {
		n := 0
		for _, against := range []bool{at.dotted() != j.sym.isMember(), at.isCall() != j.sym.callable, isMinified(at.Source), path.Dir(at.Path) != path.Dir(j.sym.site.Path)} {
			if n *= 2; against {
				n++
			}
		}
		return n
	}
	order := make(map[site]int, len(sites))
	for _, at := range sites {
		order[at] = unlikeliness(at)
	}
	slices.SortStableFunc(sites, func(a, b site) int { return order[a] - order[b] })
	began := time.Now()
	capped, cancel := context.WithTimeout(j.ctx, j.JudgeTime)
	defer cancel()
	j.ruleByDefinition(capped, sites)
	j.JudgeTime = max(j.JudgeTime-time.Since(began), 0)
}

func (j *judgement) ruleByDefinition(ctx context.Context, sites []site) {
	rulings := make([]ruling, len(sites))
	each(sites, func(i int, at site) { rulings[i] = j.ruleOn(ctx, at) })
	for i, at := range sites {
		j.rulings[at] = rulings[i]
		j.variable = j.variable || rulings[i].verdict == format.Unchecked
	}
}

func (j *judgement) ruleOn(ctx context.Context, at site) ruling {
	targets, err := j.tryDefinition(ctx, at)
	if errors.Is(err, context.DeadlineExceeded) && ctx != j.ctx {
		return ruling{verdict: format.Unchecked}
	} else if err != nil {
		j.failed(at.Path, err)
		return ruling{verdict: format.Possible, why: whyUnverified}
	}
	if j.sym.isAmong(targets) {
		return ruling{verdict: format.Reference}
	}
	if i := slices.IndexFunc(targets, func(t site) bool { return j.kin[t] }); i >= 0 {
		return ruling{verdict: format.Related, target: targets[i]}
	}
	if len(targets) > 0 {
		if j.isBuildOutput(targets[0]) && !j.sym.site.Ignored {
			return ruling{verdict: format.Possible, why: whyIgnored}
		}
		return ruling{verdict: format.Other, target: targets[0]}
	}
	if o, _ := j.tryOutline(at.Source); o.at(at.at) != nil && at.after() != "}" && at.after() != "," || at.isKeyword() {
		return ruling{verdict: format.Other, target: at}
	}
	if view := j.view(at.Source); view.Loose || view.Variant != (servers.Variant{}) {
		return ruling{verdict: format.Possible, why: strings.TrimSpace(fmt.Sprint("not resolved, outside the default build ", view.Variant))}
	}
	return ruling{verdict: format.Possible, why: whyUnresolved}
}

func (q *Query) isBuildOutput(s site) bool {
	_, inside := q.Workspace.Rel(s.Abs())
	return s.Ignored && inside && !strings.Contains(s.Path, "node_modules/") &&
		!slices.ContainsFunc(q.snapshot.Dependencies, func(dir string) bool { return strings.HasPrefix(s.Path, dir+"/") })
}

// followAliases adds the uses of "g" after "import f as g", which only the
// TypeScript servers return by themselves.
func (j *judgement) followAliases() {
	if j.sym.language() == typescript || j.sym.language() == golang {
		return
	}
	followed := map[string]bool{j.sym.name: true}
	for queue := j.sites(format.Reference); len(queue) > 0; queue = queue[1:] {
		alias, ok := queue[0].alias()
		if !ok || followed[alias.word()] {
			continue
		}
		followed[alias.word()] = true
		uses := j.codeSites(j.sym.language(), alias.word())
		// A common alias is worth resolving only in files that import it.
		imports := map[string]bool{}
		for _, use := range uses {
			imports[use.Path] = imports[use.Path] || use.isImport() || bytes.Contains(use.Lex().Mask, []byte("import *"))
		}
		uses = slices.DeleteFunc(uses, func(use site) bool { return !imports[use.Path] && !use.dotted() })
		targets := make([][]site, len(uses))
		each(uses, func(i int, use site) { targets[i] = j.definition(use) })
		for i, use := range uses {
			if use == alias || j.sym.isAmong(targets[i]) {
				j.rulings[use] = ruling{verdict: format.Reference}
				queue = append(queue, use)
			}
		}
	}
}
