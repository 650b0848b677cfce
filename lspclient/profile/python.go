package profile

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func python(name string) *Profile {
	return &Profile{
		Name:        name,
		Language:    "python",
		Extensions:  map[string]string{".py": "python", ".pyi": "python"},
		RootMarkers: []string{"pyproject.toml", "setup.py", "setup.cfg", "pyrightconfig.json", "Pipfile", "requirements.txt", "manage.py"},
		Diagnostics: Pull,
		// Dot-folders and excluded files are searched only while they are open.
		NeedsOpenFiles: true,
	}
}

// pythonProject is a folder with its own import path. It has the settings, the
// environment and the version of the project around it, unless it has its own.
type pythonProject struct {
	dir     string
	sources []string
	config  *pyrightConfig
	env     *pythonEnv
	// version is "" if the python3 on PATH decides.
	version, versionFrom string
	// checkDir is the nearest project that has any of these of its own.
	checkDir string
}

// pythonLayout is the Python projects of a workspace.
type pythonLayout struct {
	Project
	// projects come deepest first; the root is the last.
	projects         []*pythonProject
	stamps, findings []string
}

func newPythonLayout(p Project) *pythonLayout {
	layout := &pythonLayout{Project: p}
	envs := p.envsInside()
	dirs := append(slices.Collect(maps.Keys(envs)), p.Root)
	for _, marker := range p.Markers {
		if p.marksPythonProject(marker) {
			dirs = append(dirs, p.abs(path.Dir(marker)))
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		layout.add(dir, envs[dir])
	}
	return layout
}

// marksPythonProject rules out the files that only share a project file's name.
func (p Project) marksPythonProject(marker string) bool {
	isInPackage := exists(p.abs(path.Dir(marker) + "/__init__.py"))
	content := func() string { return readSmall(p.abs(marker)) }
	switch path.Base(marker) {
	case "requirements.txt":
		return !isInPackage
	case "manage.py":
		return !isInPackage || strings.Contains(content(), "DJANGO_SETTINGS_MODULE")
	case "setup.py":
		isInSubpackage := isInPackage && exists(p.abs(path.Dir(marker)+"/../__init__.py"))
		builds := strings.Contains(content(), "setuptools") || strings.Contains(content(), "distutils")
		return !isInSubpackage && (builds || exists(p.abs(path.Dir(marker)+"/src")))
	}
	return true
}

// envsInside maps the folders of projects to their environments in the workspace.
func (p Project) envsInside() map[string]string {
	envs := map[string]string{}
	// Of several, the one beside the project's files is taken.
	dirs := slices.Clone(p.Dependencies)
	slices.SortStableFunc(dirs, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, dir := range dirs {
		owner := filepath.Dir(p.abs(dir))
		if base := filepath.Base(owner); base == ".tox" || base == ".nox" || !isPythonEnv(p.abs(dir)) {
			continue
		}
		if owner != p.Root && holdsOnlyEnvs(owner) {
			owner = filepath.Dir(owner)
		}
		envs[owner] = cmp.Or(envs[owner], p.abs(dir))
	}
	return envs
}

func holdsOnlyEnvs(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return !strings.HasPrefix(entry.Name(), ".") && !isPythonEnv(filepath.Join(dir, entry.Name()))
	})
}

// projectOf returns the innermost project around a path, or nil.
func (pl *pythonLayout) projectOf(name string) *pythonProject {
	for _, project := range pl.projects {
		if isWithin(project.dir, name) {
			return project
		}
	}
	return nil
}

func (pl *pythonLayout) root() *pythonProject { return pl.projects[len(pl.projects)-1] }

// add must be called for a project before those inside it.
func (pl *pythonLayout) add(dir, envInside string) {
	project := *cmp.Or(pl.projectOf(dir), &pythonProject{checkDir: dir})
	project.dir, project.sources = dir, append([]string{dir}, sourceLayout(dir)...)
	if len(project.sources) > 1 {
		pl.findings = append(pl.findings, "source layout "+pl.show(project.sources[1]))
	}
	config := pl.ownConfig(dir)
	if config != nil {
		project.config, project.checkDir = config, dir
	}
	if env := pl.ownEnv(dir, envInside, config); env != nil {
		project.env, project.checkDir = env, dir
		pl.stamps = append(pl.stamps, env.stamps...)
	}
	pin := filepath.Join(dir, ".python-version")
	if dir == pl.Root || exists(pin) {
		pl.stamps = append(pl.stamps, pin)
	}
	switch pinned := minorVersion(readSmall(pin)); {
	case minorVersion(project.config.text("pythonVersion")) != "":
		project.version, project.versionFrom = project.config.text("pythonVersion"), pl.show(project.config.files[0])
	case project.env != nil && project.env.version != "":
		project.version, project.versionFrom = project.env.version, "the environment"
	case pinned != "":
		project.version, project.versionFrom, project.checkDir = pinned, pl.show(pin), dir
	}
	pl.projects = slices.Insert(pl.projects, 0, &project)
	if project.checkDir == dir {
		pl.describe(&project)
	}
}

// sourceLayout returns a project's src folder, if packages are imported from there.
func sourceLayout(dir string) []string {
	if src := filepath.Join(dir, "src"); exists(src) && !exists(filepath.Join(src, "__init__.py")) {
		return []string{src}
	}
	return nil
}

// ownConfig also looks above the root, as far as the top of its repository.
func (pl *pythonLayout) ownConfig(dir string) *pyrightConfig {
	levels := 0
	if dir == pl.Root {
		levels = levelsBelowRepository(pl.inOriginal(dir))
	}
	for range levels + 1 {
		// git often ignores this file, and then no snapshot shows it.
		pl.stamps = append(pl.stamps, filepath.Join(dir, "pyrightconfig.json"))
		if config := pyrightConfigIn(dir); config != nil {
			pl.stamps = append(pl.stamps, config.files...)
			return config
		}
		dir = filepath.Dir(dir)
	}
	return nil
}

func levelsBelowRepository(dir string) int {
	for levels := 0; dir != filepath.Dir(dir); levels, dir = levels+1, filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			return levels
		}
	}
	return 0
}

func (pl *pythonLayout) ownEnv(dir, inside string, config *pyrightConfig) *pythonEnv {
	if config.text("venvPath") != "" && config.text("venv") != "" {
		named := resolve(config.text("venvPath"), config.text("venv"))
		pl.stamps = append(pl.stamps, filepath.Join(named, "pyvenv.cfg"))
		for _, candidate := range []string{named, pl.inOriginal(named)} {
			if len(sitePackages(candidate, "")) > 0 {
				return pl.readPythonEnv(candidate, pl.show(config.files[0]))
			}
		}
	}
	var virtual, conda string
	if dir == pl.Root {
		virtual, conda = pl.Getenv("VIRTUAL_ENV"), pl.Getenv("CONDA_PREFIX")
	}
	switch {
	case virtual != "" && (inside == "" || pl.holds(virtual)):
		return pl.readPythonEnv(virtual, "VIRTUAL_ENV")
	case conda != "" && pl.holds(conda):
		return pl.readPythonEnv(conda, "CONDA_PREFIX")
	case inside != "":
		return pl.readPythonEnv(inside, "the project's folder")
	}
	env, stamps := pl.managedEnv(dir)
	pl.stamps = append(pl.stamps, stamps...)
	if env == nil && conda != "" {
		return pl.readPythonEnv(conda, "CONDA_PREFIX")
	}
	return env
}

// describe records a project's environment and version, and their sources.
func (pl *pythonLayout) describe(project *pythonProject) {
	if project.env != nil {
		pl.note(project, "virtual environment %s, from %s", project.env.dir, project.env.from)
	} else {
		pl.note(project, "no virtual environment, so the packages of python3 on PATH; to name one, set VIRTUAL_ENV or link it as .venv")
		if interpreter := pl.LookPath("python3"); interpreter != "" {
			pl.stamps = append(pl.stamps, interpreter)
		}
	}
	if project.version != "" {
		pl.note(project, "Python %s, from %s", project.version, project.versionFrom)
	} else {
		pl.note(project, "the Python version of python3 on PATH")
	}
	if dirs := pl.Getenv("PYTHONPATH"); dirs != "" {
		pl.findings = append(pl.findings, "imports from "+dirs+", from PYTHONPATH")
	}
}

func (pl *pythonLayout) note(project *pythonProject, format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if project.dir != pl.Root {
		line = pl.show(project.dir) + ": " + line
	}
	pl.findings = append(pl.findings, line)
}

// pythonPath returns the folders in PYTHONPATH.
func (pl *pythonLayout) pythonPath() []string {
	var dirs []string
	for _, dir := range filepath.SplitList(pl.Getenv("PYTHONPATH")) {
		dirs = append(dirs, pl.inCopy(resolve(pl.Root, dir)))
	}
	return dirs
}

// siblings returns the source folders that every project may import from. Servers
// search them before the standard library, so one that would hide a part of it is left out.
func (pl *pythonLayout) siblings() []string {
	var dirs []string
	for _, project := range slices.Backward(pl.projects) {
		for _, dir := range project.sources {
			if name := hiddenStandardModule(dir); name == "" {
				dirs = append(dirs, dir)
			} else if len(pl.projects) > 1 {
				pl.findings = append(pl.findings, fmt.Sprintf("%s is not on other projects' import path, since it would hide the module %s", pl.show(dir), name))
			}
		}
	}
	return dirs
}

// report adds what was found to a launch.
func (pl *pythonLayout) report(l *Launch) {
	l.Stamps = append(l.Stamps, withLinkTargets(pl.stamps)...)
	l.Findings = append(l.Findings, unique(pl.findings)...)
}

// withLinkTargets adds each step of a chain of links, since a stamp follows none.
func withLinkTargets(paths []string) []string {
	const longestChain = 8
	var all []string
	for _, name := range paths {
		for range longestChain {
			all = append(all, name)
			target, err := os.Readlink(name)
			if err != nil {
				break
			}
			name = resolve(realPath(filepath.Dir(name)), target)
		}
	}
	return unique(all)
}

func unique(items []string) []string {
	seen := map[string]bool{}
	kept := []string{}
	for _, item := range items {
		if !seen[item] {
			kept = append(kept, item)
		}
		seen[item] = true
	}
	return kept
}

func ty() *Profile {
	p := python("ty")
	p.Command = []string{"ty", "server"}
	p.InstallHint = "run: pip install ty"
	p.configure = func(l *Launch, project Project) error {
		layout := newPythonLayout(project)
		// Sources come first, so that a sibling project wins over its installed copy.
		paths := slices.Concat(layout.root().sources, layout.siblings())
		for _, other := range slices.Backward(layout.projects) {
			if other.env != nil {
				paths = append(paths, other.env.searchPath...)
			}
		}
		environment := map[string]any{"extra-paths": unique(paths)}
		if version := layout.root().version; version != "" {
			environment["python-version"] = minorVersion(version)
		}
		l.Settings["ty"] = map[string]any{"configuration": map[string]any{"environment": environment}}
		layout.report(l)
		return nil
	}
	return p
}
