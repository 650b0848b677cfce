// Package java is the Java language, read with tree-sitter.
package java

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Endings are those of source files.
var Endings = []string{".java"}

// Language implements [lang.Language], and each capability that Java needs.
type Language struct{ generic.Language }

// New returns the language.
func New() Language {
	lexicon := generic.Lexicon{
		LineComment: "//", BlockComments: true,
		Quotes:      append([]generic.Quote{{Mark: `"""`, Multiline: true}}, generic.PlainQuotes...),
		ImportMarks: []string{"import "},
		Keywords: strings.Fields(`_ abstract assert boolean break byte case catch char class const continue default do double else
			enum extends false final finally float for goto if implements import instanceof int interface long native new null
			package private protected public return short static strictfp super switch synchronized this throw throws transient
			true try void volatile while`),
	}
	return Language{generic.New("java", lexicon, lang.Traits{
		BasesInHeader: true,
		// No list of bases shows a lambda.
		LiteralsImplement: true,
		Nominal:           true,
		MembersInScope:    true,
		FieldsApart:       true,
		Hosts:             []string{"kotlin", "scala", "groovy", "clojure"},
		EncoderCalls:      []string{"toJson", "fromJson", "readValue", "writeValueAsString"},
		DottedPaths:       true,
		ServiceFolder:     "META-INF/services",
		ExactParser:       true,
		DecoratorMarks:    []string{"@"},
	})}
}

// ModulePath is the file's package.
func (Language) ModulePath(file string, syntax *source.File) []string {
	if syntax != nil && syntax.Package != "" {
		return strings.Split(syntax.Package, ".")
	}
	return strings.Split(path.Dir(file), "/")
}

// Namespace joins the files of a package that lie in one folder.
func (Language) Namespace(file string, _ *source.File) string { return path.Dir(file) }

// MayRedeclare is false, since Java declares everything once.
func (Language) MayRedeclare(lang.Symbol) bool { return false }

// CanSee knows that a call never means a variable, and that a bare name never means a method.
func (Language) CanSee(use lang.Use, sym lang.Symbol) bool {
	switch {
	case sym.FileOnly && use.Path != sym.Path:
		return false
	case sym.Is(source.Method):
		return use.Role.Has(source.Call | source.Member | source.Declares | source.ArgumentLabel)
	case sym.Is(source.Variable), sym.Is(source.Field) && !sym.HasAccessor:
		return !use.Role.Has(source.Call)
	}
	return true
}

// MayShareUses is true of a static method, since one import takes all its overloads.
func (Language) MayShareUses(d *source.Decl) bool { return d.Static && d.Callable }

// IsBuiltin is true of the package that needs no import.
func (Language) IsBuiltin(file string) bool { return path.Base(path.Dir(file)) == "java.lang" }

// CheckName also accepts a dollar sign.
func (l Language) CheckName(name string, d *source.Decl, _ source.Role) error {
	isReserved := d.IsType() && slices.Contains([]string{"var", "record", "yield", "sealed", "permits"}, name)
	if l.IsKeyword(name) || isReserved {
		return fmt.Errorf("%q is not a valid name: it is a keyword", name)
	}
	return generic.CheckIdentifier(name, "$")
}

// FileFor implements [lang.FileNamer].
func (Language) FileFor(sym lang.Symbol, newName string) string {
	if !sym.IsType() || sym.Parent != nil || path.Base(sym.Path) != sym.Name+".java" {
		return sym.Path
	}
	return path.Join(path.Dir(sym.Path), newName+".java")
}
