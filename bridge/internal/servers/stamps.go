package servers

import (
	"path/filepath"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// stamps remember the state of some paths, which need not exist.
type stamps map[string]workspace.Stamp

// add takes a link's target as well as the link.
func (s stamps) add(names ...string) {
	for _, name := range names {
		if name == "" {
			continue
		}
		s[name] = workspace.StampOf(name)
		if target, err := filepath.EvalSymlinks(name); err == nil {
			s[target] = workspace.StampOf(target)
		}
	}
}

func (s stamps) hold() bool {
	for name, stamp := range s {
		if workspace.StampOf(name) != stamp {
			return false
		}
	}
	return true
}
