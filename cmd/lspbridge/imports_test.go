package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestImportBoundaries(t *testing.T) {
	const module = "github.com/lspbridge/lspbridge/"
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil || !strings.Contains(string(out), module+"format ") {
		t.Fatalf("%v: %s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		imports := strings.Fields(line)
		importer := strings.TrimPrefix(imports[0], module)
		for _, imported := range imports[1:] {
			first, _, _ := strings.Cut(imported, "/")
			if imported == "go.lsp.dev/protocol" && !strings.HasPrefix(importer, "lspclient") ||
				strings.Contains(imported, "mcp-go") && importer != "bridge/mcpserver" ||
				importer == "format" && (strings.Contains(first, ".") || first == "os" || first == "io" || first == "time") ||
				strings.Contains(imported, "lspbench") && !strings.HasPrefix(importer, "cmd/lspbench") {
				t.Errorf("%s must not import %s", importer, imported)
			}
		}
	}
}
