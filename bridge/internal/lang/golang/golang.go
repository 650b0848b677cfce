// Package golang is the Go language, read with go/parser.
package golang

import (
	"bytes"
	"fmt"
	"go/token"
	"path"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Endings are those of Go files.
var Endings = []string{".go"}

// Language implements [lang.Language], [lang.Conventions] and [lang.Formatter].
type Language struct{ generic.Language }

// New returns the language.
func New() Language {
	lexicon := generic.Lexicon{
		LineComment: "//", BlockComments: true,
		Quotes: append([]generic.Quote{{Mark: "`", Multiline: true}}, generic.PlainQuotes...),
	}
	return Language{generic.New("go", lexicon, lang.Traits{
		ImplicitInterfaces: true,
		Hosts:              []string{},
		EncoderCalls:       strings.Fields("Marshal MarshalIndent Unmarshal Encode Decode"),
		NoLookupByName:     true,
		FixedQualifiers:    true,
		FolderModules:      true,
		Relatives:          lang.RelativesIncluded,
		HoversRanges:       true,
		ListsAliases:       true,
		// The last message is that of servers.ErrNeverBuilt. The others are those of gopls 0.23.
		NotFoundErrors:       []string{"no identifier found", "no object found", "no type information", "references to builtin", "out of every build"},
		BrokenInterfaceError: "no longer assignable",
		ExactParser:          true,
		ProjectFiles:         []string{"go.mod"},
		TestSuffix:           "_test.go",
		VendorManifest:       "vendor/modules.txt",
		VendorCommand:        "go mod vendor",
		Tabs:                 true,
	})}
}

// ModulePath is the file's folders, and its package if that has another name.
func (Language) ModulePath(file string, syntax *source.File) []string {
	parts := strings.Split(path.Dir(file), "/")
	if syntax.Package != parts[len(parts)-1] {
		parts = append(parts, syntax.Package)
	}
	return parts
}

// Namespace is the package.
func (Language) Namespace(file string, syntax *source.File) string {
	return path.Dir(file) + " " + syntax.Package
}

// MayRedeclare is false: the variants for other platforms share a namespace.
func (Language) MayRedeclare(lang.Symbol) bool { return false }

// CanSee knows that a local stays in its file, and an unexported name in its package.
func (Language) CanSee(use lang.Use, sym lang.Symbol) bool {
	if sym.Outside || sym.Is(source.Package, source.Module) {
		return true
	}
	if sym.Rank == source.Local && !sym.IsMember() {
		return use.Path == sym.Path
	}
	return token.IsExported(sym.Name) || path.Dir(use.Path) == path.Dir(sym.Path)
}

// MayShareUses is false: each name has one meaning.
func (Language) MayShareUses(*source.Decl) bool { return false }

// IsBuiltin knows the file in which gopls finds len and error.
func (Language) IsBuiltin(file string) bool { return path.Base(file) == "builtin.go" }

// IsKeyword implements [lang.Language].
func (Language) IsKeyword(word string) bool { return token.IsKeyword(word) }

// CheckName implements [lang.Language].
func (Language) CheckName(name string, _ *source.Decl, _ source.Role) error {
	switch {
	case token.IsKeyword(name):
		return fmt.Errorf("%q is not a valid name: it is a keyword", name)
	case !token.IsIdentifier(name) || name == "_":
		return fmt.Errorf("%q is not a valid name", name)
	}
	return generic.CheckIdentifier(name, "")
}

// IsSurelyUse knows "x.name(" and "name.".
func (Language) IsSurelyUse(before, after []byte) bool {
	isQualifier := bytes.HasPrefix(after, []byte(".")) && !bytes.HasPrefix(after, []byte("..."))
	return isQualifier || generic.IsCallOfMember(before, after)
}
