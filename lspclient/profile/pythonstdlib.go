package profile

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/lspbridge/lspbridge/internal/pystdlib"
)

// hiddenStandardModule returns a module of the standard library that would be
// hidden if dir came before it on the import path, or "".
func hiddenStandardModule(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, isModule := strings.CutSuffix(entry.Name(), ".py")
		if pystdlib.Has(name) && (isModule || exists(filepath.Join(dir, name, "__init__.py"))) {
			return name
		}
	}
	return ""
}
