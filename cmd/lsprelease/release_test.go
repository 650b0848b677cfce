package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runRelease(args ...string) error {
	cmd := newCommand()
	cmd.SetOut(io.Discard)
	cmd.SetArgs(args)
	return cmd.Execute()
}

// The module is a small one, since building lspbridge anew takes a minute.
func TestReleaseOfATaggedCheckout(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	must(t, os.CopyFS(".", fstest.MapFS{
		"go.mod":                {Data: []byte("module example.test/m\n")},
		"docs/hosts.md":         {Data: []byte("hosts")},
		"cmd/lspbridge/main.go": {Data: []byte("package main\nvar version string\nfunc main() { print(version) }\n")},
	}))
	run := func(args ...string) string {
		t.Helper()
		out, err := exec.CommandContext(t.Context(), args[0], args[1:]...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v: %s", args, err, out)
		}
		return string(out)
	}
	run("git", "init")
	run("git", "-c", "user.name=t", "-c", "user.email=t@example.test", "commit", "--allow-empty", "-m", "first")
	run("git", "tag", "v1.2.3")

	here, folder := runtime.GOOS+"/"+runtime.GOARCH, "lspbridge_v1.2.3_"+runtime.GOOS+"_"+runtime.GOARCH
	must(t, runRelease("--targets", here))
	must(t, runRelease("--targets", here, "--version", "v1.2.3", "--out", "again"))
	archives, _ := filepath.Glob("dist/" + folder + ".*")
	if len(archives) != 1 {
		t.Fatalf("want one archive, got %v", archives)
	}
	data, err := os.ReadFile(archives[0])
	must(t, err)
	for _, dir := range []string{"dist", "again"} {
		want := fmt.Sprintf("%x  %s\n", sha256.Sum256(data), filepath.Base(archives[0]))
		if got, _ := os.ReadFile(dir + "/SHA256SUMS"); string(got) != want {
			t.Errorf("%s has checksums %q, want %q", dir, got, want)
		}
	}
	run("tar", "-xf", archives[0])
	if got := run("./" + folder + "/lspbridge"); got != "v1.2.3" {
		t.Errorf("the program's version is %q", got)
	}
	if got, _ := os.ReadFile(folder + "/docs/hosts.md"); string(got) != "hosts" {
		t.Errorf("the archive's docs hold %q", got)
	}
}

func TestZip(t *testing.T) {
	var packed bytes.Buffer
	must(t, packZip(&packed, []member{{"a/lspbridge.exe", 0o755, []byte("program")}}))
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	must(t, err)
	if got, err := fs.ReadFile(archive, "a/lspbridge.exe"); string(got) != "program" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSelectTargets(t *testing.T) {
	for names, want := range map[string]string{
		"":                     "[{linux amd64} {linux arm64} {darwin amd64} {darwin arm64} {windows amd64} {windows arm64}]",
		"arm64":                "[{linux arm64} {darwin arm64} {windows arm64}]",
		"darwin windows/amd64": "[{darwin amd64} {darwin arm64} {windows amd64}]",
	} {
		if got, err := selectTargets(strings.Fields(names)); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q selects %v, %v", names, got, err)
		}
	}
}

func TestBadFlags(t *testing.T) {
	for _, args := range [][]string{{"--targets", "plan9"}, {"--version", "v1 -X a=b"}, {"--version", "../v1"}} {
		if err := runRelease(append(args, "--out", t.TempDir())...); err == nil || !strings.Contains(err.Error(), args[1]) {
			t.Errorf("%v: got %v", args, err)
		}
	}
}
