package servers

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// A TypeScript server reads Vue and Svelte files only with a plugin. That is installed
// and loaded only while the workspace has such a file.

func isComponent(f *workspace.File) bool { return lang.HasTemplate(f.Language, f.Path) }

func componentCount(f *workspace.File) int {
	if f == nil || f.Ignored || !isComponent(f) {
		return 0
	}
	return 1
}

// withPluginsLocked returns the form of a server that the workspace needs now.
func (s *Set) withPluginsLocked(p *profile.Profile) *profile.Profile {
	if p == nil || p.Language != "typescript" || slices.Contains(s.config.Custom, p) || s.latest.Load() == nil {
		return p
	}
	if s.describeLocked(s.latest.Load()); !s.described.HasComponents {
		return p
	}
	if s.withComponents[p] == nil {
		s.withComponents[p] = cmp.Or(p.WithComponents(), p)
	}
	return s.withComponents[p]
}

// abandonPlugin goes on without the plugin, and reports so, if p has one that is not installed.
// A machine with no network can then still answer for all other files.
func (s *Set) abandonPlugin(ctx context.Context, p *profile.Profile, cause error) bool {
	if p.LanguageID(".vue") == "" || slices.Contains(s.config.Custom, p) || ctx.Err() != nil {
		return false
	}
	if _, err := profile.Locate(ctx, p, s.config.Project, profile.LocateOptions{NoInstall: true}); err == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pluginFailure, s.described.HasComponents = cause, false
	return true
}

// CheckReads says why the server cannot read a component. One that is given it anyway
// finds nothing there, and does not complain.
func (l *Lease) CheckReads(f *workspace.File) error {
	if !isComponent(f) || l.Profile().LanguageID(f.Path) != "" {
		return nil
	}
	set := l.server.set
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.pluginFailure != nil {
		return fmt.Errorf("the server for Vue and Svelte is missing, and is sought again after lspbridge stop: %w", set.pluginFailure)
	}
	return fmt.Errorf("the server %s does not read %s files; tsserver and tsserver6 do, and one of them is used if you choose none", l.Profile().Name, path.Ext(f.Path))
}
