package main

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

// The lines of a standard library vary with its version, so no transcript can hold them.
func TestStandardLibrariesThatNothingImports(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- go.mod --\nmodule m\n\ngo 1.23\n-- a.go --\npackage m\n-- a.py --\nx = 1\n-- a.ts --\nexport {};\n")
	for symbol, want := range map[string]string{
		"slices.Chunk": "slices/iter.go", "net/http.Client.Do": "http/client.go", "syscall.CreateFile": "syscall/syscall_windows.go",
		"textwrap.dedent": "/textwrap.py", "Object.keys": "/lib.es",
	} {
		a := p.ask("def", symbol)
		if !a.Complete || len(a.Results) == 0 || !strings.Contains(a.Results[0].Symbol.Path, want) {
			t.Errorf("def %s: want %s, got %+v", symbol, want, a)
		}
	}
	p.want(0, "def items(self)", "outline", "collections.abc.Mapping")
	a := p.ask("outline", "bufio.ReadWriter")
	isPromoted := func(h format.Hit) bool {
		return h.Target == "ReadString" && h.Origin == "promoted" && h.Container == "Reader" && path.Base(h.Path) == "bufio.go"
	}
	isAmbiguous := func(h format.Hit) bool { return h.Target == "Reset" }
	if !a.Complete || !a.Members || !slices.ContainsFunc(a.Results[0].Hits, isPromoted) || slices.ContainsFunc(a.Results[0].Hits, isAmbiguous) {
		t.Errorf("outline bufio.ReadWriter: %+v", a)
	}
}

// Each of these needs the server to itself, so they must not wait for one another.
func TestExpressionsAtTheSameTime(t *testing.T) {
	t.Parallel()
	const count = 8
	p := newProject(t, "-- a.py --\n"+strings.Repeat("[1.5]\n", count))
	results := make([]result, count)
	var asking sync.WaitGroup
	for i := range count {
		asking.Go(func() { results[i] = p.run("def", fmt.Sprintf("a.py:%d:1", i+1)) })
	}
	asking.Wait()
	for _, r := range results {
		if !strings.Contains(r.stdout, "1 expression, complete") || !strings.Contains(r.stdout, "type list[float]") {
			t.Errorf("%+v", r)
		}
	}
}

func TestTypesInAFileSavedOnWindows(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- go.mod --\nmodule m\n\ngo 1.23\n")
	for name, c := range map[string]struct{ source, place, want string }{
		"é a.go": {"package m\nvar é = len(\"😀é\")\n", "2:17", "int"},
		"é a.py": {"é = 1\nb = len(\"😀é\")\n", "2:13", "int"},
		"é a.ts": {"let é = 1;\nisNaN(+\"😀é\");\n", "2:12", "boolean"},
	} {
		p.write(name, "\uFEFF"+strings.ReplaceAll(c.source, "\n", "\r\n"))
		a := p.ask("def", name+":"+c.place)
		if len(a.Results) != 1 || a.Results[0].Hits[0].Type != c.want || a.Results[0].Hits[0].Kind != format.ExpressionKind {
			t.Errorf("%s: want %s, got %+v", name, c.want, a)
		}
	}
}
