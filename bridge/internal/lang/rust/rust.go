// Package rust is the Rust language, read with tree-sitter.
package rust

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Endings are those of source files.
var Endings = []string{".rs"}

// Language implements [lang.Language], and each capability that Rust needs.
type Language struct{ generic.Language }

var keywords = strings.Fields(`_ abstract as async await become box break const continue crate do dyn else enum extern false final fn for
	if impl in let loop macro match mod move mut override priv pub ref return self Self static struct super trait true try type typeof
	unsafe unsized use virtual where while yield`)

// New returns the language.
func New() Language {
	lexicon := generic.Lexicon{
		LineComment: "//", BlockComments: true, Quotes: []generic.Quote{{Mark: `"`, Multiline: true}, {Mark: `'`}}, Lifetimes: true,
		ImportMarks: []string{"use ", "pub use ", "pub(crate) use "},
		Keywords:    keywords,
	}
	return Language{generic.New("rust", lexicon, lang.Traits{
		Extensions:      true,
		Nominal:         true,
		FieldsApart:     true,
		Macros:          true,
		Hosts:           []string{},
		FieldShorthands: true,
		KeySeparator:    ": ",
		Relatives:       lang.RelativesExcluded,
		ProjectFiles:    []string{"Cargo.toml"},
		DecoratorMarks:  []string{"#["},
	})}
}

// ModulePath is the crate's folder, the word "crate" where that is a src folder, and the modules.
func (l Language) ModulePath(file string, syntax *source.File) []string {
	parts := l.Language.ModulePath(file, syntax)
	if last := len(parts) - 1; last > 0 && slices.Contains([]string{"mod", "lib", "main"}, parts[last]) {
		parts = parts[:last]
	}
	for i, part := range parts {
		if parts[i] = strings.ReplaceAll(part, "-", "_"); part == "src" {
			parts[i] = "crate"
		}
	}
	return parts
}

// MayRedeclare is false, since the variants of a symbol under cfg are joined by their names.
func (Language) MayRedeclare(lang.Symbol) bool { return false }

// MayShareUses is true outside types, since one import takes a function, a type and a macro of one name.
func (Language) MayShareUses(d *source.Decl) bool { return !d.IsMember() && d.Rank == source.Named }

// IsBuiltin is true of the core library, which has Some, Ok and the methods of numbers.
func (Language) IsBuiltin(file string) bool { return strings.Contains(file, "/library/core/") }

// IsSyntaxError implements [lang.ErrorClassifier].
func (Language) IsSyntaxError(code string) bool { return code == "syntax-error" }
