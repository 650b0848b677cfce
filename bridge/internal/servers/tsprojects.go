package servers

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/internal/tsconfig"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// Both TypeScript servers load a project when one of its files is opened, and answer
// from all the projects that are loaded. So an answer would depend on the questions
// before it. This file loads the projects that can matter to a file, every time.

const (
	// maxCompanions bounds each kind of file that is opened for a file in no project.
	maxCompanions = 50
	// maxAnchors bounds the files that are opened to load one project.
	maxAnchors = 5
)

// tsProjects is the projects that a server can load. It does not change.
type tsProjects struct {
	all    []*tsconfig.Config
	byPath map[string]*tsconfig.Config
}

func readTSProjects(project profile.Project) *tsProjects {
	p := &tsProjects{all: tsconfig.ReadLoadable(project.Root, project.Markers), byPath: map[string]*tsconfig.Config{}}
	for _, config := range p.all {
		p.byPath[config.Path] = config
	}
	return p
}

// settingsFiles include those that are referred to and do not exist yet.
func (p *tsProjects) settingsFiles() []string {
	var files []string
	for _, config := range p.all {
		files = slices.Concat(files, config.Extended, config.References)
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

// owner returns the project that opening a file loads, or nil. As servers do, it tries
// each project above the file, and then those that this one refers to.
func (p *tsProjects) owner(f *workspace.File) (owner *tsconfig.Config, isNearest bool) {
	file := f.Abs()
	isNearest = true
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		var queue []*tsconfig.Config
		add := func(names ...string) {
			for _, name := range names {
				if config := p.byPath[name]; config != nil && !slices.Contains(queue, config) {
					queue = append(queue, config)
				}
			}
		}
		add(filepath.Join(dir, "tsconfig.json"), filepath.Join(dir, "jsconfig.json"))
		for i := 0; i < len(queue); i++ {
			if queue[i].Includes(file) {
				return queue[i], isNearest
			}
			add(queue[i].References...)
		}
		isNearest = isNearest && len(queue) == 0
	}
	return nil, false
}

// anchors returns files whose opening loads a project. A file below another project
// may belong to that through an import, so several of those are taken.
func (p *tsProjects) anchors(snapshot *workspace.Snapshot, config *tsconfig.Config) []string {
	var doubtful []string
	for _, f := range snapshot.Files {
		if !canOpen(f) || !config.Includes(f.Abs()) {
			continue
		}
		owner, isNearest := p.owner(f)
		if owner == config && isNearest {
			return []string{f.Path}
		}
		if owner == config && len(doubtful) < maxAnchors {
			doubtful = append(doubtful, f.Path)
		}
	}
	return doubtful
}

func canOpen(f *workspace.File) bool { return isTypeScript(f) && !f.Ignored && CheckSize(f) == nil }

// importers returns one file of each project that imports a file in no project, directly
// or through others like it.
func (p *tsProjects) importers(ctx context.Context, snapshot *workspace.Snapshot, s *workspace.Source) ([]string, error) {
	var found []string
	seen := map[*tsconfig.Config]bool{}
	loose := []*workspace.Source{s}
	for i := 0; i < min(len(loose), maxCompanions); i++ {
		direct, err := directImporters(ctx, snapshot, loose[i])
		if err != nil {
			return nil, err
		}
		for _, importer := range direct {
			owner, _ := p.owner(importer.File)
			isQueued := slices.ContainsFunc(loose, func(other *workspace.Source) bool { return other.File == importer.File })
			if owner == nil && !isQueued {
				loose = append(loose, importer)
			}
			if owner != nil && !seen[owner] && len(found) < maxCompanions {
				seen[owner] = true
				found = append(found, importer.Path)
			}
		}
	}
	return found, nil
}

// fileLinks spares each search from reading a file's imports again.
var fileLinks workspace.Attached[workspace.File, lang.Links]

// directImporters searches for the module's name, and then reads the imports of the hits.
func directImporters(ctx context.Context, snapshot *workspace.Snapshot, s *workspace.Source) ([]*workspace.Source, error) {
	linker, canLink := s.Language.(lang.Linker)
	module := s.Language.ModulePath(s.Path, nil)
	if !canLink || len(module) == 0 {
		return nil, nil
	}
	words := strings.FieldsFunc(module[len(module)-1], func(r rune) bool { return !source.IsWordRune(r) })
	if len(words) == 0 {
		return nil, nil
	}
	scripts := slices.DeleteFunc(slices.Clone(snapshot.Files), func(f *workspace.File) bool { return !canOpen(f) })
	// A file that cannot be read is reported by the question that needs it.
	matches, _, err := workspace.Words(ctx, scripts, words[0])
	offers := linker.Keys(s.Path, lang.Links{}, nil).Offers
	var importers []*workspace.Source
	for _, m := range matches {
		links := fileLinks.Get(m.File, func() lang.Links { return linker.Links(m.Path, m.Bytes()) })
		if slices.ContainsFunc(linker.Keys(m.Path, links, nil).Needs, func(key string) bool { return slices.Contains(offers, key) }) {
			importers = append(importers, m.Source)
		}
	}
	return importers, err
}

// looseDeclarations returns the global .d.ts files in no project, for the files below
// a folder. A server puts all open files that have no project into one, where they see
// each other's names. One below another project is left out, since opening it loads that.
func (p *tsProjects) looseDeclarations(snapshot *workspace.Snapshot, dir string) []string {
	var found []string
	for _, f := range snapshot.Files {
		if !strings.HasSuffix(f.Path, ".d.ts") || !canOpen(f) || len(found) == maxCompanions {
			continue
		}
		if owner, _ := p.owner(f); owner == nil && strings.HasPrefix(dir, p.nearestFolder(f)) && declaresGlobals(f) {
			found = append(found, f.Path)
		}
	}
	return found
}

// nearestFolder returns that of the nearest project above a file, with a separator at its end, or "".
func (p *tsProjects) nearestFolder(f *workspace.File) string {
	nearest := ""
	for _, config := range p.all {
		if dir, _ := filepath.Split(config.Path); len(dir) > len(nearest) && strings.HasPrefix(f.Abs(), dir) {
			nearest = dir
		}
	}
	return nearest
}

func declaresGlobals(f *workspace.File) bool {
	linker, canLink := f.Language.(lang.Linker)
	s, err := f.Load()
	return canLink && err == nil && fileLinks.Get(f, func() lang.Links { return linker.Links(f.Path, s.Bytes()) }).Global
}

// WhyNoProject explains that a file is checked with default options, although its
// workspace has projects. It returns "" for any other file.
func (s *Set) WhyNoProject(f *workspace.File) string {
	if !isTypeScript(f) {
		return ""
	}
	s.mu.Lock()
	projects := s.typeScriptLocked().projects
	s.mu.Unlock()
	if owner, _ := projects.owner(f); owner != nil || len(projects.all) == 0 {
		return ""
	}
	return "no tsconfig.json includes them, so tsc checks them only where they are imported"
}

// tsProjectsFor returns nil for a file that these rules are not about.
func (l *Lease) tsProjectsFor(s *workspace.Source) *tsProjects {
	if !isTypeScript(s.File) || s.Outside {
		return nil
	}
	set := l.server.set
	set.mu.Lock()
	defer set.mu.Unlock()
	return set.typeScriptLocked().projects
}

// The keys of lists of paths in [Lease.Memo].
type (
	anchorsKey      struct{ config string }
	importersKey    struct{ file string }
	declarationsKey struct{ dir string }
)

// HoldCompanions opens the files that decide how the server reads a file in no project.
func (l *Lease) HoldCompanions(ctx context.Context, snapshot *workspace.Snapshot, s *workspace.Source) error {
	projects := l.tsProjectsFor(s)
	if projects == nil {
		return nil
	}
	if owner, _ := projects.owner(s.File); owner != nil {
		return nil
	}
	dir := projects.nearestFolder(s.File)
	err := l.holdList(ctx, snapshot, declarationsKey{dir}, func() ([]string, error) { return projects.looseDeclarations(snapshot, dir), nil })
	if err != nil || len(projects.all) == 0 {
		return err
	}
	return l.holdList(ctx, snapshot, importersKey{s.Path}, func() ([]string, error) { return projects.importers(ctx, snapshot, s) })
}

// HoldOtherProjects loads the further projects that include a file and may resolve
// more of its imports, as a monorepo's root does with "paths" for its examples.
func (l *Lease) HoldOtherProjects(ctx context.Context, snapshot *workspace.Snapshot, s *workspace.Source) error {
	projects := l.tsProjectsFor(s)
	if projects == nil {
		return nil
	}
	owner, _ := projects.owner(s.File)
	for _, config := range projects.all {
		if owner != nil && !config.ResolvesMoreThan(owner) || !config.Includes(s.Abs()) {
			continue
		}
		err := l.holdList(ctx, snapshot, anchorsKey{config.Path}, func() ([]string, error) { return projects.anchors(snapshot, config), nil })
		if err != nil {
			return err
		}
	}
	return nil
}

// holdList opens some files, whose paths it remembers under a key.
func (l *Lease) holdList(ctx context.Context, snapshot *workspace.Snapshot, key any, list func() ([]string, error)) error {
	paths, known := l.Memo.Load(key)
	if !known {
		listed, err := list()
		if err != nil {
			return err
		}
		paths, _ = l.Memo.LoadOrStore(key, listed)
	}
	var sources []*workspace.Source
	for _, name := range paths.([]string) {
		f := snapshot.File(name)
		if f == nil { // The list is from a newer snapshot.
			return workspace.ErrChanged
		}
		if l.CheckReads(f) != nil { // The question that needs the file reports it.
			continue
		}
		s, err := f.Load()
		if errors.Is(err, workspace.ErrChanged) {
			return err
		}
		if err == nil { // The server cannot read it either.
			sources = append(sources, s)
		}
	}
	return l.Hold(ctx, sources...)
}
