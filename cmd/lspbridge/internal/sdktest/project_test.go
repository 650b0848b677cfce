package sdktest

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lspbridge/lspbridge/cmd/internal/testbuild"
	"github.com/lspbridge/lspbridge/format"
)

// patience bounds any one program. It allows for installing a language server.
const patience = 4 * time.Minute

var sources = map[string]string{
	"pyproject.toml": "",
	"broken.py":      "count: int = \"many\"\n",
	"store.py": `class Store:
    def flush(self) -> int:
        return 1


class Cached(Store):
    def flush(self) -> int:
        return 2


def save(store: Store) -> int:
    return store.flush()
`,
	"jobs.py": `from store import Store, save

ROUTE = "/api/v1/jobs"


def finish() -> int:
    return save(Store())
`,
}

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "sdktest"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	if err := testbuild.Programs(buildDir, "lspbridge"); err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(buildDir, "lspbridge"))
})

// project is a small Python project with a daemon of its own.
type project struct {
	binary, root string
	// dir is where programs start.
	dir string
	env []string
}

// newProject skips the test under -short, since serve starts pyright at once.
func newProject(t testing.TB) *project {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a language server")
	}
	return setUpProject(t)
}

// newProjectWithoutServer is for tests of the protocol alone, which also run
// under -short. With no node on PATH, pyright is neither installed nor started.
func newProjectWithoutServer(t testing.TB) *project {
	t.Helper()
	p := setUpProject(t)
	p.env = append(p.env, "PATH="+t.TempDir())
	return p
}

func setUpProject(t testing.TB) *project {
	t.Helper()
	binary, err := build()
	must(t, err)
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	// A socket's path is limited to about 100 bytes, which t.TempDir can exceed.
	runtime, err := os.MkdirTemp(buildDir, "")
	must(t, err)
	config := filepath.Join(t.TempDir(), "config.toml")
	must(t, os.WriteFile(config, nil, 0o600))
	p := &project{binary: binary, root: root, dir: root}
	p.env = append(os.Environ(), "LSPBRIDGE_RUNTIME_DIR="+runtime, "LSPBRIDGE_CONFIG="+config, "LSPBRIDGE_HTTP_TOKEN=", "CLAUDE_PROJECT_DIR=")
	p.reset(t)
	t.Cleanup(func() { output(t, p.command(t, binary, "stop")) })
	return p
}

// reset restores the sources. It leaves alone those that are unchanged, since
// any write to pyproject.toml restarts pyright.
func (p *project) reset(t testing.TB) {
	t.Helper()
	for name, text := range sources {
		file := filepath.Join(p.root, name)
		current, err := os.ReadFile(file)
		if err != nil || string(current) != text {
			must(t, os.WriteFile(file, []byte(text), 0o600))
		}
	}
}

func (p *project) read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(p.root, name))
	must(t, err)
	return string(data)
}

func (p *project) command(t testing.TB, program string, args ...string) *exec.Cmd {
	// Not t.Context, which ends before clean-ups can stop a program in good order.
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.dir, p.env, 5*time.Second
	return cmd
}

// awaitReady returns once the daemon has a ready server for the project. It
// polls, since any request that could wait would itself start the server.
func (p *project) awaitReady(t *testing.T) {
	t.Helper()
	began, tick := time.Now(), time.Tick(100*time.Millisecond)
	for {
		var status format.Status
		must(t, json.Unmarshal(output(t, p.command(t, p.binary, "status", "--json")), &status))
		for _, w := range status.Workspaces {
			if w.Root == p.root && slices.ContainsFunc(w.Servers, func(s format.ServerStatus) bool { return s.State == "ready" }) {
				return
			}
		}
		if waited := (<-tick).Sub(began); waited > patience || !status.Running && waited > 30*time.Second {
			t.Fatalf("no server became ready:\n%s", &status)
		}
	}
}

func output(t testing.TB, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

func sameNames(t testing.TB, got, want []string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got %v, want %v", got, want)
	}
}
