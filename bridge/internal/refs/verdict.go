package refs

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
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
	whyUnresolved  = "not resolved, type or import unknown"
	whyUnverified  = "unverified text hits, no server judged them"
	whyStructural  = "through an interface that the class may match without naming it"
	whyIgnored     = "resolved to an ignored file that may be a built copy"
	whyVendored    = "resolved to what may be a copy of its file"
	whyInjected    = "a test framework may pass it by this name"
	whyLiteral     = "in an object that may be a value of its type"
	whyDouble      = "in a class that may stand in for its class"
	whyMock        = "in what a test puts in place of its module"
	whyUnlinked    = "a member that may override it, through a base that is not known"
	whyTwin        = "in the other file of its module, under another owner"
	whyDeclared    = "the declared type may describe it under another name"
	whyMetaclass   = "a member of a class that makes its class, or that its class makes"
	whyGuessed     = "on a value whose type is only guessed"
	whyMacro       = "in the body of a macro, which is not resolved"
	whyGenerated   = "declared through a macro, which may tie it to the symbol"
	whyConditional = "not resolved, in code that the build may leave out"
	whyVariant     = "not resolved, and may take its place in another build"
	whyLinked      = "through another declaration that may be linked to it"
	whyHole        = "in a string that a macro may fill in"
	whyBroken      = "not resolved, because of a syntax error"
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
	return !at.Language.CanSee(use, sym.ForRules()) || isOutOfScope(sym, at)
}

// isOutOfScope reports whether a site lies beyond the function that a local belongs to.
func isOutOfScope(sym *symbol.Symbol, at site) bool {
	isLocal := sym.Rank == source.Local && !sym.IsMember() && !sym.Is(source.Property, source.Package) && sym.Site.Syntax().Parsed
	if !isLocal || at.Has(source.ArgumentLabel) && symbol.CanBeNamed(sym.Site) {
		return false
	}
	function := sym.Parent
	isOutside := at.Source != sym.Site.Source || function != nil && function.Callable && !function.Contains(at.Offset)
	return isOutside || at.Has(source.Member|source.ArgumentLabel)
}

// mayHost reports whether files in another language can use a symbol. A lookup
// admits any language, since bindings and generated clients carry names across.
func mayHost(language string, sym *symbol.Symbol, editing bool) bool {
	hosts := sym.Traits().Hosts
	return (sym.Rank != source.Local || sym.IsMember()) && (!editing || hosts == nil || slices.Contains(hosts, language))
}

// lacksImport reports whether a site can only be a member of some object, while the
// symbol is top-level and the file imports nothing like its module. A distinctive
// name is never ruled out so.
func lacksImport(sym *symbol.Symbol, at site) bool {
	isTopLevel := sym.Owner == "" && !sym.IsMember() && sym.Rank == source.Named && !sym.Assigned
	if !isTopLevel || !at.Syntax().Parsed || at.Source == sym.Site.Source || !at.Has(source.Member) || strings.ToLower(sym.Name) != sym.Name || strings.Contains(sym.Name, "_") {
		return false
	}
	return !slices.ContainsFunc(at.Syntax().Imports, func(imported source.Import) bool {
		return strings.HasPrefix(imported.Module, ".") || slices.ContainsFunc(attempt.ModulePath(sym.Site.Source), func(part string) bool {
			return source.Words(at.Bytes()[imported.Start:imported.End], part) != nil
		})
	})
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
	// reconsider says when it is no proof that a site resolves to another declaration.
	reconsider func(at, target site) (Classification, bool)
	// moduleIsValue reports whether the symbol's module may be passed around as an object.
	moduleIsValue func() bool
}

func (s *Search) rules() rules {
	return rules{s.a, s.Symbol, s.RelatedDecls, s.Listed, s.reconsider, sync.OnceValue(s.moduleIsValue)}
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
	for _, target := range targets {
		if c, ok := r.reconsider(at, target); ok {
			return c
		}
	}
	if len(targets) == 1 && r.mayBeAttributeOf(at) {
		return Classification{Verdict: format.Possible, Reason: whyUnresolved}
	}
	return Classification{Verdict: format.Other, Target: target}
}

// mayBeAttributeOf reports whether a template's shorthand, such as {size}, may set the symbol as a prop.
func (r rules) mayBeAttributeOf(at site) bool {
	spelling, _ := at.Spelling()
	own := r.symbol.Site
	mayBeProp := r.symbol.IsMember() || r.symbol.Is(source.Property) || lang.HasTemplate(own.Language, own.Path) && own.Source != at.Source
	return spelling.Long != nil && at.Has(source.Shorthand) && mayBeProp
}

// unresolved classifies a site for which the server gave no declaration.
func (r rules) unresolved(at site) Classification {
	if c, ok := r.unbuilt(at); ok {
		return c
	}
	if c, ok := r.reconsider(at, at); ok && r.declaresAnother(at) {
		return c
	}
	if at.IsKeyword() || r.declaresAnother(at) {
		return Classification{Verdict: format.Other, Target: at}
	}
	if r.symbol.Traits().DuckTyped && !at.Syntax().Damaged() && lacksImport(r.symbol, at) && !r.moduleIsValue() {
		return Classification{Verdict: format.Other}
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
