//go:build corpus

package acceptance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
)

func scriptPath(name string) string {
	return must(filepath.Abs(filepath.Join("..", "oracle", "scripts", name)))
}

// runScript gives a list of files to one of the oracle's scripts, and returns what it found in each.
func runScript[T any](t testing.TB, c corpus.Corpus, files []string, name string) map[string][]T {
	interpreter := []string{toolcache.Python(), "-I"}
	var env []string
	if c.Language == corpus.TypeScript {
		compiler := must(toolcache.NPM(t.Context(), "typescript", "5.9.3"))
		interpreter = []string{"node"}
		env = []string{"NODE_PATH=" + filepath.Dir(compiler)}
	}
	list := filepath.Join(t.TempDir(), "files.json")
	must(0, os.WriteFile(list, must(json.Marshal(files)), 0o600))
	out := must(toolcache.Run(t.Context(), c.Root, env, append(interpreter, scriptPath(name), list)...))
	var found map[string][]T
	must(0, json.Unmarshal(out, &found))
	return found
}
