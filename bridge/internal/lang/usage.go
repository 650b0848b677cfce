package lang

import "github.com/lspbridge/lspbridge/bridge/internal/source"

// UsageRules is a [Language] that can tell whether a symbol with no references may go.
type UsageRules interface {
	// IsExported reports whether code elsewhere is meant to use a symbol.
	IsExported(sym Symbol, src []byte) bool
	// Exposure returns a function that says what other projects can reach in a file.
	// That function is not safe for concurrent use.
	Exposure(tree *Tree) func(path string) Exposure
	// PassesOn reports whether an import offers all of a module to the file's own importers.
	PassesOn(file *source.File, src []byte, imported source.Import) bool
	// Doubt says why a symbol may be needed though nothing names it, or returns "".
	Doubt(sym Symbol, src []byte) string
	// InspectsHeirs reports whether a class may look through the classes that extend it.
	InspectsHeirs(class Symbol, src []byte) bool
	// IsInertCall reports whether a function of this name only makes a value.
	IsInertCall(name string) bool
}

// Exposure says which of a file's exported symbols are public API.
type Exposure uint8

// The exposures.
const (
	// Unpublished is a file of a program, or one that other projects may not import.
	Unpublished Exposure = iota
	// InLibrary is a file whose objects may be handed out, which makes their members public.
	InLibrary
	// Importable is a file that other projects may import.
	Importable
)
