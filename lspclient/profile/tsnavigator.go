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
	if p.mayBeCommonJS() {
		return "", "it misreads CommonJS"
	}
	for _, config := range tsconfig.ReadLoadable(p.Root, p.Markers) {
		if setting, file := config.Untranslatable(); setting != "" {
			return "", fmt.Sprintf("%s sets %s", p.shortName(file), setting)
		}
	}
	return "native", ""
}

// translateProjects gives TypeScript 7 each older project in its own terms.
func translateProjects(l *Launch, p Project) {
	usual := p.typeScriptVersion().major
	if usual == 0 && chooseTypeScript(p).server == "tsserver" {
		usual = 5
	}
	for _, config := range tsconfig.ReadLoadable(p.Root, p.Markers) {
		name := p.shortName(config.Path)
		version := cmp.Or(p.nearestDeclaredMajor(path.Dir(p.show(config.Path))), usual, firstNativeMajor)
		text := config.Translate(version)
		if version >= firstNativeMajor || text == nil {
			continue
		}
		l.Overlays = append(l.Overlays, Overlay{Path: config.Path, Blank: `{"files": []}`, Text: string(text)})
		if !slices.Contains(p.Markers, name) {
			l.Stamps = append(l.Stamps, config.Path)
			l.Stamps = append(l.Stamps, config.Extended...)
		}
	}
	// Opening a file looks at the projects above it, so those are blanked first.
	slices.SortStableFunc(l.Overlays, func(a, b Overlay) int { return len(filepath.Dir(a.Path)) - len(filepath.Dir(b.Path)) })
	if len(l.Overlays) > 0 {
		l.Findings = append(l.Findings, fmt.Sprintf("the older options and defaults of %d project files are translated, in memory", len(l.Overlays)))
	}
}
