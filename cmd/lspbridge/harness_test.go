package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/lsptest"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// TestMain lets the test binary stand in for lspbridge, so that the race
// detector covers the daemon too.
func TestMain(m *testing.M) {
	lsptest.Main()
	if os.Getenv("LSPBRIDGE_TEST_MAIN") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// project is a folder of files with a daemon of its own.
type project struct {
	t    *testing.T
	root string
	env  []string
	// flags go after the name of every question.
	flags []string
	// program is run in place of the test binary, if it is set.
	program string
}

type result struct {
	stdout, stderr string
	status         int
}

// needServer skips the test under -short. In a full run, a server that is
// missing and cannot be installed fails the test.
func needServer(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a language server")
	}
}

// newProject takes its files in txtar form. It skips the test under -short.
func newProject(t *testing.T, files string) *project {
	t.Helper()
	return newProjectAt(t, "project", files)
}

func newProjectAt(t *testing.T, name, files string) *project {
	t.Helper()
	needServer(t)
	return setUpProject(t, name, files)
}

// newTextProject is for files that no language server reads, so the test also
// runs under -short.
func newTextProject(t *testing.T, files string) *project {
	t.Helper()
	return setUpProject(t, "project", files)
}

func setUpProject(t *testing.T, name, files string) *project {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	runtimeDir, config := filepath.Join(dir, "run"), filepath.Join(dir, "config.toml")
	p := &project{t: t, root: filepath.Join(dir, name), env: append(os.Environ(),
		"LSPBRIDGE_TEST_MAIN=1", "LSPBRIDGE_RUNTIME_DIR="+runtimeDir, "LSPBRIDGE_CONFIG="+config,
		"LSPBRIDGE_CACHE_DIR="+profile.CacheDir(), "VIRTUAL_ENV=", "CONDA_PREFIX=",
		"GORACE=atexit_sleep_ms=0 log_path="+filepath.Join(dir, "race"))}
	p.configure("")
	if err := os.MkdirAll(p.root, 0o755); err != nil {
		t.Fatal(err)
	}
	p.unpack(files)
	t.Cleanup(func() {
		if r := p.run("stop"); r.status != 0 {
			t.Errorf("stop: %+v", r)
		}
		races, _ := filepath.Glob(filepath.Join(dir, "race*"))
		logs, _ := filepath.Glob(filepath.Join(runtimeDir, "*.log"))
		for _, name := range append(races, logs...) {
			if data, _ := os.ReadFile(name); len(data) > 0 {
				t.Errorf("%s:\n%s", filepath.Base(name), data)
			}
		}
	})
	return p
}

func (p *project) unpack(files string) {
	for _, f := range txtar.Parse([]byte(files)).Files {
		p.write(f.Name, string(f.Data))
	}
}

// configure writes the user's configuration file.
func (p *project) configure(toml string) { p.write("../config.toml", toml) }

func (p *project) path(name string) string { return filepath.Join(p.root, filepath.FromSlash(name)) }

func (p *project) write(name, content string) {
	p.t.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.must(os.WriteFile(p.path(name), []byte(content), 0o644))
}

func (p *project) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(p.path(name))
	p.must(err)
	return string(data)
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) git(args ...string) {
	p.t.Helper()
	p.gitOutput(args...)
}

func (p *project) gitOutput(args ...string) string {
	p.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.autocrlf=false"}, args...)...)
	cmd.Dir = p.root
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (p *project) commit() {
	p.t.Helper()
	p.git("init", "-q")
	p.git("add", "-A")
	p.git("commit", "-qm", "snapshot")
}

func (p *project) command(args ...string) *exec.Cmd {
	self, _ := os.Executable()
	if args[0] != "stop" && args[0] != "status" {
		args = append(append([]string{args[0]}, p.flags...), args[1:]...)
	}
	cmd := exec.Command(cmp.Or(p.program, self), args...)
	cmd.Dir, cmd.Env = p.root, p.env
	return cmd
}

func (p *project) run(args ...string) result { return p.runWith("", args...) }

func (p *project) runWith(stdin string, args ...string) result {
	cmd := p.command(args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return result{stderr: err.Error(), status: -1}
	}
	var messages string
	for line := range strings.Lines(stderr.String()) {
		if !strings.HasPrefix(line, "lspbridge: installing ") {
			messages += line
		}
	}
	return result{stdout.String(), messages, cmd.ProcessState.ExitCode()}
}

func (p *project) ask(args ...string) *format.Answer {
	p.t.Helper()
	var answer format.Answer
	p.decode(&answer, append(args, "--json")...)
	return &answer
}

func (p *project) status() format.Status {
	p.t.Helper()
	var status format.Status
	p.decode(&status, "status", "--json")
	return status
}

func (p *project) decode(into any, args ...string) {
	p.t.Helper()
	r := p.run(args...)
	if err := json.Unmarshal([]byte(r.stdout), into); err != nil {
		p.t.Fatalf("%v: %v: %+v", args, err, r)
	}
}

// places lists the hits of one verdict as "path:line".
func places(a *format.Answer, verdict format.Verdict) string {
	var found []string
	for _, r := range a.Results {
		for _, h := range r.Hits {
			if h.Verdict == verdict {
				found = append(found, fmt.Sprintf("%s:%d", h.Path, h.Line))
			}
		}
	}
	return strings.Join(found, " ")
}

// wantReferences asks for a symbol's references and wants exactly these, complete.
func (p *project) wantReferences(symbol, want string, flags ...string) {
	p.t.Helper()
	p.checkReferences(p.ask(append([]string{"refs", symbol}, flags...)...), symbol, want)
}

func (p *project) checkReferences(a *format.Answer, symbol, want string) {
	p.t.Helper()
	if got := places(a, format.Reference); got != want || !a.Complete {
		p.t.Fatalf("references of %s: got %q, want %q; complete %v, notes %q", symbol, got, want, a.Complete, a.Notes)
	}
}

// want runs a command and checks its status and some of its output.
func (p *project) want(status int, output string, args ...string) result {
	p.t.Helper()
	r := p.run(args...)
	if r.status != status || !strings.Contains(r.stdout+r.stderr, output) {
		p.t.Fatalf("%v: want status %d and %q, got %d:\n%s%s", args, status, output, r.status, r.stdout, r.stderr)
	}
	return r
}
