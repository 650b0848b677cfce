// Package importers answers which files import a file, or any file of a folder.
package importers

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

type site = attempt.Site

const (
	whyUnresolved = "an import that may lead to it, and was not resolved"
	whyComputed   = "a path that is put together, and may lead to it"
	whyUnparsed   = "an import in a comment, or in a file that is not parsed"
)

type search struct {
	a *attempt.Attempt
	// place is the file or folder that was asked about.
	place resolve.Place
	index *imports.Index
}

// Answer lists the imports of a file or folder, from outside it.
func Answer(a *attempt.Attempt, name string) (*format.Answer, error) {
	files, err := a.Under(name)
	if err != nil {
		return nil, err
	}
	languages := map[string]lang.Language{}
	for _, f := range files {
		if f.Language != nil && languages[f.LanguageName()] == nil {
			languages[f.LanguageName()] = f.Language
			a.GapForAbsentDependents([]string{f.Path})
		}
	}
	if len(languages) == 0 {
		return nil, attempt.Miss("%s holds no source code; search for its name instead", name)
	}
	var hits []format.Hit
	for _, language := range slices.Sorted(maps.Keys(languages)) {
		s := search{a, resolve.Place{Path: name}, imports.NewIndex(a.Snapshot, languages[language])}
		if s.index == nil {
			a.Gap("the imports of " + language + " are not known; search for the file's name instead")
			continue
		}
		hits = append(hits, s.imports()...)
		s.noteOtherUsers()
	}
	symbol := format.Symbol{Name: name, Kind: "folder", Path: name}
	if f := a.Snapshot.File(name); f != nil {
		symbol.Kind, symbol.Line = "module", 1
	}
	hits = append(hits, inText(a, name, hits)...)
	for i := range hits {
		hits[i].Test = a.IsTest(hits[i].Path)
	}
	return &format.Answer{Op: format.References, Subject: name, Importers: true, Results: []format.Result{{Symbol: symbol, Hits: hits}}}, nil
}

// noteOtherUsers tells of those that use a file without importing it by name.
func (s search) noteOtherUsers() {
	f := s.a.Snapshot.File(s.place.Path)
	if f == nil {
		return
	}
	folder := path.Dir(f.Path)
	if s.index.SeesNeighbours(f) {
		s.a.Note("these import its whole package, and the files beside it need no import; ask for a symbol to see its uses")
	} else if attempt.Last(imports.ModulePath(f)) == path.Base(folder) && !strings.HasPrefix(path.Base(f.Path), path.Base(folder)+".") {
		s.a.Note("imports of the other files in its folder are not listed; ask for %s/ to see them", folder)
	}
}

func (s search) isWanted(f *workspace.File) bool { return s.place.Holds(f.Path) }

// finding is the verdict on one import.
type finding struct {
	at      site
	verdict format.Verdict
	reason  string
}

func (s search) imports() []format.Hit {
	candidates := attempt.Keep(s.index.Files, func(f *workspace.File) bool { return f.Language != nil && !s.isWanted(f) })
	var hits []format.Hit
	for _, found := range slices.Concat(attempt.Map(candidates, s.inFile)...) {
		h := s.a.Hit(found.at, found.verdict)
		h.Note, h.Use = found.reason, format.UseImport
		if imported, ok := found.at.Syntax().ImportAt(found.at.Offset); ok {
			h.Joined = found.at.Syntax().JoinedImport(found.at.Bytes(), imported)
		}
		hits = append(hits, h)
	}
	return hits
}

func (s search) inFile(f *workspace.File) []finding {
	if !s.index.MayImport(f, s.isWanted) {
		return nil
	}
	file := s.a.Load(f)
	if file == nil {
		return nil
	}
	var found []finding
	isExplained := false
	for _, imported := range file.Syntax().Imports {
		targets := attempt.Keep(s.index.Targets(file, imported), func(t imports.Target) bool { return s.isWanted(t.File) })
		if len(targets) == 0 {
			continue
		}
		isExplained = true
		if one := s.classify(file, imported, targets); one.verdict != format.Other {
			found = append(found, one)
		}
	}
	if !isExplained {
		return s.unparsed(file)
	}
	return found
}

// classify asks a server only where the path leaves room for doubt.
func (s search) classify(file *workspace.Source, imported source.Import, targets []imports.Target) finding {
	at := attempt.SiteAt(file, imported.Start)
	if slices.ContainsFunc(targets, func(t imports.Target) bool { return t.IsSure }) {
		return finding{at: at, verdict: format.Reference}
	}
	resolved := slices.Concat(attempt.Map(probes(file, imported, targets), s.a.Targets)...)
	// A server also gives each place that adds to the module, as "declare module" does.
	if files := attempt.Keep(resolved, func(t site) bool { return t.WholeFile }); len(files) > 0 {
		resolved = files
	}
	// Ignored code in the workspace may be the module's built copy, and declarations may be its types.
	isAnother := func(t site) bool {
		if t.Outside || s.a.Snapshot.InDependency(t.Path) {
			return true
		}
		return t.Source != file && !t.Ignored && !onlyDeclares(t.File)
	}
	isTarget := func(t site) bool {
		return slices.ContainsFunc(targets, func(target imports.Target) bool { return isSameModule(target.File, t.File) })
	}
	// A script finds the module beside it first, whichever of that name the server prefers.
	isBeside := slices.ContainsFunc(targets, func(t imports.Target) bool { return path.Dir(t.Path) == path.Dir(file.Path) })
	isShadowed := isBeside && slices.ContainsFunc(resolved, func(t site) bool { return !t.Outside && !t.Ignored })
	switch {
	case slices.ContainsFunc(resolved, isTarget), slices.ContainsFunc(resolved, func(t site) bool { return s.isWanted(t.File) }):
		return finding{at: at, verdict: format.Reference}
	case slices.ContainsFunc(resolved, isAnother) && !isShadowed:
		return finding{at: at, verdict: format.Other}
	}
	return finding{at, format.Possible, whyUnresolved}
}

// isSameModule is also true of a script and the declarations beside it, to which a server resolves.
func isSameModule(wanted, resolved *workspace.File) bool {
	if resolved.Language == nil || path.Dir(wanted.Path) != path.Dir(resolved.Path) {
		return false
	}
	return slices.Equal(imports.ModulePath(wanted), imports.ModulePath(resolved))
}

func onlyDeclares(f *workspace.File) bool {
	language, ok := f.Language.(lang.LooselyChecked)
	return ok && language.OnlyDeclares(f.Path)
}

// probes are the places in an import that name the module: its quoted path, or else its last name.
func probes(file *workspace.Source, imported source.Import, targets []imports.Target) []site {
	for _, text := range file.Syntax().TextsIn(imported.Span) {
		i := bytes.Index(file.Bytes()[text.Start:text.End], []byte(imported.Module))
		if text.Kind == source.String && i >= 0 {
			return []site{attempt.SiteAt(file, text.Start+i)}
		}
	}
	var found []site
	for _, name := range file.Syntax().NamesIn(imported.Span) {
		at := attempt.SiteAt(file, int(name.Offset))
		if slices.ContainsFunc(targets, func(t imports.Target) bool { return attempt.Last(imports.ModulePath(t.File)) == at.Word() }) {
			found = append(found, at)
		}
	}
	return found
}

// unparsed finds the line in a file whose import no syntax tree shows, as in JSDoc or a Vue component.
func (s search) unparsed(file *workspace.Source) []finding {
	name := path.Base(s.place.Path)
	if f := s.a.Snapshot.File(s.place.Path); f != nil {
		name = attempt.Last(imports.ModulePath(f))
	}
	for _, offset := range source.Words(file.Bytes(), name) {
		if offset > 0 && file.Bytes()[offset-1] == '/' {
			return []finding{{attempt.SiteAt(file, offset), format.Possible, whyUnparsed}}
		}
	}
	if file.Syntax().Parsed && !file.Syntax().Damaged() {
		return nil
	}
	return []finding{{attempt.SiteAt(file, 0), format.Possible, whyUnparsed}}
}
