package servers

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/internal/tsconfig"
)

// BuiltPackage is a package of the workspace whose importers read its build output.
// A change to its source causes no error in them until it is built again.
type BuiltPackage struct {
	// Folder is relative to the root.
	Folder string
	// IsOutdated means that its output is missing, or older than a changed file.
	IsOutdated bool
}

// Advice tells the reader what a check for errors has missed.
func (b BuiltPackage) Advice() string {
	return fmt.Sprintf("other packages see %s through its built output; build it, then run diagnostics", b.Folder)
}

// Holds reports whether a file is part of the package.
func (b BuiltPackage) Holds(path string) bool { return strings.HasPrefix(path, b.Folder+"/") }

// BuiltPackages returns those in which a file has changed, and that some checked file imports.
func (s *Set) BuiltPackages(snapshot *workspace.Snapshot, changed, checked []string) []BuiltPackage {
	isScript := func(path string) bool { return s.Language(path) != nil && s.Language(path).Name() == "typescript" }
	changed = slices.DeleteFunc(slices.Clone(changed), func(path string) bool { return !isScript(path) })
	if len(changed) == 0 {
		return nil
	}
	s.mu.Lock()
	projects := s.typeScriptLocked().projects
	s.mu.Unlock()

	root := s.config.Project.Root
	var found []BuiltPackage
	for _, l := range packageLinks(root, snapshot.Dependencies) {
		folder, _ := filepath.Rel(root, l.target) // No changed file lies in a folder outside.
		b := BuiltPackage{Folder: filepath.ToSlash(folder)}
		isKnown := slices.ContainsFunc(found, func(other BuiltPackage) bool { return other.Folder == b.Folder })
		if isKnown || !slices.ContainsFunc(changed, b.Holds) {
			continue
		}
		entry := tsconfig.Entry(l.target)
		readsOutput := func(path string) bool { return !b.Holds(path) && projects.readsOutput(snapshot.File(path), l) }
		if entry == "" || !isBuilt(snapshot, root, entry, b) || !slices.ContainsFunc(checked, readsOutput) {
			continue
		}
		built := lastBuilt(snapshot, entry, b)
		b.IsOutdated = slices.ContainsFunc(changed, func(path string) bool {
			f := snapshot.File(path)
			return b.Holds(path) && f != nil && f.Modified().After(built)
		})
		found = append(found, b)
	}
	return found
}

// lastBuilt looks at all the output, since a compiler may write only the files that differ.
func lastBuilt(snapshot *workspace.Snapshot, entry string, b BuiltPackage) time.Time {
	info, err := os.Stat(entry)
	if err != nil {
		return time.Time{}
	}
	last := info.ModTime()
	for _, f := range snapshot.Under(b.Folder) {
		if f.Ignored && f.Modified().After(last) {
			last = f.Modified()
		}
	}
	return last
}

// isBuilt reports whether a package's entry is made from other files: git ignores it, it
// does not exist yet, or it is not TypeScript source although the package has some.
func isBuilt(snapshot *workspace.Snapshot, root, entry string, b BuiltPackage) bool {
	isSource := func(name string) bool {
		return slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, filepath.Ext(name)) && !strings.Contains(filepath.Base(name), ".d.")
	}
	rel, _ := filepath.Rel(root, entry) // It is inside.
	if f := snapshot.File(filepath.ToSlash(rel)); f == nil || f.Ignored {
		return filepath.Ext(entry) != ""
	}
	return !isSource(entry) && slices.ContainsFunc(snapshot.Under(b.Folder+"/src"), func(f *workspace.File) bool { return isSource(f.Path) })
}

// readsOutput reports whether a file may import a package with nothing to redirect it to the source.
func (p *tsProjects) readsOutput(f *workspace.File, l packageLink) bool {
	if f == nil || !isTypeScript(f) {
		return false
	}
	s, err := f.Load()
	if err != nil || !bytes.Contains(s.Bytes(), []byte(l.name())) {
		return false
	}
	importsIt := slices.ContainsFunc(s.Syntax().Imports, func(imported source.Import) bool {
		return strings.HasPrefix(imported.Module+"/", l.name()+"/")
	})
	owner, _ := p.owner(f)
	return (importsIt || !s.Syntax().Parsed) && (owner == nil || !owner.RedirectsToSource(l.name(), l.target))
}
