package arm

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

const (
	cclspVersion = "0.7.0"
	pylspVersion = "1.13.1"
)

func newCCLSP(ctx context.Context, w Workspace) (Arm, error) {
	dir, err := toolcache.NPM(ctx, "cclsp", cclspVersion)
	if err != nil {
		return Arm{}, err
	}
	name, server, err := cclspServer(ctx, w)
	if err != nil {
		return Arm{}, err
	}
	server["rootDir"] = w.Root
	config, err := w.writeConfig("cclsp.json", object{"servers": []object{server}})
	w = w.withEnv("CCLSP_CONFIG_PATH=" + config)
	return Arm{
		Version: fmt.Sprintf("cclsp %s with %s", cclspVersion, name),
		Connect: connectMCP(w.command("node", filepath.Join(dir, "dist", "index.js")), w.askCCLSP),
	}, err
}

// cclspServer returns the name and configuration of the server that cclsp documents
// for the language. Its requests to pyright 1.1.414 and to TypeScript 7.1.2 time out.
func cclspServer(ctx context.Context, w Workspace) (string, object, error) {
	if w.Language == corpus.Python {
		bin, err := toolcache.PyPI(ctx, "python-lsp-server", pylspVersion)
		return "pylsp " + pylspVersion, object{
			"extensions": []string{"py", "pyi"}, "command": []string{filepath.Join(bin, "pylsp")},
			// Unlike pyright, pylsp does not look in src by itself.
			"initializationOptions": object{"pylsp": object{"plugins": object{"jedi": object{"extra_paths": []string{w.Path("src")}}}}},
		}, err
	}
	server, err := locate(ctx, w, func(profile.Project) string { return "tsserver" })
	if err != nil {
		return "", nil, err
	}
	if w.Language == corpus.Go {
		return describe(server), object{"extensions": []string{"go"}, "command": server.Command}, nil
	}
	return describe(server), object{
		"extensions": []string{"ts", "tsx", "js", "jsx"}, "command": server.Command,
		"initializationOptions": server.InitializationOptions,
	}, nil
}

// askCCLSP gives the declaring file even for a definition, because cclsp's tool requires it.
func (w Workspace) askCCLSP(ctx context.Context, d *dialogue, q oracle.Question) error {
	tool := "find_references"
	if q.Kind == oracle.Definition {
		tool = "find_definition"
	}
	text, err := d.call(ctx, tool, arguments{"file_path": q.Symbol.Path, "symbol_name": q.Symbol.Name})
	d.Hits = w.readCCLSP(text, q.Symbol)
	return err
}

var (
	cclspHeading  = regexp.MustCompile(`^.* at (.+):(\d+):\d+:\n`)
	cclspLocation = regexp.MustCompile(`(?m)^((?:[A-Za-z]:)?[^:\n]+):(\d+):\d+$`)
)

// readCCLSP keeps only the wanted symbol's part of the answer, as a careful
// reader would: cclsp answers for every name in the file that contains the one asked for.
func (w Workspace) readCCLSP(text string, symbol oracle.Symbol) []Hit {
	for _, part := range strings.Split(text, "Results for ")[1:] {
		if heading := w.hits(part, cclspHeading, 1); len(heading) == 1 && heading[0].Place == symbol.Place {
			return w.hits(part, cclspLocation, 1)
		}
	}
	return w.hits(text, cclspLocation, 1)
}
