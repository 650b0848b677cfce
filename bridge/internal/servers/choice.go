package servers

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// This file decides which server serves a language.

func (s *Set) checkChoices() error {
	for language, name := range s.config.Choices {
		if !slices.ContainsFunc(s.profiles, func(p *profile.Profile) bool { return p.Language == language && p.Name == name }) {
			return fmt.Errorf("there is no server %q for the language %q; the choices are %v", name, language, s.choices())
		}
	}
	return nil
}

func (s *Set) choices() (pairs []string) {
	for _, p := range s.profiles {
		pairs = append(pairs, p.Language+"="+p.Name)
	}
	return pairs
}

// Profile returns the profile that serves a language, or nil. See also [Set.Navigator].
func (s *Set) Profile(language string) *profile.Profile {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.followsProject(language) {
		return s.withPluginsLocked(s.named(language, s.typeScriptLocked().server))
	}
	if name := s.config.Choices[language]; name != "" {
		return s.withPluginsLocked(s.named(language, name))
	}
	for _, p := range s.profiles {
		if p.Language == language && !p.RunsProjectCode {
			return p
		}
	}
	return nil
}

// followsProject reports whether the project's files choose a language's server.
func (s *Set) followsProject(language string) bool {
	custom := slices.ContainsFunc(s.config.Custom, func(p *profile.Profile) bool { return p.Language == language })
	return language == "typescript" && s.config.Choices[language] == "" && !custom
}

func (s *Set) named(language, name string) *profile.Profile {
	for _, p := range s.profiles {
		if p.Language == language && p.Name == name {
			return p
		}
	}
	return nil
}

// IsConfigured reports whether a language's server is one that the user defined.
func (s *Set) IsConfigured(language string) bool {
	return slices.Contains(s.config.Custom, s.Profile(language))
}

// IsOff reports whether a language has a server that the user must first choose.
func (s *Set) IsOff(language string) bool {
	return s.Profile(language) == nil && slices.ContainsFunc(s.profiles, func(p *profile.Profile) bool { return p.Language == language })
}

func (s *Set) noServer(language string) error {
	for _, p := range s.profiles {
		if p.Language == language {
			return fmt.Errorf("%s can run a repository's code, so it is off; if you trust this one, use --server %s=%s", p.Name, language, p.Name)
		}
	}
	return fmt.Errorf("no language server is configured for %s", language)
}

// typeScriptState is what the workspace's files say about TypeScript. It is guarded by Set.mu.
type typeScriptState struct {
	// scriptLead is how many more files are JavaScript than TypeScript.
	scriptLead int
	// components counts the Vue and Svelte files.
	components int

	// server is "" until it is needed. Then the rest is filled in too.
	server    string
	navigator string
	projects  *tsProjects
	// What they rest on, besides the project files.
	mostlyJavaScript bool
	hasComponents    bool
	dependencies     []string
	stamps           map[string]workspace.Stamp
}

func (t *typeScriptState) forget() {
	*t = typeScriptState{scriptLead: t.scriptLead, components: t.components}
}

// scriptWeight leaves out declaration files, which JavaScript packages have too.
func scriptWeight(f *workspace.File) int {
	if f == nil || f.Ignored || f.Language == nil || strings.Contains(f.Path, ".d.") {
		return 0
	}
	switch path.Ext(f.Path) {
	case ".js", ".cjs":
		return 1
	case ".ts", ".tsx", ".mts":
		return -1
	}
	return 0
}

// typeScriptLocked reads the project again if anything that matters has changed, so
// a warm workspace makes the same choice as a new one.
func (s *Set) typeScriptLocked() *typeScriptState {
	s.describeLocked(s.latest.Load())
	t, project := &s.typescript, s.described
	hasSameFiles := t.mostlyJavaScript == project.MostlyJavaScript && t.hasComponents == project.HasComponents
	if t.server != "" && hasSameFiles && slices.Equal(t.dependencies, project.Dependencies) {
		return t
	}
	t.mostlyJavaScript, t.hasComponents, t.dependencies = project.MostlyJavaScript, project.HasComponents, project.Dependencies
	t.projects = readTSProjects(project)
	t.stamps = map[string]workspace.Stamp{}
	watched := t.projects.settingsFiles()
	for _, dir := range append([]string{"node_modules"}, project.Dependencies...) {
		watched = append(watched, filepath.Join(project.Root, dir), filepath.Join(project.Root, dir, "typescript", "package.json"))
	}
	for _, name := range watched {
		t.stamps[name] = workspace.StampOf(name)
	}
	t.server, t.navigator = profile.TypeScriptFor(project), profile.TypeScriptNavigatorFor(project)
	return t
}

// checkTypeScriptStamps notices what no snapshot shows, such as an upgraded compiler.
func (s *Set) checkTypeScriptStamps() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, stamp := range s.typescript.stamps {
		if workspace.StampOf(name) != stamp {
			s.typescript.forget()
			s.epoch.Add(1)
			return
		}
	}
}
