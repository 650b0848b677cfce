package source

import (
	"cmp"
	"iter"
	"slices"
	"sort"
)

// Kind is the kind of a declaration, as answers spell it.
type Kind string

// The kinds that parsers give. A server's outline may bring others.
const (
	Function    Kind = "function"
	Method      Kind = "method"
	Constructor Kind = "constructor"
	Class       Kind = "class"
	Interface   Kind = "interface"
	Struct      Kind = "struct"
	Enum        Kind = "enum"
	EnumMember  Kind = "enum member"
	Type        Kind = "type"
	Namespace   Kind = "namespace"
	Module      Kind = "module"
	Package     Kind = "package"
	Variable    Kind = "variable"
	Constant    Kind = "constant"
	Field       Kind = "field"
	Property    Kind = "property"

	Macro      Kind = "macro"
	Destructor Kind = "destructor"
	// Extension adds members to a type that is declared elsewhere.
	Extension Kind = "impl"
	// Test is a test that has a title in place of a name.
	Test Kind = "test"
	// ReExport passes on a name that another module declares.
	ReExport Kind = "re-export"
)

// Rank orders the meanings of a bare name: only the best rank present counts.
type Rank uint8

// The ranks, best first.
const (
	// Named is top-level symbols and the members of types.
	Named Rank = iota
	// Incidental is the keys of object literals, and embedded fields.
	Incidental
	// Local is whatever is declared inside a function.
	Local
)

// Decl is one declaration.
//
//	@route("/")           ← Start
//	def index(request):   ← Head; At is the "i", and HeaderEnd the colon
//	    return render()   ← End
//	    # a last remark   ← CommentsEnd
type Decl struct {
	Name string
	Kind Kind
	Rank Rank
	// Owner is the qualified name of what this is a member or a local of.
	Owner string
	// Parent is the owner's declaration, if the file has it around this one.
	Parent *Decl

	Span
	At, Head int
	// HeaderEnd is 0 for a declaration with no body.
	HeaderEnd int
	// CommentsEnd is 0 unless comments or a docstring after End belong to it.
	CommentsEnd int
	// Docstring is the documentation that is a string, if there is any.
	Docstring Span
	// Decorators are dotted names without arguments, such as "app.route".
	Decorators []string
	// Bases are the offsets of the last name of each base type.
	Bases []int
	// DefinedBy is the offset of the B in "type A B" or "type A = *B", or 0.
	DefinedBy int
	// List is the list that the declaration is an item of, if it is one.
	List *List
	// Overload tells apart the symbols that share a qualified name. For a function it
	// is the types of the parameters. Only its language can read it.
	Overload string

	// Callable is also true of a variable whose value is a function literal.
	Callable bool
	Abstract bool
	Static   bool
	// Private is a member whose name follows a "#". Another may have that name without it.
	Private bool
	// Optional is a member that an implementation may leave out.
	Optional bool
	// Structural is a type that a class can match without naming it.
	Structural bool
	// Constructs is a member that runs when its class is called.
	Constructs bool
	// Implicit is a member that the language calls without naming it.
	Implicit bool
	// PackageOnly is a member that no class of another package inherits.
	PackageOnly bool
	// HasAccessor is a field that is also a method of its name.
	HasAccessor bool
	// Distinct is a symbol of its own even beside another of its qualified name.
	Distinct bool
	// Repeat assigns again to a variable that an earlier declaration binds.
	Repeat bool
	// Assigned is "a.b = …". It may only set a member that is declared elsewhere.
	Assigned bool
	// Leaf is a declaration that no reader would call the container of its value.
	Leaf bool
	// TakesNoReceiver is a method whose first parameter is an ordinary one, where that is unusual.
	TakesNoReceiver bool
	// Keyed is a type whose fields are reached by their names as strings.
	Keyed bool
	// Tagged is a field with a tag for encoders, or a struct with such a field.
	Tagged bool
	// Foreign means that a directive makes it known to code in another language.
	Foreign bool
	// Provides means that a framework passes its result to each parameter of its name.
	Provides bool
	// Receives is a function whose parameters a framework fills by their names.
	Receives bool
	// Automatic means that the framework uses it without anyone spelling its name.
	Automatic bool

	// Shared means that the statement declares or does other things as well.
	Shared bool
	// Acts means that running the declaration does more than call names: it awaits,
	// assigns to something else, or calls what has no name.
	Acts bool
	// Positional means that a later constant takes its value from its position.
	Positional bool

	// Global means that any file may declare the same symbol again, as a linker allows.
	Global bool
	// Secondary is not its symbol's own definition: a prototype, or a special case of a template.
	Secondary bool
	// Namesake is a constructor or a destructor that has the name of its type.
	Namesake bool
	// NotVirtual is a member that nothing overrides, unless it is an override itself.
	NotVirtual bool
	// MarkedOverride means that the compiler checks that it overrides something.
	MarkedOverride bool
	// FileOnly means that no other file can name it.
	FileOnly bool

	// enclosing is the last declaration before this one that reaches past its start.
	enclosing *Decl
}

// List is brackets that hold several declarations, such as an object literal or
// Go's "var ( … )".
type List struct {
	Span
	// Separator must stand between two items, if it is not "".
	Separator string
	// Terminator may end the last item in place of a separator.
	Terminator string
	// Keyword is what the items leave out, since the list begins with it.
	Keyword string
}

// Qualified returns the name with its owners, as in "Store.flush".
func (d *Decl) Qualified() string {
	if d.Owner == "" {
		return d.Name
	}
	return d.Owner + "." + d.Name
}

// Is reports whether the declaration is of one of some kinds. It is false of nil.
func (d *Decl) Is(kinds ...Kind) bool { return d != nil && slices.Contains(kinds, d.Kind) }

// IsType reports whether the declaration can have members. It is false of nil.
func (d *Decl) IsType() bool { return d.Is(Class, Interface, Struct, Enum, Type, Extension) }

// IsMember reports whether the declaration is reached through an object or a type.
func (d *Decl) IsMember() bool { return d.Parent.IsType() || d.Is(Method, Field) }

// IsSymbol tells a declaration from an entry that only refers to one elsewhere.
func (d *Decl) IsSymbol() bool { return !d.Is(Extension, ReExport) }

// SetParent makes the declaration a member or a local of parent, which may be nil.
func (d *Decl) SetParent(parent *Decl) {
	if parent == nil {
		return
	}
	d.Parent = parent
	d.Rank = max(d.Rank, parent.Rank)
	if parent.Callable || parent.Kind == Test {
		d.Rank = Local
	}
	if parent.Kind != Test {
		d.Owner = parent.Qualified()
	}
}

// Outline is a file's declarations, each before those inside it. It leaves out
// parameters, and local variables that hold no function.
type Outline []*Decl

// Sort puts the declarations in order, which the lookups below need.
func (o Outline) Sort() {
	slices.SortStableFunc(o, func(a, b *Decl) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var previous *Decl
	for _, d := range o {
		d.End = max(d.End, d.At+1)
		for previous != nil && previous.End <= d.Start {
			previous = previous.enclosing
		}
		d.enclosing, previous = previous, d
	}
}

// containing yields the declarations around an offset, innermost first.
func (o Outline) containing(offset int) iter.Seq[*Decl] {
	return func(yield func(*Decl) bool) {
		after := sort.Search(len(o), func(i int) bool { return o[i].Start > offset })
		if after == 0 {
			return
		}
		for d := o[after-1]; d != nil; d = d.enclosing {
			if d.Contains(offset) && !yield(d) {
				return
			}
		}
	}
}

// DeclAt returns the symbol whose name starts at an offset, or nil.
func (o Outline) DeclAt(offset int) *Decl {
	for d := range o.containing(offset) {
		if d.At == offset && d.IsSymbol() {
			return d
		}
	}
	return nil
}

// ExtensionAt returns the extension whose type is named at an offset, or nil.
func (o Outline) ExtensionAt(offset int) *Decl {
	for d := range o.containing(offset) {
		if d.At == offset && d.Is(Extension) {
			return d
		}
	}
	return nil
}

// Around returns the innermost declaration that encloses an offset and passes a
// test, other than one that is declared there. It may return nil.
func (o Outline) Around(offset int, test func(*Decl) bool) *Decl {
	for d := range o.containing(offset) {
		if d.At != offset && test(d) {
			return d
		}
	}
	return nil
}

// Container returns the declaration by which a reader would place an offset, or nil.
func (o Outline) Container(offset int) *Decl {
	return o.Around(offset, func(d *Decl) bool {
		return !d.Leaf && (d.Rank == Named || d.Callable || d.Is(Class, Test))
	})
}

// FunctionAround returns the innermost named function around an offset, or nil.
func (o Outline) FunctionAround(offset int) *Decl {
	return o.Around(offset, func(d *Decl) bool { return d.Callable })
}

// Members returns the declarations whose parent is d, each name's first binding only.
func (o Outline) Members(d *Decl) []*Decl {
	var members []*Decl
	for _, member := range o {
		if member.Parent == d && !member.Repeat {
			members = append(members, member)
		}
	}
	return members
}

// Symbol is an entry of the outline that a language server gives.
type Symbol struct {
	Name, Kind string
	Span
	// At is where the server would select the symbol.
	At       int
	Children []Symbol
}
