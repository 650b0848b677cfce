// Package source holds what a parser knows about one file, as plain data: its
// declarations, the role of each name, and where its comments and strings are.
//
// Every place is a byte offset. Nothing here holds a file's content, so these
// facts can stay in memory after the content has been dropped.
package source

import (
	"cmp"
	"slices"
	"sort"
)

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// Contains reports whether the byte at offset is in the span.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset < s.End }

// Covers reports whether all of other is in the span.
func (s Span) Covers(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Touches reports whether the spans overlap or meet.
func (s Span) Touches(other Span) bool { return s.Start <= other.End && other.Start <= s.End }

// File is the syntax of one version of one file. It must not be changed once a
// language has returned it.
type File struct {
	// Parsed is false for a file that was only split into tokens. It then has no
	// Outline, and its names have only the roles that the next token shows.
	Parsed bool
	// Names are the identifiers in code, in order.
	Names []Name
	// Texts are the comments and strings, in order. The code inside an
	// interpolated string lies between two of them.
	Texts   []Text
	Outline Outline
	Imports []Import
	Aliases []Alias
	// Links are in order of From.
	Links []Link
	// QuotedNames are the strings that the program will look up as names.
	QuotedNames []QuotedName
	// Spellings are in order.
	Spellings []Spelling
	// InstanceMembers are the offsets of keys in several objects that a framework joins into one.
	InstanceMembers []int
	// LooseStatements are the starts of statements such as "[1, 2].forEach(f)", which
	// become part of the line above unless that is sure to have ended.
	LooseStatements []int

	// Reflects means that the file may get or set members by names that it computes.
	Reflects bool
	// ComputedLookups are the expressions that reach names which the text does not spell.
	ComputedLookups []ComputedLookup
	// UnkeyedLiterals are the values that may fill a struct's fields by position.
	UnkeyedLiterals []UnkeyedLiteral
	// UnnamedFields are the offsets of the fields of structs that have no name.
	UnnamedFields []int
	// Merges are the calls that copy members into a class or its objects.
	Merges []Merge

	// Regions are in no order, and may overlap.
	Regions []Region
	// Errors are the regions that the parser could not read.
	Errors []Span
	// Unbalanced is true of an unparsed file whose brackets do not pair up.
	Unbalanced bool

	// Package is the name that the file gives its package, if it gives one.
	Package string
	// Program is true of a file that is run, and cannot be imported.
	Program bool
}

// TextKind tells the kinds of text apart.
type TextKind uint8

// The kinds of text.
const (
	Comment TextKind = iota + 1
	// Pragma is a comment about the whole file, such as "#!/bin/sh". It is no
	// declaration's documentation.
	Pragma
	// Directive is a comment that changes what the declaration below it means.
	Directive
	// String also covers regular expressions and the text between JSX tags.
	String
	// Docstring is a string that serves as documentation.
	Docstring
)

// Text is a comment or a piece of a string, with its delimiters.
type Text struct {
	Span
	Kind TextKind
}

// IsComment reports whether the text is a comment of any kind.
func (t Text) IsComment() bool { return t.Kind == Comment || t.Kind == Pragma || t.Kind == Directive }

// Import is one statement or call that loads a module.
type Import struct {
	Span
	// Module is as the file writes it, such as "./util" or "..models".
	Module string
	// Everything means that it binds all of the module's names: "from m import *".
	Everything bool
	// Namespace is the name to which it binds the whole module: "import * as m".
	Namespace string
	// Default is the name to which it binds the module's default export.
	Default string
	// Static is false for a call such as require(), whose result is an ordinary object.
	Static bool
	// Mock means that the module is replaced, by what the Span holds.
	Mock bool
}

// Alias is a second name for a symbol. Both fields are the offsets of names.
type Alias struct {
	// Original is -1 for a default import, which does not spell it.
	Original int
	Name     int
	// Imported tells "import a as b" from the assignment "b = a".
	Imported bool
}

// Lookup says how a program uses a quoted name.
type Lookup uint8

// The ways to use a quoted name.
const (
	// AsMember is the "flush" of getattr(store, "flush").
	AsMember Lookup = iota + 1
	// AsType is the "Store" of cast("list[Store]", x).
	AsType
	// AsExport is the "flush" of __all__ = ["flush"].
	AsExport
	// AsKey is the "label" of row["label"], and of Pick<Row, "label">.
	AsKey
	// AsPrefix is the "visit_" of getattr(self, "visit_" + kind).
	AsPrefix
	// AsSuffix is the "_view" of getattr(self, kind + "_view").
	AsSuffix
	// AsParameter names parameters of the function that it decorates.
	AsParameter
	// AsInjected names what a framework is to pass or run, as a parameter would.
	AsInjected
	// AsOwnName is the "T" of T = TypeVar("T").
	AsOwnName
	// AsHole is the x of println!("{x}"), which is code if the macro formats its string.
	AsHole
)

// QuotedName is a string that names code.
type QuotedName struct {
	// Span is the text between the quotes.
	Span
	Lookup Lookup
	// Owner is the last name of the object or type whose member is looked up, and
	// OwnerAt is its offset, or -1.
	Owner   string
	OwnerAt int
	// Sets means that the member or key is given a value, or deleted.
	Sets bool
}

// Sort puts names, texts and declarations in order. A parser calls it last.
func (f *File) Sort() {
	slices.SortStableFunc(f.Names, func(a, b Name) int { return cmp.Compare(a.Offset, b.Offset) })
	slices.SortFunc(f.Texts, func(a, b Text) int { return a.Start - b.Start })
	slices.SortFunc(f.Errors, func(a, b Span) int { return a.Start - b.Start })
	slices.SortFunc(f.Links, func(a, b Link) int { return cmp.Compare(a.From, b.From) })
	f.Outline.Sort()
	// The slices grew by doubling, and are kept for long.
	f.Names, f.Texts = slices.Clone(f.Names), slices.Clone(f.Texts)
}

// TextAt returns the comment or string around an offset. It returns false for code.
func (f *File) TextAt(offset int) (Text, bool) {
	i := sort.Search(len(f.Texts), func(i int) bool { return f.Texts[i].End > offset })
	if i < len(f.Texts) && f.Texts[i].Start <= offset {
		return f.Texts[i], true
	}
	return Text{}, false
}

// TextsIn returns the comments and strings that overlap a span.
func (f *File) TextsIn(span Span) []Text {
	from := sort.Search(len(f.Texts), func(i int) bool { return f.Texts[i].End > span.Start })
	to := sort.Search(len(f.Texts), func(i int) bool { return f.Texts[i].Start >= span.End })
	return f.Texts[from:max(from, to)]
}

// IsCode reports whether an offset lies outside every comment and string.
func (f *File) IsCode(offset int) bool {
	_, inText := f.TextAt(offset)
	return !inText
}

// Mask returns a span of the file's content with its comments turned to spaces
// and its strings to double quotes, so that a search of it finds only code.
// Line breaks in comments stay.
func (f *File) Mask(src []byte, span Span) []byte {
	mask := slices.Clone(src[span.Start:span.End])
	for _, text := range f.TextsIn(span) {
		for at := max(text.Start, span.Start); at < min(text.End, span.End); at++ {
			if !text.IsComment() {
				mask[at-span.Start] = '"'
			} else if src[at] != '\n' {
				mask[at-span.Start] = ' '
			}
		}
	}
	return mask
}

// NextCode returns the first offset from a given one that is neither white space
// nor in a comment, or the length of the file.
func (f *File) NextCode(src []byte, offset int) int {
	for offset < len(src) {
		if text, ok := f.TextAt(offset); ok && text.IsComment() {
			offset = text.End
		} else if src[offset] <= ' ' {
			offset++
		} else {
			break
		}
	}
	return offset
}

// PreviousCode returns the last offset before a given one that is neither white
// space nor in a comment, or -1.
func (f *File) PreviousCode(src []byte, offset int) int {
	for offset--; offset >= 0; offset-- {
		if text, ok := f.TextAt(offset); ok && text.IsComment() {
			offset = text.Start
		} else if src[offset] > ' ' {
			break
		}
	}
	return offset
}

// Damaged reports whether the file seems to have a syntax error.
func (f *File) Damaged() bool { return len(f.Errors) > 0 || f.Unbalanced }

// ErrorIn reports whether a syntax error touches a span.
func (f *File) ErrorIn(span Span) bool { return slices.ContainsFunc(f.Errors, span.Touches) }

// AliasOf returns the offset of the second name that the name at offset is given.
func (f *File) AliasOf(offset int) (Alias, bool) {
	return f.findAlias(func(a Alias) bool { return a.Original == offset })
}

// AliasAt returns the alias whose own name is at offset.
func (f *File) AliasAt(offset int) (Alias, bool) {
	return f.findAlias(func(a Alias) bool { return a.Name == offset })
}

func (f *File) findAlias(test func(Alias) bool) (Alias, bool) {
	if i := slices.IndexFunc(f.Aliases, test); i >= 0 {
		return f.Aliases[i], true
	}
	return Alias{}, false
}

// ImportAt returns the import around an offset.
func (f *File) ImportAt(offset int) (Import, bool) {
	for _, imported := range f.Imports {
		if imported.Contains(offset) {
			return imported, true
		}
	}
	return Import{}, false
}

// QuotedNameAt returns the quoted name around an offset.
func (f *File) QuotedNameAt(offset int) (QuotedName, bool) {
	for _, quoted := range f.QuotedNames {
		if quoted.Contains(offset) {
			return quoted, true
		}
	}
	return QuotedName{}, false
}
