package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/bridge/mcpserver"
)

type serveFlags struct {
	workspaceFlags
	answerFlags
	mcp                 mcpserver.Options
	http                mcpserver.HTTPOptions
	descriptions, trace string
}

func serveCommand() *cobra.Command {
	f := &serveFlags{}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the MCP server, on stdio or HTTP",
		Example: `  lspbridge serve
  lspbridge serve --tools core --output locations --trace calls.jsonl
  lspbridge serve --http 8765`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&f.mcp.Tools, "tools", nil, "tool `NAMES`, or the presets core, navigate, text and all (default all)")
	flags.BoolVar(&f.mcp.ReadOnly, "read-only", false, "remove the editing tools")
	choiceFlag(cmd, &f.descriptions, "descriptions", "whether tool descriptions say when to use the tool", "actionable", "terse")
	flags.StringVar(&f.trace, "trace", "", "append one line of JSON for each call to `FILE`")
	flags.StringVar(&f.http.Address, "http", "", "serve streamable HTTP on `ADDR`, as PORT or HOST:PORT; beyond loopback, set LSPBRIDGE_HTTP_TOKEN")
	flags.StringSliceVar(&f.http.Hosts, "http-host", nil, "a `NAME` by which HTTP clients may reach this server")
	f.answerFlags.register(cmd)
	f.workspaceFlags.register(cmd, bridge.DefaultTimeout)
	return cmd
}

func (f *serveFlags) run(ctx context.Context) error {
	if err := f.check(); err != nil {
		return err
	}
	opts, err := f.hostOptions()
	if err != nil {
		return err
	}
	service, err := f.connect(opts)
	if err != nil {
		return err
	}
	defer service.Close()
	if f.trace != "" {
		file, err := os.OpenFile(f.trace, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		defer file.Close()
		f.mcp.Trace = file
	}
	f.mcp.Version, f.mcp.Terse, f.mcp.Locations = currentVersion(), f.descriptions == "terse", f.output == "locations"
	f.mcp.Context, f.mcp.MaxBytes, f.mcp.JudgeTime, f.mcp.Timeout = f.context, f.maxBytes, f.judgeTime, f.timeout
	server, err := mcpserver.New(service, f.mcp)
	if err != nil {
		return err
	}

	// Loading starts now, since a stateless client never sends initialize.
	ctx, cancel := context.WithCancel(ctx)
	started := make(chan struct{})
	defer func() { cancel(); <-started }()
	go func() {
		defer close(started)
		if err := service.Prewarm(ctx, bridge.Request{}); err != nil && ctx.Err() == nil {
			warn(err.Error())
		}
	}()
	if f.http.Address == "" {
		return server.ServeStdio(ctx, os.Stdin, os.Stdout, os.Stderr)
	}
	f.http.Token = os.Getenv("LSPBRIDGE_HTTP_TOKEN")
	f.http.Listening = func(url string) { warn("listening on " + url) }
	return server.ListenHTTP(ctx, f.http)
}

// hostOptions allows for how hosts start servers: in any folder, and with
// variables such as ${workspaceFolder} left unexpanded.
func (f *serveFlags) hostOptions() (bridge.Options, error) {
	opts, err := f.options()
	if err != nil {
		return opts, err
	}
	if opts.Roots = slices.DeleteFunc(opts.Roots, func(root string) bool { return strings.HasPrefix(root, "${") }); len(opts.Roots) == 0 {
		opts.Roots = nil
	}
	if opts, err = opts.Resolved(); err == nil && len(opts.Roots) == 0 && os.Getenv("CLAUDE_PROJECT_DIR") != "" {
		opts.Dir, opts.Roots = os.Getenv("CLAUDE_PROJECT_DIR"), nil
		opts, err = opts.Resolved()
	}
	if len(opts.Roots) > 0 {
		opts.Dir = opts.Roots[0] // A model gives paths as it got them, relative to the root.
	}
	return opts, err
}
