package move

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// part is the share of one language in a move.
type part struct {
	*move
	traits *lang.Traits
	index  *imports.Index
	// before is the project as it is. After has every file at its new path, with its old imports.
	before, after *modules.Project
	// drafts are by old path.
	drafts map[string]*modules.Draft
	// respelled has the new module of each clause that changes.
	respelled map[*source.Clause]string
	// qualifiers wait until all other imports are known.
	qualifiers []qualifier
	// needed are the imports that must stay though their file no longer uses them.
	needed map[boundName]bool
}

type boundName struct{ path, name string }

// newPart returns nil for a language whose imports cannot be rewritten.
func (m *move) newPart(language lang.Language) *part {
	before := modules.Open(m.a, language)
	if before == nil {
		return nil
	}
	return &part{
		move: m, traits: language.Traits(), index: imports.NewIndex(m.a.Snapshot, language), before: before,
		drafts:    map[string]*modules.Draft{},
		respelled: map[*source.Clause]string{},
		needed:    map[boundName]bool{},
	}
}

func (p *part) draft(f *lang.File) *modules.Draft {
	if p.drafts[f.Path] == nil {
		p.drafts[f.Path] = &modules.Draft{File: f, Path: p.moved(f.Path), IsNeeded: func(b *source.Binding) bool {
			return p.needed[boundName{f.Path, b.Root()}] || p.before.IsNeeded(p.a, f, b)
		}}
	}
	return p.drafts[f.Path]
}

// draftAt returns the draft of the file in which some code will stand.
func (p *part) draftAt(f *lang.File, offset int) *modules.Draft {
	if p.cargo.isCutOut(f.Path, offset) {
		return p.draft(p.cargo.destination)
	}
	return p.draft(f)
}

// candidates returns the files that may import a wanted one, or that have one of some words.
func (p *part) candidates(isWanted func(*workspace.File) bool, words []string) []*lang.File {
	hasWord := map[string]bool{}
	for _, word := range words {
		p.a.GapIfAbsent(word)
		for _, match := range p.a.Matches(word) {
			hasWord[match.Path] = true
		}
	}
	var paths []string
	for _, f := range p.index.Files {
		if f.Language != nil && (isWanted(f) || hasWord[f.Path] || p.index.MayImport(f, isWanted)) {
			paths = append(paths, f.Path)
		}
	}
	p.before.ReadAll(paths)
	var files []*lang.File
	for _, name := range paths {
		s := p.a.Load(p.a.Snapshot.File(name))
		switch f := p.before.File(name); {
		case s == nil || edit.IsVendored(p.a, p.traits, attempt.SiteAt(s, 0)):
		case f != nil:
			files = append(files, f)
			p.examined[name] = true
		case !s.IsBundle():
			p.a.Gap("the imports of a file cannot be read, as it is too large or too damaged to parse", name)
		}
	}
	return files
}

// moduleWord returns the last name by which an import spells a file, or "".
func (p *part) moduleWord(file string) string {
	return attempt.Last(imports.ModulePath(&workspace.File{Path: file, Language: p.before.Language}))
}

// spell returns how a file is to write a module, and declines if it cannot import that.
func (p *part) spell(d *modules.Draft, module string, like lang.Example, where place) string {
	spelling, err := p.after.Spell(d.Path, module, like)
	if err != nil {
		p.decline(where, "%v", err)
	} else if spelling.Doubt != "" {
		p.addReview(where, "%s", spelling.Doubt)
	}
	return spelling.Text
}

// styleOf returns an import that a new one in a file should be like.
func (p *part) styleOf(d *modules.Draft, module string) lang.Example {
	if example := p.before.ExampleIn(d.File, module); example.Module != "" {
		return example
	}
	return p.before.StyleFor(cmp.Or(d.File.Model, d.File), module)
}

// finish makes the new content of each file whose imports change.
func (p *part) finish() {
	for _, name := range slices.Sorted(maps.Keys(p.drafts)) {
		d := p.drafts[name]
		d.Edit(p.edits[name]...)
		if d.IsEmpty() {
			continue
		}
		content, err := p.after.Finish(d)
		if err != nil {
			p.decline(place{}, "%v", err)
		}
		p.contents[name] = content
		if language := p.a.Servers.Language(d.Path); language != nil && language.Name() == p.before.Language.Name() {
			p.finished[d.Path] = p.after.Parse(d.Path, content)
		}
	}
}
