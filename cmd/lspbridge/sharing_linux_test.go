package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

func (p *project) onlyServer() format.ServerStatus {
	p.t.Helper()
	workspaces := p.status().Workspaces
	if len(workspaces) != 1 || len(workspaces[0].Servers) != 1 {
		p.t.Fatalf("want one workspace with one server, got %+v", workspaces)
	}
	return workspaces[0].Servers[0]
}

// withPath returns the same project as a client with one more folder first on PATH sees it.
func (p *project) withPath(dir string) *project {
	client := *p
	client.env = append(slices.Clip(p.env), "PATH="+p.path(dir)+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return &client
}

func (p *project) writeProgram(name string) {
	p.write(name, "#!/bin/sh\nexit 1\n")
	p.must(os.Chmod(p.path(name), 0o755))
}

func (p *project) wantWorkspaces(want int) {
	p.t.Helper()
	if got := p.status().Workspaces; len(got) != want {
		p.t.Fatalf("want %d workspaces, got %+v", want, got)
	}
}

func TestClientsThatGetTheSameProgramsShareServers(t *testing.T) {
	t.Parallel()
	p := scriptProject(t)
	p.wantReferences("Target", "app/use.ts:4")
	first := p.onlyServer()

	node, err := exec.LookPath("node")
	p.must(err)
	p.must(os.Mkdir(p.path("../linked"), 0o755))
	p.must(os.Symlink(node, p.path("../linked/node")))
	p.writeProgram("tools/node")
	p.writeProgram("../unused/go")
	p.writeProgram("../unused/clangd")
	p.writeProgram("../unsuitable/tsc")
	for _, dir := range []string{"../linked", "tools", "../unused", "../unsuitable"} {
		p.withPath(dir).wantReferences("Target", "app/use.ts:4")
		p.wantWorkspaces(1)
	}
	for _, choice := range []string{"typescript=" + first.Name, "python=ty"} {
		p.wantReferences("Target", "app/use.ts:4", "--server", choice)
		p.wantWorkspaces(1)
	}
	p.write(".lspbridge.toml", "# a comment\nuse.typescript = \""+first.Name+"\"\n")
	p.wantReferences("Target", "app/use.ts:4")
	if now := p.onlyServer(); now.PID != first.PID {
		t.Errorf("the server was %+v, and is %+v", first, now)
	}
}

func TestClientsThatGetOtherProgramsDoNotShare(t *testing.T) {
	t.Parallel()
	p := newTextProject(t, "-- a.txt --\ntext\n")
	p.flags = []string{"--no-install"}
	p.writeProgram("../other/go")
	clients := []*project{p, p.withPath("../other")}
	for _, client := range clients {
		client.want(0, "text", "read", "a.txt")
	}
	p.wantWorkspaces(1)

	p.write("a.go", "package a\n")
	clients[1].want(0, "text", "read", "a.txt")
	p.wantWorkspaces(2)
}

func TestAnotherServerIsAnotherWorkspace(t *testing.T) {
	t.Parallel()
	p := scriptProject(t)
	p.want(0, "Target", "read", "app/use.ts", "--server", "typescript=native")
	p.want(0, "Target", "read", "app/use.ts")
	p.wantWorkspaces(1)
	p.want(0, "Target", "read", "app/use.ts", "--server", "typescript=tsserver")
	p.wantWorkspaces(2)
}

func TestObsoleteServersAreClosed(t *testing.T) {
	t.Parallel()
	p := scriptProject(t)
	p.commit()
	p.wantReferences("Target", "app/use.ts:4")
	old := p.onlyServer()
	p.write(".lspbridge.toml", `ignore = ["app/"]`)
	p.wantReferences("Target", "")
	awaitExit(t, old.PID, "the server with the old settings")
	kept := p.onlyServer()

	p.git("worktree", "add", "-q", "../beside")
	p.wantReferences("Target", "app/use.ts:4", "--path", "../beside")
	beside := p.status().Workspaces[0]
	p.git("worktree", "remove", "../beside")
	awaitExit(t, beside.Servers[0].PID, "the server of "+beside.Root)
	if now := p.onlyServer(); now.PID != kept.PID {
		t.Errorf("the server was %+v, and is %+v", kept, now)
	}
}
