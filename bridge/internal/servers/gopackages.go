package servers

import (
	"fmt"
	"path"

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
