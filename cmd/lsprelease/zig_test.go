package main

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func writeScript(t *testing.T, name, body string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in commands are shell scripts")
	}
	must(t, os.MkdirAll(filepath.Dir(name), 0o750))
	must(t, os.WriteFile(name, []byte("#!/bin/sh\n"+body+"\n"), 0o700))
}

// fakeZig writes into dir a zig that can only tell its version.
func fakeZig(t *testing.T, dir, version string) string {
	t.Helper()
	zig := filepath.Join(dir, "zig")
	writeScript(t, zig, `[ "$1" = version ] && echo `+version)
	return zig
}

// fakePython makes a virtual environment by copying itself, and installs the
// pinned package by copying the folder $PACKAGE.
const fakePython = `PATH=/usr/bin:/bin
case "$*" in
"-m venv "*) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" ;;
"-m pip install --target "*" ziglang==` + zigVersion + `") mkdir "$5" && cp -R "$PACKAGE" "$5/ziglang" ;;
*) exit 1 ;;
esac`

// isolate gives the test an empty cache, and a PATH with nothing but the fake
// Python. It returns the folder on PATH and the one that Zig is installed into.
func isolate(t *testing.T) (bin, cached string) {
	t.Helper()
	bin, cache := t.TempDir(), t.TempDir()
	writeScript(t, filepath.Join(bin, "python3"), fakePython)
	t.Setenv("PATH", bin)
	t.Setenv("LSPBRIDGE_CACHE_DIR", cache)
	return bin, filepath.Join(cache, "release-tools", "ziglang-"+zigVersion)
}

func TestFindZig(t *testing.T) {
	const pinned, other = zigVersion, "0.1.0"
	for _, test := range []struct {
		name string
		// versions says which Zig is in each place.
		versions          map[string]string
		want              string
		ignores, installs bool
	}{
		{name: "flag first", versions: map[string]string{"flag": pinned, "path": pinned}, want: "flag"},
		{name: "then PATH", versions: map[string]string{"path": pinned, "cache": pinned}, want: "path"},
		{name: "then the cache", versions: map[string]string{"path": other, "cache": pinned}, want: "cache"},
		{name: "wrong flag", versions: map[string]string{"flag": other, "path": pinned}, want: "path", ignores: true},
		{name: "development build", versions: map[string]string{"path": pinned + "-dev.1"}, want: "cache", installs: true},
		{name: "damaged cache", versions: map[string]string{"cache": other}, want: "cache", installs: true},
		{name: "none", want: "cache", installs: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			bin, cached := isolate(t)
			t.Setenv("PACKAGE", filepath.Dir(fakeZig(t, t.TempDir(), pinned)))
			places := map[string]string{"flag": t.TempDir(), "path": bin, "cache": cached}
			zigs := map[string]string{}
			for place, version := range test.versions {
				zigs[place] = fakeZig(t, places[place], version)
			}

			var notes strings.Builder
			got, err := findZig(t.Context(), zigs["flag"], &notes)
			must(t, err)
			if want := filepath.Join(places[test.want], "zig"); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			ignores := strings.Contains(notes.String(), "ignoring --zig")
			installs := strings.Contains(notes.String(), "installing Zig")
			if ignores != test.ignores || installs != test.installs {
				t.Errorf("the notes are %q", notes.String())
			}
		})
	}
}

func TestFailedInstallLeavesNothing(t *testing.T) {
	bin, cached := isolate(t)
	writeScript(t, filepath.Join(bin, "python3"), "exit 1")
	_, err := findZig(t.Context(), "", io.Discard)
	if err == nil || !strings.Contains(err.Error(), "--zig") {
		t.Errorf("got %v, want advice to give --zig", err)
	}
	left, err := os.ReadDir(filepath.Dir(cached))
	must(t, err)
	if len(left) > 0 {
		t.Errorf("the cache holds %v", left)
	}
}
