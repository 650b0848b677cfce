package unused

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file settles what text and syntax can tell, with no server.

// evidence is what one occurrence of a name says about a candidate.
type evidence uint8

const (
	none evidence = iota
	// passedOn is an import or an export.
	passedOn
	// mayUse is code that only a server can judge.
	mayUse
	// named is a string, a template or a setting that may name it.
	named
	surelyUses
)

// manyDeclarations is where counting those of a name stops.
const manyDeclarations = 8

// namesakes are the candidates of one name in one language, and what they share.
type namesakes struct {
	*survey
	name, language string
	sites          map[*workspace.File][]site
	// declarations counts those of the name in the whole workspace, locals included.
	declarations func() int
}

// readUses looks through the occurrences of a name until each of its symbols has a sure use.
func (s *survey) readUses(group []*candidate) {
	n := &namesakes{survey: s, name: group[0].Name, language: group[0].LanguageName(), sites: map[*workspace.File][]site{}}
	files := s.words.filesWith(n.name)
	n.declarations = sync.OnceValue(func() (count int) {
		for _, f := range files {
			if f.LanguageName() == n.language && count <= manyDeclarations {
				count += n.declarationsIn(f)
			}
		}
		return count
	})
	for _, c := range group {
		c.parts = s.partsOf(c)
		n.read(c, nearestFirst(s, c, files))
		if c.state != pending {
			c.inSource, c.inTests = uses{}, uses{}
		}
	}
	s.lineages.inheritUses(group)
}

// declarationsIn does not parse a file that has only plain uses.
func (n *namesakes) declarationsIn(f *workspace.File) int {
	file := n.a.Load(f)
	if file == nil || !symbol.MayDeclare(workspace.Match{Source: file, Offsets: source.Words(file.Bytes(), n.name)}) {
		return 0
	}
	return len(attempt.Keep(n.sitesIn(f), func(at site) bool { return at.Has(source.Declares) }))
}

func (n *namesakes) sitesIn(f *workspace.File) []site {
	if _, known := n.sites[f]; !known {
		n.sites[f] = n.sitesOf(n.name, f)
	}
	return n.sites[f]
}

// nearestFirst puts first the files that are likeliest to use a candidate.
func nearestFirst(s *survey, c *candidate, files []*workspace.File) []*workspace.File {
	owner := cmp.Or(c.Owner, attempt.ModuleName(c.Source))
	var byDistance [8][]*workspace.File
	for _, f := range files {
		distance := 3
		switch {
		case f == c.File:
			distance = 0
		case f.Language == nil:
		case s.words.has(f, owner):
			distance = 1
		case path.Dir(f.Path) == path.Dir(c.Path):
			distance = 2
		}
		if s.isTestOf(c, f.Path) { // A use in a test does not end the search.
			distance += 4
		}
		byDistance[distance] = append(byDistance[distance], f)
	}
	return slices.Concat(byDistance[:]...)
}

func (n *namesakes) read(c *candidate, files []*workspace.File) {
	mayBeUsed := conventionFor(c.Declared).Reason != ""
	for _, f := range files {
		isTest := n.isTestOf(c, f.Path)
		if isTest && c.inTests.isSure {
			continue
		}
		into := &c.inSource
		if isTest {
			into = &c.inTests
		}
		if f.Language == nil && f.Size() > workspace.MaxListedSize { // It is too large to keep.
			mayBeUsed = true
			continue
		}
		for _, at := range n.sitesIn(f) {
			switch found := n.weigh(c, at); {
			case found == passedOn:
				c.passedOnBy = append(c.passedOnBy, at.Source)
			case found == mayUse:
				into.open = append(into.open, at)
			case found == none:
			case isTest:
				into.isSure = true
			case found == named:
				mayBeUsed, c.isNamedInText = true, true
			default:
				c.state = used
				return
			}
		}
		if mayBeUsed && len(c.inSource.open) > 0 {
			c.state = used
			return
		}
	}
	if mayBeUsed {
		c.state = usedWithoutName
	}
}

func (n *namesakes) weigh(c *candidate, at site) evidence {
	switch {
	case c.holds(at):
		return none
	case at.LanguageName() != n.language || !at.IsCode():
		return weighText(c, at)
	case !at.IsWhole(n.name):
		return none
	case !at.Syntax().Parsed || at.Syntax().MayMisread(at.Bytes(), at.Offset):
		return named
	case !canMean(c, at):
		return none
	case at.Has(source.Imported | source.PassedOn | source.DefaultExport):
		return n.weighImport(at)
	case c.Provides || n.isSurelyUse(c, at):
		return surelyUses
	}
	return mayUse
}

// canMean is false where syntax shows that a name in code is something else.
func canMean(c *candidate, at site) bool {
	if !at.Language.CanSee(at.Use(), forRules(c.Declared)) {
		return false
	}
	if d := at.Syntax().Outline.DeclAt(at.Offset); d != nil && (d.IsType() || d.Is(source.Function)) && !d.Assigned {
		return false
	}
	// A template sees its component's members by bare names, and an attribute may set a variable.
	if lang.HasTemplate(at.Language, at.Path) && !at.Has(source.Declares) {
		return true
	}
	if !c.IsMember() {
		return c.Provides || c.Assigned || !at.Has(source.Parameter|source.ArgumentLabel|source.OnSelf|source.OnSuper)
	}
	isInClass := at.Source == c.Source && c.Parent != nil && c.Parent.Contains(at.Offset)
	seesMembers := isInClass && (at.Traits().MembersInClassScope || c.Is(source.EnumMember) || c.List != nil)
	if d := at.Syntax().Outline.DeclAt(at.Offset); d != nil && d.Callable && d.Rank == source.Named && (d.Parent.IsType() || d.Parent == nil && !d.Assigned && d.List == nil) {
		return false // Another type's method of that name is no use, even if it overrides this one.
	}
	return c.Provides || seesMembers || at.Has(source.Member|source.Key|source.Shorthand|source.ArgumentLabel|source.SetsField)
}

// weighImport follows a second name by its text alone.
func (n *namesakes) weighImport(at site) evidence {
	alias, ok := at.ImportAlias()
	if !ok || alias.Word() == n.name || at.Has(source.DefaultExport) {
		if at.Has(source.Key) { // const {name: other} = require(…)
			return mayUse
		}
		return passedOn
	}
	for _, f := range n.words.filesWith(alias.Word()) {
		isUse := func(use site) bool { return use.IsCode() && !use.Has(source.Imported) }
		if f.Language != nil && slices.ContainsFunc(n.sitesOf(alias.Word(), f), isUse) {
			return surelyUses
		}
	}
	return passedOn
}

// isSurelyUse may err towards true, which only leaves a symbol unlisted.
func (n *namesakes) isSurelyUse(c *candidate, at site) bool {
	switch {
	case at.Has(source.Declares) && !at.Has(source.OnSelf):
		return false
	case c.IsMember() && at.Has(source.OnSelf|source.OnSuper) && n.lineages.areInLine(c.Parent, at.Syntax().Outline.Around(at.Offset, (*source.Decl).IsType)):
		return true
	case c.IsMember() && at.Receiver() == c.Owner:
		return true
	case !c.IsMember() && !at.Has(source.Member|source.Key|source.SetsField) && n.isInScope(c, at):
		return true
	}
	return review.IsDistinctive(n.name) && n.declarations() <= min(c.declarations(), manyDeclarations)
}

// isInScope reports whether a file has a top-level candidate under its name, and declares nothing else of it.
func (n *namesakes) isInScope(c *candidate, at site) bool {
	isVisible := symbol.Namespace(at.Source) == symbol.Namespace(c.Source)
	for _, other := range n.sitesIn(at.File) {
		if other.Has(source.Declares|source.Parameter) && !c.holds(other) {
			return false
		}
		if imported, ok := other.Syntax().ImportAt(other.Offset); ok && other.Has(source.Imported) {
			isVisible = isVisible || source.Words([]byte(imported.Module), attempt.ModuleName(c.Source)) != nil
		}
	}
	return isVisible
}
