package refs

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// This file is for the languages with macros, and with code that a build leaves out.
// A server resolves little in either.

// unbuilt returns the verdict on an unresolved site, or false if macros are not the cause.
func (r rules) unbuilt(at site) (Classification, bool) {
	if !at.Traits().Macros || !at.Syntax().Parsed || at.IsKeyword() {
		return Classification{}, false
	}
	possible := func(reason string) (Classification, bool) {
		return Classification{Verdict: format.Possible, Reason: reason}, true
	}
	switch {
	case r.declaresAnother(at) && mayBeVariant(r.DeclAt(at), r.symbol.Decl):
		return possible(whyVariant)
	case r.declaresAnother(at):
		return Classification{}, false
	case at.Syntax().IsIn(source.MacroBody, at.Offset):
		return possible(whyMacro)
	case at.Syntax().IsIn(source.Conditional, at.Offset):
		return possible(whyConditional)
	}
	return Classification{}, false
}

// mayBeVariant reports whether a declaration may take a symbol's place in another build, or override it there.
func mayBeVariant(d, sym *source.Decl) bool {
	mayOverride := d.Parent.IsType() && len(d.Parent.Bases) > 0 && sym.Parent.IsType() && d.Callable == sym.Callable
	isOtherMember := d.IsMember() && d.Callable != sym.Callable
	return d.Rank == source.Named && sym.Rank == source.Named && (d.Owner == sym.Owner && !isOtherMember || mayOverride)
}

// throughLinker is for a target that only declares something, and leaves it to the linker to find the definition.
func (s *Search) throughLinker(target site) (Classification, bool) {
	sym := s.Symbol
	if !sym.Global {
		return Classification{}, false
	}
	possible := Classification{Verdict: format.Possible, Reason: whyLinked}
	if target.Word() != sym.Name { // A macro may have pasted the name together there.
		return possible, !target.Ignored && !target.WholeFile && !target.Has(source.Declares)
	}
	if !target.Has(source.Declares) && !target.Outside { // "struct T *p" declares T, and so may a macro.
		if target.Has(source.OnlyType) && sym.IsType() && s.isOnlyDeclaration() {
			return Classification{Verdict: format.Reference}, true
		}
		return possible, true
	}
	other := symbol.Declared{Site: target, Decl: s.a.DeclAt(target)}
	if !other.Global || !symbol.IsSpelledAlike(other, symbol.Declared{Site: sym.Site, Decl: sym.Decl}) {
		return Classification{}, false
	}
	return possible, !s.isDefined(sym.Site) || !s.isDefined(target)
}

type definedKey struct{ site }

func (s *Search) isDefined(declaration site) bool {
	return attempt.Remember(s.a, definedKey{declaration}, func() bool {
		return slices.ContainsFunc(symbol.At(s.a, declaration).Sites, func(at site) bool { return !s.a.DeclAt(at).Secondary })
	})
}

// settleUnbuilt takes a name in a macro, or in code that is left out, for a reference
// where it can have no other meaning. A member's name always can, after a dot.
func (s *Search) settleUnbuilt() {
	sym := s.Symbol
	open := attempt.Keep(s.Sites(format.Possible), func(at site) bool {
		return s.Verdicts[at].Reason == whyMacro || s.Verdicts[at].Reason == whyConditional
	})
	if len(open) == 0 || sym.Rank != source.Named || sym.Site.Ignored || s.hasRival() {
		return
	}
	// What only some builds declare may stand in for a library's symbol of the name.
	isFallback := slices.ContainsFunc(sym.Sites, func(at site) bool { return at.Syntax().IsIn(source.Conditional, at.Offset) })
	users := attempt.SourcesOf(s.Sites(format.Declaration, format.Reference))
	for _, at := range open {
		isInSight := slices.Contains(users, at.Source) || sym.Global && includesDeclaration(at, sym)
		isBare := !at.Has(source.Member|source.Key|source.Shorthand) && (!sym.IsMember() || sym.Is(source.EnumMember))
		if !isFallback && (isBare && isInSight || isQualifiedBy(at, sym)) {
			s.Verdicts[at] = Classification{Verdict: format.Reference}
		}
	}
}

// includesDeclaration reports whether a site's file includes one that declares a symbol.
func includesDeclaration(at site, sym *symbol.Symbol) bool {
	return slices.ContainsFunc(at.Syntax().Imports, func(imported source.Import) bool {
		return slices.ContainsFunc(sym.Sites, func(own site) bool { return path.Base(own.Path) == path.Base(imported.Module) })
	})
}

// hasRival reports whether the name has another meaning in the workspace, as a local or a library's too.
func (s *Search) hasRival() bool {
	return slices.ContainsFunc(s.Sites(), func(at site) bool {
		c := s.Verdicts[at]
		isSameKind := c.Target.Exists() && (s.Symbol.IsMember() || !s.a.DeclAt(c.Target).Is(source.Field))
		return c.Verdict == format.Other && isSameKind || c.Reason == whyVariant || c.Reason == whyLinked
	})
}

// isQualifiedBy recognises "Owner::name" and "module::name".
func isQualifiedBy(at site, sym *symbol.Symbol) bool {
	before, isQualified := bytes.CutSuffix(at.Bytes()[:at.Offset], []byte("::"))
	start, _ := source.NameAt(before, len(before))
	qualifiers := strings.Split(sym.Owner, ".")
	if !sym.IsMember() {
		qualifiers = append(qualifiers, attempt.ModulePath(sym.Site.Source)...)
	}
	return isQualified && start < len(before) && slices.Contains(qualifiers, string(before[start:]))
}

// HasOtherQualifier recognises "io::name", where none of some symbols belongs to io.
func HasOtherQualifier(at attempt.Site, symbols []*symbol.Symbol) bool {
	before := at.Bytes()[:at.Offset]
	isRelative := bytes.HasSuffix(before, []byte("Self::")) || bytes.HasSuffix(before, []byte("self::"))
	isOwn := slices.ContainsFunc(symbols, func(sym *symbol.Symbol) bool { return isQualifiedBy(at, sym) })
	return bytes.HasSuffix(before, []byte("::")) && !isRelative && !isOwn
}

// classifyHoles asks about each name in a string that a macro may fill in.
func (s *Search) classifyHoles() {
	holes := attempt.Keep(s.Sites(format.Mention), func(at site) bool {
		quoted, _ := at.Syntax().QuotedNameAt(at.Offset)
		return quoted.Lookup == source.AsHole && at.LanguageName() == s.Symbol.Language() && !isOutOfScope(s.Symbol, at)
	})
	for i, targets := range attempt.Map(holes, s.a.Targets) {
		switch at := holes[i]; {
		case s.Symbol.IsAmong(targets...):
			s.Verdicts[at] = Classification{Verdict: format.Reference}
		case len(targets) == 0 && at.Source == s.Symbol.Site.Source && !s.Symbol.Callable && !s.Symbol.IsType():
			s.Verdicts[at] = Classification{Verdict: format.Possible, Reason: whyHole}
		}
	}
}
