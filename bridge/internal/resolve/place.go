package resolve

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// maxNamesOnLine bounds the names that are resolved for a place with no column.
const maxNamesOnLine = 40

// atPlace takes the name at a column. Given only a line it takes what the line
// declares, else what it calls, else whatever it names.
func atPlace(a *attempt.Attempt, spec Spec) ([]*symbol.Symbol, error) {
	s, err := a.Source(spec.Place.Path)
	if err != nil {
		return nil, err
	}
	if spec.Place.Line > s.LineCount() {
		return nil, attempt.Miss("%s has only %d lines", s.Path, s.LineCount())
	}
	if s.Language == nil {
		return nil, attempt.Miss("%s is not source code; give the symbol's name instead", s.Path)
	}
	names := namesAt(s, spec)
	outline := a.Outline(s)
	for _, at := range names {
		if d := outline.DeclAt(at.Offset); d != nil && (d.Rank == source.Named || d.Callable) {
			return symbol.Join(a, []site{at}), nil
		}
	}

	for _, d := range outline {
		if d.Is(source.Test) && spec.Name == "" && spec.Place.Column == 0 && s.OffsetLine(d.At) == spec.Place.Line {
			return symbol.Join(a, []site{attempt.SiteAt(s, d.At)}), nil
		}
	}

	if spec.MayMeanLocal {
		names = preferVariables(a, names)
	}

	var found []symbol.Declared
	useOf := map[site]site{}
	for _, at := range names {
		targets := a.Meaning(at)
		if len(targets) == 0 && outline.DeclAt(at.Offset) != nil {
			targets = []site{at}
		}
		// A field can be given by its name, and a variable only by its place.
		if len(targets) > 1 && at.Has(source.Shorthand) && at.Traits().FieldShorthands {
			targets = attempt.Keep(targets, func(t site) bool { return !a.DeclAt(t).Is(source.Field) })
		}
		for _, target := range targets {
			found = append(found, symbol.Declared{Site: target, Decl: a.DeclAt(target)})
			if !useOf[target].Exists() || at.Has(source.Call) {
				useOf[target] = at
			}
		}
	}
	found = best(nil, found)
	found = prefer(found, func(d symbol.Declared) bool { return !d.Outside })
	found = prefer(found, func(d symbol.Declared) bool { return useOf[d.Site].Has(source.Call) })
	found = prefer(found, func(d symbol.Declared) bool { return !d.Is(source.Module, source.Package) })
	symbols := withUses(symbol.Join(a, symbol.SitesOf(found)), useOf)
	for _, sym := range symbols {
		if sym.Use.Exists() && !sym.Use.IsKeyword() {
			sym.Asked = sym.Use.Word()
		}
	}
	if len(symbols) == 0 && len(names) > 0 {
		a.Note("no server can tell what %s means there; ask for it by name to see the candidates", names[len(names)-1].Word())
		a.GapIfBroken(s)
		a.NoteUnresolvedSubject(s)
	}
	return symbols, nil
}

// namesAt returns the name at a spec's column, or else those on its line.
func namesAt(s *workspace.Source, spec Spec) []site {
	isWanted := func(at site) bool { return !at.IsKeyword() && (spec.Name == "" || at.Word() == spec.Name) }
	if spec.Place.Column > 0 {
		start, end := source.NameAt(s.Bytes(), s.ColumnOffset(spec.Place.Line, spec.Place.Column))
		if at := attempt.SiteAt(s, start); end > start && isWanted(at) {
			return []site{at}
		}
	}
	start, end := s.LineSpan(spec.Place.Line)
	var names []site
	for _, name := range s.Syntax().NamesIn(source.Span{Start: start, End: end}) {
		if at := attempt.SiteAt(s, int(name.Offset)); len(names) < maxNamesOnLine && isWanted(at) {
			names = append(names, at)
		}
	}
	return names
}

func preferVariables(a *attempt.Attempt, names []site) []site {
	declared := attempt.Keep(names, func(at site) bool {
		return at.Has(source.Declares) && !at.Has(source.Parameter) && a.DeclAt(at).Is(source.Variable, source.Constant)
	})
	if len(declared) == 0 {
		return names
	}
	return declared
}

// prefer keeps the declarations that pass a test, unless none does.
func prefer(all []symbol.Declared, test func(symbol.Declared) bool) []symbol.Declared {
	if kept := attempt.Keep(all, test); len(kept) > 0 {
		return kept
	}
	return all
}
