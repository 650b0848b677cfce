package results

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Read loads a results.json.
func Read(path string) (Results, error) {
	var r Results
	content, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(content, &r); err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	if len(r.Runs) == 0 {
		return r, fmt.Errorf("%s holds no runs; give a results.json that lspbench measure wrote", path)
	}
	return r, nil
}

// Write saves results.json, results.md and results.svg in dir.
func (r Results) Write(dir string) error {
	encoded, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, content := range map[string]string{"results.json": string(encoded) + "\n", "results.md": r.Markdown(), "results.svg": r.SVG()} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}
