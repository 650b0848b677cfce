// Package mcpserver offers a bridge's API as MCP tools, over stdio or streamable
// HTTP. Results are text only: given structured content too, some hosts show the
// model nothing else.
package mcpserver

import (
	"context"
	"errors"
	"io"
	"log"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

// Options fix what the model is offered; it cannot change them.
type Options struct {
	Version string
	// Tools are names or the presets core, navigate, text and all; none means all.
	Tools []string
	// ReadOnly removes the editing tools.
	ReadOnly bool
	// Terse descriptions say what a tool does but not when to use it.
	Terse bool
	// Locations leaves source text out of answers.
	Locations          bool
	Context, MaxBytes  int
	JudgeTime, Timeout time.Duration
	// Trace, if set, gets one line of JSON for each call.
	Trace io.Writer
}

// Server is an MCP server for one bridge.
type Server struct {
	service bridge.Service
	opts    Options
	mcp     *server.MCPServer
	roots   hostRoots
	traceMu sync.Mutex
}

// New returns a server that is not yet listening.
func New(service bridge.Service, opts Options) (*Server, error) {
	selected, err := selectTools(opts)
	if err != nil {
		return nil, err
	}
	s := &Server{service: service, opts: opts}
	s.mcp = server.NewMCPServer("lspbridge", opts.Version,
		server.WithToolCapabilities(false), server.WithRecovery(),
		server.WithInstructions(instructions(selected, opts.Terse)),
		// Under revision 2026-07-28, Claude Code drops a tool list that has no cache hints.
		server.WithCacheHints(time.Hour.Milliseconds(), mcp.CacheScopePrivate))
	for _, t := range selected {
		t = t.forArm(opts.Locations, selected)
		s.mcp.AddTool(t.describe(opts.Terse), func(ctx context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.call(ctx, t, call), nil
		})
	}
	return s, nil
}

// ServeStdio serves one client until its input or ctx ends. A process can do so only once.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out, errs io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer s.followHostRoots(ctx)()
	defer cancel()
	stdio := server.NewStdioServer(s.mcp)
	stdio.SetErrorLogger(log.New(errs, "lspbridge: ", 0))
	// With the default of five, a few slow calls would hold up the rest.
	server.WithWorkerPoolSize(32)(stdio)
	filter := newStdioFilter(in, out)
	if err := stdio.Listen(ctx, filter, filter); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (s *Server) call(ctx context.Context, t tool, call mcp.CallToolRequest) *mcp.CallToolResult {
	began := time.Now()
	var answer *format.Answer
	args, err := t.parse(call.GetArguments())
	if err == nil {
		r := args.request(t, s.opts)
		r.Roots, r.Progress = s.roots.await(ctx), s.progress(ctx, call)
		answer, err = s.service.Ask(ctx, r)
	}
	var text string
	if err != nil {
		text = format.Escape(err.Error())
	} else {
		text = format.Text(answer, format.Options{Locations: s.opts.Locations, MaxBytes: s.opts.MaxBytes, Offset: args.number("offset", 0)})
	}
	// An agent that meets an error result drops the tool, so a miss is not one.
	failed := err != nil && !errors.Is(err, bridge.ErrMiss)
	s.trace(traceRecord{
		Time: began.UTC(), Tool: t.name, Arguments: call.GetArguments(), Bytes: len(text),
		Milliseconds: float64(time.Since(began).Microseconds()) / 1000, Complete: err == nil && answer.Complete, Error: failed,
	})
	result := mcp.NewToolResultText(text)
	result.IsError = failed
	return result
}

func (s *Server) progress(ctx context.Context, call mcp.CallToolRequest) func(string) {
	if call.Params.Meta == nil || call.Params.Meta.ProgressToken == nil {
		return nil
	}
	step := 0
	return func(message string) {
		if ctx.Err() != nil {
			return
		}
		step++
		// Progress is a courtesy; a client that has gone loses nothing by it.
		_ = s.mcp.SendNotificationToClient(ctx, "notifications/progress", map[string]any{
			"progressToken": call.Params.Meta.ProgressToken, "progress": step, "message": message,
		})
	}
}
