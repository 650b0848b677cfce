package gotypes

import (
	"fmt"
	"go/types"
	"hash/maphash"
	"slices"
	"strings"
)

// MethodSet is the methods of a type, in a form that compares across packages and builds.
type MethodSet struct {
	methods []method
	// isPartial means that the type embeds one that was not read.
	isPartial bool
}

type method struct {
	id string
	// signature is a hash, or 0 if it has a type that is a parameter or was not read.
	signature uint64
	declared  *Target
}

// Has reports whether the method declared at a place is in the set, by promotion too.
func (s *MethodSet) Has(path string, offset int) bool {
	return slices.ContainsFunc(s.methods, func(m method) bool {
		return m.declared != nil && m.declared.Path == path && m.declared.Offset == offset
	})
}

// Implements reports whether the set has all the methods of an interface, if that can be told.
func (s *MethodSet) Implements(wanted *MethodSet) (implements, known bool) {
	known = !wanted.isPartial
	for _, want := range wanted.methods {
		i := slices.IndexFunc(s.methods, func(m method) bool { return m.id == want.id })
		switch {
		case i < 0 && !s.isPartial:
			return false, true
		case i < 0, s.methods[i].signature == 0, want.signature == 0:
			known = false
		case s.methods[i].signature != want.signature:
			return false, true
		}
	}
	return known, known
}

// ownerOf returns the type that an object names or is a method of, or nil.
func ownerOf(object types.Object) types.Type {
	switch object := object.(type) {
	case *types.TypeName:
		return object.Type()
	case *types.Func:
		receiver := object.Signature().Recv()
		if receiver == nil {
			return nil
		}
		if pointer, ok := types.Unalias(receiver.Type()).(*types.Pointer); ok {
			return pointer.Elem()
		}
		return receiver.Type()
	}
	return nil
}

func (p *prepared) methodSetOf(t types.Type) *MethodSet {
	set := &MethodSet{isPartial: embedsUnread(t)}
	if _, isPointer := t.Underlying().(*types.Pointer); !isPointer && !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for selection := range types.NewMethodSet(t).Methods() {
		function := selection.Obj()
		set.methods = append(set.methods, method{function.Id(), hashOf(function.Type()), p.targetOf(function)})
	}
	return set
}

var hashSeed = maphash.MakeSeed()

// anyType stands for a type that could be any.
const anyType = "?"

func hashOf(signature types.Type) uint64 {
	text := spell(signature)
	if strings.Contains(text, anyType) {
		return 0
	}
	return maphash.String(hashSeed, text)
}

// spell is equal for identical types, whatever their aliases and the names of their parameters.
func spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() != types.Invalid {
			return types.Typ[t.Kind()].Name()
		}
	case *types.Named:
		if t.Obj().Pkg() == nil { // error
			return t.Obj().Name()
		}
		return t.Obj().Pkg().Path() + "." + t.Obj().Name() + spellAll(slices.Collect(t.TypeArgs().Types()))
	case *types.Pointer:
		return "*" + spell(t.Elem())
	case *types.Slice:
		return "[]" + spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), spell(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", spell(t.Key()), spell(t.Elem()))
	case *types.Chan:
		return fmt.Sprintf("chan %d %s", t.Dir(), spell(t.Elem()))
	case *types.Signature:
		return fmt.Sprint("func ", t.Variadic(), spellAll(typesIn(t.Params())), spellAll(typesIn(t.Results())))
	case *types.Interface:
		if t.Empty() && t.NumEmbeddeds() == 0 {
			return "any"
		}
	case *types.Struct:
		if t.NumFields() == 0 {
			return "struct{}"
		}
	}
	return anyType
}

func spellAll(all []types.Type) string {
	var parts []string
	for _, t := range all {
		parts = append(parts, spell(t))
	}
	return "(" + strings.Join(parts, ",") + ")"
}
