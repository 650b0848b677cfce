package lang

import "github.com/lspbridge/lspbridge/bridge/internal/source"

// Typed is a [Language] whose values have types that a server can tell, and whose
// types have members.
type Typed interface {
	// TypeInHover returns the type in a server's hover about a name, on one line.
	// It returns "" if the server knows none.
	TypeInHover(hover, name string) string
	// IsValue reports whether a declaration is read like a variable.
	IsValue(d *source.Decl) bool
	// StatesType reports whether the source of a declaration spells out its type.
	StatesType(file *source.File, src []byte, d *source.Decl) bool
	// ExpressionAt returns the innermost expression that owns the bracket, operator
	// or literal at an offset.
	ExpressionAt(path string, src []byte, offset int) (source.Span, bool)
	// ExpressionProbe gives an expression a name, so that a server can be asked for its type.
	ExpressionProbe(src []byte, expression source.Span) Probe

	// Shape says where a type gets the members that it does not declare.
	Shape(path string, src []byte, d *source.Decl) Shape
	// IsPrivate reports whether the language keeps other packages from using a member.
	IsPrivate(src []byte, d *source.Decl) bool
}

// Widener is a [Typed] language whose servers give, at an assignment, the type of the
// value and not that of the variable.
type Widener interface {
	// Widen returns the type of a variable that is assigned values of some types. "" is unknown.
	Widen(assigned []string) string
	// Annotation returns the type that an assignment declares for the name at an offset, or "".
	Annotation(file *source.File, src []byte, name int) string
}

// Shape is how a type is put together. Its places are offsets in the type's file.
type Shape struct {
	Bases []Base
	// Computed are the parts that only a type checker can expand, such as a call that makes a base.
	Computed []source.Span
	// Alternatives are those of a union. Only what all of them have is a member.
	Alternatives []source.Span
	// Unnamed are the members that have no name, and so are in no outline.
	Unnamed []source.Span
}

// Base is a type from which another gets members.
type Base struct {
	// At is the offset of its last name.
	At       int
	Relation Relation
	// Arguments are its type arguments, where a server may expand them into members.
	Arguments source.Span
	// MarkerIn are the library modules in which a base of its name gives no members worth listing.
	MarkerIn []string
}

// Relation is how a type gets the members of a base.
type Relation uint8

// The relations.
const (
	// Inherits gives each member that the type does not declare itself.
	Inherits Relation = iota
	// Embeds gives each member that no other has at the same depth of embedding, or above it.
	Embeds
	// Equals is another name for the base.
	Equals
	// Copies gives what the base's declaration holds, and no method that is declared apart from it.
	Copies
)

// ProbeName is the start of each name that a probe declares.
const ProbeName = "lspbridge_probe"

// Probe is a version of a file that is shown to a server, and never written.
type Probe struct {
	Src []byte
	// Names are the offsets in Src of the names to ask about.
	Names []int
}

// Prober is a [Typed] language whose dependencies are found by showing a server code that uses them.
type Prober interface {
	// NameProbe adds code that uses a qualified name as a person wrote it, such as
	// "requests.Session". It has one name for each way to read that, the likeliest
	// first, and none if the text is no such name.
	NameProbe(path string, src []byte, written string) Probe
	// Manifests returns the names of the files that list a project's dependencies.
	Manifests() []string
}

// MemberProber is a [Typed] language whose servers can expand what a [Shape] calls computed.
type MemberProber interface {
	// MemberProbe adds code that reads some members from a value of a type. It has one
	// name for each, or none if there can be no such code.
	MemberProbe(path string, src []byte, d *source.Decl, members []string) Probe
}
