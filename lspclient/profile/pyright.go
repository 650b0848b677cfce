package profile

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// oldestPyrightPatch is the first release of 1.1 that loads a workspace folder
// without waiting for workspace/didChangeConfiguration.
const oldestPyrightPatch = 409

func pyright() *Profile {
	p := python("pyright")
	p.Command = []string{"pyright-langserver", "--stdio"}
	// pyright 1.1.414 answers from the files it has found so far.
	p.ReadyLog = regexp.MustCompile(`^(Found \d+ source files?|No source files found)`)
	// It finds a new file on a timer, unless the file is opened.
	p.OnCreate = NudgeByOpening
	// A search that is cancelled before it starts makes every later one fail.
	p.CannotCancelSearch = true
	p.Settings = map[string]any{"python": map[string]any{"analysis": map[string]any{
		"logLevel": "Information", "diagnosticMode": "openFilesOnly", "useLibraryCodeForTypes": true,
	}}}
	p.pinned = &pinnedPackage{name: "pyright", installer: "npm", runtime: "node", version: "1.1.414", specs: []string{"pyright@1.1.414"}}
	p.inspect = inspectPyright
	p.configure = configurePyright
	return p
}

// inspectPyright trusts a wrapper whose version it cannot tell.
func inspectPyright(exe *Executable) bool {
	exe.Version = cmp.Or(pipVersion(exe.Command[0], "pyright"), readManifest(nodePackage(exe.Command[0], "pyright")).Version)
	var patch int
	_, err := fmt.Sscanf(exe.Version, "1.1.%d", &patch)
	return err != nil || patch >= oldestPyrightPatch
}

// pipVersion returns the version of a package that pip installed along with a program, or "".
func pipVersion(program, name string) string {
	for _, site := range sitePackages(filepath.Dir(filepath.Dir(realPath(program))), "") {
		for _, record := range filesEndingIn(site, ".dist-info") {
			if version, ok := strings.CutPrefix(filepath.Base(record), name+"-"); ok {
				return strings.TrimSuffix(version, ".dist-info")
			}
		}
	}
	return ""
}

// configurePyright sets pyright up to find every use of a name: in all files, on
// all platforms and across projects. [Checks] has the projects' own view.
func configurePyright(l *Launch, p Project) error {
	layout := newPythonLayout(p)
	setup := layout.setupFor(layout.root())
	setup.include, setup.exclude = []string{p.Root}, defaultExcludes(p.Root)
	setup.settings["ignore"] = []string{}
	// pyright binds no name in code that a test of sys.platform rules out.
	setup.settings["pythonPlatform"] = "All"
	setup.settings["executionEnvironments"] = layout.sharedEnvironments(layout.root())
	for _, project := range slices.Backward(layout.projects) {
		if project.checkDir == project.dir {
			layout.describeRules(project)
		}
	}
	layout.report(l)
	return setup.write(l, p)
}

// sharedEnvironments lets each project import from the others. Packages come from
// the environment of main, after those of a project's own.
func (pl *pythonLayout) sharedEnvironments(main *pythonProject) []map[string]any {
	siblings := pl.siblings()
	var declaredRoots []string
	for _, project := range pl.projects {
		for _, declared := range project.config.environments() {
			if root := declared["root"].(string); !slices.Contains(declaredRoots, root) && hiddenStandardModule(root) == "" {
				declaredRoots = append(declaredRoots, root)
			}
		}
	}
	siblings = append(siblings, declaredRoots...)
	byRoot := map[string]map[string]any{}
	for _, project := range pl.projects {
		byRoot[project.dir] = pl.environment(project, main, nil, siblings)
	}
	for _, project := range slices.Backward(pl.projects) {
		for _, declared := range slices.Backward(project.config.environments()) {
			root := declared["root"].(string)
			if owner := cmp.Or(pl.projectOf(root), pl.root()); owner == project {
				byRoot[root] = pl.environment(owner, main, declared, siblings)
			}
		}
	}
	// pyright takes the first whose root holds a file, so inner ones come first.
	var environments []map[string]any
	for _, root := range slices.Backward(slices.Sorted(maps.Keys(byRoot))) {
		environments = append(environments, byRoot[root])
	}
	return environments
}

// environment returns a project's execution environment, on top of one that its settings may declare.
func (pl *pythonLayout) environment(project, main *pythonProject, declared map[string]any, siblings []string) map[string]any {
	environment := map[string]any{"root": project.dir}
	if project.version != "" {
		environment["pythonVersion"] = project.version
	}
	extra := project.config.paths("extraPaths")
	if project.config != main.config && project.config.usable() {
		for key, value := range project.config.settings {
			if strings.HasPrefix(key, "report") {
				environment[key] = value
			}
		}
		if stubs := stubPath(project); exists(stubs) {
			extra = append([]string{stubs}, extra...)
		}
	}
	maps.Copy(environment, declared)
	delete(environment, "pythonPlatform")
	own, _ := declared["extraPaths"].([]string)
	// Sources come before packages, so that a sibling project wins over its installed copy.
	paths := slices.Concat(own, project.sources, extra, siblings)
	if project.env != nil && project.env != main.env {
		paths = append(paths, project.env.searchPath...)
	}
	environment["extraPaths"] = unique(paths)
	return environment
}

func stubPath(project *pythonProject) string {
	dir := project.dir
	if project.config.usable() {
		dir = project.config.dir()
	}
	return cmp.Or(project.config.text("stubPath"), filepath.Join(dir, "typings"))
}

// pyrightSetup is a pyrightconfig.json to generate. pyright runs in its folder, in
// the cache: only such a file can give each project its own import path, and
// pyright runs "python3" in the folder of that file.
type pyrightSetup struct {
	settings map[string]any
	// include and exclude are absolute.
	include, exclude []string
	// searchPath, unless nil, replaces that of the python3 on PATH.
	searchPath []string
}

func (pl *pythonLayout) setupFor(project *pythonProject) pyrightSetup {
	setup := pyrightSetup{settings: map[string]any{"stubPath": stubPath(project)}}
	if project.config.usable() {
		setup.settings["extends"] = project.config.files[0]
	}
	if project.version != "" {
		setup.settings["pythonVersion"] = project.version
	}
	if project.env != nil {
		setup.searchPath = pl.pythonPath()
		if project.env.library != "" { // pyright reads it where its own stubs lack a module.
			setup.searchPath = append(setup.searchPath, project.env.library)
		}
		setup.searchPath = unique(append(setup.searchPath, project.env.searchPath...))
	}
	return setup
}

func (s pyrightSetup) write(l *Launch, p Project) error {
	for _, dir := range p.Dependencies {
		s.exclude = append(s.exclude, p.abs(dir))
	}
	// Servers that differ in anything must not share a folder.
	l.Folder = filepath.Join(p.CacheDir, "pyright", fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, p.Root, s))))
	site := filepath.Join(l.Folder, "env", "lib", "site-packages")
	if err := os.MkdirAll(site, 0o700); err != nil {
		return err
	}
	pruneOld(filepath.Dir(l.Folder), l.Folder)
	l.Folder = realPath(l.Folder)

	// Unlike extraPaths, the folders in an environment's .pth file come after the
	// standard library, and count as installed packages.
	if s.searchPath != nil {
		s.settings["venvPath"], s.settings["venv"] = ".", "env"
		if err := atomic.WriteFile(filepath.Join(site, "search.pth"), strings.NewReader(strings.Join(s.searchPath, "\n"))); err != nil {
			return err
		}
	}
	include := relativeSpecs(l.Folder, s.include)
	if len(include) == 0 {
		// Questions open the files that hold a name, and pyright follows their imports.
		include = []string{"."}
		l.Findings = append(l.Findings, "the cache is on another drive, so pyright reads files only as questions need them")
	}
	s.settings["include"], s.settings["exclude"] = include, relativeSpecs(l.Folder, s.exclude)
	data, err := json.Marshal(s.settings)
	if err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(l.Folder, "pyrightconfig.json"), strings.NewReader(string(data)))
}

// relativeSpecs leaves out what cannot be reached: pyright refuses absolute patterns.
func relativeSpecs(folder string, targets []string) []string {
	specs := []string{}
	for _, target := range targets {
		if spec, ok := relativeSpec(filepath.ToSlash(folder), filepath.ToSlash(target), runtime.GOOS == "windows"); ok {
			specs = append(specs, spec)
		}
	}
	return specs
}

// pruneOld removes the folders that no launch has rewritten for a month.
func pruneOld(parent, except string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if info, err := entry.Info(); err == nil && dir != except && time.Since(info.ModTime()) > 30*24*time.Hour {
			_ = os.RemoveAll(dir) // the next launch tries again
		}
	}
}
