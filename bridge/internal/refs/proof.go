package refs

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// The verdict other is a claim, and needs proof. That a server resolved a site to
// another declaration is not always proof: this file holds the exceptions.

// reconsider returns the verdict on a site that the server resolved to another
// declaration, or false if that is proof.
func (s *Search) reconsider(at, target site) (Classification, bool) {
	possible := func(reason string) (Classification, bool) {
		return Classification{Verdict: format.Possible, Reason: reason}, true
	}
	own := s.Symbol.Site
	if provider, receives := s.receivers[target]; receives {
		return s.injected(provider)
	}
	if c, ok := s.throughCopy(at, target); ok {
		return c, true
	}
	if c, ok := s.throughLinker(target); ok {
		return c, true
	}
	if s.mayBeGenerated(target) {
		return Classification{Verdict: format.Possible, Reason: whyGenerated, Target: target}, true
	}
	if c, ok := s.throughTwin(target); ok {
		return c, true
	}
	isMember := s.Symbol.IsMember() || s.Symbol.Is(source.Property)
	switch {
	case own.Traits().OpenBases && s.mayShareOpenBase(target):
		return possible(whyUnlinked)
	case !isMember && s.isDescribedBy(target):
		return possible(whyDeclared)
	case !isMember && s.isInMock(at):
		return possible(whyMock)
	case !isMember || target.WholeFile || !at.Has(source.Member) && at != target:
	case hierarchy.MayMatch(s.a, own, target):
		return possible(whyStructural)
	case s.mayDescribe(target, own) || s.mayDescribe(own, target):
		return possible(whyDeclared)
	case hierarchy.MayFlowInto(s.a, target, own) || hierarchy.MayFlowInto(s.a, own, target):
		return possible(whyLiteral)
	case hierarchy.MayBeDouble(s.a, target, own) || hierarchy.MayBeDouble(s.a, own, target):
		return possible(whyDouble)
	case hierarchy.ShapesClassOf(s.a, target, own) || hierarchy.ShapesClassOf(s.a, own, target):
		return possible(whyMetaclass)
	case hierarchy.MayOverrideUnseen(s.a, target, own):
		return possible(whyUnlinked)
	case at.Syntax().KeysBeside(at.Offset) != nil && own.Syntax().Reflects && namesOwner(at, s.Symbol):
		return possible(whyLiteral)
	case s.hasGuessedReceiver(at), at != target && hierarchy.CanStandIn(s.a, own, target) && s.hasInferredReceiver(at):
		return possible(whyGuessed)
	}
	return Classification{}, false
}

// mayShareOpenBase reports whether a method may override the symbol, or the reverse, through a template's parameter.
func (s *Search) mayShareOpenBase(target site) bool {
	if !s.Symbol.Is(source.Method) || target.WholeFile || target.Ignored {
		return false
	}
	return slices.ContainsFunc(symbol.At(s.a, target).Sites, func(other site) bool {
		return hierarchy.MayOverrideUnseen(s.a, other, s.Symbol.Site) || hierarchy.MayOverrideUnseen(s.a, s.Symbol.Site, other)
	})
}

func namesOwner(at site, member *symbol.Symbol) bool {
	return member.Owner != "" && source.Words(at.Bytes(), member.Owner) != nil
}

func (s *Search) injected(provider site) (Classification, bool) {
	switch {
	case s.Symbol.IsAmong(provider):
		return Classification{Verdict: format.Reference}, true
	case s.RelatedDecls[provider]:
		return Classification{Verdict: format.Related, Target: provider}, true
	}
	return Classification{Verdict: format.Possible, Reason: whyInjected}, !provider.Exists()
}

// isInMock reports whether a key belongs to what a test puts in place of the symbol's module.
func (s *Search) isInMock(at site) bool {
	imported, ok := at.Syntax().ImportAt(at.Offset)
	return ok && imported.Mock && at.Syntax().KeysBeside(at.Offset) != nil && hierarchy.MayImport(imported.Module, s.Symbol.Site.Source)
}
