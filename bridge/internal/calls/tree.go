// Package calls answers who calls a symbol, or what it calls, as a tree.
package calls

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

type site = attempt.Site

const (
	// MaxDepth is the deepest call tree.
	MaxDepth = 5
	// maxExpanded bounds the functions whose calls one tree lists.
	maxExpanded = 150
)

// call is one edge of a call tree.
type call struct {
	at  site
	hit format.Hit
	// next is the declaration at the other end, if the tree can go on from it.
	next site
}

// Answer returns the callers or the callees of a symbol as a tree, depth first.
func Answer(a *attempt.Attempt, spec resolve.Spec, wantCallees bool, depth int) (*format.Answer, error) {
	answer := &format.Answer{Op: format.Calls, Subject: spec.Text, Direction: "callers"}
	var edges edgeFinder = callers
	if wantCallees {
		answer.Direction, edges = "callees", func(a *attempt.Attempt, sym *symbol.Symbol, _ bool) []call { return callees(a, sym) }
	}
	symbols, err := resolve.ForSearch(a, spec)
	if err != nil {
		return nil, err
	}
	if len(symbols) == 0 {
		answer.Suggestions = resolve.Suggest(a, spec)
	}
	if !refs.Affordable(a, symbols) {
		refs.OfferCandidates(a, answer, symbols)
		return answer, nil
	}
	for _, sym := range symbols {
		t := &tree{a: a, edges: edges, depth: depth, expanded: map[site]int{}, known: map[site][]call{}}
		t.grow(sym, nil)
		answer.Results = append(answer.Results, format.Result{Symbol: sym.Describe(), Hits: t.hits})
	}
	if !wantCallees {
		refs.MarkOverrides(a, answer, symbols)
	}
	return answer, nil
}

// edgeFinder returns the calls to or from a symbol.
type edgeFinder func(a *attempt.Attempt, sym *symbol.Symbol, isRoot bool) []call

type tree struct {
	a     *attempt.Attempt
	edges edgeFinder
	depth int
	// expanded is the shallowest level at which each function's calls are listed.
	expanded map[site]int
	known    map[site][]call
	hits     []format.Hit
}

func (t *tree) grow(sym *symbol.Symbol, above []*symbol.Symbol) {
	level := len(above) + 1
	if listed, ok := t.expanded[sym.Site]; ok && listed <= level {
		return
	}
	if _, ok := t.known[sym.Site]; !ok {
		if len(t.known) == maxExpanded {
			t.a.Gap("the tree is too large to follow everywhere; lower depth, or start further along", sym.Site.Path)
			return
		}
		t.known[sym.Site] = t.edges(t.a, sym, level == 1)
	}
	t.expanded[sym.Site] = level
	above = append(slices.Clip(above), sym)
	for _, c := range t.known[sym.Site] {
		h := c.hit
		h.Depth, h.Test = level, t.a.IsTest(h.Path)
		h.Cycle = symbol.AnyAmong(above, c.next)
		t.hits = append(t.hits, h)
		if level < t.depth && c.next.Exists() && !h.Cycle && h.Verdict != format.Possible {
			t.grow(symbol.At(t.a, c.next), above)
		}
	}
}
