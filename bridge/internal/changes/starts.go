package changes

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/reach"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file tells the walk to the tests where the changed code is.

func (r *reviewer) addStarts(g *reach.Graph) {
	for _, c := range r.symbols {
		r.startAtSymbol(g, c)
	}
	for _, at := range r.stale {
		g.StartAt(at, nil)
	}
	for _, f := range r.files {
		switch {
		case f.either().Language == nil:
			g.StartAtQuotes(path.Base(f.path))
		case f.now != nil:
			startAtImports(g, f)
			startAtStatements(g, f)
			startAtDocstrings(g, f)
		}
	}
	for _, importer := range r.brokenImporters {
		g.StartAtLoad(importer)
	}
}

func (r *reviewer) startAtSymbol(g *reach.Graph, c *symbolChange) {
	if c.now == nil {
		for _, f := range r.files {
			if f.old == c.old.file {
				g.StartAtRemoved(f.either(), c.old.decl())
			}
		}
		return
	}
	if !c.hasNewCode() && !c.hasNewHome() {
		return
	}
	for _, use := range c.untouched {
		g.ChooseTestAt(use)
	}
	for _, d := range c.now.decls {
		// The function that sets a field has changed too, and stands for it.
		if !isSetInFunction(c.now.file, d) {
			g.StartAt(attempt.SiteAt(c.now.file, d.At), c.others)
		}
	}
}

// importedNames returns the module from which a file gets each name. An import that binds
// none is listed under its module.
func importedNames(s *workspace.Source) map[string]string {
	modules := map[string]string{}
	if s == nil {
		return modules
	}
	syntax := s.Syntax()
	for _, imported := range syntax.Imports {
		count := len(modules)
		for _, name := range syntax.NamesIn(imported.Span) {
			at := attempt.SiteAt(s, int(name.Offset))
			if alias, ok := at.ImportAlias(); ok {
				modules[alias.Word()] += at.Word()
			}
			modules[at.Word()] += imported.Module
		}
		if d := syntax.Outline.Around(imported.End-1, func(d *source.Decl) bool { return d.Is(source.Package) }); d != nil {
			modules[d.Name] += imported.Module
		}
		if count == len(modules) || imported.Everything || slices.ContainsFunc(syntax.NamesIn(imported.Span), isBlank(s)) {
			modules[sideEffect+imported.Module] = imported.Module
		}
	}
	return modules
}

// sideEffect begins no name.
const sideEffect = " "

func isBlank(s *workspace.Source) func(source.Name) bool {
	return func(name source.Name) bool { return source.WordAt(s.Bytes(), int(name.Offset)) == "_" }
}

// startAtImports starts at the users of each name that is imported differently, so that
// a new import does not count as a change to all of its file.
func startAtImports(g *reach.Graph, f *changedFile) {
	if f.old == nil {
		return
	}
	before, after := importedNames(f.old), importedNames(f.now)
	differs := func(name string) bool { return before[name] != after[name] }
	for _, names := range []map[string]string{before, after} {
		for name := range names {
			if strings.HasPrefix(name, sideEffect) && differs(name) {
				g.StartAtLoad(f.now)
			}
		}
	}
	for _, name := range f.now.Syntax().Names {
		at := attempt.SiteAt(f.now, int(name.Offset))
		if differs(at.Word()) && !at.Has(source.Member|source.Imported) {
			if _, inImport := at.Syntax().ImportAt(at.Offset); !inImport {
				g.StartAt(at, nil)
			}
		}
	}
	// Other files may get a name through this one.
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if differs(name) {
			g.StartAtBinding(f.now, name)
		}
	}
}

// startAtDocstrings is for documentation that a program can read.
func startAtDocstrings(g *reach.Graph, f *changedFile) {
	if f.old == nil {
		return
	}
	before, after := docstringsOf(f.old), docstringsOf(f.now)
	var changed []string
	for name, old := range before {
		if now, isKept := after[name]; isKept && now != old {
			changed = append(changed, old, now)
		}
	}
	if len(changed) > 0 {
		g.StartAtDocstrings(f.now, changed)
	}
}

// docstringsOf has an entry for each symbol, and one under "" for the file itself.
func docstringsOf(s *workspace.Source) map[string]string {
	texts, outline := map[string]string{"": ""}, s.Syntax().Outline
	for _, d := range attempt.Keep(outline, isListed) {
		texts[nameOf(d)] = ""
	}
	for _, text := range s.Syntax().Texts {
		if text.Kind != source.Docstring {
			continue
		}
		name := ""
		if d := outline.Around(text.Start, isListed); d != nil {
			name = nameOf(d)
		}
		texts[name] += strings.ReplaceAll(string(s.Bytes()[text.Start:text.End]), "\r", "")
	}
	return texts
}

// startAtStatements compares the code that lies outside every symbol and import.
func startAtStatements(g *reach.Graph, f *changedFile) {
	atLoad, asProgram := statementsOf(f.now)
	oldAtLoad, oldAsProgram := statementsOf(f.old)
	// In a new file, code that calls nothing can affect only those who import it, which have changed too.
	if atLoad != oldAtLoad && (f.old != nil || strings.Contains(atLoad, "(")) || isReordered(loadSteps(f.old), loadSteps(f.now)) {
		g.StartAtLoad(f.now)
	}
	if asProgram != oldAsProgram {
		g.StartAtProgram()
	}
}

// statementsOf returns the code outside the symbols and imports of a file, which may be nil. What runs only
// when the file is run as a program comes apart.
func statementsOf(s *workspace.Source) (atLoad, asProgram string) {
	if s == nil {
		return "", ""
	}
	var holes []source.Span
	for _, d := range s.Syntax().Outline {
		if isListed(d) && d.List != nil && d.List.Keyword != "" {
			holes = append(holes, d.List.Span)
		} else if isListed(d) {
			holes = append(holes, d.Span)
		}
	}
	for _, imported := range s.Syntax().Imports {
		holes = append(holes, imported.Span)
	}
	if tester, ok := s.Language.(lang.Tester); ok {
		dynamics := tester.Dynamics(s.Syntax(), s.Bytes())
		asProgram, holes = codeOf(s, dynamics.Main, holes), append(holes, dynamics.Main)
	}
	var kept strings.Builder
	for line := range strings.Lines(codeOf(s, source.Span{End: len(s.Bytes())}, holes)) {
		// What a symbol or an import leaves behind is punctuation, or the keyword of its group.
		rest := strings.Trim(line, " \t\n();,")
		isRemnant := rest == "" || s.Language.IsKeyword(rest) && line[0] > ' '
		if !isRemnant {
			kept.WriteString(line)
		}
	}
	return kept.String(), asProgram
}
