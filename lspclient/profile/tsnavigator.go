package profile

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/lspbridge/lspbridge/internal/tsconfig"
)

// This file lets TypeScript 7 resolve the names of a project on an older version.

// TypeScriptNavigatorFor names a profile that finds the same definitions and references as
// that of [TypeScriptFor], several times as quickly. It returns "" if there is none.
// That profile's errors can differ, and it misreads CommonJS and prototypes.
func TypeScriptNavigatorFor(p Project) string {
	navigator, _ := p.navigatorBeside(chooseTypeScript(p))
	return navigator
}

// navigatorBeside also says what stands in the way, if a navigator would have helped.
func (p Project) navigatorBeside(c typeScriptChoice) (navigator, obstacle string) {
	if c.server == "native" {
		return "", ""
	}
	if p.HasComponents {
		return "", "it reads no Vue or Svelte files"
	}
	if p.mayBeCommonJS() {
		return "", "it misreads CommonJS"
	}
	for _, config := range tsconfig.ReadLoadable(p.Root, p.Markers) {
		if obstacle, file := config.Untranslatable(p.majorOf(config, c)); obstacle != "" {
			return "", p.shortName(file) + " " + obstacle
		}
	}
	return "native", ""
}

// majorOf returns the version of TypeScript that a project was written for.
func (p Project) majorOf(config *tsconfig.Config, c typeScriptChoice) int {
	assumed := firstNativeMajor
	if c.server == "tsserver" {
		assumed = 5
	}
	return cmp.Or(p.nearestDeclaredMajor(path.Dir(p.show(config.Path))), p.typeScriptVersion().major, assumed)
}

// translateProjects gives TypeScript 7 each older project in its own terms.
func translateProjects(l *Launch, p Project) {
	choice := chooseTypeScript(p)
	for _, config := range tsconfig.ReadLoadable(p.Root, p.Markers) {
		major := p.majorOf(config, choice)
		if major >= firstNativeMajor {
			continue
		}
		if !slices.Contains(p.Markers, p.shortName(config.Path)) {
			l.Stamps = append(l.Stamps, config.Path)
			l.Stamps = append(l.Stamps, config.Extended...)
		}
		if text := config.Translate(major); text != nil {
			l.Overlays = append(l.Overlays, Overlay{Path: config.Path, Blank: `{"files": []}`, Text: string(text)})
		}
	}
	// Opening a file looks at the projects above it, so those are blanked first.
	slices.SortStableFunc(l.Overlays, func(a, b Overlay) int { return len(filepath.Dir(a.Path)) - len(filepath.Dir(b.Path)) })
	if len(l.Overlays) > 0 {
		l.Findings = append(l.Findings, fmt.Sprintf("the older options and defaults of %d project files are translated, in memory", len(l.Overlays)))
	}
}
