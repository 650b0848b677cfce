package lspclient_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/lsptest"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// sample is a project in which a caller uses "greet" once, after an emoji.
type sample struct {
	marker, markerText   string
	ending               string
	library, caller, bad string
	// perCaller counts the import as well as the call.
	perCaller int
}

var (
	goSample = sample{
		"go.mod", "module example.com/p\n\ngo 1.22\n", ".go",
		"package p\n\nfunc greet() int { return 1 }\n", "package p\r\n\r\nvar _, _ = \"😀\", greet()\r\n",
		"package p\n\nvar _, _ = \"😀\", missing\n", 1,
	}
	pythonSample = sample{
		"pyproject.toml", "", ".py",
		"def greet(): ...\n", "from library import greet\r\nprint('😀', greet())\r\n", "print('😀', missing)\n", 2,
	}
	typeScriptSample = sample{
		"tsconfig.json", `{"compilerOptions": {"lib": ["es5"], "types": []}}`, ".ts",
		"\uFEFFexport function greet() {}\n", "import { greet } from './library';\r\nexport const x = ['😀', greet()];\r\n",
		"export const x = ['😀', missing];\n", 2,
	}
)

// realLaunch writes the sample's library into a folder with an awkward name.
func realLaunch(t *testing.T, server string, s sample) (*profile.Launch, lspclient.Document) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a language server")
	}
	temp, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	project := profile.Project{Root: filepath.Join(temp, "é #%20"), Markers: []string{s.marker}}
	write(t, filepath.Join(project.Root, s.marker), s.markerText)
	library := write(t, filepath.Join(project.Root, "library"+s.ending), s.library)
	p := profile.Named(server)
	exe, err := profile.Locate(t.Context(), p, project, profile.LocateOptions{})
	must(t, err)
	project.CacheDir = filepath.Join(temp, "cache")
	launch, err := p.Launch(exe, project)
	must(t, err)
	return launch, library
}

// wantReferences checks that every location is the name, and counts them.
func wantReferences(t *testing.T, c *lspclient.Client, library lspclient.Document, want int) {
	t.Helper()
	must(t, c.Open(library))
	found, err := c.References(t.Context(), library, bytes.Index(library.Content.Bytes(), []byte("greet")))
	must(t, err)
	for _, l := range found {
		content := read(t, l.Path)
		start, end := content.PositionOffset(l.Range.Start, c.Dialect()), content.PositionOffset(l.Range.End, c.Dialect())
		if got := string(content.Bytes()[start:end]); got != "greet" {
			t.Errorf("%v is %q", l, got)
		}
	}
	if len(found) != want {
		t.Fatalf("got %v, want %d references", found, want)
	}
}

func TestRealServers(t *testing.T) {
	for server, s := range map[string]sample{"gopls": goSample, "pyright": pythonSample, "tsserver": typeScriptSample, "native": typeScriptSample} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			launch, library := realLaunch(t, server, s)
			named := func(name string) string { return filepath.Join(filepath.Dir(library.Path), name+s.ending) }
			first := write(t, named("first"), s.caller)
			c := start(t, launch, 0)
			changed := func(change lspclient.Change) { must(t, c.FilesChanged(t.Context(), []lspclient.Change{change})) }
			wantReferences(t, c, library, 1+s.perCaller)

			second := write(t, named("second"), strings.Replace(s.caller, "const x", "const y", 1))
			changed(lspclient.Change{Path: second.Path, Kind: lspclient.Created})
			wantReferences(t, c, library, 1+2*s.perCaller)

			if problems := errorOffsets(t, c, first); len(problems) != 0 {
				t.Errorf("errors at %v in sound code", problems)
			}
			first = write(t, first.Path, s.bad)
			changed(lspclient.Change{Path: first.Path, Kind: lspclient.Modified})
			wantReferences(t, c, library, 1+s.perCaller)
			if got, want := errorOffsets(t, c, first), strings.Index(s.bad, "missing"); !slices.Equal(got, []int{want}) {
				t.Errorf("errors at %v, want one at %d", got, want)
			}

			must(t, os.Remove(second.Path))
			changed(lspclient.Change{Path: second.Path, Kind: lspclient.Deleted})
			wantReferences(t, c, library, 1)
		})
	}
}

func errorOffsets(t *testing.T, c *lspclient.Client, doc lspclient.Document) []int {
	t.Helper()
	diagnostics, err := c.Diagnostics(t.Context(), doc)
	must(t, err)
	var offsets []int
	for _, d := range diagnostics {
		if d.Severity == "error" {
			offsets = append(offsets, d.Offset)
		}
	}
	return offsets
}

func TestRealAnswersAfterAFaultyLife(t *testing.T) {
	t.Parallel()
	launch, library := realLaunch(t, "native", typeScriptSample)
	launch.Command = lsptest.New(t, lsptest.Script{CrashOn: references, Lives: 1, Real: launch.Command}).Command
	wantDown(t, ask(t.Context(), start(t, launch, 0)), "lsptest: crash")
	wantReferences(t, start(t, launch, 0), library, 1)
}
