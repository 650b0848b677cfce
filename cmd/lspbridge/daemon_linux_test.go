package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func TestRacingClientsShareOneDaemonAndOneServerEach(t *testing.T) {
	t.Parallel()
	p := mixedProject(t)
	var clients sync.WaitGroup
	for range 5 {
		clients.Go(func() {
			if r := p.run("refs", "Target"); !strings.HasPrefix(r.stdout, oneReference) || r.stderr != "" {
				t.Errorf("%+v", r)
			}
		})
	}
	clients.Wait()
	for range 5 {
		if text := p.serve("--timeout", "5m").references("work"); !strings.Contains(text, "1 reference, complete") {
			t.Fatal(text)
		}
	}
	commands := fmt.Sprint(p.processes())
	for _, program := range []string{" daemon ", "pyright-langserver", "--lsp"} {
		if n := strings.Count(commands, program); n != 1 {
			t.Errorf("%d of %q in %s", n, program, commands)
		}
	}
	sockets, _ := filepath.Glob(p.path("../run/*.sock"))
	if info, err := os.Stat(sockets[0]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("socket: %v, %v", info, err)
	}
	if server := p.status().Workspaces[0].Servers[0]; server.State != "ready" || server.PID == 0 || server.Memory == 0 {
		t.Errorf("%+v", server)
	}

	// Another toolchain is another workspace; a longer PATH alone is not.
	p.env = append(p.env, "PATH="+os.Getenv("PATH")+":/nowhere")
	p.wantReferences("Target", "app/use.ts:4")
	p.env = append(p.env, "GOFLAGS=-tags=other")
	p.wantReferences("Target", "app/use.ts:4")
	if n := len(p.status().Workspaces); n != 2 {
		t.Errorf("%d workspaces", n)
	}
}

func TestAnotherBuildGetsItsOwnDaemon(t *testing.T) {
	t.Parallel()
	p := newTextProject(t, "-- a.txt --\ntext\n")
	p.want(0, "1 match", "search", "text")
	cmd := p.command("search", "text")
	program, err := os.ReadFile(cmd.Path)
	p.must(err)
	program[strings.Index(string(program), "Go\x00\x00")+8] ^= 1 // inside the build id's note
	cmd.Path = p.path("../other-build")
	p.must(os.WriteFile(cmd.Path, program, 0o755))
	for errors.Is(cmd.Start(), syscall.ETXTBSY) { // A parallel test's fork may still hold the file open.
		path := cmd.Path
		cmd = p.command("search", "text")
		cmd.Path = path
	}
	p.must(cmd.Wait())
	if n := len(p.processes()); n != 2 {
		t.Errorf("%v", p.processes())
	}
	p.want(0, "stopped", "stop")
	p.wantNoProcesses()
}

func TestKilledDaemonIsReplacedUnnoticed(t *testing.T) {
	t.Parallel()
	p := mixedProject(t)
	s := p.serve("--timeout", "5m")
	for range 3 {
		if text := s.references("Target"); !strings.HasPrefix(text, oneReference) {
			t.Fatal(text)
		}
		status := p.status()
		p.kill(status.PID)
		for _, server := range status.Workspaces[0].Servers {
			awaitExit(t, server.PID, server.Name)
		}
	}
}

func TestIdleDaemonExits(t *testing.T) {
	t.Parallel()
	p := mixedProject(t)
	p.configure(`limits.idle = "300ms"`)
	p.wantReferences("Target", "app/use.ts:4")
	p.wantNoProcesses()
	p.want(0, "no daemon is running", "status")
}

func TestLeastRecentlyUsedWorkspaceGoesFirst(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- one/a.ts --\nexport const a = 1;\n-- two/a.ts --\nexport const a = 2;\n")
	p.configure("limits.memory_mb = 1")
	p.want(0, "ready", "warm", "one")
	first := p.status().Workspaces[0].Servers[0]
	p.want(0, "ready", "warm", "two")
	awaitExit(t, first.PID, first.Name)
	if left := p.status().Workspaces; len(left) != 1 || left[0].Root != p.path("two") {
		t.Errorf("%+v", left)
	}
}

func TestWorksWhereThereCanBeNoDaemon(t *testing.T) {
	t.Parallel()
	p := scriptProject(t)
	p.write("../file", "")
	p.env = append(p.env, "LSPBRIDGE_RUNTIME_DIR="+p.path("../file/run"))
	if r := p.want(0, oneReference, "refs", "Target"); !strings.Contains(r.stderr, "working without it") {
		t.Error(r.stderr)
	}
}

func TestWorktreesAndRoots(t *testing.T) {
	t.Parallel()
	p := scriptProject(t)
	p.write(".gitignore", ".trees/\n.env\n")
	p.commit()
	for _, tree := range []string{".trees/nested", "../beside"} {
		p.git("worktree", "add", "-q", tree)
		p.write(tree+"/app/more.ts", scriptUser(""))
		p.wantReferences("Target", "app/use.ts:4")
		p.wantReferences("Target", "app/more.ts:4 app/use.ts:4", "--path", tree)
		p.want(0, "root: "+p.path(tree), "refs", tree+"/lib/lib.ts:1")
	}

	p.write("../stranger/secret.ts", "export const secret = 1;\n")
	p.write(".env", "secret\n")
	p.must(os.Symlink(p.path("../stranger"), p.path("link")))
	for _, path := range []string{"../stranger/secret.ts", p.path("../stranger/secret.ts"), "link/secret.ts"} {
		p.want(2, "outside the workspace", "read", path)
		p.want(2, "outside the workspace", "def", path+":1")
	}
	p.want(2, "ignored", "read", ".env")
	p.want(1, "0 matches", "search", "secret")
	p.want(0, "secret = 1", "def", "secret", "--path", "link", "--root", ".", "--root", "../stranger")

	p.env = append(p.env, "HOME="+p.root)
	p.want(2, "give it --root", "refs", "Target")
}

func TestConcurrentEditsAreSerialised(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.ts --\nexport const n0 = 0, n1 = 1, n2 = 2, n3 = 3;\n")
	p.must(os.Chmod(p.path("a.ts"), 0o755))
	p.must(os.Symlink("a.ts", p.path("link.ts")))
	var editors sync.WaitGroup
	for i := range 4 {
		editors.Go(func() {
			if r := p.run("rename", fmt.Sprint("n", i), fmt.Sprint("renamed", i), fmt.Sprint("--no-daemon=", i%2 == 0)); r.status != 0 {
				t.Errorf("%+v", r)
			}
		})
	}
	editors.Wait()
	info, err := os.Stat(p.path("a.ts"))
	p.must(err)
	if got := p.read("link.ts"); got != "export const renamed0 = 0, renamed1 = 1, renamed2 = 2, renamed3 = 3;\n" || info.Mode().Perm() != 0o755 {
		t.Errorf("%v %s", info.Mode(), got)
	}
}

func TestLongPathIsRefused(t *testing.T) {
	t.Parallel()
	s := newTextProject(t, "-- a.txt --\ntext\n").serve()
	s.send(1, "tools/call", map[string]any{"name": "outline", "arguments": map[string]string{"path": strings.Repeat("a/", 200_000)}})
	if _, text := s.receive(); text != "path is at most 4096 bytes" {
		t.Errorf("%.200s", text)
	}
}
