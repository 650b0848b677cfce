package attempt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Site is a place in a file. Within one attempt, equal places are equal values.
type Site struct {
	*workspace.Source
	Offset int
	// WholeFile is the file as a module, and not the name at its first byte.
	WholeFile bool
}

// SiteAt returns the site at an offset of a file.
func SiteAt(s *workspace.Source, offset int) Site { return Site{Source: s, Offset: offset} }

// Moved returns another site in the same file.
func (s Site) Moved(offset int) Site { return SiteAt(s.Source, offset) }

// Exists tells a site from the zero value.
func (s Site) Exists() bool { return s.Source != nil }

// Word returns the identifier that starts at the site, or "".
func (s Site) Word() string {
	if s.WholeFile {
		return ""
	}
	if spelling, ok := s.Spelling(); ok {
		return spelling.Name
	}
	word := source.WordAt(s.Bytes(), s.Offset)
	if strings.HasSuffix(word, "$") { // In "{:width$}" that mark is no part of the name.
		if quoted, _ := s.Syntax().QuotedNameAt(s.Offset); quoted.Lookup == source.AsHole {
			return quoted.In(s.Bytes())
		}
	}
	return word
}

// IsWhole reports whether a name is the whole identifier at the site. The "id" of
// "$id" is not, though grep counts it as a word.
func (s Site) IsWhole(name string) bool {
	if spelling, ok := s.spellingAround(); ok {
		return spelling.Start == s.Offset && spelling.Name == name
	}
	start, end := source.NameAt(s.Bytes(), s.Offset)
	return start == s.Offset && end == s.Offset+len(name)
}

// IsCode is false in a comment, a string, or a file that is not source code.
func (s Site) IsCode() bool { return s.Language != nil && s.Syntax().IsCode(s.Offset) }

// Role returns how the name at the site is used, or 0 if there is none.
func (s Site) Role() source.Role {
	if s.WholeFile {
		return 0
	}
	return s.Syntax().RoleAt(s.Offset)
}

// Has reports whether the name at the site has any of some roles.
func (s Site) Has(roles source.Role) bool { return s.Role().Has(roles) }

// Use describes the site to a language's rules.
func (s Site) Use() lang.Use { return lang.Use{Path: s.Path, Role: s.Role()} }

// Receiver returns the "a" of "a.name", or "".
func (s Site) Receiver() string {
	if !s.Has(source.OnName) {
		return ""
	}
	return s.Moved(max(s.Syntax().NameBefore(s.Offset), 0)).Word()
}

// IsKeyword reports whether a reserved word stands at the site, and not a member named like one.
func (s Site) IsKeyword() bool {
	return s.Language != nil && s.Language.IsKeyword(s.Word()) && !s.Has(source.Member|source.Declares)
}

// MayDeclare reports whether a name may be declared at the site. It errs towards true.
func (s Site) MayDeclare() bool {
	syntax := s.Syntax()
	if !syntax.Parsed {
		return s.Role() != 0 && !s.Has(source.Imported)
	}
	return s.Has(source.Declares|source.Write) || syntax.MayMisread(s.Bytes(), s.Offset)
}

// ImportAlias returns the "g" of "import f as g", given the "f".
func (s Site) ImportAlias() (Site, bool) {
	alias, ok := s.Syntax().AliasOf(s.Offset)
	return s.Moved(alias.Name), ok && alias.Imported
}

// LineNumber starts at 1.
func (s Site) LineNumber() int { return s.OffsetLine(s.Offset) }

// String returns "path:line".
func (s Site) String() string { return fmt.Sprintf("%s:%d", s.Path, s.LineNumber()) }

// CompareSites orders sites by path, and then by offset.
func CompareSites(a, b Site) int {
	if c := strings.Compare(a.Path, b.Path); c != 0 {
		return c
	}
	return a.Offset - b.Offset
}

// Unique sorts sites in place, and drops repeats.
func Unique(sites []Site) []Site {
	slices.SortFunc(sites, CompareSites)
	return slices.Compact(sites)
}

// Keep returns the items that pass a test, in a new slice.
func Keep[T any](items []T, test func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Occurrences returns the sites of a match.
func Occurrences(m workspace.Match) []Site {
	sites := make([]Site, len(m.Offsets))
	for i, offset := range m.Offsets {
		sites[i] = SiteAt(m.Source, offset)
	}
	return sites
}

// ModulePath returns the names that lead to a file's top-level symbols.
func ModulePath(s *workspace.Source) []string {
	if s.Language == nil {
		return nil
	}
	return s.Language.ModulePath(s.Path, s.Syntax())
}

// ModuleName returns the last name of [ModulePath], or "".
func ModuleName(s *workspace.Source) string { return Last(ModulePath(s)) }

// Last returns the last of some names, or "".
func Last(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}

// SourcesOf returns the files of some sites that are in order.
func SourcesOf(sites []Site) []*workspace.Source {
	sources := make([]*workspace.Source, len(sites))
	for i, at := range sites {
		sources[i] = at.Source
	}
	return slices.Compact(sources)
}
