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

// holdsUnread reports whether an unread type is part of a type, at any depth. Two such types
// can pass for identical, so a conversion or an assignment to an interface goes unchecked.
func (p *prepared) holdsUnread(t types.Type) bool {
	seen := map[types.Type]bool{}
	var visit func(types.Type) bool
	visit = func(t types.Type) bool {
		if known, ok := p.unread[t]; ok || seen[t] {
			return known
		}
		seen[t] = true
		if t.Underlying() == types.Typ[types.Invalid] || slices.ContainsFunc(partsOf(t), visit) {
			p.unread[t] = true
		}
		return p.unread[t]
	}
	if visit(t) {
		return true
	}
	for part := range seen { // Only now is it sure that no cycle leads from these to an unread type.
		p.unread[part] = false
	}
	return false
}

func partsOf(t types.Type) (parts []types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		// An instance's own methods could name ever new instances.
		parts = append(slices.Collect(t.TypeArgs().Types()), t.Origin().Underlying())
		for method := range t.Origin().Methods() {
			parts = append(parts, method.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Interface:
		parts = slices.Collect(t.EmbeddedTypes())
		for method := range t.ExplicitMethods() {
			parts = append(parts, method.Type())
		}
	case *types.TypeParam:
		parts = []types.Type{t.Constraint()}
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Signature:
		parts = slices.Concat(typesIn(t.Params()), typesIn(t.Results()))
	}
	return parts
}

func typesIn(tuple *types.Tuple) []types.Type {
	var all []types.Type
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}
