package corpus

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var released = time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)

func writeArchive(t *testing.T, files map[string]string) string {
	t.Helper()
	var buffer bytes.Buffer
	zipped := gzip.NewWriter(&buffer)
	entries := tar.NewWriter(zipped)
	for name, content := range files {
		must(t, entries.WriteHeader(&tar.Header{Name: name, Size: int64(len(content)), ModTime: released}))
		_, err := entries.Write([]byte(content))
		must(t, err)
	}
	must(t, entries.Close())
	must(t, zipped.Close())
	path := filepath.Join(t.TempDir(), "package.tgz")
	must(t, os.WriteFile(path, buffer.Bytes(), 0o600))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPackageBecomesCopyableCorpus(t *testing.T) {
	dir := t.TempDir()
	must(t, extract(writeArchive(t, map[string]string{
		"p-1/src/a.py": "a\nb\n", "p-1/src/b.py": "c\n", "p-1/tool.js": "d\n", "p-1/logo.png": "\x00\n",
		"p-1/dist/a.js": "built\n", "p-1/.gitignore": "*.log\n", "p-1/run.log": "ignored\n",
	}), dir, without("dist/")))
	must(t, commitAll(t.Context(), dir, "p 1"))
	c, err := Open(t.Context(), dir)
	must(t, err)
	if c.Language != Python {
		t.Errorf("language is %q", c.Language)
	}
	files, err := c.Files(t.Context())
	must(t, err)
	if want := []string{".gitignore", "logo.png", "src/a.py", "src/b.py", "tool.js"}; !slices.Equal(files, want) {
		t.Errorf("files are %v, want %v", files, want)
	}

	tripled, err := c.Multiply(filepath.Join(t.TempDir(), "copy"), 3)
	must(t, err)
	size, err := tripled.Size(t.Context())
	must(t, err)
	if want := (Size{Files: 12, Lines: 15, SourceLines: 9}); size != want {
		t.Errorf("three copies have %+v, want %+v", size, want)
	}
	info, err := os.Stat(tripled.Path("replicas/2/src/a.py"))
	must(t, err)
	if !info.ModTime().Equal(released) {
		t.Errorf("the copy was modified at %v, want %v", info.ModTime(), released)
	}
}

func TestExtractStaysInItsFolder(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "corpus")
	must(t, os.Mkdir(dir, 0o750))
	if err := extract(writeArchive(t, map[string]string{"p/../outside": "x"}), dir, without()); err == nil {
		t.Error("a path that leaves the folder was accepted")
	}
	if _, err := os.Stat(filepath.Join(parent, "outside")); err == nil {
		t.Error("a file was written outside the folder")
	}
}

func TestUnknownCorpusListsTheChoices(t *testing.T) {
	if _, err := Fetch(t.Context(), "sueprset"); err == nil || !strings.Contains(err.Error(), "superset, django") {
		t.Errorf("got %v", err)
	}
}
