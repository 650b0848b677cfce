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
func (p *prepared) holdsUnread(t types.Type) bool { return reachesUnread(t, p.unread, partsOf) }

// exposesUnread is [prepared.holdsUnread] without the members of named structs, since
// a file that uses one of those spells its name.
func (p *prepared) exposesUnread(t types.Type) bool {
	return reachesUnread(t, p.exposed, func(t types.Type) []types.Type {
		named, isNamed := types.Unalias(t).(*types.Named)
		if _, isStruct := t.Underlying().(*types.Struct); !isNamed || !isStruct {
			return partsOf(t)
		}
		if embedsUnread(t) {
			return []types.Type{types.Typ[types.Invalid]}
		}
		return genericPartsOf(named)
	})
}

// reachesUnread adds its findings to known.
func reachesUnread(t types.Type, known map[types.Type]bool, partsOf func(types.Type) []types.Type) bool {
	seen := map[types.Type]bool{}
	var visit func(types.Type) bool
	visit = func(t types.Type) bool {
		if reaches, ok := known[t]; ok || seen[t] {
			return reaches
		}
		seen[t] = true
		if t.Underlying() == types.Typ[types.Invalid] || slices.ContainsFunc(partsOf(t), visit) {
			known[t] = true
		}
		return known[t]
	}
	if visit(t) {
		return true
	}
	for part := range seen { // Only now is it sure that no cycle leads from these to an unread type.
		known[part] = false
	}
	return false
}

func partsOf(t types.Type) (parts []types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		// An instance's own methods could name ever new instances.
		parts = append(genericPartsOf(t), t.Origin().Underlying())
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
	case *types.Union:
		for term := range t.Terms() {
			parts = append(parts, term.Type())
		}
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Signature:
		parts = slices.Concat(typesIn(t.Params()), typesIn(t.Results()))
		for parameter := range t.TypeParams().TypeParams() {
			parts = append(parts, parameter)
		}
	}
	return parts
}

func genericPartsOf(t *types.Named) []types.Type {
	parts := slices.Collect(t.TypeArgs().Types())
	for parameter := range t.TypeParams().TypeParams() {
		parts = append(parts, parameter)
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
