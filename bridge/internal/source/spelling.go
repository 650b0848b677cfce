package source

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Spelling is a name that a template writes in a form of its own.
//
//	<user-card>   the name UserCard
//	$count        the name count, whose span leaves out the "$"
//	{size}        the name size, with the long form size={size}
type Spelling struct {
	Span
	Name string
	// Prefix must begin whatever is written here, as "v-" does a directive.
	Prefix string
	// Binding is the offset at which the file declares or imports the name, if no server
	// knows that this place means it. Otherwise it is 0.
	Binding int
	// Long is set for a shorthand, which is an attribute and a variable at once.
	Long *LongForm
}

// LongForm says how to write a shorthand out: its span becomes the key, Between,
// the variable and After. The zero value means that there is no way.
type LongForm struct {
	Span
	Between, After string
}

// SpellingAround returns the one whose span holds an offset.
func (f *File) SpellingAround(offset int) (Spelling, bool) {
	i, found := slices.BinarySearchFunc(f.Spellings, offset, func(s Spelling, offset int) int { return s.Start - offset })
	if !found {
		i--
	}
	if i < 0 || !f.Spellings[i].Contains(offset) {
		return Spelling{}, false
	}
	return f.Spellings[i], true
}

// Write returns another name in the style that this one has in a file.
// It returns false if that name cannot stand here.
func (s Spelling) Write(src []byte, name string) (string, bool) {
	if name == s.Name {
		return s.In(src), true
	}
	// Hyphens lose the case of the first letter, and one word alone could be an HTML element.
	hyphenated := Hyphenate(name)
	if strings.Contains(s.In(src), "-") && strings.Contains(hyphenated, "-") && startsUpper(name) == startsUpper(s.Name) {
		name = hyphenated
	}
	return name, strings.HasPrefix(name, s.Prefix)
}

func startsUpper(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// Hyphenate turns UserCard and userCard into user-card.
func Hyphenate(name string) string {
	var out strings.Builder
	for i, c := range []byte(name) {
		if 'A' <= c && c <= 'Z' {
			if i > 0 {
				out.WriteByte('-')
			}
			c += 'a' - 'A'
		}
		out.WriteByte(c)
	}
	return out.String()
}
