package attempt

import (
	"errors"
	"path"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Some languages can be type-checked in this process, which is far quicker than asking
// a server about each name. Such a check may not know, and then the server is asked.

type (
	inProcessKey struct{ language string }
	namesKey     struct {
		*workspace.Source
		build servers.Variant
	}
)

// ChecksInProcess reports whether names in a language are resolved without a server first.
func (a *Attempt) ChecksInProcess(language string) bool {
	return Remember(a, inProcessKey{language}, func() bool { return a.Servers.ChecksInProcess(language) })
}

// names returns nil for a file that was not checked. A failure leaves no gap, since the
// server is asked next. The limit of [Attempt.Within] does not apply.
func (a *Attempt) names(s *workspace.Source) *servers.Names {
	if !a.ChecksInProcess(s.LanguageName()) {
		return nil
	}
	return Remember(a, namesKey{s, a.build}, func() *servers.Names {
		names, err := a.Servers.Names(a.question, a.Snapshot, s, a.View(s))
		if errors.Is(err, workspace.ErrChanged) {
			a.fail(s.Path, err)
		}
		return names
	})
}

// CheckAll checks files on several cores, ahead of a loop that would check them one by one.
// It passes over those that cannot be checked in this process.
func (a *Attempt) CheckAll(files []*workspace.Source) {
	// The files of a folder are checked together, so one of each goes first.
	var first, rest []*workspace.Source
	seen := map[string]bool{}
	for _, s := range files {
		switch folder := path.Dir(s.Path); {
		case !a.ChecksInProcess(s.LanguageName()):
		case seen[folder]:
			rest = append(rest, s)
		default:
			first, seen[folder] = append(first, s), true
		}
	}
	Each(append(first, rest...), func(_ int, s *workspace.Source) { a.names(s) })
}

// HasNoErrors reports whether a file type-checks in this process. That is not sure if
// it takes the types of a library to tell.
func (a *Attempt) HasNoErrors(s *workspace.Source) (sound, isSure bool) {
	if names := a.names(s); names != nil {
		return names.HasNoErrors()
	}
	return false, false
}

// ShowsRenameErrors reports whether [Attempt.HasNoErrors] is sure about the errors that a rename can cause.
func (a *Attempt) ShowsRenameErrors(s *workspace.Source) bool {
	names := a.names(s)
	return names != nil && names.ShowsRenameErrors()
}

// IsResolvedInProcess reports whether [Attempt.Definition] needs no server for a site.
func (a *Attempt) IsResolvedInProcess(at Site) bool {
	names := a.names(at.Source)
	return names != nil && names.Target(at.Offset) != nil
}

func (a *Attempt) definitionInProcess(at Site) (Site, bool) {
	if !a.IsResolvedInProcess(at) {
		return Site{}, false
	}
	target := a.names(at.Source).Target(at.Offset)
	s := a.locatedSource(target.Path)
	if s == nil {
		return Site{}, false
	}
	if target.File != nil && target.File != s.File {
		a.fail(s.Path, workspace.ErrChanged)
		return Site{}, false
	}
	// Somebody may have edited a library in place.
	found := SiteAt(s, min(target.Offset, len(s.Bytes())))
	return found, found.Word() == at.Word()
}

// DependsOnLibrary reports whether a site has no error, and was not resolved in this
// process only because that takes the types of a library.
func (a *Attempt) DependsOnLibrary(at Site) bool {
	names := a.names(at.Source)
	return names != nil && names.DependsOnLibrary(at.Offset)
}

// MayImport is false if no chain of imports leads from a site to a declaration.
func (a *Attempt) MayImport(at, declaration Site) bool {
	names := a.names(at.Source)
	return names == nil || declaration.Outside || names.MayImport(declaration.Path)
}

// MethodSet returns the methods of the type that a site declares, or whose method it
// declares. It returns nil if they are not known in this process.
func (a *Attempt) MethodSet(declaration Site) *servers.MethodSet {
	if names := a.names(declaration.Source); names != nil {
		return names.MethodSet(declaration.Offset)
	}
	return nil
}
