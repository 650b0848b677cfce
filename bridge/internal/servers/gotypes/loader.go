package gotypes

import (
	"context"
	"errors"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// maxLibrarySize is the most source in a library's package that is read. Larger ones
// are mostly generated clients, each of which would take a second.
const maxLibrarySize = 400 << 10

// errUnread makes go/types pass over whatever comes from a package.
var errUnread = errors.New("the package is left unread")

// loader reads imported packages, without the bodies of their functions.
type loader struct {
	config     Config
	snapshot   *workspace.Snapshot
	positions  *token.FileSet
	buildLists map[string]*buildList
	packages   map[importKey]*imported
	standard   map[string]bool
}

type importKey struct {
	path string
	// list is nil for the standard library, which is the same in every module.
	list *buildList
	// isDirect means that a file of the workspace imports it.
	isDirect bool
	// tested is the folder whose tests are part of its package, or "". As in "go test", the
	// packages between an external test and the one that it tests are checked again for it.
	tested string
}

// imported is a package as its importers see it.
type imported struct {
	// types is nil for one that is left unread.
	types *types.Package
	name  string
	facts
}

// facts are what an importer takes over from each of its imports.
type facts struct {
	// reads are the folders of the workspace that were read, or where a package was sought.
	reads map[string]bool
	// isUnsound means that an import is missing or a declaration has an error.
	isUnsound bool
	// mayImportAny means that an unread package may import any of the workspace.
	mayImportAny bool
}

func (f *facts) add(other facts) {
	maps.Copy(f.reads, other.reads)
	f.isUnsound, f.mayImportAny = f.isUnsound || other.isUnsound, f.mayImportAny || other.mayImportAny
}

func newLoader(config Config, snapshot *workspace.Snapshot) *loader {
	return &loader{
		config: config, snapshot: snapshot, positions: token.NewFileSet(),
		buildLists: map[string]*buildList{}, packages: map[importKey]*imported{}, standard: map[string]bool{},
	}
}

// moveTo forgets what differs in another snapshot. It reports false if that is everything.
func (l *loader) moveTo(snapshot *workspace.Snapshot) bool {
	if snapshot == l.snapshot {
		return true
	}
	changes := changesBetween(l.snapshot, snapshot)
	maps.DeleteFunc(l.packages, func(key importKey, p *imported) bool { return changes.affect(p.reads) || changes.tests[key.tested] })
	l.snapshot = snapshot
	// The positions of every version of a file stay in the set.
	const mostPositions = 1 << 29
	return !changes.modules && l.positions.Base() < mostPositions
}

// importer is the package whose imports are being loaded.
type importer struct {
	origin origin
	list   *buildList
	tested string
	// chain holds the folders of the packages that are being loaded, to stop at a cycle.
	chain []string
}

// imports maps the paths that some files import to their packages.
type imports map[string]*imported

// Import implements [types.Importer].
func (m imports) Import(path string) (*types.Package, error) {
	if m[path] == nil {
		return nil, errUnread
	}
	if m[path].types == nil {
		return types.NewPackage(path, m[path].name), errUnread
	}
	return m[path].types, nil
}

func (l *loader) loadImports(ctx context.Context, files []parsed, from importer) (imports, facts, error) {
	found, all := imports{}, facts{reads: map[string]bool{}}
	for _, f := range files {
		all.isUnsound = all.isUnsound || f.isDamaged
		for _, path := range importsOf(f.tree) {
			if found[path] != nil || path == "C" {
				continue
			}
			p, err := l.load(ctx, path, from)
			if err != nil {
				return nil, all, err
			}
			found[path] = p
			all.add(p.facts)
		}
	}
	return found, all, nil
}

func (l *loader) load(ctx context.Context, path string, from importer) (*imported, error) {
	if path == "unsafe" {
		return &imported{types: types.Unsafe}, nil
	}
	key := importKey{path: path, list: from.list, isDirect: from.origin == inWorkspace}
	if from.origin == inStandardLibrary || l.isStandard(path) {
		key = importKey{path: path}
	}
	if from.tested != "" {
		plain, err := l.load(ctx, path, importer{origin: from.origin, list: from.list})
		if err != nil || !plain.reads[from.tested] {
			return plain, err
		}
		key.tested = from.tested
	}
	if l.packages[key] == nil {
		p, err := l.find(ctx, path, from)
		if err != nil {
			return nil, err
		}
		l.packages[key] = p
	}
	return l.packages[key], nil
}

// isStandard is false of a module whose path has no dot.
func (l *loader) isStandard(path string) bool {
	if known, ok := l.standard[path]; ok {
		return known
	}
	places := l.candidates(path, inWorkspace, &buildList{})
	l.standard[path] = len(places) > 0 && len(l.list(places[0].dir)) > 0
	return l.standard[path]
}

func (l *loader) find(ctx context.Context, path string, from importer) (*imported, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	sought := facts{reads: map[string]bool{}}
	for _, place := range l.candidates(path, from.origin, from.list) {
		files := l.list(place.dir)
		rel, inside := l.relative(place.dir)
		if inside {
			sought.reads[rel] = true
			sought.isUnsound = l.hasLinkedFiles(rel)
		}
		if !inside || rel != from.tested {
			files = withoutTests(files)
		}
		if len(files) == 0 || slices.Contains(from.chain, place.dir) {
			continue
		}
		p, err := l.read(ctx, path, place, files, from)
		if err == nil {
			p.add(sought)
		}
		return p, err
	}
	// What a library lacks only leaves some of its types unknown.
	sought.isUnsound = from.origin == inWorkspace
	return &imported{name: filepath.Base(path), facts: sought}, nil
}

func (l *loader) read(ctx context.Context, path string, place location, files []file, from importer) (*imported, error) {
	if !isWorthReading(place, files, from) {
		return l.leaveUnread(files, l.mayImportWorkspace(place, from.list))
	}
	all, err := l.parseAll(files, 0)
	if err != nil {
		return nil, err
	}
	name := importedName(slices.DeleteFunc(slices.Clone(all), func(f parsed) bool { return isTest(f.path) }))
	own := inPackage(all, name)
	for _, f := range own {
		dropBodies(f.tree, l.isStandard)
	}
	from.origin, from.chain = place.origin, append(slices.Clip(from.chain), place.dir)
	found, facts, err := l.loadImports(ctx, own, from)
	if err != nil {
		return nil, err
	}
	p := &imported{name: name, facts: facts}
	config := l.typesConfig(found, func(e types.Error) { p.isUnsound = p.isUnsound || !e.Soft })
	config.IgnoreFuncBodies = true
	p.types, _ = config.Check(path, l.positions, treesOf(own), nil) // Errors have been reported.
	p.isUnsound = (p.isUnsound || len(own) == 0) && place.origin == inWorkspace
	return p, nil
}

func isWorthReading(place location, files []file, from importer) bool {
	if place.origin != inLibrary {
		return place.origin != besideWorkspace
	}
	size := int64(0)
	for _, f := range files {
		size += f.size
	}
	return from.origin == inWorkspace && size <= maxLibrarySize
}

// leaveUnread learns only a package's name, from its smallest files.
func (l *loader) leaveUnread(files []file, mayImportAny bool) (*imported, error) {
	p := &imported{facts: facts{reads: map[string]bool{}, mayImportAny: mayImportAny}}
	slices.SortStableFunc(files, func(x, y file) int { return int(x.size - y.size) })
	for i := 0; i < len(files) && (p.name == "" || p.name == "main"); i++ {
		one, err := l.parseAll(files[i:i+1], parser.PackageClauseOnly)
		if err != nil {
			return nil, err
		}
		p.name = importedName(one)
	}
	return p, nil
}

// typesConfig reports all errors but those of imports, which [facts] account for.
func (l *loader) typesConfig(found imports, report func(types.Error)) *types.Config {
	return &types.Config{
		Importer: found, FakeImportC: true, Sizes: types.SizesFor("gc", l.config.Context.GOARCH),
		Error: func(err error) {
			e, _ := errors.AsType[types.Error](err)
			e.Soft = e.Soft || isAboutUnread(e)
			if !strings.HasPrefix(e.Msg, "could not import") {
				report(e)
			}
		},
	}
}

// isAboutUnread recognises an error that is probably none, and spoils nothing further.
// go/types drops these itself once an import of the package has failed.
func isAboutUnread(e types.Error) bool { return strings.Contains(e.Msg, "invalid type") }

// prepare parses a unit and loads its imports.
func (l *loader) prepare(ctx context.Context, u unit) (*prepared, error) {
	dir := filepath.Join(l.config.Root, u.dir)
	files := l.list(dir)
	from := importer{origin: inWorkspace, list: l.buildListFor(u.dir)}
	if len(from.list.modules) == 0 { // go.mod is missing or broken, which gopls explains.
		return &prepared{facts: facts{reads: map[string]bool{u.dir: true}}}, nil
	}
	var own []parsed
	var err error
	if u.script == "" {
		own, err = l.parseAll(files, 0)
	} else {
		f := l.snapshot.File(u.script)
		own = make([]parsed, 1)
		own[0], err = l.parse(file{f.Abs(), f.Size(), f}, 0, true)
	}
	if err != nil {
		return nil, err
	}
	isInternalTest := func(f parsed) bool { return f.tree != nil && isTest(f.path) && f.tree.Name.Name+"_test" == u.name }
	if slices.ContainsFunc(own, isInternalTest) {
		from.tested = u.dir
	}
	own = inPackage(slices.DeleteFunc(own, func(f parsed) bool { return f.tree == nil }), u.name)
	found, facts, err := l.loadImports(ctx, own, from)
	if err != nil {
		return nil, err
	}
	isCycle := facts.reads[u.dir] && u.script == "" && !strings.HasSuffix(u.name, "_test")
	facts.reads[u.dir] = true
	facts.isUnsound = facts.isUnsound || isCycle || l.hasLinkedFiles(u.dir)
	p := &prepared{
		facts: facts, path: from.list.importPath(dir, u.name), files: own,
		positions: l.positions, snapshot: l.snapshot, relative: l.relative, errors: map[token.Pos]bool{},
	}
	p.config = l.typesConfig(found, p.record)
	p.config.GoVersion = from.list.goVersion
	return p, nil
}
