package servers

import (
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// A navigator is a quicker server that resolves names in place of the one that fits the
// project's version. It is TypeScript 7, for a project on TypeScript 5 or 6.

// Navigator returns nil if a language's own server answers everything.
func (s *Set) Navigator(language string) *profile.Profile {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.followsProject(language) || s.navigatorFailure != nil {
		return nil
	}
	return s.named(language, s.typeScriptLocked().navigator)
}

// abandonNavigator leaves all questions to the project's own server, for as long as the
// workspace is open. A machine with no network may have only that one installed.
func (s *Set) abandonNavigator(cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.navigatorFailure = cause
}

// navigatorFindings say why a server does the work of a navigator too.
func (s *Set) navigatorFindings(language string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.followsProject(language) || s.navigatorFailure == nil {
		return nil
	}
	return []string{"also resolves names, since the quicker server did not start: " + s.navigatorFailure.Error()}
}

// NavigatorMisreads reports whether a file may declare things by assignment, which
// TypeScript 7.1 neither finds nor renames in full: CommonJS exports, and prototypes.
func NavigatorMisreads(s *workspace.Source) bool {
	if !isTypeScript(s.File) || strings.Contains(path.Ext(s.Path), "ts") {
		return false
	}
	isModule := slices.ContainsFunc(s.Syntax().Imports, func(i source.Import) bool { return i.Static })
	return !isModule || source.Words(s.Bytes(), "prototype") != nil
}
