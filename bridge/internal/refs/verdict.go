package refs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file holds the rules that turn what is known of a site into a verdict.
// They send no request themselves.

// The reasons for the verdict possible.
const (
	whyUnresolved = "not resolved, type or import unknown"
	whyUnverified = "unverified text hits, no server judged them"
	whyStructural = "through an interface that the class may match without naming it"
	whyIgnored    = "resolved to an ignored file that may be a built copy"
	whyBroken     = "not resolved, because of a syntax error"
)

// cannotMean is true where syntax alone shows that a name in code is not the symbol.
func cannotMean(sym *symbol.Symbol, at site, name string) bool {
	if at.LanguageName() != sym.Language() || !at.IsWhole(name) {
		return true
	}
	use := at.Use()
	if at.Syntax().MayMisread(at.Bytes(), at.Offset) {
		use.Role = source.Member // A misread name gets the role that sees the most.
	}
	return !at.Language.CanSee(use, sym.ForRules())
}

// facts are what the rules need to know beyond a site's own syntax.
type facts interface {
	DeclAt(site) *source.Decl
	View(*workspace.Source) servers.View
	// GapIfBroken reports whether a file has a syntax error.
	GapIfBroken(*workspace.Source) bool
}

type rules struct {
	facts
	symbol               *symbol.Symbol
	relatedDecls, listed map[site]bool
	// mayMatch tests for a member of an interface that the symbol may stand in for.
	mayMatch      func(member site) bool
	isBuildOutput func(site) bool
}

func (s *Search) rules() rules {
	return rules{s.a, s.Symbol, s.RelatedDecls, s.Listed, hierarchy.StructuralMatch(s.a, s.Symbol), s.isBuildOutput}
}

func (s *Search) isBuildOutput(at site) bool {
	_, inside := s.a.Workspace.Rel(at.Abs())
	return at.Ignored && inside && !s.a.Snapshot.InDependency(at.Path)
}

// resolved classifies a site by the declarations that the server gave for it.
func (r rules) resolved(at site, targets []site) Classification {
	target := targets[0]
	// A require() leads to the key of "module.exports = {f}".
	throughKey := len(targets) == 1 && r.listed[target] && at.Has(source.Imported)
	if r.symbol.IsAmong(targets...) || throughKey {
		return Classification{Verdict: format.Reference}
	}
	if i := slices.IndexFunc(targets, func(t site) bool { return r.relatedDecls[t] }); i >= 0 {
		return Classification{Verdict: format.Related, Target: targets[i]}
	}
	if r.isBuildOutput(target) && !r.symbol.Site.Ignored {
		return Classification{Verdict: format.Possible, Reason: whyIgnored}
	}
	if at.Has(source.Member) && r.mayMatch(target) {
		return Classification{Verdict: format.Possible, Reason: whyStructural}
	}
	if reason := r.injection(at, target); reason != "" {
		return Classification{Verdict: format.Possible, Reason: reason}
	}
	return Classification{Verdict: format.Other, Target: target}
}

// injection returns why a framework may put the symbol into another binding, or "".
func (r rules) injection(at, binding site) string {
	injector, ok := at.Language.(lang.Injector)
	if !ok || binding.Source != at.Source {
		return ""
	}
	use := binding.Use()
	if !binding.Syntax().Parsed { // Any binding may be a parameter.
		use.Role |= source.Parameter
	}
	return injector.Injects(r.symbol.ForRules(), use)
}

// unresolved classifies a site for which the server gave no declaration.
func (r rules) unresolved(at site) Classification {
	if at.IsKeyword() || r.declaresAnother(at) {
		return Classification{Verdict: format.Other, Target: at}
	}
	// An error in the declaring file may hide the declaration from the server.
	if r.GapIfBroken(at.Source) || r.GapIfBroken(r.symbol.Site.Source) {
		return Classification{Verdict: format.Possible, Reason: whyBroken}
	}
	if view := r.View(at.Source); view.Loose || !view.IsDefault() {
		return Classification{Verdict: format.Possible, Reason: strings.TrimSpace(fmt.Sprint("not resolved, outside the default build ", view.Variant))}
	}
	return Classification{Verdict: format.Possible, Reason: whyUnresolved}
}

// declaresAnother is false of a name that may use one symbol while it declares
// another, as a shorthand or an embedded field does.
func (r rules) declaresAnother(at site) bool {
	if at.Syntax().Parsed && (!at.Has(source.Declares) || at.Has(source.Shorthand)) {
		return false
	}
	d := r.DeclAt(at)
	if at.Syntax().Parsed {
		return !d.Is(source.Field) || d.Rank != source.Incidental
	}
	return d.Callable || d.IsType()
}
