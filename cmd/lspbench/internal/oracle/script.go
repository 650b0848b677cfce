package oracle

import (
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
)

const typeScriptVersion = "5.9.3"

var (
	//go:embed scripts/python_facts.py
	pythonScript []byte
	//go:embed scripts/typescript_facts.cjs
	typeScriptScript []byte
)

func analyzePython(ctx context.Context, c corpus.Corpus) (facts, error) {
	return runScript(ctx, c, "python_facts.py", pythonScript, nil, toolcache.Python(), "-I")
}

func analyzeTypeScript(ctx context.Context, c corpus.Corpus) (facts, error) {
	compiler, err := toolcache.NPM(ctx, "typescript", typeScriptVersion)
	if err != nil {
		return facts{}, err
	}
	env := []string{"NODE_PATH=" + filepath.Dir(compiler)}
	return runScript(ctx, c, "typescript_facts.cjs", typeScriptScript, env, "node", "--max-old-space-size=4096")
}

// runScript runs a script in the corpus's root. Its one argument names a JSON
// list of the source files, and it prints [facts].
func runScript(ctx context.Context, c corpus.Corpus, name string, script []byte, env []string, interpreter ...string) (facts, error) {
	files, err := c.Files(ctx)
	if err != nil {
		return facts{}, err
	}
	list, err := json.Marshal(slices.DeleteFunc(files, func(file string) bool { return corpus.LanguageOf(file) != c.Language }))
	if err != nil {
		return facts{}, err
	}
	dir, err := os.MkdirTemp("", "lspbench-")
	if err != nil {
		return facts{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	scriptPath, listPath := filepath.Join(dir, name), filepath.Join(dir, "files.json")
	for path, content := range map[string][]byte{scriptPath: script, listPath: list} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return facts{}, err
		}
	}
	out, err := toolcache.Run(ctx, c.Root, env, append(interpreter, scriptPath, listPath)...)
	if err != nil {
		return facts{}, err
	}
	var found facts
	err = json.Unmarshal(out, &found)
	return found, err
}
