package servers

import (
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// MayAffectNames reports whether a file can change what a name means: source code,
// a project file, or JSON, which can be imported or hold settings.
func (s *Set) MayAffectNames(f *workspace.File) bool {
	isMarker := slices.ContainsFunc(s.profiles, func(p *profile.Profile) bool { return p.IsMarker(f.Path) })
	return f.Language != nil || isMarker || path.Ext(f.Path) == ".json"
}
