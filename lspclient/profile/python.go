package profile

import (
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

// pythonProject is a folder with its own import path.
type pythonProject struct {
	dir               string
	sources, packages []string
}

// pythonProjects returns the projects deepest first; the root is the last. It
// adds what it finds to the launch's stamps and findings.
func pythonProjects(l *Launch, p Project) []pythonProject {
	dirs := []string{"."}
	venvs := map[string]string{}
	for _, marker := range p.Markers {
		if base := path.Base(marker); base != "requirements.txt" || !exists(p.abs(path.Dir(marker)+"/__init__.py")) {
			dirs = append(dirs, path.Dir(marker))
		}
	}
	for _, venv := range p.Dependencies {
		if parent := path.Dir(venv); exists(p.abs(venv+"/pyvenv.cfg")) && path.Base(parent) != ".tox" && venvs[parent] == "" {
			venvs[parent] = p.abs(venv)
			dirs = append(dirs, parent)
		}
	}
	if active := p.Getenv("VIRTUAL_ENV"); active != "" && (venvs["."] == "" || p.holds(active)) {
		venvs["."] = active
	} else if venvs["."] == "" {
		venvs["."] = p.Getenv("CONDA_PREFIX")
	}
	slices.SortFunc(dirs, func(a, b string) int { return strings.Compare(p.abs(b), p.abs(a)) })

	var projects []pythonProject
	for _, dir := range slices.Compact(dirs) {
		project := pythonProject{dir: p.abs(dir), sources: []string{p.abs(dir)}}
		if src := p.abs(dir + "/src"); exists(src) && !exists(filepath.Join(src, "__init__.py")) {
			project.sources = append(project.sources, src)
			l.Findings = append(l.Findings, "source layout "+path.Join(dir, "src"))
		}
		owner := dir
		for venvs[owner] == "" && owner != "." {
			owner = path.Dir(owner)
		}
		if venv := venvs[owner]; venv != "" {
			project.packages = sitePackages(venv)
			l.Stamps = append(append(l.Stamps, filepath.Join(venv, "lib")), project.packages...)
			project.packages = append(project.packages, editableInstalls(project.packages)...)
			if owner == dir {
				l.Findings = append(l.Findings, "virtual environment "+venv)
			}
		}
		projects = append(projects, project)
	}
	return projects
}

func sitePackages(venv string) []string {
	candidates := []string{filepath.Join(venv, "Lib", "site-packages")}
	versions, _ := os.ReadDir(filepath.Join(venv, "lib"))
	for _, version := range versions {
		candidates = append(candidates, filepath.Join(venv, "lib", version.Name(), "site-packages"))
	}
	return slices.DeleteFunc(candidates, func(dir string) bool { return !exists(dir) })
}

// editableInstalls reads the folders that .pth files name. Their "import" lines
// are code, and name no folder.
func editableInstalls(sites []string) []string {
	var dirs []string
	for _, site := range sites {
		entries, _ := os.ReadDir(site)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".pth" {
				continue
			}
			data, _ := os.ReadFile(filepath.Join(site, entry.Name()))
			for line := range strings.Lines(string(data)) {
				dir := strings.TrimSpace(line)
				if dir != "" && !filepath.IsAbs(dir) {
					dir = filepath.Join(site, dir)
				}
				if exists(dir) {
					dirs = append(dirs, dir)
				}
			}
		}
	}
	return dirs
}

// importPath puts workspace sources before installed packages, so that a
// sibling project wins over its installed copy.
func (p pythonProject) importPath(all []pythonProject, extra []string) []string {
	dirs := slices.Concat(p.sources, extra)
	for _, other := range slices.Backward(all) {
		dirs = append(dirs, other.sources...)
	}
	var unique []string
	for _, dir := range append(dirs, p.packages...) {
		if !slices.Contains(unique, dir) {
			unique = append(unique, dir)
		}
	}
	return unique
}

func ty() *Profile {
	p := python("ty")
	p.Command = []string{"ty", "server"}
	p.InstallHint = "run: pip install ty"
	p.configure = func(l *Launch, project Project) error {
		projects := pythonProjects(l, project)
		root := projects[len(projects)-1]
		for _, other := range projects {
			root.packages = append(root.packages, other.packages...)
		}
		l.Settings["ty"] = map[string]any{"configuration": map[string]any{
			"environment": map[string]any{"extra-paths": root.importPath(projects, nil)},
		}}
		return nil
	}
	return p
}
