package source

import "sort"

// Name is one identifier in code. It is small because a large repository has millions.
type Name struct {
	Offset int32
	Role   Role
}

// Role is a set of facts about how a name is used.
type Role uint32

// The roles. In each example the name is x.
const (
	// Identifier is true of every name, so that no name has the role 0.
	Identifier Role = 1 << iota
	// Declares binds the name: a declaration, a parameter, a key, a Python assignment.
	Declares
	// Write is the target of an assignment.
	Write
	// Call is called, constructed, or used as a decorator, a template's tag or an element.
	Call
	// Member follows a dot: a.x.
	Member
	// OnName is a Member whose receiver ends in the name before it: a.x, but not a().x.
	OnName
	// OnSelf is a Member of the current object: self.x, this.x.
	OnSelf
	// OnSuper is a Member of the base class: super().x, super.x.
	OnSuper
	// Imported stands in an import, or in a list of exports.
	Imported
	// DefaultExport is what its module exports by default.
	DefaultExport
	// ArgumentLabel names a parameter in a call: f(x=1).
	ArgumentLabel
	// Key names a member in an object literal or a pattern: {x: 1}.
	Key
	// Shorthand is a key and a variable at once: {x}.
	Shorthand
	// KeyedValue is all there is after the Key before it: {a: x}.
	KeyedValue
	// Element is the tag of a JSX element: <x />.
	Element
	// Private follows a "#", which is not counted as part of it.
	Private
	// Parameter declares a function's parameter.
	Parameter
	// InFunction stands inside a function, named or not, and so runs only when that is called.
	InFunction
	// Guessed is a binding with no declared type, for which a server guesses one
	// from a default value or from what is assigned first.
	Guessed
	// Inferred is a binding with no declared type whose value can change out of a
	// server's sight: a container, an element of one, or a variable that is not constant.
	Inferred
	// OwnClass is a Call of the current class that does not name it: cls(), type(self)().
	OwnClass
	// Unnamed is a Parameter that no caller can name: *x, or one before "/".
	Unnamed
	// Spreads is a Call with labels that the text does not show: x(**options).
	Spreads
	// OnlyType stands in an annotation, or is the class that a value is tested against.
	OnlyType

	// The next roles tell a reader what a use does. Unlike Write, they say nothing about binding.

	// Sets gives the name a value, or deletes it: x = 1, x++, del x.
	Sets
	// SetsPart does that to an element or a field of its value: x[0] = 1, x.a = 1.
	SetsPart
	// SetsField gives it a value if it is a field: T{x: 1}, T(x=1).
	SetsField
	// AddressTaken lets other code set it: &x.
	AddressTaken
	// LeadsToCall has a method called on its value, or on a part of that: x.f(), x[0].a.f().
	LeadsToCall
	// PassedOn is a Shorthand in the object that a module exports: module.exports = {x}.
	PassedOn
)

// Has reports whether the set holds any of some roles.
func (r Role) Has(roles Role) bool { return r&roles != 0 }

// AddName records an identifier.
func (f *File) AddName(offset int, role Role) {
	f.Names = append(f.Names, Name{int32(offset), role | Identifier})
}

// firstNameFrom returns the index of the first name at or after an offset.
func (f *File) firstNameFrom(offset int) int {
	return sort.Search(len(f.Names), func(i int) bool { return int(f.Names[i].Offset) >= offset })
}

// RoleAt returns the role of the name that starts at an offset, or 0 if none does.
func (f *File) RoleAt(offset int) Role {
	i := f.firstNameFrom(offset)
	if i < len(f.Names) && int(f.Names[i].Offset) == offset {
		return f.Names[i].Role
	}
	return 0
}

// NamesIn returns the names that start in a span.
func (f *File) NamesIn(span Span) []Name {
	from := f.firstNameFrom(span.Start)
	return f.Names[from:max(from, f.firstNameFrom(span.End))]
}

// NameBefore returns the offset of the last name before an offset, or -1.
func (f *File) NameBefore(offset int) int {
	if i := f.firstNameFrom(offset); i > 0 {
		return int(f.Names[i-1].Offset)
	}
	return -1
}

// NameAfter returns the offset of the first name after an offset, or -1.
func (f *File) NameAfter(offset int) int {
	if i := f.firstNameFrom(offset + 1); i < len(f.Names) {
		return int(f.Names[i].Offset)
	}
	return -1
}
