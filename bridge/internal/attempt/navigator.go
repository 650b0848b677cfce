package attempt

import (
	"errors"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// A lookup starts with the quicker [servers.Set.Navigator], if there is one. Where the
// project's own server knows better, the whole question is asked again of that, so no
// answer mixes the two.

var errNeedsOwnVersion = errors.New("the question needs the server of the project's own version")

func (a *Attempt) usesNavigator(s *workspace.Source) bool {
	return !a.OwnVersion && a.Servers.Navigator(s.LanguageName()) != nil
}

// NoteDeclaringFile tells the attempt of a file that declares what the question is about.
func (a *Attempt) NoteDeclaringFile(s *workspace.Source) {
	if a.usesNavigator(s) && servers.NavigatorMisreads(s) {
		a.interrupt(errNeedsOwnVersion)
	}
}

// NoteUnresolvedUse tells the attempt of a file with a likely use that was not resolved.
func (a *Attempt) NoteUnresolvedUse(s *workspace.Source) {
	if a.usesNavigator(s) && a.Servers.NavigatorMayMiss(s.File) {
		a.interrupt(errNeedsOwnVersion)
	}
}

// NoteUnresolvedSubject tells the attempt that the very name that was asked about was not resolved.
func (a *Attempt) NoteUnresolvedSubject(s *workspace.Source) {
	if a.usesNavigator(s) {
		a.interrupt(errNeedsOwnVersion)
	}
}
