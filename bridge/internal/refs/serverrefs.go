package refs

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file gets the sites that servers list as references, under any name.

// origin is where to ask for references: servers search the workspace only from inside it.
func origin(sym *symbol.Symbol) site {
	if (sym.Site.Outside || sym.Site.WholeFile) && sym.Use.Exists() {
		return sym.Use
	}
	return sym.Site
}

// serverReferences returns the server's references, and whether they can be
// relied on for the symbol's own view.
func (s *Search) serverReferences(sym *symbol.Symbol) ([]site, bool) {
	from := origin(sym)
	if !s.a.ListsAllReferences(from.Source) || sym.Is(source.Module, source.Package) || s.isRepeated(sym) {
		return nil, false
	}
	if s.a.ChecksInProcess(sym.Language()) {
		s.a.OpenAll(sym.Language(), sym.Name)
	}
	opened := map[string]bool{sym.Name: true}
	for {
		found, answered := s.referencesOfEachMeaning(sym, from)
		if !answered {
			return nil, false
		}
		if sym.Traits().ListsAliases && s.a.OpensFiles(from.Source) && s.openImporters(append(found, sym.Site), opened) {
			continue
		}
		home := s.a.View(from.Source)
		inView := attempt.Keep(found, func(at site) bool { return at.Outside || s.a.View(at.Source) == home })
		// A server that knows the symbol returns at least the place asked about.
		return inView, len(found) > 0
	}
}

// isRepeated reports whether another module has a symbol of the same package and name. jdtls lists the uses of both.
func (s *Search) isRepeated(sym *symbol.Symbol) bool {
	if !sym.Traits().Nominal || sym.Rank != source.Named {
		return false
	}
	return slices.ContainsFunc(symbol.DeclaredIn(s.a, sym.Language(), sym.Name), func(d symbol.Declared) bool {
		return d.Source != sym.Site.Source && d.Qualified() == sym.Qualified() && d.Syntax().Package == sym.Site.Syntax().Package
	})
}

func (s *Search) referencesOfEachMeaning(sym *symbol.Symbol, from site) ([]site, bool) {
	found, answered := s.a.References(from)
	if !answered || !sym.Traits().SearchesOneMeaning {
		return found, answered
	}
	for _, at := range sym.Sites {
		// A search from an import is partial, so the declaration itself is never covered.
		covered := slices.Contains(found, at) && at != sym.Site && s.a.DeclAt(at).Kind == sym.Kind
		if at == from || covered {
			continue
		}
		more, answered := s.a.References(at)
		if !answered {
			return nil, false
		}
		found = append(found, more...)
	}
	return found, true
}

// openImporters opens the files that may use the symbol under another name, and
// reports whether there were any. It marks names and modules as opened.
func (s *Search) openImporters(references []site, opened map[string]bool) bool {
	more := false
	for _, at := range references {
		name := at.Word()
		if isName(at) && !opened[name] && !s.isConstructor(at) {
			opened[name] = true
			more = true
			s.a.OpenAll(at.LanguageName(), name)
		}
		if !at.Outside && !opened[at.Path] && mayBeDefaultExport(at) {
			opened[at.Path] = true
			more = true
			for _, importer := range hierarchy.Importers(s.a, at.Source) {
				if !importer.IsBundle() {
					s.a.Open(importer)
				}
			}
		}
	}
	return more
}

func mayBeDefaultExport(at site) bool {
	name := at.Traits().DefaultName
	if at.Has(source.DefaultExport) || name != "" && at.Word() == name {
		return true
	}
	// Without a tree, any file that has the word may have one.
	return !at.Syntax().Parsed && source.Words(at.Bytes(), name) != nil
}

// isName reports whether a site is an identifier, or a keyword that calls a constructor.
func isName(at site) bool { return at.Word() != "" && (!at.IsKeyword() || at.Has(source.Call)) }

func (s *Search) isConstructor(at site) bool {
	return at.MayDeclare() && s.a.DeclAt(at).Is(source.Constructor)
}

// classifyListed separates the symbol's own uses from its relatives', which some
// servers return mixed.
func (s *Search) classifyListed(references []site) {
	sym := s.Symbol
	mayMix := sym.IsMember() && sym.Traits().Relatives != lang.RelativesExcluded
	var unnamed []site
	if mayMix {
		s.addListedRelatives(references)
		unnamed = s.membersOfUnnamedTypes()
	}
	s.InIgnoredFiles = attempt.Keep(references, func(at site) bool { return at.Ignored && !at.Outside && !sym.IsAmong(at) && !at.MayDeclare() })
	references = attempt.Keep(references, func(at site) bool {
		// The server may have taken a script's import for that of another module.
		if sym.Owner == "" && s.siblingModule(at, sym.Site.Source) != nil {
			s.Verdicts[at] = Classification{Verdict: format.Other}
			return false
		}
		// For the "value" of an annotation, jdtls lists an argument that leaves the name out.
		if text, inText := at.Syntax().TextAt(at.Offset); inText && text.Kind == source.String && sym.Traits().Nominal {
			return false
		}
		// jdtls lists a lambda, at its first parameter, for the method that it implements.
		mayBeAlias := isName(at) && !s.isConstructor(at) && (!sym.Traits().Nominal || at.IsKeyword())
		return !at.Ignored && (at.Word() == sym.Name || mayBeAlias)
	})
	targets := make([][]site, len(references))
	if mayMix && len(s.RelatedDecls)+len(unnamed) > 0 {
		targets = attempt.Map(references, s.a.Targets)
	}
	for i, at := range references {
		s.Listed[at] = true
		s.Verdicts[at] = Classification{Verdict: format.Reference}
		if sym.IsAmong(targets[i]...) {
			continue
		}
		for _, target := range targets[i] {
			if s.RelatedDecls[target] || slices.Contains(unnamed, target) {
				s.RelatedDecls[target] = true
				s.Verdicts[at] = Classification{Verdict: format.Related, Target: target}
				break
			}
		}
	}
}

// addListedRelatives takes each other member that the server lists for a relative,
// such as the method of an object literal, which no list of bases leads to.
func (s *Search) addListedRelatives(references []site) {
	if !s.Symbol.Traits().LiteralsImplement {
		return
	}
	for _, at := range references {
		if at.Word() != s.Symbol.Name || s.Symbol.IsAmong(at) || !at.MayDeclare() {
			continue
		}
		d := s.a.Outline(at.Source).DeclAt(at.Offset)
		isMember := d != nil && (d.Parent.IsType() || d.Is(source.Method)) && !d.Assigned
		if at.Outside || isMember {
			s.RelatedDecls[at] = true
		}
	}
}

// membersOfUnnamedTypes finds the M of "x.(interface{ M() })".
func (s *Search) membersOfUnnamedTypes() []site {
	if !s.Symbol.Is(source.Method) {
		return nil
	}
	all := symbol.DeclaredIn(s.a, s.Symbol.Language(), s.Symbol.Name)
	return symbol.SitesOf(attempt.Keep(all, func(d symbol.Declared) bool { return d.Abstract && !d.Parent.IsType() }))
}

// searchRelatives finds the uses of each relative, and reports whether that worked.
func (s *Search) searchRelatives(relatives []*symbol.Symbol) bool {
	for _, relative := range relatives {
		uses, reliable := s.serverReferences(relative)
		if !reliable {
			return false
		}
		for _, at := range uses {
			if _, done := s.Verdicts[at]; !done && !at.Ignored {
				s.Verdicts[at] = Classification{Verdict: format.Related, Target: relative.Site}
			}
		}
	}
	return true
}

// followAliases adds the uses of "g" after "import f as g", for servers that leave them out.
func (s *Search) followAliases() {
	if s.Symbol.Traits().ListsAliases && s.a.ListsAllReferences(s.Symbol.Site.Source) {
		return
	}
	followed := map[string]bool{s.Symbol.Name: true}
	for queue := s.Sites(format.Reference); len(queue) > 0; queue = queue[1:] {
		alias, ok := queue[0].ImportAlias()
		if !ok {
			continue
		}
		s.Verdicts[alias] = Classification{Verdict: format.Reference}
		if followed[alias.Word()] {
			continue
		}
		followed[alias.Word()] = true
		uses := s.mayUseImported(alias.Word())
		for i, targets := range attempt.Map(uses, s.a.Targets) {
			if s.Symbol.IsAmong(targets...) {
				s.Verdicts[uses[i]] = Classification{Verdict: format.Reference}
				queue = append(queue, uses[i])
			}
		}
	}
}

// mayUseImported returns the occurrences of a name that an import could reach,
// which spares requests when an alias is a common word.
func (s *Search) mayUseImported(name string) []site {
	uses := s.a.CodeSites(s.Symbol.Language(), name)
	imports := map[*workspace.Source]bool{}
	for _, use := range uses {
		importsAll := slices.ContainsFunc(use.Syntax().Imports, func(i source.Import) bool { return i.Everything })
		if use.Has(source.Imported) || importsAll || !use.Syntax().Parsed {
			imports[use.Source] = true
		}
	}
	return attempt.Keep(uses, func(use site) bool { return imports[use.Source] || use.Has(source.Member) })
}
