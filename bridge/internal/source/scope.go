package source

import (
	"iter"
	"slices"
	"strings"
)

// Scope tells which names a file takes from its imports and from the top level of its
// module. It is read only for the few files whose imports are about to change.
type Scope struct {
	// Clauses are in order.
	Clauses []*Clause
	// Uses are the names that no local declaration binds, in order.
	Uses []*Use
	// Statements are those at the top level, imports aside.
	Statements []Span
	// HeaderEnd is where a first import would go: after a licence, a docstring or a package clause.
	HeaderEnd int
	// Offered maps each top-level name that other modules can import to the name that they import.
	Offered map[string]string
	// Listed are the entries of the list in which the module names what it offers.
	Listed []Span
	// Hazards are the places that may behave differently in another file.
	Hazards []Hazard
	// Computed are the places that load a module by a relative name which only the running program knows.
	Computed []int
	// PerModule has the statement of each variable that every module makes for itself, such as a logger.
	PerModule map[string]Span
	// Obstacle says why no declaration can be moved into or out of the file, or is "".
	Obstacle string
	// IsScript means that the file is meant to be run by its path.
	IsScript bool

	locals map[string][]LocalName
}

// Hazard is code whose meaning depends on where it stands.
type Hazard struct {
	Offset int
	Reason string
	// OnlyFolder means that it stays the same within one folder.
	OnlyFolder bool
	// SeesAll means that it may reach any top-level name of its module.
	SeesAll bool
}

// ImportSpec is one name that an import binds.
//
//	from a import b as c   Module "a", Name "b", Local "c"
//	import a.b             Module "a.b", Local "a.b"
//	import * as m from "a" Module "a", Local "m"
type ImportSpec struct {
	// Module is as the file writes it.
	Module string
	// Name is "" for the module itself.
	Name, Local string
	// Aliased means that Local is written out.
	Aliased bool
	// TypesOnly means that it is not there when the program runs.
	TypesOnly bool
	// Passes means that it offers the name to other modules, and binds nothing here.
	Passes bool
}

// Root returns the first name of Local.
func (s ImportSpec) Root() string {
	root, _, _ := strings.Cut(s.Local, ".")
	return root
}

// Binding is an [ImportSpec] in a file.
type Binding struct {
	ImportSpec
	Span
	Clause *Clause
	// Kept means that the file has it for others, or for its effect, whether or not it uses it.
	Kept bool
	// Erased means that the compiler drops it, since only types use it.
	Erased bool
}

// Clause is an import statement, or a call or a comment that names a module.
type Clause struct {
	Span
	// Module is "" in a statement whose bindings each have their own.
	Module     string
	ModuleSpan Span
	Bindings   []*Binding
	// Run is equal for the statements that follow one another with no other code between.
	Run int
	// Leading means that it is among the imports with which the file begins.
	Leading bool
	// Wildcard means that it takes all names. With Passes it offers them to other modules.
	Wildcard, Passes bool
	// Lazy means that it runs later than its file is loaded, if at all.
	Lazy bool
	// Conditional means that it may not run, or may fail and be replaced.
	Conditional bool
	TypesOnly   bool
	// Dynamic means that nothing is known of the names that it takes.
	Dynamic bool
	// Mock means that a test replaces the module.
	Mock bool
	// Block is the statement that exists only to hold this one, if there is such.
	Block Span
	// IsAlone means that its block has no other statement, and must not be left empty.
	IsAlone bool
}

// Use is a name with the members that follow it, as in "a.b.c".
type Use struct {
	Names []Span
	// Binding is the import that the first Bound names come from, or nil.
	Binding *Binding
	Bound   int
	// Deferred means that it runs later than its file is loaded.
	Deferred bool
	// InType means that it never runs.
	InType bool
	// Writes means that the first name is assigned to.
	Writes bool
	// Shorthand means that the name is also the key of an object.
	Shorthand bool
	// MayBeKey means that only types can tell whether it is a field's name.
	MayBeKey bool
	// Entry is its item in a list of what the module offers, and Entries are all of those.
	Entry   Span
	Entries []Span
	// Implied means that the code needs the Binding without naming it. Names has the place.
	Implied bool
}

// Start returns the offset of the first name.
func (u *Use) Start() int { return u.Names[0].Start }

// RunsAtLoad reports whether the use is evaluated while its file is loaded.
func (u *Use) RunsAtLoad() bool { return !u.Deferred && !u.InType && u.Entries == nil }

// LocalName is a declaration inside a function, a class or a block.
type LocalName struct {
	// Span is the code that sees it, apart from Holes.
	Span
	Holes []Span
	// Binding is set if an import declares it.
	Binding *Binding
	// OnlyType and OnlyValue are for a language in which a type and a value can share a name.
	OnlyType, OnlyValue bool
}

// AddLocal records a local declaration.
func (s *Scope) AddLocal(name string, local LocalName) {
	if s.locals == nil {
		s.locals = map[string][]LocalName{}
	}
	s.locals[name] = append(s.locals[name], local)
}

// LocalAt returns the innermost local that a name would mean at an offset.
func (s *Scope) LocalAt(name string, offset int, isType bool) (found LocalName, ok bool) {
	for _, local := range s.locals[name] {
		isHidden := slices.ContainsFunc(local.Holes, func(hole Span) bool { return hole.Contains(offset) })
		isOtherKind := isType && local.OnlyValue || !isType && local.OnlyType
		if local.Contains(offset) && !isHidden && !isOtherKind && (!ok || local.Start > found.Start) {
			found, ok = local, true
		}
	}
	return found, ok
}

// AddUse records a use, unless a local binds it. Call it when all locals and clauses are known.
func (s *Scope) AddUse(src []byte, use *Use, isType bool) {
	name := use.Names[0].In(src)
	local, isLocal := s.LocalAt(name, use.Start(), isType)
	if isLocal && local.Binding == nil {
		return
	}
	candidates := s.TopBindings(name)
	if isLocal {
		candidates = nil
		for _, other := range s.locals[name] {
			if other.Span == local.Span && other.Binding != nil {
				candidates = append(candidates, other.Binding)
			}
		}
	}
	use.bind(src, candidates)
	s.Uses = append(s.Uses, use)
}

// bind takes, of "import a.b" and "import a.c", the one that shares the most names with the use.
func (u *Use) bind(src []byte, candidates []*Binding) {
	for _, b := range candidates {
		parts := strings.Split(b.Local, ".")
		shared := 0
		for shared < min(len(parts), len(u.Names)) && parts[shared] == u.Names[shared].In(src) {
			shared++
		}
		if shared > u.Bound || shared == u.Bound && shared == len(parts) && u.Binding.Local != b.Local {
			u.Binding, u.Bound = b, shared
		}
	}
}

// Bindings yields those of every clause.
func (s *Scope) Bindings() iter.Seq[*Binding] {
	return func(yield func(*Binding) bool) {
		for _, clause := range s.Clauses {
			for _, b := range clause.Bindings {
				if !yield(b) {
					return
				}
			}
		}
	}
}

// TopBindings returns the imports that give a name its meaning in the whole file.
func (s *Scope) TopBindings(name string) []*Binding {
	var found []*Binding
	for b := range s.Bindings() {
		if !b.Clause.Lazy && !b.Passes && b.Root() == name {
			found = append(found, b)
		}
	}
	return found
}

// IsUsed reports whether any code needs an import, or another that binds the same name.
func (s *Scope) IsUsed(b *Binding) bool {
	return slices.ContainsFunc(s.Uses, func(u *Use) bool {
		isAlike := u.Binding != nil && u.Binding.Local == b.Local && u.Binding.Clause.Lazy == b.Clause.Lazy
		return u.Binding == b || isAlike && (!u.Implied || u.Binding.Module == b.Module)
	})
}

// StatementAt returns the top-level statement around an offset.
func (s *Scope) StatementAt(offset int) (Span, bool) {
	i := slices.IndexFunc(s.Statements, func(statement Span) bool { return statement.Contains(offset) })
	if i < 0 {
		return Span{}, false
	}
	return s.Statements[i], true
}
