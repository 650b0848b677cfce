package refs

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// This file settles the x of "f(x=1)" where the server cannot, which is common:
// f has an unknown type, or collects its arguments in **kwargs.

// isAnotherLabel reports whether a label surely does not reach the symbol.
func (s *Search) isAnotherLabel(label site) bool {
	offset, ok := label.Syntax().CalleeOf(label.Offset)
	if !ok || !label.Has(source.ArgumentLabel) {
		return false
	}
	callee := label.Moved(offset)
	if s.calleeDeclaresAnother(callee, label.Word()) {
		return true
	}
	if s.Symbol.Is(source.Field) {
		return !MayBeFilledByName(s.Symbol)
	}
	// A plain name may be a variable that holds the function.
	if len(s.functions) == 0 || !callee.Has(source.Member) {
		return false
	}
	return !slices.ContainsFunc(s.functions, func(f symbol.Declared) bool { return f.Name == callee.Word() || s.mayGetForwarded(f) })
}

// MayBeFilledByName reports whether a field can be set through a label or a key: by a
// constructor that a library generates, or by code that handles members by name.
func MayBeFilledByName(field *symbol.Symbol) bool {
	isInClassBody := slices.ContainsFunc(field.Sites, func(at site) bool { return !at.Has(source.OnSelf) })
	return isInClassBody || field.Site.Syntax().Reflects
}

// calleeDeclaresAnother reports whether a call goes to a library that has a parameter of a name.
func (s *Search) calleeDeclaresAnother(callee site, name string) bool {
	return slices.ContainsFunc(s.a.Meaning(callee), func(target site) bool {
		if !target.Outside || target.WholeFile {
			return false
		}
		functions := []site{target}
		if s.a.DeclAt(target).IsType() {
			functions = nil
			for _, class := range hierarchy.LookupOrder(s.a, target) {
				functions = append(functions, hierarchy.ConstructorsOf(s.a, class)...)
			}
		}
		return slices.ContainsFunc(functions, func(function site) bool {
			return slices.ContainsFunc(symbol.Parameters(s.a, function), func(p site) bool { return p.Word() == name && !p.Has(source.Unnamed) })
		})
	})
}

type forwardedKey struct{ function site }

// mayGetForwarded reports whether labels can reach a function from a call that does
// not spell its name: it is passed as a value, or called with labels that were collected.
func (s *Search) mayGetForwarded(f symbol.Declared) bool {
	return attempt.Remember(s.a, forwardedKey{f.Site}, func() bool {
		conventions, ok := f.Language.(lang.Conventions)
		if !ok || f.Constructs || conventions.ImplicitUse(symbol.At(s.a, f.Site).ForRules()).Reason != "" {
			return true
		}
		if slices.ContainsFunc(hierarchy.FamilyOf(s.a, symbol.At(s.a, f.Site)).Up, func(base site) bool { return base.Ignored }) {
			return true
		}
		for _, m := range s.a.MatchesIn(f.LanguageName(), f.Name) {
			if slices.ContainsFunc(attempt.Occurrences(m), mayPassOn) {
				return true
			}
		}
		return false
	})
}

// mayPassOn is true of a use of a function's name that is more than a plain call.
func mayPassOn(use site) bool {
	if !use.IsCode() {
		quoted, _ := use.Syntax().QuotedNameAt(use.Offset)
		return quoted.Lookup == source.AsMember
	}
	_, isAliased := use.ImportAlias()
	return isAliased || use.Has(source.Spreads) || !use.Has(source.Call|source.Declares|source.Imported|source.ArgumentLabel)
}
