package servers

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// FindPackages returns the folders of the packages that a Go file could import by a
// path, or else by a path with that end. It needs no server.
func (s *Set) FindPackages(snapshot *workspace.Snapshot, from *workspace.Source, written string) ([]string, error) {
	if settings := s.build(); settings.env.GOROOT == "" {
		return nil, fmt.Errorf("go did not say where its packages are: %w", settings.failure)
	}
	return s.checkerFor(Variant{}).FindPackages(snapshot, path.Dir(from.Path), written)
}

// PackageFiles returns the Go files in a folder that an importer could see in some build.
func PackageFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var files []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !isHiddenFromGo(name) {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files, err
}
