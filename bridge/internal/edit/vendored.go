package edit

import (
	"path"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
)

// IsVendored reports whether a site lies in a copy of a dependency that a tool of
// the language keeps. Such a file is searched, but never edited.
func IsVendored(a *attempt.Attempt, traits *lang.Traits, at attempt.Site) bool {
	if traits.VendorManifest == "" || at.Outside {
		return false
	}
	folder, manifest := path.Split(traits.VendorManifest)
	for dir := path.Dir(at.Path); dir != "."; dir = path.Dir(dir) {
		if path.Base(dir) == path.Clean(folder) && a.Snapshot.File(path.Join(dir, manifest)) != nil {
			return true
		}
	}
	return false
}
