package workspace

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == dieInMidWrite {
		writeAndStall(os.Args[2], os.Args[3])
	}
	// The user's own git settings and hook variables must not reach the tests.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	m.Run()
}

// tree is a temporary project.
type tree struct {
	testing.TB
	root, state, gitProgram string
}

// newTree writes files, given as names and contents in turn.
func newTree(t testing.TB, useGit bool, files ...string) *tree {
	t.Helper()
	temp, err := filepath.EvalSymlinks(t.TempDir())
	tr := &tree{TB: t, root: filepath.Join(temp, "é #%20"), state: filepath.Join(temp, "state")}
	tr.must(err)
	tr.must(os.Mkdir(tr.root, 0o755))
	if useGit {
		tr.gitProgram = "git"
		tr.git("init", "--template=")
	}
	tr.write(files...)
	return tr
}

func withAndWithoutGit(t *testing.T, test func(t *testing.T, useGit bool)) {
	for _, useGit := range []bool{false, true} {
		t.Run(fmt.Sprint("git=", useGit), func(t *testing.T) { test(t, useGit) })
	}
}

func (tr *tree) must(err error) {
	tr.Helper()
	if err != nil {
		tr.Fatal(err)
	}
}

func (tr *tree) abs(name string) string { return filepath.Join(tr.root, name) }

func (tr *tree) write(files ...string) {
	tr.Helper()
	for pair := range slices.Chunk(files, 2) {
		tr.must(os.MkdirAll(filepath.Dir(tr.abs(pair[0])), 0o755))
		tr.must(os.WriteFile(tr.abs(pair[0]), []byte(pair[1]), 0o644))
	}
}

func (tr *tree) read(name string) string {
	tr.Helper()
	data, err := os.ReadFile(tr.abs(name))
	tr.must(err)
	return string(data)
}

func (tr *tree) git(args ...string) {
	tr.Helper()
	settings := []string{"-C", tr.root, "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "maintenance.auto=false"}
	if out, err := exec.CommandContext(tr.Context(), "git", append(settings, args...)...).CombinedOutput(); err != nil {
		tr.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func (tr *tree) commit() {
	tr.Helper()
	tr.git("add", ".")
	tr.git("commit", "-m", "all")
}

func (tr *tree) open(watch bool) *Workspace {
	w := Open(tr.root, Options{Watch: watch, Git: tr.gitProgram, StateDir: tr.state})
	tr.Cleanup(w.Close)
	return w
}

func (tr *tree) barrier(w *Workspace) *Snapshot {
	tr.Helper()
	s, err := w.Barrier(context.Background())
	tr.must(err)
	return s
}

// wantHits checks which files hold the word "hit" after a barrier.
func (tr *tree) wantHits(w *Workspace, want ...string) []Skip {
	tr.Helper()
	matches, skipped, err := Words(tr.Context(), tr.barrier(w).Files, "hit")
	tr.must(err)
	var got []string
	for _, m := range matches {
		got = append(got, m.Path)
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		tr.Errorf("hits in %q, want %q", got, want)
	}
	return skipped
}

// hits gives each name the content "hit".
func hits(names ...string) (files []string) {
	for _, name := range names {
		files = append(files, name, "hit")
	}
	return files
}

// settle makes the next barrier rely on events: rules that were written a moment
// ago otherwise force a new listing, which would hide a missed change.
func settle(w *Workspace) {
	for name := range w.rules {
		w.rules[name] = StampOf(name)
	}
}
