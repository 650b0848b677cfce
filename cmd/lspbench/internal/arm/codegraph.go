package arm

import (
	"context"
	"path/filepath"
	"regexp"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

const codegraphVersion = "1.6.1"

// newCodegraph turns on codegraph's narrow tools. Its default one, explore,
// answers a broader question at many times the length.
func newCodegraph(ctx context.Context, w Workspace) (Arm, error) {
	dir, err := toolcache.NPM(ctx, "@colbymchenry/codegraph", codegraphVersion)
	if err != nil {
		return Arm{}, err
	}
	w = w.withEnv("CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DOWNLOAD=1",
		"CODEGRAPH_MCP_TOOLS=node,callers",
		"CODEGRAPH_NO_DAEMON=1", // its daemon would outlive the run
	)
	shim := filepath.Join(dir, "npm-shim.js")
	return Arm{
		Version: "codegraph " + codegraphVersion,
		Index:   w.step("node", shim, "init", "--yes"),
		Connect: connectMCP(w.command("node", shim, "serve", "--mcp"), w.askCodegraph),
	}, nil
}

var (
	codegraphLocation = regexp.MustCompile(`(?m)^\*\*Location:\*\* (.+):(\d+)`)
	codegraphCaller   = regexp.MustCompile(`(?m)^- .* \(\w+\) - ([^:\n]+):(\d+)`)
)

func (w Workspace) askCodegraph(ctx context.Context, d *dialogue, q oracle.Question) error {
	if q.Kind == oracle.Definition {
		text, err := d.call(ctx, "codegraph_node", arguments{"symbol": q.Symbol.Qualified(), "includeCode": true})
		d.Hits, d.Source = w.hits(text, codegraphLocation, 1), true
		return err
	}
	// A caller comes with the line of its own declaration, not of the call.
	text, err := d.call(ctx, "codegraph_callers", arguments{"symbol": q.Symbol.Qualified(), "file": q.Symbol.Path, "limit": 100})
	d.Hits, d.FilesOnly = w.hits(text, codegraphCaller, 1), true
	return err
}
