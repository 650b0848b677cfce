package lspclient

import (
	"testing"

	"go.lsp.dev/uri"
)

var windowsPaths, unixPaths = pathStyle{windows: true}, pathStyle{}

func TestURIToPath(t *testing.T) {
	for _, c := range []struct {
		style pathStyle
		file  uri.URI
		want  string
	}{
		{windowsPaths, "file:///c%3A/Src/App.go", `C:\Src\App.go`},
		{windowsPaths, "file:///c:/Src/App.go", `C:\Src\App.go`},
		{windowsPaths, "file:///D:/my%20app/%C3%A9%23.py", `D:\my app\é#.py`},
		{windowsPaths, "file://host/Share/a.ts", `\\host\Share\a.ts`},
		{unixPaths, "file:///Src/my%20app/a%5Cb.go", `/Src/my app/a\b.go`},
		{unixPaths, "file://localhost/src/a.go", "/src/a.go"},
	} {
		if got := c.style.path(c.file); got != c.want {
			t.Errorf("%s: got %s, want %s", c.file, got, c.want)
		}
	}
}

func TestURINamesPath(t *testing.T) {
	for _, c := range []struct {
		style pathStyle
		file  uri.URI
		path  string
		want  bool
	}{
		{windowsPaths, "file:///c%3A/Src/a.c", `C:\Src\a.c`, true},
		{windowsPaths, "file:///C:/src/A.C", `c:\Src\a.c`, true},
		{windowsPaths, "file:///C:/Src/a.c", `C:/Src/a.c`, true},
		{windowsPaths, uri.FileFor(uri.PlatformWindows, `\\HOST\Share\a.c`), `\\HOST\Share\a.c`, true},
		{windowsPaths, "file:///d%3A/Src/a.c", `C:\Src\a.c`, false},
		{unixPaths, "file:///src/a%20b.c", "/src/a b.c", true},
		{unixPaths, "file:///src/A.c", "/src/a.c", false},
		{unixPaths, "git:///src/a.c", "/src/a.c", false},
	} {
		if got := c.style.names(c.file, c.path); got != c.want {
			t.Errorf("%s and %s: got %v", c.file, c.path, got)
		}
	}
}
