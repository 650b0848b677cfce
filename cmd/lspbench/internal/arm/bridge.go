package arm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/child"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/mcpclient"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

func newBridge(ctx context.Context, w Workspace, source bool, flags ...string) (Arm, error) {
	if w.Lspbridge == "" {
		return Arm{}, errors.New("no lspbridge binary beside lspbench or on PATH; pass --lspbridge")
	}
	version, err := w.run(ctx, w.Lspbridge, "version")
	if err != nil {
		return Arm{}, err
	}
	// Installing the server now keeps that out of the cold start.
	server, err := locateServer(ctx, w)
	if err != nil {
		return Arm{}, err
	}
	// A socket's path is limited to about 100 bytes, too few for a folder in the cache.
	runtimeDir, err := os.MkdirTemp("", "lb")
	if err != nil {
		return Arm{}, err
	}
	w = w.withPath(server.Command[0]).withEnv("LSPBRIDGE_RUNTIME_DIR=" + runtimeDir)
	serve := w.command(append([]string{w.Lspbridge, "serve", "--root", w.Root}, flags...)...)
	warm := []string{w.Lspbridge, "warm", w.Root}
	if slices.Contains(flags, "--no-watch") {
		warm = append(warm, "--no-watch") // or the daemon would load a second, watched workspace
	}
	return Arm{
		Version: firstLine(version),
		Connect: func(ctx context.Context) (Session, error) {
			client, err := mcpclient.Start(ctx, serve)
			if err != nil {
				return nil, err
			}
			return &bridgeSession{w, client, source}, nil
		},
		Warm: w.step(warm...),
		Stop: func(ctx context.Context) error {
			return errors.Join(w.step(w.Lspbridge, "stop")(ctx), os.RemoveAll(runtimeDir))
		},
	}, nil
}

type bridgeSession struct {
	Workspace
	client *mcpclient.Client
	source bool
}

func (s *bridgeSession) Ask(ctx context.Context, q oracle.Question) (Answer, error) {
	d := dialogue{client: s.client, Answer: Answer{Source: s.source}}
	tool, args := "find_definition", arguments{"symbol": q.Symbol.Qualified()}
	if q.Kind == oracle.References {
		tool, args["path"] = "find_references", q.Symbol.Path
	}
	for offset := 0; ; {
		text, err := d.call(ctx, tool, args)
		if err != nil {
			return d.Answer, err
		}
		page := s.readBridgePage(text, q)
		if page.candidates && args["path"] != nil {
			args = arguments{"symbol": fmt.Sprintf("%s:%d", q.Symbol.Path, q.Symbol.Line)}
			continue
		}
		d.Hits, d.Partial = append(d.Hits, page.hits...), d.Partial || page.partial
		if page.next <= offset {
			return d.Answer, nil
		}
		offset, args["offset"] = page.next, page.next
	}
}

func (s *bridgeSession) Search(ctx context.Context, pattern string) (Answer, error) {
	d := dialogue{client: s.client, Answer: Answer{Source: true}}
	text, err := d.call(ctx, "search_code", arguments{"pattern": pattern})
	d.Hits = s.hits(text, grepLine, 1)
	return d.Answer, err
}

func (s *bridgeSession) Outline(ctx context.Context, file string) (string, error) {
	d := dialogue{client: s.client}
	return d.call(ctx, "outline", arguments{"path": file})
}

// daemon returns the daemon's process ID, or 0 if none is running.
func (s *bridgeSession) daemon(ctx context.Context) int {
	var status struct{ PID int }
	if out, err := s.run(ctx, s.Lspbridge, "status", "--json"); err != nil || json.Unmarshal(out, &status) != nil {
		return 0
	}
	return status.PID
}

// Memory is read from the system, as for every other arm, not from lspbridge's own report.
func (s *bridgeSession) Memory(ctx context.Context) Memory {
	client, servers := child.Memory(s.client.PID())
	var daemon uint64
	if pid := s.daemon(ctx); pid != 0 {
		daemon, servers = child.Memory(pid)
	}
	return Memory{Total: client + daemon + servers, Own: client + daemon, Daemon: daemon}
}

// Close spares the daemon, which is the first client's child and serves the next one.
func (s *bridgeSession) Close(ctx context.Context) {
	s.client.Close(s.daemon(context.WithoutCancel(ctx)))
}
