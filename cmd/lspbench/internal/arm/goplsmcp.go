package arm

import (
	"context"
	"regexp"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

func newGoplsMCP(ctx context.Context, w Workspace) (Arm, error) {
	if w.Language != corpus.Go {
		return Arm{}, ErrInapplicable
	}
	server, err := locateServer(ctx, w)
	if err != nil {
		return Arm{}, err
	}
	return Arm{Version: describe(server), Connect: connectMCP(w.command(server.Command[0], "mcp"), w.askGopls)}, nil
}

var goplsReference = regexp.MustCompile(`(?m)^Located in the file: (.+)\nThe reference is located on line (\d+)`)

func (w Workspace) askGopls(ctx context.Context, d *dialogue, q oracle.Question) error {
	name := q.Symbol.Qualified()
	if q.Kind == oracle.Definition {
		// The search is fuzzy and gives no lines. A reader would keep the exact matches.
		exact := regexp.MustCompile(`(?m)^\t(?:\S+\.)?` + regexp.QuoteMeta(name) + " \\(\\w+ in `(.+)`\\)")
		text, err := d.call(ctx, "go_search", arguments{"query": name})
		d.Hits, d.FilesOnly = w.hits(text, exact, 1), true
		return err
	}
	text, err := d.call(ctx, "go_symbol_references", arguments{"file": w.Path(q.Symbol.Path), "symbol": name})
	d.Hits, d.Source = w.hits(text, goplsReference, 0), true // gopls 0.23 counts these lines from 0
	return err
}
