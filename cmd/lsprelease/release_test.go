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

// run returns the output of a command that must succeed.
func run(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), args[0], args[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v: %s", args, err, out)
	}
	return string(out)
}

// The module is a small one, since building lspbridge anew takes minutes. It has
// no C, so a stand-in for Zig will do. The real one is tested in cross_test.go.
func TestReleaseOfATaggedCheckout(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles Go's runtime")
	}
	zig := fakeZig(t, t.TempDir(), zigVersion)
	otherZig := fakeZig(t, t.TempDir(), zigVersion)
	t.Setenv("CGO_ENABLED", "0") // the user's setting must not count
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	must(t, os.CopyFS(".", fstest.MapFS{
		"go.mod":                {Data: []byte("module example.test/m\n")},
		"docs/hosts.md":         {Data: []byte("hosts")},
		"cmd/lspbridge/main.go": {Data: []byte("package main\nvar version string\nfunc main() { print(version) }\n")},
	}))
	run(t, "git", "init")
	run(t, "git", "-c", "user.name=t", "-c", "user.email=t@example.test", "commit", "--allow-empty", "-m", "first")
	run(t, "git", "tag", "v1.2.3")

	here, folder := runtime.GOOS+"/"+runtime.GOARCH, "lspbridge_v1.2.3_"+runtime.GOOS+"_"+runtime.GOARCH
	must(t, runRelease("--zig", zig, "--targets", here))
	must(t, runRelease("--zig", otherZig, "--targets", here, "--version", "v1.2.3", "--out", "again"))
	archives, _ := filepath.Glob("dist/" + folder + ".*")
	if len(archives) != 1 {
		t.Fatalf("want one archive, got %v", archives)
	}
	data, err := os.ReadFile(archives[0])
	must(t, err)
	want := fmt.Sprintf("%x  %s\n", sha256.Sum256(data), filepath.Base(archives[0]))
	for _, pattern := range []string{"dist/lspbridge-1.2.3-*.tgz", "dist/lspbridge-1.2.3-py3-none-*.whl"} {
		packages, _ := filepath.Glob(pattern)
		if len(packages) != 1 {
			t.Fatalf("want one %s, got %v", pattern, packages)
		}
		data, err := os.ReadFile(packages[0])
		must(t, err)
		want += fmt.Sprintf("%x  %s\n", sha256.Sum256(data), filepath.Base(packages[0]))
	}
	for _, dir := range []string{"dist", "again"} {
		if got, _ := os.ReadFile(dir + "/SHA256SUMS"); string(got) != want {
			t.Errorf("%s has checksums %q, want %q", dir, got, want)
		}
	}
	run(t, "tar", "-xf", archives[0])
	if got := run(t, "./"+folder+"/lspbridge"); got != "v1.2.3" {
		t.Errorf("the program's version is %q", got)
	}
	if got, _ := os.ReadFile(folder + "/docs/hosts.md"); string(got) != "hosts" {
		t.Errorf("the archive's docs hold %q", got)
	}

	// The daemon relies on another program of the same version having another build ID.
	firstID := run(t, "go", "tool", "buildid", folder+"/lspbridge")
	must(t, os.WriteFile("cmd/lspbridge/main.go", []byte("package main\nvar version string\nfunc main() { println(version) }\n"), 0o600))
	must(t, runRelease("--zig", zig, "--targets", here))
	run(t, "tar", "-xf", archives[0])
	if id := run(t, "go", "tool", "buildid", folder+"/lspbridge"); id == firstID {
		t.Errorf("two different programs have the build ID %s", id)
	}

	// A wrapper around the go command turns cgo off behind lsprelease's back.
	realGo, err := exec.LookPath("go")
	must(t, err)
	wrappers := t.TempDir()
	writeScript(t, filepath.Join(wrappers, "go"), `CGO_ENABLED=0 exec "$REAL_GO" "$@"`)
	t.Setenv("REAL_GO", realGo)
	t.Setenv("PATH", wrappers+string(os.PathListSeparator)+os.Getenv("PATH"))
	err = runRelease("--zig", zig, "--targets", here, "--out", "without")
	if err == nil || !strings.Contains(err.Error(), "without cgo") {
		t.Errorf("a build without cgo gives %v", err)
	}
	if written, _ := filepath.Glob("without/*"); len(written) > 0 {
		t.Errorf("a build without cgo wrote %v", written)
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

func TestBadFlags(t *testing.T) {
	for _, args := range [][]string{{"--targets", "plan9"}, {"--version", "v1 -X a=b"}, {"--version", "../v1"}} {
		if err := runRelease(append(args, "--out", t.TempDir())...); err == nil || !strings.Contains(err.Error(), args[1]) {
			t.Errorf("%v: got %v", args, err)
		}
	}
}
