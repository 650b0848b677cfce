package servers

import (
	"context"
	"sync"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/servers/gotypes"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Names is what type-checking in this process learns of a file.
type Names = gotypes.Names

// MethodSet is what it learns of a type.
type MethodSet = gotypes.MethodSet

// goCheckers has a checker for each build configuration that was asked about.
type goCheckers struct {
	mu        sync.Mutex
	settings  *goSettings
	byVariant map[Variant]*gotypes.Checker
}

// ChecksInProcess reports whether [Set.Names] works for a language. A server that the
// user has defined is never passed over, and nor is a driver such as Bazel's.
func (s *Set) ChecksInProcess(language string) bool {
	if language != "go" || s.Profile(language) == nil || s.IsConfigured(language) {
		return false
	}
	settings, driver := s.build(), s.config.Project.Getenv("GOPACKAGESDRIVER")
	return settings.failure == nil && settings.usesModules() && (driver == "" || driver == "off")
}

// Names type-checks a file in this process. It returns nil where only a server can tell.
// It is for a language of which [Set.ChecksInProcess] is true.
func (s *Set) Names(ctx context.Context, snapshot *workspace.Snapshot, source *workspace.Source, view View) (*Names, error) {
	if source.Outside || view.Unbuildable || view.NeverBuilt {
		return nil, nil
	}
	isScript := view.Loose && goFile{source.Path, source.Bytes()}.isScript()
	return s.checkerFor(view.Variant).Names(ctx, snapshot, source, isScript)
}

func (s *Set) checkerFor(variant Variant) *gotypes.Checker {
	settings, c := s.build(), &s.checkers
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.settings != settings {
		c.settings, c.byVariant = settings, map[Variant]*gotypes.Checker{}
	}
	if c.byVariant[variant] == nil {
		env, keep := settings.env, 10*time.Minute
		if variant != (Variant{}) { // There can be dozens, each for a few files.
			keep = 100 * time.Millisecond
		}
		c.byVariant[variant] = gotypes.New(gotypes.Config{
			Root: s.config.Project.Root, Context: variant.context(settings.context),
			GOROOT: env.GOROOT, GOMODCACHE: env.GOMODCACHE, GOMOD: env.GOMOD, GOWORK: env.GOWORK, KeepImports: keep,
		})
	}
	return c.byVariant[variant]
}

// forgetIfOutdated reports whether the settings that the checkers were made with have changed.
func (c *goCheckers) forgetIfOutdated() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.settings == nil || c.settings.stamps.hold() {
		return false
	}
	c.settings, c.byVariant = nil, nil
	return true
}
