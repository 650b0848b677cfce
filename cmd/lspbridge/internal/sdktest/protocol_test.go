package sdktest

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"go.lsp.dev/uri"
)

func TestHandshake(t *testing.T) {
	p := newProjectWithoutServer(t)
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", handshakeRevision} {
		t.Run(revision, func(t *testing.T) {
			h := p.serve(t)
			got := decode[struct {
				ProtocolVersion, Instructions string
				ServerInfo                    struct{ Name, Version string }
				Capabilities                  object
			}](t, h.initialize(t, revision, object{}))
			if got.ProtocolVersion != revision || got.ServerInfo.Name != "lspbridge" || got.ServerInfo.Version == "" || got.Capabilities["tools"] == nil {
				t.Errorf("got %+v", got)
			}
			if contains(t, got.Instructions, "find_references", "grep"); len(got.Instructions) > 2048 {
				t.Errorf("Claude Code would cut %d bytes of instructions", len(got.Instructions))
			}
			contains(t, h.ask(t, "read_source", object{"path": "jobs.py"}), "def finish")
		})
	}
}

func TestStateless(t *testing.T) {
	p := newProject(t)
	h := p.serve(t).stateless()
	t.Run("servers load before any message", p.awaitReady)

	type result struct {
		ResultType, CacheScope, Instructions string
		TTLMs                                int
		SupportedVersions                    []string
	}
	discovered := decode[result](t, h.request(t, "server/discover", object{}))
	if discovered.ResultType != "complete" || !slices.Contains(discovered.SupportedVersions, statelessRevision) {
		t.Errorf("server/discover: %+v", discovered)
	}
	contains(t, discovered.Instructions, "find_references")
	if listed := decode[result](t, h.request(t, "tools/list", object{})); listed.ResultType != "complete" || listed.CacheScope != "private" || listed.TTLMs <= 0 {
		t.Errorf("tools/list: %+v", listed)
	}
	sameNames(t, slices.Collect(maps.Keys(h.tools(t))), allTools)
	called := h.request(t, "tools/call", object{"name": "find_references", "arguments": object{"symbol": "save"}})
	contains(t, string(called), `"resultType":"complete"`, "2 references")
}

func TestHostRoots(t *testing.T) {
	p := newProject(t)
	p.dir = filepath.VolumeName(p.root) + string(filepath.Separator)
	absolute := object{"path": filepath.Join(p.root, "jobs.py")}

	t.Run("none", func(t *testing.T) {
		h := p.connect(t)
		contains(t, h.ask(t, "find_references", object{"symbol": "save"}), "no project", "--root")
		lacks(t, h.ask(t, "read_source", absolute), "def finish")
	})
	t.Run("granted, then withdrawn", func(t *testing.T) {
		h, roots := p.serve(t), []object{{"uri": uri.File(p.root)}}
		h.incoming = func(m message) {
			if m.Method != "roots/list" {
				t.Fatalf("unexpected %s", m.Method)
			}
			h.send(t, object{"id": m.ID, "result": object{"roots": roots}})
		}
		h.initialize(t, handshakeRevision, object{"roots": object{"listChanged": true}})
		contains(t, h.ask(t, "find_references", object{"symbol": "save"}), "2 references", "\njobs.py:7:")
		contains(t, h.ask(t, "read_source", absolute), "def finish")

		roots = []object{{"uri": uri.File(t.TempDir())}}
		h.send(t, object{"method": "notifications/roots/list_changed"})
		contains(t, h.ask(t, "read_source", absolute), "outside the workspace")
	})
	t.Run("from CLAUDE_PROJECT_DIR", func(t *testing.T) {
		p.env = append(p.env, "CLAUDE_PROJECT_DIR="+p.root)
		h := p.connect(t)
		contains(t, h.ask(t, "read_source", object{"path": "jobs.py"}), "def finish")
	})
}

func TestUnexpandedRootFallsBackToTheFolder(t *testing.T) {
	h := newProjectWithoutServer(t).connect(t, "--root", "${workspaceFolder}")
	contains(t, h.ask(t, "read_source", object{"path": "jobs.py"}), "def finish")
}

// BenchmarkHandshake times from starting the program to its answer to initialize.
func BenchmarkHandshake(b *testing.B) {
	p := newProject(b)
	for b.Loop() {
		h := p.connect(b)
		b.StopTimer()
		h.hangUp()
		b.StartTimer()
	}
}
