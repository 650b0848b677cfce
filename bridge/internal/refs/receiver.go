package refs

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// This file says how far a server's type for the x of "x.name" can be trusted.

// hasGuessedReceiver reports whether the server only guesses the type of the x in
// "x.name": from a default value, or from one of several assignments to a member.
func (s *Search) hasGuessedReceiver(at site) bool {
	if !at.Traits().DuckTyped || !at.Has(source.OnName) || at.Has(source.OnSelf) {
		return false
	}
	receiver := at.Moved(at.Syntax().NameBefore(at.Offset))
	if !receiver.Has(source.Member) {
		function := s.a.Outline(at.Source).FunctionAround(at.Offset)
		return function != nil && slices.ContainsFunc(symbol.Parameters(s.a, at.Moved(function.At)), func(parameter site) bool {
			return parameter.Has(source.Guessed) && parameter.Word() == receiver.Word()
		})
	}
	// Only the server can tell which member this is, and it is spared where no member of the name is guessed.
	writes := attempt.Keep(s.a.CodeSites(at.LanguageName(), receiver.Word()), func(write site) bool { return write.Has(source.Guessed) })
	if len(writes) == 0 {
		return false
	}
	declarations := s.a.Targets(receiver)
	return len(declarations) > 0 && declarations[0].Has(source.Guessed) && !declarations[0].Outside && !s.isAssignedTypedName(declarations[0])
}

// isAssignedTypedName recognises "self.store = store", where store is a parameter with a type.
func (s *Search) isAssignedTypedName(target site) bool {
	value := target.Moved(max(target.Syntax().NameAfter(target.Offset), 0))
	d := s.a.DeclAt(target)
	if value.Offset+len(value.Word()) != d.End {
		return false
	}
	declarations := s.a.Targets(value)
	return len(declarations) == 1 && declarations[0].Has(source.Parameter) && !declarations[0].Has(source.Guessed)
}

// hasInferredReceiver is the weaker doubt: nothing declares the type of what comes
// before the dot, and it may be given other values than those that the server saw.
func (s *Search) hasInferredReceiver(at site) bool {
	before := at.Syntax().NameBefore(at.Offset)
	if at.Has(source.OnSelf|source.OnSuper) || before < 0 {
		return false
	}
	return slices.ContainsFunc(s.a.Targets(at.Moved(before)), func(declaration site) bool {
		return !declaration.Outside && declaration.Has(source.Guessed|source.Inferred)
	})
}
