// Package lang is what the questions need from a programming language. Each
// package below it implements [Language] for one, and lang/registry picks the
// right one for a file.
//
// A language knows syntax and its own rules. It does no I/O and talks to no
// server, so table tests cover it.
package lang

import "github.com/lspbridge/lspbridge/bridge/internal/source"

// Language is one programming language. Embed generic.Language for a cautious
// default of every method.
type Language interface {
	// Name is in lower case, and matches the language of a server's profile.
	Name() string
	Traits() *Traits

	// Parse never fails. What it cannot parse, it splits into tokens.
	Parse(path string, src []byte) *source.File
	// ServerOutline evens out a server's outline of a file that Parse could not read.
	ServerOutline(file *source.File, src []byte, symbols []source.Symbol) source.Outline

	// ModulePath returns the names that lead to a file's top-level symbols.
	ModulePath(path string, file *source.File) []string
	// Namespace is equal for the files in which equal qualified names are one symbol.
	// They all lie in one folder.
	Namespace(path string, file *source.File) string
	// MayRedeclare reports whether a symbol may have further declarations that
	// only a server can match with this one.
	MayRedeclare(sym Symbol) bool
	// CanSee is false if the language's rules keep a name from meaning a symbol.
	CanSee(use Use, sym Symbol) bool
	// MayShareUses reports whether one use can mean both this symbol and an
	// unrelated one, as through a union type.
	MayShareUses(d *source.Decl) bool
	// IsBuiltin reports whether a file declares the names that need no import.
	IsBuiltin(path string) bool

	// IsKeyword reports whether a word is reserved.
	IsKeyword(word string) bool
	// CheckName says why a symbol cannot have a name. Roles are those of all its uses.
	CheckName(name string, d *source.Decl, roles source.Role) error
}

// Symbol is a declaration and the file that holds it.
type Symbol struct {
	*source.Decl
	Path string
	File *source.File
	// Outside is true in a dependency.
	Outside bool
}

// Use is one occurrence of a name.
type Use struct {
	Path string
	Role source.Role
}

// ErrorClassifier is a [Language] whose servers mark their syntax errors. They can
// then overrule its parser, which may be too strict or too lenient.
type ErrorClassifier interface {
	// IsSyntaxError reports whether a diagnostic with this code is about syntax.
	IsSyntaxError(code string) bool
}

// FolderImporter is a [Language] in which a file can import a module without
// spelling its name, as with `import x from ".."`.
type FolderImporter interface {
	// StandsForFolder reports whether an import of its folder leads to a file.
	StandsForFolder(path string) bool
	// MayImportFolder is a quick test of a file's text, which may err towards true.
	MayImportFolder(src []byte) bool
}

// CommentDeclarer is a [Language] in which a comment can declare a type.
type CommentDeclarer interface {
	// MayDeclareNext reports whether the name after the start of a comment may be declared by it.
	MayDeclareNext(start []byte) bool
}

// UseSpotter is a [Language] in which some uses can be told without parsing, which spares
// a search for declarations most of the files that hold a common name.
type UseSpotter interface {
	// IsSurelyUse is true only if no code could declare a name between these two texts.
	IsSurelyUse(before, after []byte) bool
}

// Templated is a [Language] some of whose files are markup with code in it.
type Templated interface {
	HasTemplate(path string) bool
	// OtherSpellings returns what a search of such files must find besides a name.
	// Their [source.File.Spellings] then tell which hits mean it.
	OtherSpellings(name string) []string
	// TagName returns the name by which a tag may find such a file without an import.
	TagName(path string) string
	// Reserves reports whether a template would take a name in some role for one of its own.
	Reserves(path, name string, role source.Role) bool
	// ScriptPath returns a path under which a piece of a file's code can be parsed alone.
	ScriptPath(path string) string
}

// HasTemplate is false for a language that is nil.
func HasTemplate(language Language, path string) bool {
	templated, ok := language.(Templated)
	return ok && templated.HasTemplate(path)
}
