package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file reads a dependency's package where that is a folder. It needs no server.

// inImportedPackage finds "pkg.Name" and "pkg.Type.Member" in the packages that the workspace
// imports as pkg. That is far quicker than resolving every use of a name such as Group.
func inImportedPackage(a *attempt.Attempt, spec Spec) []site {
	if len(spec.Qualifiers) == 0 || len(spec.Qualifiers) > maxQualifiers || spec.Place.Line > 0 {
		return nil
	}
	importers := importersOf(a, spec)
	owner, hasOwner := spec.owner()
	isMember := len(importers) == 0 && hasOwner && len(owner.Qualifiers) > 0
	if isMember {
		importers = importersOf(a, owner)
	}
	if len(importers) == 0 || len(declaredInWorkspace(a, spec)) > 0 {
		return nil
	}
	if isMember {
		sites, _ := membersNamed(a, symbol.Join(a, inImportedPackage(a, owner)), spec.Name)
		return sites
	}
	var sites []site
	for _, module := range slices.Sorted(maps.Keys(importers)) {
		found, _ := inPackages(a, importers[module], module, spec.Name)
		sites = append(sites, attempt.Keep(found, isPublic(a))...)
	}
	return sites
}

// isPublic returns a test that a private name fails. Such a name is only the last resort,
// since "os.rename" more likely means that of another language.
func isPublic(a *attempt.Attempt) func(site) bool {
	return func(at site) bool {
		language, ok := at.Language.(lang.Typed)
		return !ok || at.WholeFile || !language.IsPrivate(at.Bytes(), a.DeclAt(at))
	}
}

// importersOf maps each path that is imported under a spec's qualifier to one file that does so.
func importersOf(a *attempt.Attempt, spec Spec) map[string]*workspace.Source {
	qualifier := spec.qualifier()
	words := wordsOf(qualifier)
	if len(words) == 0 {
		return nil
	}
	matches := attempt.Keep(a.Matches(attempt.Last(words)), func(m workspace.Match) bool {
		return m.Traits().FolderModules && spec.Place.Holds(m.Path)
	})
	attempt.ParseAll(matches)
	importers := map[string]*workspace.Source{}
	for _, m := range matches {
		for _, d := range m.Syntax().Outline {
			if !d.Is(source.Package) {
				continue
			}
			imported, _ := m.Syntax().ImportAt(d.At)
			isMeant := d.Name == qualifier || imported.Module == qualifier || isVersionOf(imported.Module, d.Name, qualifier)
			if isMeant && importers[imported.Module] == nil && !a.View(m.Source).Loose {
				importers[imported.Module] = m.Source
			}
		}
	}
	return importers
}

// isVersionOf is true of "math/rand/v2" and "gopkg.in/rand.v2" for "rand", if the import gives no name.
func isVersionOf(module, name, qualifier string) bool {
	unnumbered := strings.TrimRight(module, "0123456789")
	isVersion := strings.HasSuffix(unnumbered, "/"+qualifier+"/v") || strings.HasSuffix(unnumbered, "/"+qualifier+".v")
	return isVersion && strings.HasSuffix(module, "/"+name)
}

// inPackages returns the top-level declarations of a name in the packages that a path, or
// its end, means. Those of other builds count only if the default one has none. If there
// are none at all, it returns the other names.
func inPackages(a *attempt.Attempt, from *workspace.Source, module, name string) (sites []site, names []string) {
	files := slices.Concat(a.ImportablePackages(from, module)...)
	for _, s := range files {
		if source.Words(s.Bytes(), name) == nil {
			continue
		}
		for _, d := range offered(a, s) {
			if d.Name == name {
				sites = append(sites, attempt.SiteAt(s, d.At))
			}
		}
	}
	if built := attempt.Keep(sites, func(at site) bool { return a.IsInDefaultBuild(at.Source) }); len(built) > 0 {
		return built, nil
	}
	if len(sites) > 0 {
		return sites, nil
	}
	for _, s := range attempt.Keep(files, a.IsInDefaultBuild) {
		for _, d := range offered(a, s) {
			if !s.Language.(lang.Typed).IsPrivate(s.Bytes(), d) {
				names = append(names, d.Name)
			}
		}
	}
	return nil, names
}

// offered returns the top-level declarations of a file, unless it is a program.
func offered(a *attempt.Attempt, s *workspace.Source) []*source.Decl {
	return attempt.Keep(a.Outline(s), func(d *source.Decl) bool { return d.Owner == "" && d.Rank == source.Named && !s.Syntax().Program })
}
