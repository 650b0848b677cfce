// Package generic does what can be done for any language without a grammar. It
// splits a file into names, comments and strings, and takes declarations from
// the server's own outline.
//
// It serves the languages that have no package of their own. The others embed
// it, for its cautious defaults and for the files that they cannot parse.
package generic

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Language implements [lang.Language] from a lexicon alone.
type Language struct {
	name    string
	lexicon *Lexicon
	traits  *lang.Traits
}

// New returns a language. The traits' DecoratorMarks also tell it where a declaration begins.
func New(name string, lexicon Lexicon, traits lang.Traits) Language {
	return Language{name, &lexicon, &traits}
}

// Renamed returns the same language under the name that a configured server gives it.
func (l Language) Renamed(name string) Language { return Language{name, l.lexicon, l.traits} }

// Name implements [lang.Language].
func (l Language) Name() string { return l.name }

// Traits implements [lang.Language].
func (l Language) Traits() *lang.Traits { return l.traits }

// Parse splits a file into tokens.
func (l Language) Parse(_ string, src []byte) *source.File { return scan(l.lexicon, src) }

// ModulePath is the file's folders and its name.
func (Language) ModulePath(file string, _ *source.File) []string {
	return strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/")
}

// Namespace keeps each file apart.
func (Language) Namespace(file string, _ *source.File) string { return file }

// MayRedeclare rules nothing out.
func (Language) MayRedeclare(lang.Symbol) bool { return true }

// CanSee rules nothing out.
func (Language) CanSee(lang.Use, lang.Symbol) bool { return true }

// MayShareUses rules nothing out.
func (Language) MayShareUses(*source.Decl) bool { return true }

// IsBuiltin knows of no such file.
func (Language) IsBuiltin(string) bool { return false }

// IsKeyword implements [lang.Language].
func (l Language) IsKeyword(word string) bool { return slices.Contains(l.lexicon.Keywords, word) }

// CheckName accepts an identifier that is no keyword.
func (l Language) CheckName(name string, _ *source.Decl, _ source.Role) error {
	if l.IsKeyword(name) {
		return fmt.Errorf("%q is not a valid name: it is a keyword", name)
	}
	return CheckIdentifier(name, "")
}

// CheckIdentifier accepts letters, digits, underscores and some further
// characters, with no digit first.
func CheckIdentifier(name, further string) error {
	const longest = 200
	first, _ := utf8.DecodeRuneInString(name)
	foreign := strings.ContainsFunc(name, func(r rune) bool {
		return !source.IsWordRune(r) && !strings.ContainsRune(further, r)
	})
	if name == "" || len(name) > longest || foreign || unicode.In(first, unicode.Nd, unicode.M) {
		return fmt.Errorf("%q is not a valid name", name)
	}
	return nil
}
