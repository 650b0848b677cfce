package gotypes

import (
	"bytes"
	"fmt"
	"go/build"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/registry"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// fixture is a workspace in the folder "root", with a module cache in "cache".
type fixture struct {
	t         *testing.T
	dir       string
	workspace *workspace.Workspace
	checker   *Checker
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func goEnv(name string) string {
	return strings.TrimSpace(string(must(exec.Command("go", "env", name).Output())))
}

func open(t *testing.T, root string, config Config) *fixture {
	t.Helper()
	config.Root, config.GOROOT, config.KeepImports = root, goEnv("GOROOT"), time.Hour
	w := workspace.Open(root, workspace.Options{Language: registry.For, StateDir: t.TempDir()})
	t.Cleanup(w.Close)
	return &fixture{t, filepath.Dir(root), w, New(config)}
}

func newFixture(t *testing.T, goos, files string) *fixture {
	t.Helper()
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	(&fixture{t: t, dir: dir}).write(files)
	config := Config{Context: build.Default, GOMODCACHE: filepath.Join(dir, "cache"), GOWORK: filepath.Join(dir, "root", "go.work")}
	config.Context.GOOS = goos
	return open(t, filepath.Join(dir, "root"), config)
}

func (f *fixture) write(files string) {
	for _, file := range txtar.Parse([]byte(files)).Files {
		name := filepath.Join(f.dir, file.Name)
		must(0, os.MkdirAll(filepath.Dir(name), 0o755))
		must(0, os.WriteFile(name, file.Data, 0o644))
	}
}

// at returns the names of a file, and the offset of the last name in some text of it.
func (f *fixture) at(file, text string) (*Names, int) {
	f.t.Helper()
	snapshot := must(f.workspace.Barrier(f.t.Context()))
	s := must(snapshot.File(file).Load())
	start := bytes.Index(s.Bytes(), []byte(text))
	if start < 0 {
		f.t.Fatalf("%s has no %q", file, text)
	}
	return must(f.checker.Names(f.t.Context(), snapshot, s, false)), start + strings.LastIndexAny(text, ". ") + 1
}

// want takes the file and line of a declaration, "library" or "unknown".
func (f *fixture) want(file, text, want string) {
	f.t.Helper()
	got := "unknown"
	switch names, offset := f.at(file, text); {
	case names == nil:
	case names.DependsOnLibrary(offset):
		got = "library"
	case names.Target(offset) != nil:
		target := names.Target(offset)
		line := 1 + bytes.Count(must(os.ReadFile(target.Path))[:target.Offset], []byte("\n"))
		got = fmt.Sprintf("%s:%d", filepath.ToSlash(strings.TrimPrefix(target.Path, f.dir)), line)
	}
	if got != want {
		f.t.Errorf("%s in %s: got %s, want %s", text, file, got, want)
	}
}

const withLibraries = `
-- root/go.mod --
module ex.test/m

go 1.21

require (
	ex.test/Near v1.0.0
	ex.test/far/v2 v2.0.0
	ex.test/gone v1.0.0
)
-- cache/ex.test/!near@v1.0.0/near.go --
package near

import "ex.test/far/v2"

type File struct{ Far *far.Conn }
type Wrapper struct{ *far.Conn }

func (File) Close() {}
-- cache/ex.test/far/v2@v2.0.0/far.go --
package far

type Conn struct{}

func (*Conn) Close() {}
-- root/store/store.go --
package store

type Store struct{}

func (Store) Close() {}

type Inner struct{ Store }
`

func TestWhatIsResolvedAndWhatIsLeftToTheServer(t *testing.T) {
	f := newFixture(t, "linux", withLibraries+`
-- root/use/use.go --
package use

import (
	"ex.test/Near"
	"ex.test/m/store"
)

type both struct {
	near.Wrapper
	store.Inner
}

func sound(s store.Inner, f near.File, w near.Wrapper, b both) {
	s.Close()
	f.Close()
	f.Far.Close()
	w.Close()
	b.Close()
}

func skipped(f near.File) {
	_ = f.Far.Value().(*store.Store)
}

func faulty(g near.File) {
	undeclared.Close()
}
-- root/missing/missing.go --
package missing

import "ex.test/gone"

func f() { gone.Open().Close() }
-- root/damaged/a.go --
package damaged

func f() { g() }
-- root/damaged/b.go --
package damaged

func g( {
`)
	for text, want := range map[string]string{
		"s.Close":     "/root/store/store.go:5",
		"f.Close":     "/cache/ex.test/!near@v1.0.0/near.go:8",
		"f.Far.Close": "library",
		"w.Close":     "library",
		// The unread type may have the method at the same depth, or nearer.
		"b.Close":          "library",
		"undeclared.Close": "unknown",
		"(*store.Store":    "unknown",
	} {
		f.want("use/use.go", text, want)
	}
	f.want("missing/missing.go", "Open().Close", "unknown")
	f.want("damaged/a.go", "{ g", "unknown")
}

func TestImportsFollowTheModules(t *testing.T) {
	const user = "package p\nimport \"ex.test/lib\"\nvar _ = lib.F\n"
	const library = "package lib\nfunc F() {}\n"
	const requires = "module ex.test/m\nrequire ex.test/lib v1.0.0\n"
	for _, test := range []struct{ files, want string }{
		{"-- root/go.mod --\n" + requires, "/cache/ex.test/lib@v1.0.0/lib.go:2"},
		{"-- root/go.mod --\n" + requires + "replace ex.test/lib => ./lib\n", "/root/lib/lib.go:2"},
		{"-- root/go.mod --\n" + requires + "replace ex.test/lib v0.9.0 => ./lib\n", "/cache/ex.test/lib@v1.0.0/lib.go:2"},
		{"-- root/go.mod --\n" + requires + "-- root/go.work --\nuse .\nuse ./lib\n", "/root/lib/lib.go:2"},
		{"-- root/go.mod --\n" + requires + "-- root/vendor/modules.txt --\n-- root/vendor/ex.test/lib/lib.go --\n" + library, "/root/vendor/ex.test/lib/lib.go:2"},
		{"-- root/go.mod --\n" + requires + "replace ex.test/lib => ../beside\n-- beside/lib.go --\n" + library, "library"},
		{"-- root/go.mod --\n" + requires + "-- root/go.work --\nuse .\nuse ./b\n-- root/b/go.mod --\nmodule b\nreplace ex.test/lib => ../lib\n", "/root/lib/lib.go:2"},
		{"-- root/go.mod --\nmodule ex.test\n", "unknown"}, // lib is a module of its own
		{"-- root/go.mod --\nrequir\n", "unknown"},
	} {
		common := "-- root/p.go --\n" + user + "-- root/lib/go.mod --\nmodule ex.test/lib\n-- root/lib/lib.go --\n" + library
		newFixture(t, "linux", common+"-- cache/ex.test/lib@v1.0.0/lib.go --\n"+library+test.files).want("p.go", "lib.F", test.want)
	}
}

func TestEachBuildHasItsOwnFiles(t *testing.T) {
	for goos, want := range map[string]string{"linux": "/root/a_linux.go:2", "windows": "/root/b.go:4"} {
		newFixture(t, goos, `
-- root/go.mod --
module m
-- root/a_linux.go --
package m
func open() {}
-- root/b.go --
//go:build !linux

package m
func open() {}
-- root/use.go --
package m
var _ = open
`).want("use.go", "= open", want)
	}
}

func TestAnExternalTestSeesTheTestsExports(t *testing.T) {
	f := newFixture(t, "linux", withLibraries+`
-- root/store/export_test.go --
package store
func (Store) Peek() {}
-- root/helper/helper.go --
package helper
import "ex.test/m/store"
func New() store.Store { return store.Store{} }
-- root/store/store_test.go --
package store_test
import "ex.test/m/helper"
func f() { helper.New().Peek() }
`)
	f.want("store/store_test.go", "New().Peek", "/root/store/export_test.go:2")
	f.write("-- root/store/export_test.go --\npackage store\n\nfunc (Store) Peek() {}\n")
	f.want("store/store_test.go", "New().Peek", "/root/store/export_test.go:3")
}

func TestAChangeReachesEveryImporter(t *testing.T) {
	f := newFixture(t, "linux", withLibraries+`
-- root/middle/middle.go --
package middle
import "ex.test/m/later"
var V later.T
-- root/top/top.go --
package top
import "ex.test/m/middle"
func f() { middle.V.Close() }
`)
	f.want("top/top.go", "V.Close", "unknown")
	f.write("-- root/later/later.go --\npackage later\nimport \"ex.test/m/store\"\ntype T = store.Store\n")
	f.want("top/top.go", "V.Close", "/root/store/store.go:5")
	f.write("-- root/store/store.go --\npackage store\ntype Store interface{ Close() }\n")
	f.want("top/top.go", "V.Close", "/root/store/store.go:2")
	if names, _ := f.at("top/top.go", "f"); !names.MayImport("store/store.go") || names.MayImport("other/other.go") {
		t.Errorf("top reads %v", names.facts.reads)
	}
	f.write("-- root/go.mod --\nmodule ex.test/renamed\n")
	f.want("top/top.go", "V.Close", "unknown")
}

func TestAnEmbeddedUnreadTypeIsNotItsOwnField(t *testing.T) {
	f := newFixture(t, "linux", "-- root/go.mod --\nmodule m\nreplace ex.test/b => ../b\n-- b/b.go --\npackage b\n"+
		"-- root/p.go --\npackage p\nimport \"ex.test/b\"\ntype W struct{ b.Base }\n")
	f.want("p.go", "b.Base", "library")
}

func TestAnUnreadLibraryMayImportTheWorkspace(t *testing.T) {
	for requires, want := range map[string]bool{"": false, "require ex.test/m v1.0.0\n": true} {
		f := newFixture(t, "linux", withLibraries+"-- cache/ex.test/far/v2@v2.0.0/go.mod --\nmodule ex.test/far/v2\n"+requires+
			"-- root/u/u.go --\npackage u\nimport \"ex.test/Near\"\nvar V near.File\n")
		if names, _ := f.at("u/u.go", "V"); names.MayImport("store/store.go") != want {
			t.Errorf("%q: want %v", requires, want)
		}
	}
}

func TestACycleThroughATestIsAnError(t *testing.T) {
	f := newFixture(t, "linux", "-- root/go.mod --\nmodule m\n-- root/h/h.go --\npackage h\nvar V int\n"+
		"-- root/h/h_test.go --\npackage h\nimport \"m/g\"\nvar _ = g.V\n-- root/g/g.go --\npackage g\nimport \"m/h\"\nvar V = h.V\n")
	names, _ := f.at("h/h_test.go", "g.V")
	if sound, _ := names.HasNoErrors(); sound {
		t.Error("the cycle was not noticed")
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct {
		body          string
		sound, isSure bool
	}{
		{"s.Close()", true, true},
		{"s.Close(1)", false, true},
		{"unused := 1", false, true},
		{"for range 3 {}", false, true}, // It needs a newer Go.
		{"var f near.File; f.Far.Close(1)", true, false},
		{"var _ interface{ Close() } = near.File{}", true, false},
		{`s.Close("invalid type")`, false, false},
	} {
		imports := ""
		if strings.Contains(test.body, "near") {
			imports = "import \"ex.test/Near\"\n"
		}
		f := newFixture(t, "linux", withLibraries+"-- root/p.go --\npackage p\nimport \"ex.test/m/store\"\n"+imports+
			"func g(s store.Store) { "+test.body+" }\n")
		names, _ := f.at("p.go", "g")
		if sound, isSure := names.HasNoErrors(); sound != test.sound || isSure != test.isSure {
			t.Errorf("%s: sound %v, sure %v", test.body, sound, isSure)
		}
	}
}

func TestWhereAnUnreadTypeCanHideWhatARenameBreaks(t *testing.T) {
	const library = `
-- cache/ex.test/!near@v1.0.0/more.go --
package near

import "ex.test/far/v2"

type Holder struct{ Closer far.Closer }
type Closers []far.Closer
type Taker interface{ Take(far.Closer) }
type Box[T far.Closer] struct{}

func (Holder) Set(far.Closer)  {}
func (Holder) Reset()          {}
func Use(far.Closer)           {}
func Pick[T far.Closer]()      {}
func Later() func(far.Closer)  { return nil }
`
	for body, shows := range map[string]bool{
		"s.Close(); h.Reset()":          true,
		"_ = []near.Holder{h}":          true,
		"h.Set(s)":                      false,
		"h.Closer = s":                  false,
		"h = near.Holder{Closer: s}":    false,
		"h = near.Holder{s}":            false,
		"_ = []near.Holder{{s}}":        false,
		"_ = append(near.Closers{}, s)": false,
		"near.Use(s)":                   false,
		"near.Later()(s)":               false,
		"near.Pick[store.Store]()":      false,
		"var _ near.Box[store.Store]":   false,
		"var _ near.Taker":              false,
		"var _ near.Wrapper":            false,
	} {
		f := newFixture(t, "linux", withLibraries+library+"-- root/p.go --\npackage p\nimport (\"ex.test/m/store\"; \"ex.test/Near\")\n"+
			"func g(s store.Store, h near.Holder) { "+body+" }\n")
		names, _ := f.at("p.go", "g")
		if sound, isSure := names.HasNoErrors(); !sound || isSure || names.ShowsRenameErrors() != shows {
			t.Errorf("%s: sound %v, sure %v, shows %v", body, sound, isSure, names.ShowsRenameErrors())
		}
	}
}

func TestImplements(t *testing.T) {
	f := newFixture(t, "linux", withLibraries+`
-- root/p.go --
package p

import "ex.test/Near"

type Bytes = []uint8
type Writer interface{ Write(data []byte, rest ...any) error }
type Same struct{}
type Other struct{}
type Embeds struct{ *Same }
type Lacks struct{}
type Generic[T any] struct{}
type Unread struct{ near.Wrapper }

func (*Same) Write(Bytes, ...interface{}) (err error) { return nil }
func (Other) Write([]byte, []any) error               { return nil }
func (Generic[T]) Write(T, ...any) error              { return nil }
`)
	setOf := func(name string) *MethodSet {
		names, offset := f.at("p.go", "type "+name)
		return names.MethodSet(offset)
	}
	for name, want := range map[string]string{
		"Same": "true true", "Embeds": "true true", "Other": "false true", "Lacks": "false true", "Generic": "false false", "Unread": "false false",
	} {
		if got := fmt.Sprint(setOf(name).Implements(setOf("Writer"))); got != want {
			t.Errorf("%s implements, and that is known: got %s, want %s", name, got, want)
		}
	}
}

func TestEveryTargetEqualsThatOfAFullCheck(t *testing.T) {
	if testing.Short() {
		t.Skip("it type-checks this package and all that it imports")
	}
	root := must(filepath.EvalSymlinks(filepath.Dir(goEnv("GOMOD"))))
	f := open(t, root, Config{Context: build.Default, GOMODCACHE: goEnv("GOMODCACHE")})
	compared := 0
	for _, p := range must(packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, ".")) {
		byFile := map[string]*Names{}
		for _, file := range p.GoFiles {
			byFile[file], _ = f.at(filepath.ToSlash(must(filepath.Rel(root, must(filepath.EvalSymlinks(file))))), "package")
		}
		for name, object := range p.TypesInfo.Uses {
			if _, isPackage := object.(*types.PkgName); isPackage || !object.Pos().IsValid() {
				continue
			}
			at, want := p.Fset.Position(name.Pos()), p.Fset.Position(object.Pos())
			if byFile[at.Filename].DependsOnLibrary(at.Offset) {
				continue
			}
			got := byFile[at.Filename].Target(at.Offset)
			if got == nil || filepath.Base(got.Path) != filepath.Base(want.Filename) || got.Offset != want.Offset {
				t.Errorf("%s: got %+v, want %s", at, got, want)
			}
			compared++
		}
	}
	if compared < 1000 {
		t.Errorf("only %d names were compared", compared)
	}
}
