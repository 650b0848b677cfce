package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestImportedSymbols(t *testing.T) {
	directive := func(fields string) string { return "//go:cgo_import_dynamic " + fields + "\n" }
	a, b := directive(`go_a a "/lib/one"`), directive(`go_b b "/lib/one"`)
	for _, test := range []struct {
		name    string
		sources []string
		want    string
	}{
		{"sorted, once each", []string{b + a, b}, "map[/lib/one:[a b]]"},
		{"by library", []string{a + directive(`go_c c "/lib/two"`)}, "map[/lib/one:[a] /lib/two:[c]]"},
		{"Windows line ends", []string{strings.ReplaceAll(a+b, "\n", "\r\n")}, "map[/lib/one:[a b]]"},
		{"Zig has libSystem", []string{directive(`go_a a "/usr/lib/libSystem.B.dylib"`)}, "map[]"},
		{"no symbol", []string{directive(`_ _ "/lib/one"`)}, "map[]"},
		{"no library", []string{directive("go_a a") + `"/lib/one"`}, "map[]"},
		{"quoted in a comment", []string{"// Write " + a}, "map[]"},
	} {
		if got := fmt.Sprint(importedSymbols(test.sources)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestStubName(t *testing.T) {
	for library, want := range map[string]string{
		"/usr/lib/libresolv.9.dylib": "libresolv.tbd",
		"/usr/lib/libz.dylib":        "libz.tbd",
		"/System/Library/Frameworks/Security.framework/Versions/A/Security": "Security.framework/Security.tbd",
	} {
		if got := stubName(library); got != want {
			t.Errorf("%s: got %s, want %s", library, got, want)
		}
	}
}

// This reads the installed Go's source, so it fails if a new Go declares its imports differently.
func TestStubsFromGoSource(t *testing.T) {
	source, stubs := t.TempDir(), t.TempDir()
	must(t, os.CopyFS(source, fstest.MapFS{
		"go.mod":                {Data: []byte("module example.test/m\n")},
		"cmd/lspbridge/main.go": {Data: []byte("package main\nimport _ \"crypto/x509\"\n")},
	}))
	b := build{target: target{os: "darwin", arch: "arm64", triple: "aarch64-macos"}, source: source, zig: "zig"}
	files, err := b.standardFiles(t.Context())
	must(t, err)
	must(t, writeStubs(stubs, files))
	for name, wants := range map[string][]string{
		"libresolv.tbd":                               {"install-name: '/usr/lib/libresolv.9.dylib'", "[ _res_9_nclose, _res_9_ninit"},
		"Security.framework/Security.tbd":             {"/Versions/A/Security'", " _SecTrustEvaluateWithError"},
		"CoreFoundation.framework/CoreFoundation.tbd": {"/Versions/A/CoreFoundation'", " _CFRelease"},
	} {
		text, err := os.ReadFile(filepath.Join(stubs, name))
		must(t, err)
		for _, want := range wants {
			if !strings.Contains(string(text), want) {
				t.Errorf("%s lacks %q:\n%s", name, want, text)
			}
		}
	}
}
