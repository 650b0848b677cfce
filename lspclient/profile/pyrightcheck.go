package profile

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
)

// Check is a server that reports the errors which a project's own run of its
// checker would. The server that answers other questions cannot, if it is set up to
// see more than that run does.
type Check struct {
	// Profile has a name that differs for each check of a workspace.
	Profile *Profile
	// Settings names the project's file of settings, or is "".
	Settings string
	// Problem is why that file cannot be used, or nil.
	Problem error

	project Project
	config  *pyrightConfig
}

// Checks returns a function that gives the check of a file, by its slash-separated
// path below the root. It returns nil if p itself reports what the project's run would.
func (p *Profile) Checks(project Project) func(file string) *Check {
	if p.pinned == nil || p.pinned.name != "pyright" {
		return nil
	}
	project.Markers = slices.DeleteFunc(slices.Clone(project.Markers), func(marker string) bool { return !p.IsMarker(marker) })
	layout := newPythonLayout(project.withDefaults())
	checks := map[string]*Check{}
	for _, found := range layout.projects {
		if found.checkDir != found.dir {
			continue
		}
		checker := *p
		checker.Name = fmt.Sprintf("%s (diagnostics of %s)", p.Name, layout.show(found.dir))
		checker.configure = func(l *Launch, project Project) error { return configureCheck(l, project, found.dir) }
		check := &Check{Profile: &checker, project: project, config: found.config}
		if found.config != nil {
			check.Settings, check.Problem = layout.show(found.config.files[0]), found.config.err
		}
		checks[found.dir] = check
	}
	return func(file string) *Check {
		return checks[cmp.Or(layout.projectOf(project.abs(file)), layout.root()).checkDir]
	}
}

// Skips reports whether the project's settings leave a file out of a run on a folder
// above it. As on pyright's command line, naming an inner folder overrides "include".
func (c *Check) Skips(file, folder string) bool {
	if !c.config.usable() {
		return false
	}
	if c.Profile.Extensions[path.Ext(file)] == "" {
		return true
	}
	file, folder = c.project.abs(file), c.project.abs(folder)
	exclude := append(defaultExcludes(c.config.dir()), c.config.paths("exclude")...)
	if matchesAny(exclude, file) {
		return !matchesAny(exclude, folder)
	}
	include := c.config.paths("include")
	isWholeProject := folder == c.project.Root || isWithin(folder, c.config.dir())
	return isWholeProject && len(include) > 0 && !matchesAny(include, file)
}

// Silences reports whether the project's settings hide all the errors of a file.
func (c *Check) Silences(file string) bool {
	return matchesAny(c.config.paths("ignore"), c.project.abs(file))
}

// configureCheck sets pyright up as if it were run in dir.
func configureCheck(l *Launch, p Project, dir string) error {
	layout := newPythonLayout(p)
	project := cmp.Or(layout.projectOf(dir), layout.root())
	setup := layout.setupFor(project)
	setup.include, setup.exclude = []string{dir}, defaultExcludes(dir)
	if config := project.config; config.usable() {
		if include := config.paths("include"); len(include) > 0 {
			setup.include = include
		}
		setup.exclude = append(setup.exclude, config.paths("exclude")...)
		// pyright would take these two defaults from the generated file's folder.
		if config.get("extraPaths") == nil {
			setup.settings["extraPaths"] = unique(sourceLayout(config.dir()))
		}
		setup.settings["executionEnvironments"] = append(slices.Clone(config.environments()), map[string]any{"root": config.dir()})
	} else {
		setup.settings["executionEnvironments"] = layout.sharedEnvironments(project)
	}
	l.Stamps = append(l.Stamps, withLinkTargets(layout.stamps)...)
	return setup.write(l, p)
}

// describeRules records where the rules and the platform of a project's check come from.
func (pl *pythonLayout) describeRules(project *pythonProject) {
	config := project.config
	switch {
	case config == nil:
		pl.note(project, "pyright's default rules, since there is no pyrightconfig.json or [tool.pyright]")
	case config.err != nil:
		pl.note(project, "pyright's default rules, since %s cannot be used: %v", pl.show(config.files[0]), config.err)
	default:
		pl.note(project, "rules and paths from %s", pl.show(config.files[0]))
		for _, base := range config.files[1:] {
			pl.note(project, "%s extends %s", filepath.Base(config.files[0]), pl.show(base))
		}
	}
	if platform := config.text("pythonPlatform"); platform != "" {
		pl.note(project, "diagnostics for the platform %s, from %s; references for all", platform, pl.show(config.files[0]))
	} else {
		pl.note(project, "diagnostics for this machine's platform; references for all")
	}
}
