//go:build release

package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"debug/buildinfo"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// This builds lspbridge itself for every target, with the real Zig, which it
// installs if need be:
//
//	go test -tags release -timeout 1h ./cmd/lsprelease
func TestReleaseOfEveryTarget(t *testing.T) {
	const version = "v0.0.0-test"
	first, second := t.TempDir(), t.TempDir()
	must(t, runRelease("--version", version, "--out", first))

	// A second release, from a temporary folder that needs quoting, must be the same.
	spaced := filepath.Join(t.TempDir(), "with space")
	must(t, os.Mkdir(spaced, 0o750))
	t.Setenv("TMPDIR", spaced)
	must(t, runRelease("--version", version, "--out", second))
	want := readFile(t, filepath.Join(first, "SHA256SUMS"))
	if got := readFile(t, filepath.Join(second, "SHA256SUMS")); !bytes.Equal(got, want) {
		t.Errorf("the checksums were\n%sand then\n%s", want, got)
	}

	for _, target := range allTargets {
		t.Run(target.String(), func(t *testing.T) {
			folder := "lspbridge_" + version + "_" + target.os + "_" + target.arch
			var program []byte
			if target.os == "windows" {
				program = readFromZip(t, filepath.Join(first, folder+".zip"), folder+"/lspbridge.exe")
			} else {
				program = readFromTar(t, filepath.Join(first, folder+".tar.gz"), folder+"/lspbridge")
			}
			info, err := buildinfo.Read(bytes.NewReader(program))
			must(t, err)
			must(t, checkSettings(info.Settings, target))
			if target.os != runtime.GOOS || target.arch != runtime.GOARCH {
				return
			}
			binary := filepath.Join(t.TempDir(), "lspbridge.exe")
			must(t, os.WriteFile(binary, program, 0o700))
			if got := run(t, binary, "--version"); !slices.Contains(strings.Fields(got), version) {
				t.Errorf("the program's version is %q", got)
			}
		})
	}
}

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return data
}

func readFromZip(t *testing.T, archive, name string) []byte {
	t.Helper()
	files, err := zip.OpenReader(archive)
	must(t, err)
	defer files.Close()
	data, err := fs.ReadFile(files, name)
	must(t, err)
	return data
}

func readFromTar(t *testing.T, archive, name string) []byte {
	t.Helper()
	unzipped, err := gzip.NewReader(bytes.NewReader(readFile(t, archive)))
	must(t, err)
	files := tar.NewReader(unzipped)
	for {
		header, err := files.Next()
		if err != nil {
			t.Fatalf("looking for %s in %s: %v", name, archive, err)
		}
		if header.Name == name {
			data, err := io.ReadAll(files)
			must(t, err)
			return data
		}
	}
}
