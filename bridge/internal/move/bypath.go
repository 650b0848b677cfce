package move

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/importers"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file lists what may find a file by its path, and through no import.

// reviewMentions lists the strings and settings that may name a moved file or folder.
func (m *move) reviewMentions(from string) {
	for _, h := range importers.Mentions(m.a, from) {
		m.addMention(h)
	}
}

// reviewImportPaths finds a moved package's import path outside imports.
func (p *part) reviewImportPaths() {
	if p.folder == "" || !p.traits.FolderModules {
		return
	}
	old, err := p.before.Spell(path.Join(p.folder, "x"), p.folder, lang.Example{})
	if err != nil {
		return // It is no package.
	}
	word := source.WordAt([]byte(path.Base(p.folder)), 0)
	for _, match := range p.a.MatchesEverywhere(word) {
		for _, site := range attempt.Occurrences(match) {
			start := site.Offset + len(path.Base(p.folder)) - len(old.Text)
			if start >= 0 && bytes.HasPrefix(site.Bytes()[start:], []byte(old.Text)) && !p.isImport(site) {
				p.addMention(p.a.Hit(site, format.Mention))
			}
		}
	}
}

func (p *part) isImport(site attempt.Site) bool {
	_, isImport := site.Syntax().ImportAt(site.Offset)
	return isImport && p.examined[site.Path]
}

// addMention puts prose among what is left unchanged, and anything else in the review list.
func (m *move) addMention(h format.Hit) {
	site := m.siteOf(h)
	isEdited := slices.ContainsFunc(m.edits[h.Path], func(e source.Edit) bool { return site.OffsetLine(e.Start) == h.Line })
	text, _ := site.Syntax().TextAt(site.Offset)
	switch {
	case isEdited || h.Unlikely:
	case h.Verdict == format.Possible && text.Kind != source.String:
	case review.IsProse(h.Path) || site.Language != nil && text.Kind != source.String && text.Kind != source.Directive:
		m.unchanged = append(m.unchanged, h)
	default:
		h.Reason, h.Note = cmp.Or(h.Note, "a string or a setting that may name its old path"), ""
		m.review = append(m.review, h)
	}
}

func (m *move) siteOf(h format.Hit) attempt.Site {
	site := m.site(place{h.Path, 0})
	start, _ := site.LineSpan(h.Line)
	return site.Moved(start + len(string([]rune(string(site.Line(h.Line)))[:h.Column-1])))
}

// reviewComputedImports is for the files beside a moved one that put a relative path together.
func (p *part) reviewComputedImports(from string) {
	if p.traits.FolderModules {
		return
	}
	isBeside := func(f *workspace.File) bool {
		return path.Dir(f.Path) == path.Dir(from) && f.LanguageName() == p.before.Language.Name()
	}
	var paths []string
	for _, f := range attempt.Keep(p.index.Files, isBeside) {
		paths = append(paths, f.Path)
	}
	p.before.ReadAll(paths)
	for _, file := range paths {
		f := p.before.File(file)
		if f == nil || file == from && path.Dir(p.moved(from)) == path.Dir(from) {
			continue
		}
		for _, offset := range f.Scope.Computed {
			p.addReview(at(f, offset), "a relative import that is put together, and may lead to or from %s", from)
		}
	}
}

// reviewUnimported is for a file or folder that a framework may load by its name, as nothing else does.
func (p *part) reviewUnimported(from string, importing map[string]bool) {
	files := attempt.Keep(p.movedFiles(), func(file string) bool { return p.a.Snapshot.File(file).LanguageName() == p.before.Language.Name() })
	if len(files) == 0 || p.traits.FolderModules {
		return
	}
	for file, imports := range importing {
		if imports && !p.isMoved(file) {
			return
		}
	}
	f, to := p.before.File(files[0]), p.moved(from)
	isStillTest := p.a.IsTest(path.Base(from)) && p.a.IsTest(path.Base(to)) || p.folder != "" && p.a.IsTest(from+"/") && p.a.IsTest(to+"/")
	provides := f != nil && p.folder == "" && slices.ContainsFunc(f.Syntax.Outline, func(d *source.Decl) bool { return d.Provides })
	if !isStillTest || provides {
		p.addReview(place{files[0], 0}, "nothing imports %s, so it may be run or loaded by its path", from)
	}
}

// reviewUnimportedHome is the same for a symbol that nothing uses, in such a file.
func (p *part) reviewUnimportedHome(users []*lang.File) {
	c := p.cargo
	importsHome := func(f *lang.File) bool {
		return len(p.before.Wildcards(f, c.home)) > 0 || slices.ContainsFunc(slices.Collect(f.Scope.Bindings()), func(b *source.Binding) bool {
			return p.before.Resolve(f.Path, b.Module) == c.home || p.before.Bound(f.Path, b.ImportSpec) == c.home
		})
	}
	if p.traits.FolderModules || p.a.IsTest(c.source().Path) || slices.ContainsFunc(users, importsHome) {
		return
	}
	for _, name := range c.names() {
		if p.offeredName(name) != "" && len(p.search(name).Sites(format.Reference)) == 0 {
			p.addReview(at(c.source(), c.named(name)[0].At), "nothing imports %s, so a framework may look for %s there", c.home, name)
		}
	}
}
