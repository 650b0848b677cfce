package query

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"path"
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
	whyStructural = "through an interface that the class may match without naming it"
	whyFixture    = "a parameter that pytest may fill with this fixture"
	whyIgnored    = "resolved to an ignored file that may be a built copy"
)

// fewUses is how many occurrences are worth outlining before it is known which matter.
const fewUses = 40

// definitionsPerSearch is about how many definition requests cost as much as one
// references request.
const definitionsPerSearch = 30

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
	kin map[site]bool
	// listed are the sites that a references request returned.
	listed  map[site]bool
	rulings map[site]ruling
	// structural tests for a member that the symbol may stand in for.
	structural func(site) bool
}

func (j *judgement) sites(verdicts ...format.Verdict) []site {
	sites := slices.SortedFunc(maps.Keys(j.rulings), compareSites)
	return slices.DeleteFunc(sites, func(s site) bool { return len(verdicts) > 0 && !slices.Contains(verdicts, j.rulings[s].verdict) })
}

// judge settles declaration, reference and related with no regard to time, and
// only then spends what is left of JudgeTime on the rest.
func (q *Query) judge(sym *symbol) *judgement {
	j := &judgement{Query: q, sym: sym, kin: map[site]bool{}, listed: map[site]bool{}, structural: q.mayMatch(sym), rulings: map[site]ruling{}}
	q.openAll(sym.language(), sym.name)
	// What will be needed later is asked for meanwhile. Whatever goes wrong with
	// it does so again then.
	var ahead sync.WaitGroup
	if sym.language() == golang && sym.kind == "method" {
		ahead.Go(func() { _ = recovered(func() { q.implementations(sym.site) }) })
	}
	if uses := q.codeSites(sym.language(), sym.name); len(uses) <= fewUses {
		ahead.Go(func() { _ = recovered(func() { q.prefetchOutlines(uses) }) })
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
	usesOfKin := sym.language() != golang && sym.language() != typescript && len(j.kin) > 0 || len(j.family.beside) > 0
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
	// A require() leads to the key of "module.exports = {f}".
	if j.sym.isAmong(targets) || len(targets) == 1 && j.listed[targets[0]] && at.isImport() {
		return ruling{verdict: format.Reference}
	}
	if i := slices.IndexFunc(targets, func(t site) bool { return j.kin[t] }); i >= 0 {
		return ruling{verdict: format.Related, target: targets[i]}
	}
	if len(targets) > 0 {
		if j.isBuildOutput(targets[0]) && !j.sym.site.Ignored {
			return ruling{verdict: format.Possible, why: whyIgnored}
		}
		if at.dotted() && j.structural(targets[0]) {
			return ruling{verdict: format.Possible, why: whyStructural}
		}
		if targets[0].Source == at.Source && !targets[0].dotted() && j.isFixture() && targets[0].before() != "def" {
			return ruling{verdict: format.Possible, why: whyFixture}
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

// isFixture reports a pytest fixture, which tests receive by the name of a parameter.
func (j *judgement) isFixture() bool {
	at := j.sym.site
	return j.sym.language() == python && j.sym.callable && bytes.Contains(at.Lex().Mask[min(j.sym.start, at.at):at.at], []byte("fixture"))
}

func (q *Query) isBuildOutput(s site) bool {
	_, inside := q.Workspace.Rel(s.Abs())
	return s.Ignored && inside && !strings.Contains(s.Path, "node_modules/") &&
		!slices.ContainsFunc(q.snapshot.Dependencies, func(dir string) bool { return strings.HasPrefix(s.Path, dir+"/") })
}
