package servers

import (
	"go/build"
	"slices"
	"testing"
	"testing/fstest"
)

func TestBuildOfAFile(t *testing.T) {
	c := build.Context{
		GOOS: "linux", GOARCH: "amd64", CgoEnabled: true, Compiler: "gc",
		BuildTags: []string{"prod"}, ReleaseTags: releaseTags("go1.24.3"),
	}
	for _, test := range []struct{ name, src, want string }{
		{"a.go", "package a", "default"},
		{"a.go", "package a\n\n//go:build slow\n", "default"},
		{"a.go", "/*\n//go:build slow\n*/\n\npackage a", "default"},
		{"a.go", "//go:build go1.24 && prod\n\npackage a", "default"},
		{"a.go", "", "default"},
		{"a.go", "// +build slow\n\npackage a", "tags=slow"},
		{"a.go", "// +build slow\n// +build darwin,e2e_arm\n\npackage a", "GOOS=darwin GOARCH=arm64 tags=slow,e2e_arm"},
		{"a.go", "\uFEFF// +build old\r\n//go:build slow\r\n\r\npackage a", "tags=slow"},
		{"a.go", "//go:build slow\n\npackag a", "tags=slow"},
		{"a.go", "//go:build !prod\n\npackage a", "without=prod"},
		{"a.go", "//go:build ignore || tools\n\npackage a", "tags=tools"},
		{"a.go", "//go:build linux && !cgo\n\npackage a", "GOOS=linux GOARCH=amd64"},
		{"a_windows.go", "package a", "GOOS=windows GOARCH=amd64"},
		{"a.go", "//go:build ignore\n\npackage main", "script"},
		{"a.go", "//go:build ignore\n\npackage a", "never"},
		{"a.go", "//go:build !go1.21\n\npackage a", "never"},
		{"a.go", "//go:build go1.25 && windows\n\npackage a", "never"},
		{"a.go", "//go:build gccgo\n\npackage a", "never"},
		{"_a.go", "package a", "never"},
		{"_a.go", "//go:build ignore\n\npackage main", "never"},
		{".a.go", "package a", "never"},
		{"a.go", "//go:build windows && cgo\n\npackage a", "untried"},
		{"a_zos.go", "package a", "untried"},
	} {
		f := goFile{test.name, []byte(test.src)}
		variant, found := f.variant(c)
		got := variant.String()
		switch {
		case f.isIn(c):
			got = "default"
		case f.isScript():
			got = "script"
		case f.isNeverBuilt(c):
			got = "never"
		case !found:
			got = "untried"
		}
		if got != test.want {
			t.Errorf("%s %q: got %q, want %q", test.name, test.src, got, test.want)
		}
	}
}

func TestEmbedded(t *testing.T) {
	patterns := embedPatterns([]byte("package a\n\nvar s = `\n//go:embed no\n`\n\n//go:embed web \"a b.txt\"\nvar f embed.FS\n"))
	if !slices.Equal(patterns, []string{"web", "a b.txt"}) {
		t.Fatalf("got %q", patterns)
	}
	hidden := fstest.MapFS{"web/.keep": {}, "other.log": {}}
	filled := fstest.MapFS{"web/.keep": {}, "web/js/a.js": {}}
	if embedded(hidden, patterns) == embedded(filled, patterns) {
		t.Error("a folder's first visible file made no difference")
	}
	if all := []string{"all:web"}; embedded(hidden, all) != embedded(filled, all) {
		t.Error("a second file made a difference")
	}
}
