package diagnostics

import (
	"fmt"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// A change to open_windows.go can break a file that every platform shares, and only
// in the build for Windows. So files are also checked in the builds of the changed ones.

// buildsOf returns the builds, other than the default, that some changes belong to.
func buildsOf(a *attempt.Attempt, changes []imports.Change) (builds []servers.Variant) {
	for _, change := range changes {
		for _, content := range [][]byte{change.Before, change.After} {
			if content == nil || !servers.HasVariants(change.Language) {
				continue
			}
			build := a.Servers.VariantOf(change.Path, content)
			if build != (servers.Variant{}) && !slices.Contains(builds, build) {
				builds = append(builds, build)
			}
		}
	}
	return builds
}

// buildsOfEdit is [buildsOf] for an edit. A rename that reaches the default build gets
// none: it changes every platform's variant alike, so shared files fare the same in each.
func buildsOfEdit(a *attempt.Attempt, e Edit) []servers.Variant {
	var changes []imports.Change
	for _, f := range filesAt(a, e.Changed) {
		if s := a.Load(f); s != nil {
			if e.IsRename && a.View(s).IsDefault() {
				return nil
			}
			changes = append(changes, imports.Change{Path: s.Path, Language: s.Language, After: s.Bytes()})
		}
	}
	return buildsOf(a, changes)
}

func (c *checker) alsoIn(build servers.Variant, sources []*workspace.Source) []*workspace.Source {
	return attempt.Keep(sources, func(s *workspace.Source) bool { return c.a.IsAlsoIn(build, s) })
}

// addOtherBuilds adds to each file's problems the errors that only another build has.
// It removes a file that could not be checked there.
func (c *checker) addOtherBuilds(found map[*workspace.Source][]lspclient.Diagnostic, sources []*workspace.Source) {
	for _, build := range c.builds {
		shared := c.alsoIn(build, sources)
		there := c.a.InBuild(build).DiagnosticsOfAll(shared)
		for _, s := range shared {
			problems, checked := there[s]
			if _, checkedAtHome := found[s]; !checked || !checkedAtHome {
				delete(found, s)
				continue
			}
			for _, d := range problems {
				if d.Severity == "error" && !slices.Contains(found[s], d) {
					d.Message = fmt.Sprintf("%s (with %s)", d.Message, build)
					found[s] = append(found[s], d)
				}
			}
		}
	}
}
