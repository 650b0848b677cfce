//go:build unix

package servers

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/lspclient"
)

func shell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// newSurroundings returns a folder that holds a root, and a sweeper for Go files.
func newSurroundings(t *testing.T) (string, sweeper) {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	shell(t, dir, `mkdir -p root dep/sub dep/node_modules/x dep/cache dep/env other empty
		touch dep/a.go dep/app.log dep/node_modules/x/a.go dep/cache/a.go dep/env/pyvenv.cfg dep/env/a.go other/b.go
		echo one > dep/sub/s.go
		ln -s ../other root/linked; ln -s ../dep/app.log root/current.log; ln -s .. root/up; ln -s .. dep/sub/loop`)
	return dir, sweeper{
		root: filepath.Join(dir, "root"), fixed: []string{filepath.Join(dir, "dep/cache")},
		reads: func(name string) bool { return strings.HasSuffix(name, ".go") || strings.HasSuffix(name, ".mod") },
	}
}

func TestOutsideChanges(t *testing.T) {
	for _, test := range []struct{ script, want string }{
		{"true", ""},
		{"echo two > dep/sub/s.go", "modified dep/sub/s.go"},
		{"mkdir -p dep/x/y; touch dep/x/y/n.go", "created dep/x/y/n.go"},
		{"mv dep/sub dep/moved", "created dep/moved/s.go, deleted dep/sub/s.go"},
		{"mkdir missing; touch missing/m.go", "created missing/m.go"},
		{"touch dep/go.mod", "restart"},
		{"echo x > other/b.go", "modified other/b.go, modified root/linked/b.go"},
		{"rm root/linked; ln -s ../empty root/linked", "restart"},
		{"rm root/linked", "restart"},
		{"echo x >> dep/app.log; touch dep/app.log.1; ln -sf ../dep/app.log.1 root/current.log", ""},
		{"for d in node_modules/x cache env; do echo x > dep/$d/a.go; done", ""},
		{"touch empty/e.go root/own.go", ""},
	} {
		dir, w := newSurroundings(t)
		invalidated := false
		o := &outside{
			invalidate:   func() { invalidated = true },
			needsRestart: func(name string) bool { return strings.HasSuffix(name, ".mod") },
		}
		links := []string{"current.log", "linked", "up"}
		o.begin(w, links, map[string]string{filepath.Join(dir, "dep"): "go.mod", filepath.Join(dir, "missing"): "go.mod"})
		shell(t, dir, test.script)
		o.check(&lspclient.Client{}, links)

		changes, restart := o.take()
		var told []string
		for _, change := range changes {
			kind := []string{lspclient.Created: "created", lspclient.Modified: "modified", lspclient.Deleted: "deleted"}[change.Kind]
			told = append(told, fmt.Sprint(kind, " ", strings.TrimPrefix(change.Path, dir+"/")))
		}
		if restart {
			told = []string{"restart"}
		}
		if got := strings.Join(told, ", "); got != test.want || invalidated != (test.want != "") {
			t.Errorf("%s: got %q, want %q; invalidated %v", test.script, got, test.want, invalidated)
		}
	}
}

func TestSweepIsBounded(t *testing.T) {
	dir, w := newSurroundings(t)
	if s := w.sweep(lspclient.Watch{Base: filepath.Join(dir, "dep"), Pattern: "**"}, 3); !s.truncated || s.visited > 4 {
		t.Errorf("visited %d entries; truncated %v", s.visited, s.truncated)
	}
	everything := w.sweep(lspclient.Watch{Base: "/", Pattern: "**/*"}, maxSweep)
	if !everything.entries[filepath.Join(dir, "other/b.go")].isFile {
		t.Error("a folder beside the root was left out")
	}
	for name := range everything.entries {
		if name != "/" && !contains(filepath.Dir(dir), name) || contains(w.root, name) {
			t.Errorf("swept %s", name)
		}
	}
}
