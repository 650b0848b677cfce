package lang

import (
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Tester is a [Language] whose tests can be found and run.
type Tester interface {
	// IsTestFile reports whether a test runner looks for tests in a file.
	IsTestFile(path string) bool
	// TestRole says what a declaration is to a test runner.
	TestRole(sym Symbol) TestRole
	// TestCommands returns the commands that run the chosen tests. It is given all that there are,
	// in order of path. It returns a doubt if it had to guess the runner.
	TestCommands(tree *Tree, tests []Test) (commands []Command, doubt string)
	// Dynamics reads what a file does that no name shows.
	Dynamics(file *source.File, src []byte) Dynamics
}

// TestRole is what a declaration is to a test runner.
type TestRole uint8

// The roles.
const (
	NoTest TestRole = iota
	// IsTest is one test, or a titled group of them.
	IsTest
	// HoldsTests is a class whose tests are run because of its name.
	HoldsTests
	// RunsAround runs before or after the tests near it, which do not name it.
	RunsAround
)

// Test is one test, or a whole file that is one.
type Test struct {
	Path string
	// Names are its class or groups, and then its own name. A whole file has none.
	Names  []string
	Chosen bool
}

// Command is a program and its arguments, to be run in a folder.
type Command struct {
	Folder string
	Args   []string
}

// Dynamics are the places where a file runs code without naming it.
type Dynamics struct {
	// Lookups get a member by a name that has no fixed part.
	Lookups []Lookup
	// Loaders import the module that a string after them names.
	Loaders []int
	// Registries are the names of the classes that may keep or list their subclasses.
	Registries []string
	// DocReaders read docstrings, and ExampleMark begins an example in one that a runner may run.
	DocReaders  []int
	ExampleMark string
	// Spawns start another process.
	Spawns []int
	// Main is the code that runs only when the file is run as a program.
	Main source.Span
	// Exports are the names that only pass a symbol on to other modules, each
	// with the name under which it does so.
	Exports map[int]string
}

// Lookup is a place that gets a member by a computed name.
type Lookup struct {
	Offset int
	OnSelf bool
	// InOwnFile means that it looks among the top-level names of its file.
	InOwnFile bool
}

// GroupTests splits tests by a key, in order of first appearance.
func GroupTests(tests []Test, key func(Test) string) (keys []string, groups map[string][]Test) {
	groups = map[string][]Test{}
	for _, test := range tests {
		k := key(test)
		if groups[k] == nil {
			keys = append(keys, k)
		}
		groups[k] = append(groups[k], test)
	}
	return keys, groups
}

// ByProject groups tests by the nearest folder that has a file of one of some names, or else the root.
func ByProject(tree *Tree, tests []Test, markers ...string) (folders []string, groups map[string][]Test) {
	known := map[string]string{}
	return GroupTests(tests, func(test Test) string {
		folder := path.Dir(test.Path)
		if known[folder] == "" {
			known[folder] = path.Clean(tree.Nearest(test.Path, markers...))
		}
		return known[folder]
	})
}

// AnyChosen reports whether one of some tests is to be run.
func AnyChosen(tests []Test) bool {
	return slices.ContainsFunc(tests, func(test Test) bool { return test.Chosen })
}

// AllChosen reports whether each of some tests is to be run.
func AllChosen(tests []Test) bool {
	return !slices.ContainsFunc(tests, func(test Test) bool { return !test.Chosen })
}

// PathArgument returns the path from a folder to a file, such that no program takes it for an option.
func PathArgument(folder, file string) string {
	relative := Relative(folder, file)
	if relative[0] == '-' || relative[0] == '@' {
		return "./" + relative
	}
	return relative
}

// NamesAmong returns the offsets of the names in code that are one of some words.
func NamesAmong(file *source.File, src []byte, words ...string) []int {
	var offsets []int
	for _, word := range words {
		for _, offset := range source.Words(src, word) {
			if role := file.RoleAt(offset); role != 0 && !role.Has(source.Imported) {
				offsets = append(offsets, offset)
			}
		}
	}
	return offsets
}
