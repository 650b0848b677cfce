//go:build corpus

package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// A breakage replaces the first old in a file, or with no old moves the file to
// new, or with neither deletes it. No line moves, so places can be compared.
type breakage struct{ path, old, new string }

var breakages = map[string][]breakage{
	"requests": {
		{"src/requests/_internal_utils.py", "def to_native_string(string,", "def to_native_string(string, extra,"},
		{"src/requests/api.py", "def get(url,", "def get(url, extra,"},
		{"src/requests/hooks.py", "", "src/requests/callbacks.py"},
		{"src/requests/structures.py", "", ""},
	},
	"rxjs": {
		{"src/internal/util/isFunction.ts", "isFunction(value: any)", "isFunction(value: any, extra: number)"},
		{"src/internal/Subscription.ts", "public closed = false", "public ended = false"},
		{"src/internal/util/noop.ts", "", "src/internal/util/nothing.ts"},
		{"src/internal/util/identity.ts", "", ""},
	},
	"gotools": {
		{"cover/profile.go", "FileName string", "Filename string"},
		{"go/callgraph/callgraph.go", "Callee *Node", "Target *Node"},
		{"present/style.go", "", ""},
	},
}

func (w *tree) apply(b breakage) {
	switch name := filepath.Join(w.Root, b.path); {
	case b.old != "":
		content := string(must(os.ReadFile(name)))
		if !strings.Contains(content, b.old) {
			w.t.Fatalf("%s has no %q", b.path, b.old)
		}
		if err := os.WriteFile(name, []byte(strings.Replace(content, b.old, b.new, 1)), 0o644); err != nil {
			w.t.Fatal(err)
		}
	case b.new != "":
		w.exec("git", "mv", b.path, b.new)
	default:
		w.exec("git", "rm", "-q", b.path)
	}
}

// errorLine matches "a.py:1:2 - error" and "a.ts(1,2): error".
var errorLine = regexp.MustCompile(`(?m)^\s*(\S+?)[:(](\d+)[:,](\d+)(?: -|\):) error`)

// errorPlaces checks the whole project without a language server.
func (w *tree) errorPlaces() []string {
	if w.Language == corpus.Go {
		return w.goErrorPlaces()
	}
	var out string // A checker fails if there are errors, so its status says nothing more.
	if w.Language == corpus.TypeScript {
		// TypeScript 7 rejects rxjs's settings, and then checks nothing.
		compiler := must(toolcache.NPM(w.t.Context(), "typescript", "5.9.3"))
		out, _ = w.try(nil, "node", filepath.Join(compiler, "bin", "tsc"), "--noEmit", "--incremental", "false", "-p", ".")
	} else {
		exe := must(profile.Locate(w.t.Context(), profile.Named("pyright"), profile.Project{}, profile.LocateOptions{}))
		out, _ = w.try(nil, filepath.Join(filepath.Dir(exe.Command[0]), "pyright"), ".")
	}
	var places []string
	for _, m := range errorLine.FindAllStringSubmatch(out, -1) {
		places = append(places, strings.TrimPrefix(m[1], w.Root+"/")+":"+m[2]+":"+m[3])
	}
	return places
}

// goErrorPlaces uses go/types, as go vet does. Vet itself gives one error for each
// package, and none for the importers of a broken one.
func (w *tree) goErrorPlaces() []string {
	mode := packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax
	var places []string
	for _, p := range must(packages.Load(&packages.Config{Mode: mode, Dir: w.Root, Tests: true}, "./...")) {
		for _, e := range p.TypeErrors {
			places = append(places, strings.TrimPrefix(e.Fset.Position(e.Pos).String(), w.Root+"/"))
		}
	}
	return places
}

func TestDiagnosticsFindTheCompilersNewErrors(t *testing.T) {
	for name, list := range breakages {
		t.Run(name, func(t *testing.T) {
			w := open(t, name)
			before := w.errorPlaces()
			for _, b := range list {
				w.apply(b)
				want := slices.Compact(slices.Sorted(slices.Values(without(w.errorPlaces(), before))))
				start := time.Now()
				a := w.ask("diagnostics", "--timeout", "5m")
				var got []string
				for _, h := range a.Results[0].Hits {
					if h.Age == format.AgeNew {
						got = append(got, fmt.Sprintf("%s:%d:%d", h.Path, h.Line, h.Column))
					}
				}
				missed, extra := without(want, got), without(got, want)
				if len(want) == 0 || len(missed)+len(extra) > 0 || !a.Complete {
					t.Errorf("%s: of %d, missed %s, extra %s; notes %q", b.path, len(want), brief(missed), brief(extra), a.Notes)
				}
				t.Logf("%s: %d new, %d old, %d files checked in %.1f s", b.path, len(want), a.OldErrors, a.Checked, time.Since(start).Seconds())
				w.exec("git", "reset", "-q", "--hard")
			}
		})
	}
}
