package lang

import "github.com/lspbridge/lspbridge/bridge/internal/source"

// Linker is a [Language] that can tell which files may depend on which. A file
// depends on another if it needs a key that the other offers. A key can stand for
// several files, so the answer may be too wide. It must never be too narrow.
type Linker interface {
	// AlsoLinks reports whether a file of another language, or of none, takes part:
	// one that holds settings, or that can import or be imported.
	AlsoLinks(path string) bool
	// Links reads one file. It runs on every file of a project, so it must be much
	// quicker than Parse.
	Links(path string, src []byte) Links
	// ImportLinks is Links for one of a file's imports alone.
	ImportLinks(path string, src []byte, imported source.Import) Links
	// Keys is given the routes of all files.
	Keys(path string, links Links, routes []Route) Keys
}

// Links is what one file says about its ties to others.
type Links struct {
	// Modules are what it may import, in a form that its language chooses.
	Modules []string
	// Global means that it can affect files that do not import it.
	Global bool
	// Routes are the rules that a file of settings gives for finding modules.
	Routes []Route
}

// Route says that the imports that match a pattern may lead to a target.
type Route struct {
	Pattern, Target string
	// Folder is that of the package that the route leads into, if it is known.
	Folder string
}

// Keys place a file in the graph of imports.
type Keys struct {
	// Offers are the keys by which other files reach this one. The first holds its whole path.
	Offers []string
	// Needs are the keys of the files whose declarations this one sees.
	Needs []string
	// IsPackage means that imports of other files may pass through this one.
	IsPackage bool
	// Passes are the keys of the files that its imports only pass on their way, such
	// as the packages around a module. What those import does not matter to it.
	Passes []string
}

// Encapsulator is a [Language] in which some changes cannot be seen from other folders.
type Encapsulator interface {
	// StaysInFolder reports whether a change to a file is sure to cause no error
	// outside the file's folder.
	StaysInFolder(before, after []byte) bool
}
