package unused

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file finds the reservations about members.

func (s *survey) memberDoubt(c *candidate) string {
	if lang.IsPrivate(c.Language, forRules(c.Declared)) || c.Private {
		return s.conversionDoubt(c)
	}
	// A method that is declared outside its type has no Parent.
	lineage := []symbol.Declared{{Site: c.Site, Decl: &source.Decl{Name: c.Owner}}}
	if c.Parent.IsType() {
		lineage = s.lineage(c.ParentSite())
		if name := inspectorAmong(c.rules, lineage); name != "" {
			return "a library or a metaclass may find it through " + name
		}
	}
	for _, class := range lineage {
		if at, ok := s.lookupInto(c, class); ok {
			return "a computed name may reach it at " + at.String()
		}
	}
	return ""
}

// conversionDoubt is for a field, since a struct converts only to one with the same fields.
func (s *survey) conversionDoubt(c *candidate) string {
	if !c.Parent.Is(source.Struct) {
		return ""
	}
	for _, file := range s.sourcesWith(c, c.Name) {
		for _, offset := range file.Syntax().UnnamedFields {
			if at := attempt.SiteAt(file, offset); at != c.Site && at.Word() == c.Name {
				return "its struct may have to match the unnamed one at " + at.String()
			}
		}
		for _, d := range file.Syntax().Outline {
			isTwin := d != c.Decl && d.Name == c.Name && d.Is(source.Field) && d.Parent.Is(source.Struct)
			if isTwin && (s.isCalled(c, d.Parent.Name) || s.isCalled(c, c.Parent.Name)) {
				return "its struct may be converted to or from " + d.Parent.Name
			}
		}
	}
	return ""
}

func (s *survey) isCalled(c *candidate, name string) bool {
	return slices.ContainsFunc(s.sourcesWith(c, name), func(file *workspace.Source) bool {
		return slices.ContainsFunc(s.sitesOf(name, file.File), func(at site) bool { return at.Has(source.Call) })
	})
}

// interfaceDoubt finds an interface that may need a member, though nothing calls it.
func (s *survey) interfaceDoubt(c *candidate) string {
	for _, file := range s.sourcesWith(c, c.Name) {
		for _, d := range file.Syntax().Outline {
			if d != c.Decl && d.Name == c.Name && (d.Abstract || d.Parent != nil && d.Parent.Structural) {
				return "the interface at " + attempt.SiteAt(file, d.At).String() + " may need it"
			}
		}
	}
	return ""
}

// dataDoubt is for a language in which any code can list the fields of an object.
func dataDoubt(c *candidate) string {
	switch {
	case c.Callable || !c.Traits().DuckTyped:
	case c.Parent != nil && c.Parent.Structural:
		return "it may describe data that comes from elsewhere"
	case c.rules.IsExported(forRules(c.Declared), c.Bytes()):
		return "a field can be read with its whole object, as by an encoder"
	}
	return ""
}

// doubtMembersOfHandedObjects is for the classes whose objects seem to be made for code outside
// the workspace. Where any object with the right members will do, nothing else shows that.
func doubtMembersOfHandedObjects(all []*candidate) {
	isFoundByName, isCalled := map[*source.Decl]bool{}, map[*source.Decl]bool{}
	for _, c := range all {
		isFoundByName[c.Decl] = c.state == usedWithoutName || c.isNamedInText
		isCalled[c.Parent] = isCalled[c.Parent] || c.Callable && (c.state == used || c.inTests.isSure)
	}
	for _, c := range all {
		isOpen := c.isListed() && c.Parent.IsType() && c.Traits().DuckTyped && c.rules.IsExported(forRules(c.Declared), c.Bytes())
		switch {
		case !isOpen || c.isPublic || c.doubt != "":
		case isFoundByName[c.Parent]:
			c.doubt = "whatever finds its class by name may use it"
		case c.isInTests:
			c.doubt = "its class may stand in for one that a library uses"
		case !isCalled[c.Parent]:
			c.doubt = "no method of its class is called, so its objects may be meant for a library"
		}
	}
}
