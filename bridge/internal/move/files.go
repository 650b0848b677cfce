package move

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/importers"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// Files moves a file or a folder. A destination that is a folder, or ends in "/", takes it in.
func Files(a *attempt.Attempt, from, to string, options edit.Options) (*format.Answer, error) {
	files, err := a.Under(from)
	if err != nil {
		return nil, err
	}
	m := newMove(a, options)
	to = destinationFor(a, from, to)
	m.choosePaths(files, from, to)
	for _, language := range languagesOf(a.Snapshot) {
		if p := m.newPart(language); p != nil && m.obstacle == nil {
			p.moveFiles(from)
		}
	}
	if m.obstacle == nil {
		m.reviewOtherLanguages(files)
		m.reviewMentions(from)
	}
	return m.commit(edit.NewAnswer(format.Move, from), fmt.Sprintf("moved %s to %s", from, to))
}

func destinationFor(a *attempt.Attempt, from, to string) string {
	isFile := a.Snapshot.File(from) != nil
	isFolder := strings.HasSuffix(to, "/") || a.Snapshot.File(to) == nil && len(a.Snapshot.Under(to)) > 0
	if isFolder && path.Clean(to) != from || isFile && path.Ext(from) != "" && path.Ext(to) == "" {
		return path.Join(to, path.Base(from))
	}
	return path.Clean(to)
}

func languagesOf(snapshot *workspace.Snapshot) []lang.Language {
	byName := map[string]lang.Language{}
	for _, f := range snapshot.Code() {
		if !f.Ignored {
			byName[f.LanguageName()] = f.Language
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(x, y lang.Language) int { return strings.Compare(x.Name(), y.Name()) })
}

// choosePaths decides which files go where.
func (m *move) choosePaths(files []*workspace.File, from, to string) {
	if _, isInside := lang.Below(from, to); isInside {
		m.decline(place{}, "%s cannot move to itself, or into itself", from)
		return
	}
	m.paths[from] = to
	if f := m.a.Snapshot.File(from); f != nil {
		m.checkFile(f, to)
	} else {
		m.folder = from
		m.noteLeftBehind()
	}
	for _, f := range files {
		m.checkOwn(f)
		m.paths[f.Path] = m.moved(f.Path)
	}
	m.checkVacant(slices.Sorted(maps.Values(m.paths)))
}

func (m *move) checkFile(f *workspace.File, to string) {
	language := m.a.Servers.Language(to)
	switch {
	case f.Language == nil:
	case path.Ext(to) != path.Ext(f.Path) && (language == nil || language.Name() != f.LanguageName()):
		m.decline(place{}, "%s would no longer be a %s file", to, f.LanguageName())
	case path.Base(f.Path) == f.Language.Traits().PackageFile:
		m.decline(place{}, "%s stands for its package; move the folder %s, or the symbols in it", f.Path, path.Dir(f.Path))
	}
}

func (m *move) noteLeftBehind() {
	const named = 5
	if left := m.a.Workspace.LeftBehind(m.a.Snapshot, m.folder); len(left) > 0 {
		m.note("ignored files and links stay where they were (%d): %s", len(left), strings.Join(left[:min(len(left), named)], ", "))
	}
}

// movedFiles returns the old paths of the files that move, in order.
func (m *move) movedFiles() []string {
	return attempt.Keep(slices.Sorted(maps.Keys(m.paths)), func(name string) bool { return m.a.Snapshot.File(name) != nil })
}

func (m *move) moves(f *workspace.File) bool { return m.moved(f.Path) != f.Path }

// moveFiles plans what the moved files mean for one language.
func (p *part) moveFiles(from string) {
	p.addTwins(from)
	p.addEmptiedFolder(from)
	p.settle()
	words := []string{p.moduleWord(from), p.moduleWord(p.moved(from))}
	if p.folder != "" {
		words = []string{path.Base(from), path.Base(p.moved(from))}
	}
	if p.folder != "" || p.a.Snapshot.File(from).LanguageName() == p.before.Language.Name() {
		p.checkNewModule(p.moved(from), from)
	}
	p.reviewComputedImports(from)
	importing := map[string]bool{}
	for _, f := range p.candidates(p.moves, words) {
		importing[f.Path] = p.followModules(f)
		if p.moved(f.Path) != f.Path {
			p.checkMismatch(f, p.moved(f.Path), nil)
			p.reviewHazards(f, source.Span{End: len(f.Src)}, p.moved(f.Path))
		}
	}
	if p.leavesPackage(from) {
		p.moveOutOfPackage(p.before.File(from))
	} else {
		p.checkImporters(from, importing)
	}
	p.reviewImportPaths()
	p.reviewTags(from)
	p.reviewOrder(from)
	p.followDottedModules()
	p.reviewUnimported(from, importing)
	p.qualifyAll()
	p.finish()
	p.checkCycles()
}

// addTwins moves a stub, or a file of declarations, with its module.
func (p *part) addTwins(from string) {
	if p.folder != "" || p.traits.FolderModules {
		return
	}
	stem := func(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
	for _, twin := range p.before.Tree.In(path.Dir(from)) {
		if twin != from && p.before.Of(twin) == from {
			p.paths[twin] = stem(p.paths[from]) + strings.TrimPrefix(twin, stem(from))
			p.checkVacant([]string{p.paths[twin]})
		}
	}
}

// addEmptiedFolder takes a package's only file for the package, if it goes to a folder with no other.
func (p *part) addEmptiedFolder(from string) {
	if !p.leavesPackage(from) {
		return
	}
	isCode := func(file string) bool { return path.Ext(file) == path.Ext(from) }
	old, next := path.Dir(from), path.Dir(p.moved(from))
	if len(attempt.Keep(p.before.Tree.In(old), isCode)) == 1 && !slices.ContainsFunc(p.before.Tree.In(next), isCode) && old != "." {
		p.paths[old] = next
	}
}

// leavesPackage reports whether a file parts from those with which it shares its names.
func (p *part) leavesPackage(file string) bool {
	f := p.a.Snapshot.File(file)
	isOwn := f != nil && f.LanguageName() == p.before.Language.Name()
	return p.traits.FolderModules && isOwn && p.moved(path.Dir(file)) != path.Dir(p.moved(file)) && p.before.Of(file) != file
}

// settle makes the project as it will be, but for its imports.
func (p *part) settle() {
	layout := map[string][]byte{}
	for _, name := range p.movedFiles() {
		layout[name] = nil
		layout[p.moved(name)] = append([]byte{}, p.before.Tree.Read(name)...)
	}
	for _, f := range p.index.Files {
		if f.Language != nil && !p.moves(f) {
			continue
		}
		src := p.before.Tree.Read(f.Path)
		edits, err := p.before.Settle(f.Path, src, p.moved)
		if err == nil && len(edits) > 0 {
			p.edits[f.Path] = append(p.edits[f.Path], edits...)
			layout[p.moved(f.Path)], err = modules.Apply(src, edits)
		}
		if err != nil {
			p.decline(place{}, "%v", err)
		}
		if f.LanguageName() == p.before.Language.Name() {
			p.addCompanions(layout, p.moved(f.Path), f.Path)
		}
	}
	p.after = p.before.With(layout)
}

// addCompanions adds the empty files that a new one needs. A folder that moves keeps its own form.
func (p *part) addCompanions(layout map[string][]byte, file, from string) {
	if p.folder != "" {
		file, from = p.moved(p.folder), path.Join(p.folder, p.traits.PackageFile)
	}
	for _, companion := range p.before.Companions(file, from) {
		if layout[companion] == nil {
			layout[companion], p.created[companion] = []byte{}, []byte{}
		}
	}
}

func (p *part) checkMismatch(from *lang.File, toPath string, to *lang.File) {
	if why := p.before.Mismatch(from, toPath, to); why != "" {
		p.declineUnlessForced(at(from, 0), "%s and %s do not match: %s", from.Path, toPath, why)
	}
}

// checkImporters compares the imports that were followed with those that servers know.
func (p *part) checkImporters(from string, importing map[string]bool) {
	isOwn := func(f *workspace.File) bool { return p.moves(f) && f.LanguageName() == p.before.Language.Name() }
	if !slices.ContainsFunc(p.index.Files, isOwn) || p.traits.FolderModules && p.folder == "" {
		return
	}
	p.a.GapForAbsentDependents(p.movedFiles())
	for _, h := range importers.Among(p.a, from, p.index) {
		if importing[h.Path] || !p.examined[h.Path] {
			continue
		}
		if h.Verdict == format.Reference && !p.options.Force && p.obstacle == nil {
			p.obstacle = &obstacle{reason: "an import leads to it in a way that cannot be rewritten; force moves it anyway", hits: []format.Hit{h}}
		}
		h.Reason, h.Note = cmp.Or(h.Note, "an import of it that was not rewritten"), ""
		p.review = append(p.review, h)
	}
}

// reviewOtherLanguages is for the files whose imports nothing here can rewrite.
func (m *move) reviewOtherLanguages(files []*workspace.File) {
	hasRewritten := slices.ContainsFunc(files, func(f *workspace.File) bool { return m.examined[f.Path] })
	isSaid := map[string]bool{}
	for _, f := range files {
		if f.Language == nil || m.examined[f.Path] || isSaid[f.LanguageName()] {
			continue
		}
		isSaid[f.LanguageName()] = true
		reason := fmt.Sprintf("the imports of this %s file, and those that lead to it, are not rewritten", f.LanguageName())
		if hasRewritten {
			m.addReview(place{f.Path, 0}, "%s", reason)
		} else {
			m.declineUnlessForced(place{f.Path, 0}, "%s", reason)
		}
	}
}
