package lang

// Traits are the plain facts about a language and its servers. The zero value
// of each is the cautious one.
type Traits struct {
	// How types relate.

	// ImplicitInterfaces means that a type implements an interface just by having
	// its methods. Only a server can then find implementations, and a match with
	// a dependency's interface may be an accident.
	ImplicitInterfaces bool
	// BasesInHeader means that the names in the header of a class are its bases,
	// type arguments aside. That stands in where a file is not parsed.
	BasesInHeader bool
	// LiteralsImplement means that an object literal can implement an interface.
	// No list of bases shows that, so the server is asked as well.
	LiteralsImplement bool
	// Linearized means that members are looked up in the C3 order of a class's bases.
	Linearized bool
	// DuckTyped means that any object with the right members will do, whatever is declared.
	DuckTyped bool
	// Stubs means that a library may declare a class twice, in source and in a stub.
	Stubs bool
	// MergedDeclarations means that any file may add members to a type by declaring it again.
	MergedDeclarations bool
	// Extensions means that a type gets its methods, and implements interfaces, in blocks
	// that any file may hold.
	Extensions bool
	// OpenBases means that the base of a class may be a parameter of its template, and so any class.
	OpenBases bool
	// Nominal means that the compiler checks every use, and that types match by name alone.
	// A rename can then break only the files that spell the old name or the new one.
	Nominal bool
	// UncheckedType is the type that servers give to a value of which they know nothing.
	UncheckedType string

	// How names are reached.

	// FixedQualifiers means that a symbol is reached only through the module that
	// declares it, never through a package around that.
	FixedQualifiers bool
	// FolderModules means that the files of a folder share their top-level names, that an
	// import binds a whole module, and that the compiler refuses a cycle of imports.
	FolderModules bool
	// ImportsPassOn means that others can import from a module whatever that has imported.
	ImportsPassOn bool
	// ErasedTypes means that types, and the imports that only they need, are gone when the program runs.
	ErasedTypes bool
	// PrivatePrefix begins the names that other modules should leave alone, though they can import them.
	PrivatePrefix string
	// LiveImports means that an imported variable follows later assignments to it.
	LiveImports bool
	// MembersInClassScope means that code directly in a class body sees members unqualified.
	MembersInClassScope bool
	// MembersInScope means that the methods of a class see its members unqualified.
	MembersInScope bool
	// FieldsApart means that a field and a method can have one name.
	FieldsApart bool
	// Macros means that macros can declare names, and that a build can leave code out.
	// A parser may then miss a declaration, and a server may resolve nothing in some regions.
	Macros bool
	// TextualMacros means that a name in the body of a macro can mean a local of the function that uses it.
	TextualMacros bool
	// Hosts are the other languages whose files can use this one's symbols. Nil means any.
	Hosts []string
	// NamedArguments means that a caller may name a parameter.
	NamedArguments bool
	// KeysApart means that a["x"] and a.x are different things.
	KeysApart bool
	// EncoderCalls are the functions that read or fill a value's fields by reflection.
	EncoderCalls []string
	// SubclassHook is the method that a class may have to learn of its subclasses.
	SubclassHook string
	// NoLookupByName means that a program cannot find a top-level symbol from a string.
	NoLookupByName bool
	// PackageFile is the file that makes a folder a package. Where there is none, an
	// import finds a file beside the importing one before any other.
	PackageFile string
	// KeySeparator stands between a key and its value, when a shorthand is written out.
	KeySeparator string
	// Shorthands means that a name can pass through an object's key, as in "{f}".
	Shorthands bool
	// FieldShorthands means that "T { x }" names a field and a variable, which stay two symbols.
	FieldShorthands bool
	// DefaultName is the name of a module's default export, if modules have one.
	DefaultName string
	// EventPrefix makes the name of an event from that of a member, as in "update:size".
	EventPrefix string
	// DottedPaths means that strings such as "pkg.module.name" are looked up as code.
	DottedPaths bool
	// ServiceFolder holds files that are named after a type, and list those that implement it.
	ServiceFolder string
	// PathConfigs are the endings of configuration files that hold such paths.
	PathConfigs []string

	// What its servers do.

	// Relatives says whether the references of a member include those of its overrides.
	Relatives Relatives
	// ListsAliases means that references include the uses of an imported alias.
	ListsAliases bool
	// SearchesOneMeaning means that references cover only the declaration asked
	// about, where a type and a value share a name.
	SearchesOneMeaning bool
	// LoadsLazily means that a file is read when a request first needs it. Asking for
	// outlines while idle then makes later searches several times quicker.
	LoadsLazily bool
	// HoversRanges means that a hover can be about a whole expression.
	HoversRanges bool
	// NotFoundErrors are parts of the errors with which a server says "no name here".
	NotFoundErrors []string
	// BrokenInterfaceError is part of a server's objection to renaming a method
	// without the interface that needs it.
	BrokenInterfaceError string
	// ExactParser means that Parse reports an error only where the compiler would.
	ExactParser bool
	// ProjectFiles are patterns for the names of the files that begin a project.
	ProjectFiles []string
	// TestSuffix ends the name of every test file, in a language that has such a rule.
	TestSuffix string
	// VendorManifest is the file, with its folder, that marks that folder as copies of
	// dependencies. VendorCommand makes them anew, and so would undo an edit there.
	VendorManifest, VendorCommand string
	// OftenAuxiliary means that a few files of it are common in projects in other
	// languages, where a missing server is no fault.
	OftenAuxiliary bool

	// How code is laid out.

	// Tabs means that code is always indented with tabs.
	Tabs bool
	// WideGap means that two blank lines stand between top-level declarations.
	WideGap bool
	// EmptyBlock is the statement that keeps a block valid when all else is gone.
	EmptyBlock string
	// DecoratorMarks are what a decorator or an attribute begins with.
	DecoratorMarks []string
}

// Relatives says what a server's references do about overrides.
type Relatives uint8

// The ways to treat overrides.
const (
	RelativesUnknown Relatives = iota
	RelativesIncluded
	RelativesExcluded
)
