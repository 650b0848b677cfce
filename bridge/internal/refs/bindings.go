package refs

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// This file finds the references that no server knows of, but that a language's
// own rules make certain.

// findBindings notes the parameters that are the symbol or a relative, or that receive it.
func (s *Search) findBindings() {
	for _, at := range slices.Concat(s.Symbol.Sites, s.Family.All()) {
		if function, ok := symbol.FunctionOf(s.a, at); ok {
			s.functions = append(s.functions, function)
		}
	}
	for _, function := range s.functions {
		for _, quoted := range symbol.QuotedParameters(function, s.Symbol.Name) {
			s.Verdicts[quoted] = Classification{Verdict: format.Reference}
		}
	}
	if !s.Symbol.Provides {
		return
	}
	providers := symbol.Providers(s.a, s.Symbol.Language(), s.Symbol.Name)
	for _, m := range s.a.MatchesIn(s.Symbol.Language(), s.Symbol.Name) {
		for _, at := range attempt.Occurrences(m) {
			quoted, _ := at.Syntax().QuotedNameAt(at.Offset)
			if quoted.Lookup != source.AsInjected && !symbol.Receives(s.a, at) {
				continue
			}
			provider, known := symbol.NearestProvider(providers, at)
			if function, ok := symbol.FunctionOf(s.a, at); ok {
				s.functions = append(s.functions, function)
				s.receivers[at] = provider
			} else if s.Symbol.IsAmong(provider) {
				s.Verdicts[at] = Classification{Verdict: format.Reference}
			} else if !known {
				s.Verdicts[at] = Classification{Verdict: format.Possible, Reason: whyInjected}
			}
		}
	}
}

// isInBoundFunction reports whether a site lies in a function that has the symbol as a parameter.
func (s *Search) isInBoundFunction(at site) bool {
	return slices.ContainsFunc(s.functions, func(f symbol.Declared) bool { return f.Source == at.Source && f.Contains(at.Offset) })
}

// mayBeUnlisted reports whether a site may be a reference although the server did
// not list it. Such a site is asked about whatever the time.
func (s *Search) mayBeUnlisted(at site) bool {
	switch spelling, _ := at.Spelling(); {
	case spelling.Binding > 0:
		return true
	case at.Syntax().MayMisread(at.Bytes(), at.Offset), s.isInBoundFunction(at), at.Has(source.Imported), len(s.twinMembers()) > 0:
		return true
	case at.Has(source.Declares) && s.a.DeclAt(at).Namesake:
		return true
	case at.Has(source.ArgumentLabel):
		return s.Symbol.Traits().NamedArguments && (len(s.functions) > 0 || s.Symbol.Is(source.Field) && at.Source == s.Symbol.Site.Source)
	case at.Has(source.OnSelf):
		return s.isInMixin(at)
	}
	// A use of a copy follows from its import, and so does a script's.
	return !s.Symbol.IsMember() && s.importing[at.Source]
}

// isInMixin reports whether a site is in a class whose objects can have the symbol,
// though the class does not declare it: a base of the symbol's class, or of an heir of that.
func (s *Search) isInMixin(at site) bool {
	class := s.a.Outline(at.Source).Around(at.Offset, (*source.Decl).IsType)
	return class != nil && s.Symbol.Parent.Is(source.Class) && hierarchy.Mixes(s.a, at.Moved(class.At), s.Symbol.Site.Moved(s.Symbol.Parent.At))
}

// isReferenceByRule is for a site that the server could not resolve.
func (s *Search) isReferenceByRule(at site) bool {
	if at.Has(source.OnSelf) {
		return s.isInMixin(at)
	}
	offset, ok := at.Syntax().CalleeOf(at.Offset)
	if !ok {
		return false
	}
	callee := at.Moved(offset)
	own := attempt.Keep(s.functions, func(f symbol.Declared) bool { return s.Symbol.IsAmong(symbol.Parameters(s.a, f.Site)...) })
	if !callee.Has(source.OwnClass) { // A decorator can hide a function's parameters from the server.
		targets := s.a.Meaning(callee)
		return slices.ContainsFunc(own, func(f symbol.Declared) bool { return slices.Contains(targets, f.Site) })
	}
	class := s.a.Outline(at.Source).Around(at.Offset, (*source.Decl).IsType)
	if class == nil {
		return false
	}
	lineage := hierarchy.LookupOrder(s.a, at.Moved(class.At))
	if s.Symbol.Is(source.Field) {
		return s.Symbol.IsAmong(hierarchy.MembersOf(s.a, lineage, s.Symbol.Name)...)
	}
	return slices.ContainsFunc(own, func(f symbol.Declared) bool {
		return f.Constructs && slices.Index(hierarchy.MembersOf(s.a, lineage, f.Name), f.Site) == 0
	})
}

// classifyKeys finds the strings that are a member's name in an object of its type:
// row["label"], row.get("label"), Pick<Row, "label">.
func (s *Search) classifyKeys() {
	if !s.Symbol.Parent.IsType() || s.Symbol.Site.Outside {
		return
	}
	keys := attempt.Keep(s.Sites(format.Mention), func(at site) bool {
		quoted, _ := at.Syntax().QuotedNameAt(at.Offset)
		return quoted.Lookup == source.AsKey && quoted.End-quoted.Start == len(s.Symbol.Name) && at.LanguageName() == s.Symbol.Language()
	})
	class := s.Symbol.Site.Moved(s.Symbol.Parent.At)
	isKeyed := func(at site) bool { return s.a.DeclAt(at).Keyed }
	if len(keys) == 0 || !isKeyed(class) && !slices.ContainsFunc(hierarchy.Ancestors(s.a, class), isKeyed) {
		return
	}
	for i, isOurs := range attempt.Map(keys, s.isOwnKey) {
		if isOurs {
			s.Verdicts[keys[i]] = Classification{Verdict: format.Reference}
			s.Listed[keys[i]] = true
		}
	}
}

func (s *Search) isOwnKey(key site) bool {
	if s.Symbol.IsAmong(s.a.Targets(key)...) {
		return true
	}
	quoted, _ := key.Syntax().QuotedNameAt(key.Offset)
	if quoted.OwnerAt < 0 {
		return false
	}
	// With a union, the key may mean another type's member as well.
	types := s.a.TypeOf(key.Moved(quoted.OwnerAt))
	return len(types) == 1 && s.a.DeclAt(types[0]).IsType() &&
		s.Symbol.IsAmong(hierarchy.MembersOf(s.a, hierarchy.LookupOrder(s.a, types[0]), s.Symbol.Name)...)
}

// followModuleAliases settles the files that the server cannot resolve because they
// lie outside a project's settings, such as a test that imports "@/lib". If that
// path leads to the symbol elsewhere, and nothing else has its name, it does here.
func (s *Search) followModuleAliases() {
	known := map[string]bool{}
	for _, at := range s.Sites(format.Reference) {
		if imported, ok := at.Syntax().ImportAt(at.Offset); ok && imported.Module != "" && imported.Module[0] != '.' {
			known[imported.Module] = true
		}
	}
	unresolved := attempt.Keep(s.Sites(format.Possible), func(at site) bool { return s.Verdicts[at].Reason == whyUnresolved })
	for _, at := range unresolved {
		imported, ok := at.Syntax().ImportAt(at.Offset)
		if !ok || !known[imported.Module] || !s.isOnlyDeclaration() {
			continue
		}
		_, aliased := at.ImportAlias()
		for _, use := range unresolved {
			if use == at || use.Source == at.Source && !aliased && !use.Has(source.Member|source.ArgumentLabel|source.Key) {
				s.Verdicts[use] = Classification{Verdict: format.Reference}
			}
		}
	}
}

// isOnlyDeclaration reports whether no other top-level symbol of the workspace has the name.
func (s *Search) isOnlyDeclaration() bool {
	return !slices.ContainsFunc(symbol.DeclaredIn(s.a, s.Symbol.Language(), s.Symbol.Name), func(d symbol.Declared) bool {
		return d.Rank == source.Named && d.Owner == s.Symbol.Owner && !s.Symbol.IsAmong(d.Site)
	})
}
