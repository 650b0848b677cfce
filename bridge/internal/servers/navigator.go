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
// TypeScript 7.1 does not find in full: CommonJS exports, prototypes, and the fields
// of a function that serves as a class.
func NavigatorMisreads(s *workspace.Source) bool {
	if !isJavaScript(s.File) {
		return false
	}
	syntax := s.Syntax()
	isModule := slices.ContainsFunc(syntax.Imports, func(i source.Import) bool { return i.Static })
	setsFieldOutsideClass := func(name source.Name) bool {
		setsField := name.Role.Has(source.OnSelf) && name.Role.Has(source.Write)
		isClass := func(d *source.Decl) bool { return d.Is(source.Class) && !d.Callable }
		return setsField && syntax.Outline.Around(int(name.Offset), isClass) == nil
	}
	return !isModule || source.Words(s.Bytes(), "prototype") != nil || slices.ContainsFunc(syntax.Names, setsFieldOutsideClass)
}

// NavigatorMayMiss reports whether the project's own server may resolve more in a file.
// It knows more of JavaScript's habits, and no translation reaches a file in no project.
func (s *Set) NavigatorMayMiss(f *workspace.File) bool {
	s.mu.Lock()
	projects := s.typeScriptLocked().projects
	s.mu.Unlock()
	owner, _ := projects.owner(f)
	return owner == nil || isJavaScript(f)
}

func isJavaScript(f *workspace.File) bool {
	return isTypeScript(f) && !strings.Contains(path.Ext(f.Path), "ts")
}
