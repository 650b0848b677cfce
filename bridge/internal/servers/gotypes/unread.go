package gotypes

import (
	"go/types"
	"slices"
)

// A type from a library that was not read is invalid to go/types, which then lets anything pass.

// embedsUnread reports whether a type embeds, at any depth, one whose members are not known.
func embedsUnread(t types.Type) bool {
	seen := map[types.Type]bool{}
	var visit func(types.Type) bool
	visit = func(t types.Type) bool {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if named, ok := types.Unalias(t).(*types.Named); ok {
			t = named.Origin()
		}
		if seen[t] {
			return false
		}
		seen[t] = true
		switch t := t.Underlying().(type) {
		case *types.Struct:
			return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return f.Embedded() && visit(f.Type()) })
		case *types.Interface:
			return slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), visit)
		}
		return t.Underlying() == types.Typ[types.Invalid]
	}
	return visit(t)
}

// holdsUnread reports whether a type is made of an unread one. It does not look into the
// fields and methods of a named type, since a use of one is an object with a type of its own.
func (p *prepared) holdsUnread(t types.Type) bool {
	if known, ok := p.unread[t]; ok {
		return known
	}
	p.unread[t] = false // in case it contains itself
	p.unread[t] = embedsUnread(t) || slices.ContainsFunc(partsOf(t), p.holdsUnread)
	return p.unread[t]
}

func partsOf(t types.Type) []types.Type {
	switch t := t.Underlying().(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Signature:
		return slices.Concat(typesIn(t.Params()), typesIn(t.Results()))
	}
	return nil
}

func typesIn(tuple *types.Tuple) []types.Type {
	var all []types.Type
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}
