package outline

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file maps a folder that is too large to list. It reads imports from syntax
// alone, so its counts are close and not exact.

const (
	// maxMapped bounds the files that are parsed for a map.
	maxMapped = 3000
	// largestMapped passes over generated code.
	largestMapped = 256 << 10
	mainPackages  = 25
	mainSymbols   = 6
)

// declaration is a top-level symbol.
type declaration struct {
	file *workspace.Source
	decl *source.Decl
}

// usage holds the files that import each symbol, and those outside each folder that import from it.
type usage struct {
	ofSymbol map[declaration]map[*workspace.Source]bool
	ofFolder map[string]map[*workspace.Source]bool
}

func addTo[K comparable](sets map[K]map[*workspace.Source]bool, key K, importer *workspace.Source) {
	if sets[key] == nil {
		sets[key] = map[*workspace.Source]bool{}
	}
	sets[key][importer] = true
}

// packagesIn returns the folders under dir that the most files import, each with its most imported symbols.
func packagesIn(a *attempt.Attempt, dir string) []format.Result {
	used := usage{map[declaration]map[*workspace.Source]bool{}, map[string]map[*workspace.Source]bool{}}
	byLanguage := map[string][]*workspace.Source{}
	for _, s := range mappedSources(a, dir) {
		byLanguage[s.LanguageName()] = append(byLanguage[s.LanguageName()], s)
	}
	for _, sources := range byLanguage {
		used.count(a, sources)
	}
	folders := attempt.Keep(slices.Collect(maps.Keys(used.ofFolder)), func(folder string) bool { return isIn(dir, folder) })
	slices.SortFunc(folders, func(x, y string) int {
		return cmp.Or(len(used.ofFolder[y])-len(used.ofFolder[x]), strings.Compare(x, y))
	})
	var results []format.Result
	for _, folder := range folders[:min(len(folders), mainPackages)] {
		results = append(results, used.describe(a, folder))
	}
	return results
}

func isIn(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// mappedSources parses the workspace's source files other than tests, those under dir first.
func mappedSources(a *attempt.Attempt, dir string) []*workspace.Source {
	files := attempt.Keep(a.Snapshot.Code(), func(f *workspace.File) bool {
		return !f.Ignored && f.Size() <= largestMapped && !a.IsTest(f.Path)
	})
	isInside := func(f *workspace.File) bool { return isIn(dir, f.Path) }
	files = append(attempt.Keep(files, isInside), slices.DeleteFunc(files, isInside)...)
	if len(files) > maxMapped {
		a.Note("the map counts the imports of %d of the %d source files", maxMapped, len(files))
		files = files[:maxMapped]
	}
	sources := attempt.Map(files, func(f *workspace.File) *workspace.Source {
		s := a.Load(f)
		if s == nil || s.IsBundle() || !s.Syntax().Parsed {
			return nil
		}
		return s
	})
	return attempt.Keep(sources, func(s *workspace.Source) bool { return s != nil })
}

// count takes the files of one language.
func (u usage) count(a *attempt.Attempt, sources []*workspace.Source) {
	index := imports.NewIndex(a.Snapshot, sources[0].Language)
	if index == nil {
		return
	}
	declared := map[string][]declaration{}
	for _, s := range sources {
		for _, d := range topLevel(s.Syntax().Outline) {
			if d.IsSymbol() && !isDestructured(d) {
				declared[d.Name] = append(declared[d.Name], declaration{s, d})
			}
		}
	}
	for i, symbols := range attempt.Map(sources, func(s *workspace.Source) []declaration { return importedBy(s, index, declared) }) {
		for _, d := range symbols {
			addTo(u.ofSymbol, d, sources[i])
			if folder := path.Dir(d.file.Path); folder != path.Dir(sources[i].Path) {
				addTo(u.ofFolder, folder, sources[i])
			}
		}
	}
}

// importedBy returns the symbols that a file imports by name, or uses as "module.name".
func importedBy(s *workspace.Source, index *imports.Index, declared map[string][]declaration) []declaration {
	targetsAt := map[int][]imports.Target{}
	var all []imports.Target
	for _, imported := range s.Syntax().Imports {
		targetsAt[imported.Start] = index.Targets(s, imported)
		all = append(all, targetsAt[imported.Start]...)
	}
	var found []declaration
	for _, name := range s.Syntax().Names {
		if !name.Role.Has(source.Imported | source.OnName) {
			continue
		}
		at := attempt.SiteAt(s, int(name.Offset))
		candidates, targets := declared[at.Word()], all
		if imported, ok := s.Syntax().ImportAt(at.Offset); ok && name.Role.Has(source.Imported) {
			if !namesSymbol(at, imported) {
				continue
			}
			targets = targetsAt[imported.Start]
		} else {
			candidates = attempt.Keep(candidates, func(d declaration) bool { return slices.Contains(attempt.ModulePath(d.file), at.Receiver()) })
		}
		if d, ok := reached(candidates, targets); ok {
			found = append(found, d)
		}
	}
	return found
}

// namesSymbol is true only of the c in "from a.b import c as d".
func namesSymbol(at attempt.Site, imported source.Import) bool {
	start := imported.Start + bytes.Index(at.Bytes()[imported.Start:imported.End], []byte(imported.Module))
	isInPath := source.Span{Start: start, End: start + len(imported.Module)}.Contains(at.Offset)
	alias, isAlias := at.Syntax().AliasAt(at.Offset)
	return !isInPath && (!isAlias || alias.Original < 0)
}

// reached picks the declaration in an imported file. Failing that, it picks one below an
// imported file that stands for its folder, and so probably passes the name on.
func reached(candidates []declaration, targets []imports.Target) (declaration, bool) {
	declares := func(d declaration, t imports.Target) bool { return t.File == d.file.File }
	passesOn := func(d declaration, t imports.Target) bool {
		folder := path.Dir(t.Path)
		return isIn(folder, d.file.Path) && path.Join(imports.ModulePath(t.File)...) == folder
	}
	for _, leadsTo := range []func(declaration, imports.Target) bool{declares, passesOn} {
		for _, d := range candidates {
			if slices.ContainsFunc(targets, func(t imports.Target) bool { return leadsTo(d, t) }) {
				return d, true
			}
		}
	}
	return declaration{}, false
}

func (u usage) describe(a *attempt.Attempt, folder string) format.Result {
	symbols := attempt.Keep(slices.Collect(maps.Keys(u.ofSymbol)), func(d declaration) bool { return path.Dir(d.file.Path) == folder })
	slices.SortFunc(symbols, func(x, y declaration) int {
		return cmp.Or(len(u.ofSymbol[y])-len(u.ofSymbol[x]), strings.Compare(x.decl.Name, y.decl.Name), strings.Compare(x.file.Path, y.file.Path))
	})
	name := fmt.Sprintf("%s/ (%d)", folder, len(u.ofFolder[folder]))
	result := format.Result{Symbol: format.Symbol{Name: name, Kind: "package", Path: folder + "/"}}
	for _, d := range symbols[:min(len(symbols), mainSymbols)] {
		h := describe(a, d.file, []*source.Decl{d.decl}).Hits[0]
		h.Importers = len(u.ofSymbol[d])
		result.Hits = append(result.Hits, h)
	}
	return result
}
