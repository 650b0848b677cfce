package unused

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/implicit"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// hasImplicitUser reports whether something is known that may use a symbol without its name.
func (s *survey) hasImplicitUser(c *candidate, sym *symbol.Symbol, family hierarchy.Family) bool {
	return s.isFilledByPosition(c) || s.hasDerivedName(c) || s.isImportedAsDefault(c) || len(implicit.Users(s.a, sym, family)) > 0
}

// holdsEntry is true of a class with a test in it, or with a method that a decorator registers.
func holdsEntry(d symbol.Declared) bool {
	return d.Is(source.Class, source.Namespace) && slices.ContainsFunc(d.Syntax().Outline.Members(d.Decl), func(member *source.Decl) bool {
		use := conventionFor(symbol.Declared{Site: d.Moved(member.At), Decl: member})
		return use.Entry || use.AnyName
	})
}

// isFilledByPosition is true of a field if a literal that may be of its struct has a value for each.
func (s *survey) isFilledByPosition(c *candidate) bool {
	if !c.Is(source.Field) || !c.Parent.Is(source.Struct) {
		return false
	}
	fields := len(c.Syntax().Outline.Members(c.Parent))
	// A literal of unknown type lies in one of a type that is made from the struct, such as a slice of it.
	names := []string{c.Parent.Name}
	for i := 0; i < len(names); i++ {
		for _, file := range s.sourcesWith(c, names[i]) {
			if slices.ContainsFunc(file.Syntax().UnkeyedLiterals, func(literal source.UnkeyedLiteral) bool {
				return literal.Values == fields && (literal.Type == "" || literal.Type == names[i])
			}) {
				return true
			}
			for _, d := range file.Syntax().Outline {
				if d.Is(source.Type) && !slices.Contains(names, d.Name) && source.Words(file.Bytes()[d.Start:d.End], names[i]) != nil {
					names = append(names, d.Name)
				}
			}
		}
	}
	return false
}

// sourcesWith returns the files in a candidate's language that hold a word.
func (s *survey) sourcesWith(c *candidate, word string) []*workspace.Source {
	var sources []*workspace.Source
	for _, f := range s.words.filesWith(word) {
		if f.LanguageName() != c.LanguageName() {
			continue
		}
		if file := s.a.Load(f); file != nil {
			sources = append(sources, file)
		}
	}
	return sources
}

// hasDerivedName finds a word such as "pages__gt", which a convention ties to "pages".
func (s *survey) hasDerivedName(c *candidate) bool {
	conventions, ok := c.Language.(lang.Conventions)
	if !ok {
		return false
	}
	sym := forRules(c.Declared)
	for _, word := range s.words.wordsWith(cmp.Or(strings.TrimLeft(keyOf(c.Name), "_"), c.Name)) {
		for _, f := range s.words.filesWith(word) {
			// Most words are ruled out whatever their role, which spares parsing their files.
			_, may := conventions.Derive(sym, word, lang.Use{Path: f.Path, Role: source.Declares | source.ArgumentLabel})
			if !may || word == c.Name || f.LanguageName() != c.LanguageName() {
				continue
			}
			if slices.ContainsFunc(s.sitesOf(word, f), func(at site) bool {
				text, _ := at.Syntax().TextAt(at.Offset)
				_, derives := conventions.Derive(sym, word, at.Use())
				return derives && (at.IsCode() || text.Kind == source.String)
			}) {
				return true
			}
		}
	}
	return false
}

// isImportedAsDefault counts any import of its module, since none needs to spell its name.
func (s *survey) isImportedAsDefault(c *candidate) bool {
	if c.IsMember() || !c.isDefaultExport() {
		return false
	}
	return slices.ContainsFunc(s.importsOf(c.Source), func(i importOf) bool { return !i.Static || i.Default != "" || i.Namespace != "" })
}

func (c *candidate) isDefaultExport() bool {
	return slices.ContainsFunc(source.Words(c.Bytes(), c.Name), func(offset int) bool { return c.Moved(offset).Has(source.DefaultExport) })
}
