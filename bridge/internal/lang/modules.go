package lang

import "github.com/lspbridge/lspbridge/bridge/internal/source"

// Modular is a [Language] whose imports can be followed and rewritten. That is what it
// takes to move code, and to give new code its imports.
type Modular interface {
	// Modules reads how the files of a tree import one another. The result is not safe for concurrent use.
	Modules(tree *Tree) Modules
}

// Modules is the rules of a [Modular] language for one tree. It names a module by its
// path: that of its file, or of its folder where the files of a folder share their names.
type Modules interface {
	Finder
	ImportWriter
	Settler
	Supplier
	// Scope may be called concurrently. It returns nil for a file that it cannot read.
	Scope(file string, src []byte) *source.Scope
}

// Finder goes from imports to modules and back.
type Finder interface {
	// Of returns the module that a file belongs to.
	Of(file string) string
	// Files returns those that are loaded when a module is imported.
	Files(module string) []string
	// Resolve returns the module that an import in a file leads to, or "" if that is none of the tree's.
	Resolve(file, written string) string
	// Child returns the module that "module.name" is, or "".
	Child(module, name string) string
	// Passes returns the other modules that are loaded on the way when a file imports one.
	Passes(file, module string) []string
	// Spell returns how a file is to write a module in an import.
	Spell(file, module string, like Example) (Spelling, error)
	// Whole returns the import by which a file gets a module itself. Form is an import of
	// another whole module to follow, and may be the zero value.
	Whole(file, module string, like Example, form source.ImportSpec) (source.ImportSpec, error)
	// Rebase returns how a file is to write an import that leads to no module of the tree, such
	// as one of generated code. Moved gives the new path of any file or folder.
	Rebase(file, written string, moved func(string) string) string
	// Dotted returns the name by which a string can load a module, or "".
	Dotted(module string) string
}

// Example is an import whose style another is to follow. The zero value leaves the choice open.
type Example struct {
	// Written led to Module, before anything was moved.
	Written, Module string
}

// Spelling is a module as an import writes it.
type Spelling struct {
	Text string
	// Doubt says why the import may not work when the program runs, or is "".
	Doubt string
}

// File is one version of a file whose imports are to change.
type File struct {
	Path   string
	Src    []byte
	Syntax *source.File
	Scope  *source.Scope
	// Model is a file whose style counts where this one shows none. It may be nil.
	Model *File
}

// ImportWriter changes one import at a time, in the file's own style.
type ImportWriter interface {
	// AddImport puts it near a clause, or with nil among the leading imports. It may take
	// more than one step, so it is called again until the file has the import.
	AddImport(f *File, spec source.ImportSpec, near *source.Clause) []source.Edit
	RemoveImport(f *File, b *source.Binding) []source.Edit
	// ImportText returns what takes the place of a clause, so that it binds spec alone.
	ImportText(f *File, spec source.ImportSpec) string
	// Offer lets other modules import a top-level name. WasListed says that its old module
	// named it in a list of what it offers.
	Offer(f *File, name string, wasListed bool) []source.Edit
	// Fold puts each name of a clause of one line on a line of its own.
	Fold(f *File, c *source.Clause) []source.Edit
	// Withdraw takes an entry out of the list of what a module offers.
	Withdraw(f *File, entry *source.Use) []source.Edit
	// Complete returns what a file needs to be a module still, as the one that its code was in is.
	Complete(f, was *File) []source.Edit
	// PassOn returns the import by which a file offers others a name that spec would only bind.
	PassOn(f *File, spec source.ImportSpec) source.ImportSpec
	// AliasFor returns a second name for a module whose own is taken.
	AliasFor(name string) string
}

// Settler knows what else changes when a file is made or moved.
type Settler interface {
	// Begin returns the start of a new file for code that comes from another.
	Begin(file string, from *File) (string, error)
	// Settle returns the edits that a file needs at its new path, apart from its imports.
	// Moved gives the new path of any file or folder. The file may be one of settings.
	Settle(file string, src []byte, moved func(string) string) ([]source.Edit, error)
	// Companions returns the empty files that a new file needs in the folders made for it.
	Companions(file, from string) []string
	// Mismatch says why code would be built or read differently in another file, or is "".
	// To is nil for a file that does not exist yet.
	Mismatch(from *File, toPath string, to *File) string
	// Features returns the imports that change how a file is read, and that some of its code needs.
	Features(from *File, code source.Span) []source.ImportSpec
}

// Supplier helps to find the import that new code lacks.
type Supplier interface {
	// Standard returns the imports of the standard library that are likely to be meant by a name.
	// Member is what follows the name after a dot, or "".
	Standard(name, member string) []source.ImportSpec
	// IsGlobal reports whether a runtime may offer a name that a server does not know of.
	IsGlobal(name string) bool
	// CheckedName returns a name for a copy of a file under which a server reports the names
	// that nothing binds. It is "" if syntax alone tells.
	CheckedName(file string) string
}

// Publisher is a [Language] that can tell what a project offers to its own users.
type Publisher interface {
	// IsPublic reports whether code outside the tree may use a top-level symbol or a member.
	IsPublic(tree *Tree, sym Symbol, src []byte) bool
}
