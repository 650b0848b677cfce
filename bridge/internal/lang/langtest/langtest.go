// Package langtest writes a file's syntax as short text, for the table tests of each language.
package langtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Case is a file and what is expected of it.
type Case struct{ Path, Source, Want string }

// View writes one aspect of a file.
type View func(file *source.File, src []byte) string

// Run checks each case as it is written, and again as Windows saves it: with a
// byte order mark and CRLF.
func Run(t *testing.T, language lang.Language, view View, cases []Case) {
	t.Helper()
	for _, c := range cases {
		for _, src := range []string{c.Source, source.BOM + strings.ReplaceAll(c.Source, "\n", "\r\n")} {
			file := language.Parse(c.Path, []byte(src))
			got := strings.ReplaceAll(view(file, []byte(src)), "\r", "")
			if want := strings.TrimSpace(c.Want); got != want {
				t.Errorf("%q\n got: %s\nwant: %s", src, got, want)
			}
		}
	}
}

// Outline has a line for each declaration, such as "2-3 method Store.flush callable".
func Outline(file *source.File, src []byte) string { return Decls(file.Outline, src) }

// Decls is [Outline] for an outline that is not the file's own.
func Decls(outline source.Outline, src []byte) string {
	var lines []string
	for _, d := range outline {
		words := []string{fmt.Sprintf("%d-%d %s %s", line(src, d.Start), line(src, d.End), d.Kind, d.Qualified())}
		for _, base := range d.Bases {
			words = append(words, "<"+source.WordAt(src, base))
		}
		for _, decorator := range d.Decorators {
			words = append(words, "@"+decorator)
		}
		lines = append(lines, strings.Join(append(words, flags(d)...), " "))
	}
	return strings.Join(lines, "\n")
}

func line(src []byte, offset int) int { return strings.Count(string(src[:offset]), "\n") + 1 }

func flags(d *source.Decl) []string {
	var set []string
	for name, isSet := range map[string]bool{
		"local": d.Rank == source.Local, "incidental": d.Rank == source.Incidental,
		"callable": d.Callable && !d.Is(source.Function, source.Method, source.Constructor),
		"abstract": d.Abstract, "static": d.Static, "optional": d.Optional, "constructs": d.Constructs,
		"repeat": d.Repeat, "shared": d.Shared, "positional": d.Positional, "listed": d.List != nil,
	} {
		if isSet {
			set = append(set, name)
		}
	}
	slices.Sort(set)
	return set
}

// Having lists the names that have a role.
func Having(role source.Role) View {
	return func(file *source.File, src []byte) string {
		var names []string
		for _, name := range file.Names {
			if name.Role.Has(role) {
				names = append(names, source.WordAt(src, int(name.Offset)))
			}
		}
		return strings.Join(names, " ")
	}
}

// Code lists the words that begin with "yes" or "no" and are code. A case puts the
// first kind in its code, and the second in its comments and strings.
func Code(file *source.File, src []byte) string { return markedWords(src, file.IsCode) }

func markedWords(src []byte, isWanted func(offset int) bool) string {
	var words []string
	for at := 0; at < len(src); at++ {
		word := source.WordAt(src, at)
		if (strings.HasPrefix(word, "yes") || strings.HasPrefix(word, "no")) && isWanted(at) {
			words = append(words, word)
		}
		at += len(word)
	}
	return strings.Join(words, " ")
}

// Aliases lists each as "original>alias".
func Aliases(file *source.File, src []byte) string {
	var pairs []string
	for _, alias := range file.Aliases {
		original := ""
		if alias.Original >= 0 {
			original = source.WordAt(src, alias.Original)
		}
		pairs = append(pairs, original+">"+source.WordAt(src, alias.Name))
	}
	return strings.Join(pairs, " ")
}

// Damage is "damaged" or "sound".
func Damage(file *source.File, _ []byte) string {
	if file.Damaged() {
		return "damaged"
	}
	return "sound"
}

// Signatures has a line for each declaration.
func Signatures(file *source.File, src []byte) string {
	var lines []string
	for _, d := range file.Outline {
		lines = append(lines, file.Signature(src, d))
	}
	return strings.Join(lines, "\n")
}

// ImplicitUsers lists the declarations that a language's conventions may use without their names.
func ImplicitUsers(conventions lang.Conventions, path string) View {
	return func(file *source.File, _ []byte) string {
		var names []string
		for _, d := range file.Outline {
			if conventions.ImplicitUse(lang.Symbol{Decl: d, Path: path, File: file}).Reason != "" {
				names = append(names, d.Qualified())
			}
		}
		return strings.Join(names, " ")
	}
}
