package unused

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// state is how far a candidate has been judged.
type state uint8

const (
	pending state = iota
	used
	usedWithoutName
	listed
)

// candidate is a symbol that may be unused.
type candidate struct {
	symbol.Declared
	rules     lang.UsageRules
	isInTests bool
	// parts are its declarations, such as overloads, and for a type the methods that are
	// declared outside it. A use inside one of them does not count.
	parts []symbol.Declared

	state             state
	inSource, inTests uses
	// isNamedInText means that a string, a template or a setting may name it.
	isNamedInText bool
	// passedOnBy are the files in which an import or an export names it.
	passedOnBy []*workspace.Source
	isPublic   bool
	// doubt says why it may have to stay.
	doubt string
}

// uses are the occurrences of a candidate's name in one kind of file.
type uses struct {
	isSure bool
	// open are those that only a server can judge, likeliest first.
	open []site
}

func (c *candidate) isPending() bool { return c.state == pending }
func (c *candidate) isListed() bool  { return c.state == listed }

// declarations counts the parts that have its own name.
func (c *candidate) declarations() int {
	return len(attempt.Keep(c.parts, func(part symbol.Declared) bool { return part.Name == c.Name }))
}

func (c *candidate) holds(at site) bool {
	return slices.ContainsFunc(c.parts, func(part symbol.Declared) bool { return part.Source == at.Source && part.Contains(at.Offset) })
}

func forRules(d symbol.Declared) lang.Symbol {
	return lang.Symbol{Decl: d.Decl, Path: d.Path, File: d.Syntax(), Outside: d.Ignored || d.Outside}
}

// copiedFolders hold code that is not the project's own to tidy.
var copiedFolders = strings.Fields("testdata fixtures __fixtures__ vendor _vendor vendored third_party")

func isCopied(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return slices.Contains(copiedFolders, folder) })
}

func isGenerated(s *workspace.Source) bool {
	const headerSize = 1000
	return slices.ContainsFunc(s.Syntax().TextsIn(source.Span{End: min(headerSize, len(s.Bytes()))}), func(text source.Text) bool {
		comment := s.Bytes()[text.Start:text.End]
		return text.IsComment() && (bytes.Contains(comment, []byte("DO NOT EDIT")) || bytes.Contains(comment, []byte("@generated")))
	})
}

// judgedSources parses the files whose symbols are judged, and accounts for the others.
// Copied or generated code is judged only if it is what was asked about.
func judgedSources(a *attempt.Attempt, asked string, files []*workspace.File) []*workspace.Source {
	files = attempt.Keep(files, func(f *workspace.File) bool { return f.Language != nil })
	isPassedOver := make([]bool, len(files))
	sources := make([]*workspace.Source, len(files))
	attempt.Each(files, func(i int, f *workspace.File) {
		if isCopied(f.Path) && !isCopied(asked+"/") && f.Path != asked {
			isPassedOver[i] = true
			return
		}
		if _, hasRules := f.Language.(lang.UsageRules); !hasRules {
			if !f.Traits().OftenAuxiliary || f.Path == asked {
				a.Gap("unused symbols are not looked for in "+f.LanguageName(), f.Path)
			}
			return
		}
		switch s := a.Load(f); {
		case s == nil:
		case f.Path != asked && (s.IsBundle() || isGenerated(s)):
			isPassedOver[i] = true
		case !s.Syntax().Parsed:
			a.Gap("unused symbols are not looked for in a file that is not parsed", f.Path)
		default:
			sources[i] = s
			if s.Syntax().Damaged() {
				a.GapIfBroken(s)
			}
		}
	})
	if n := len(attempt.Keep(isPassedOver, func(is bool) bool { return is })); n > 0 {
		a.Note("not judged: the symbols in %d of the files, which are generated, vendored or test data", n)
	}
	return attempt.Keep(sources, func(s *workspace.Source) bool { return s != nil })
}

// isJudged is true of top-level symbols and the members of named types. The keys of an
// object are data, which code commonly reaches without their names.
func isJudged(d *source.Decl) bool {
	if d.Rank != source.Named || !d.IsSymbol() || d.Repeat || d.Implicit || keyOf(d.Name) == "" || d.Name == "_" {
		return false
	}
	isPlainName := source.WordAt([]byte(d.Name), 0) == d.Name
	isInObject := d.List != nil && d.List.Keyword == ""
	return isPlainName && (d.Parent == nil && !isInObject || d.Parent.IsType() || d.Parent.Is(source.Namespace))
}

// identity is equal for the declarations of one symbol.
type identity struct {
	namespace, name string
	static          bool
}

func identityOf(s *workspace.Source, d *source.Decl) identity {
	return identity{symbol.Namespace(s), d.Qualified(), d.Static}
}

// candidatesIn leaves out what a program or a test starts at.
func candidatesIn(a *attempt.Attempt, sources []*workspace.Source) []*candidate {
	var all []*candidate
	seen := map[identity]bool{}
	for _, s := range sources {
		isInTests := a.IsTest(s.Path)
		for _, d := range s.Syntax().Outline {
			if !isJudged(d) || seen[identityOf(s, d)] {
				continue
			}
			seen[identityOf(s, d)] = true
			declared := symbol.Declared{Site: attempt.SiteAt(s, d.At), Decl: d}
			if !conventionFor(declared).Entry && !holdsEntry(declared) && d.Name != s.Traits().DefaultName {
				all = append(all, &candidate{Declared: declared, rules: s.Language.(lang.UsageRules), isInTests: isInTests})
			}
		}
	}
	return all
}

func conventionFor(d symbol.Declared) lang.ImplicitUse {
	if conventions, ok := d.Language.(lang.Conventions); ok {
		return conventions.ImplicitUse(forRules(d))
	}
	return lang.ImplicitUse{}
}

func groupByName(all []*candidate) [][]*candidate {
	byName := map[[2]string][]*candidate{}
	for _, c := range all {
		key := [2]string{c.LanguageName(), c.Name}
		byName[key] = append(byName[key], c)
	}
	return slices.Collect(maps.Values(byName))
}

// partsOf looks through the files of a candidate's namespace, which all lie in its folder.
func (s *survey) partsOf(c *candidate) []symbol.Declared {
	var parts []symbol.Declared
	own := identityOf(c.Source, c.Decl)
	for _, f := range s.words.filesWith(c.Name) {
		if f.LanguageName() != c.LanguageName() || path.Dir(f.Path) != path.Dir(c.Path) {
			continue
		}
		file := s.a.Load(f)
		if file == nil || symbol.Namespace(file) != own.namespace {
			continue
		}
		for _, d := range file.Syntax().Outline {
			isItself := d.Name == c.Name && isJudged(d) && identityOf(file, d) == own
			isOutlyingMethod := d.Owner == own.name && d.Parent == nil && d.Is(source.Method)
			if isItself || isOutlyingMethod {
				parts = append(parts, symbol.Declared{Site: attempt.SiteAt(file, d.At), Decl: d})
			}
		}
	}
	return parts
}
