package profile

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// machine is a temporary folder that holds a project, a cache and programs.
type machine struct {
	*testing.T
	dir     string
	project Project
}

// newMachine writes executable files, given as names and contents in turn.
func newMachine(t *testing.T, files ...string) *machine {
	m := &machine{T: t, dir: realPath(t.TempDir())}
	m.project = Project{Root: m.abs("project"), CacheDir: m.abs("cache"), Env: []string{"PATH=" + m.abs("bin")}}
	m.must(os.Mkdir(m.project.Root, 0o700))
	m.write(files...)
	return m
}

func (m *machine) abs(name string) string { return filepath.Join(m.dir, name) }

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) write(files ...string) {
	m.Helper()
	for pair := range slices.Chunk(files, 2) {
		m.must(os.MkdirAll(filepath.Dir(m.abs(pair[0])), 0o700))
		m.must(os.WriteFile(m.abs(pair[0]), []byte(pair[1]), 0o700))
	}
}

func TestTypeScriptFor(t *testing.T) {
	declares := func(version string) string { return fmt.Sprintf(`{"devDependencies": {"typescript": %q}}`, version) }
	for _, c := range []struct{ top, nested, installed, want string }{
		{"{}", "{}", "", "native"},
		{"not JSON", declares("~5.9.3"), "", "tsserver"},
		{"\uFEFF" + declares("^6.0.0"), declares("5"), "", "native"},
		{declares("^7.1.0"), declares("5"), "5.9.3", "native"},
		{declares("npm:typescript@5.4"), "{}", "", "tsserver"},
		{declares("latest"), "{}", "", "native"},
		{declares("catalog:"), "{}", "5.9.3", "tsserver"},
		{declares("catalog:react19"), "{}", "5.9.3", "tsserver"},
	} {
		m := newMachine(t, "project/package.json", c.top, "project/a/package.json", c.nested,
			"project/node_modules/typescript/package.json", fmt.Sprintf(`{"version": %q}`, c.installed))
		m.project.Markers = []string{"a/package.json", "package.json"}
		if got := TypeScriptFor(m.project); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

// importPaths returns pyright's environments in order, as "root: path path".
func (m *machine) importPaths() []string {
	m.Helper()
	launch, err := Named("pyright").Launch(Executable{}, m.project)
	m.must(err)
	if m.project.holds(launch.Folder) {
		m.Errorf("pyright runs in %s", launch.Folder)
	}
	data, err := os.ReadFile(filepath.Join(launch.Folder, "pyrightconfig.json"))
	m.must(err)
	var config struct {
		ExecutionEnvironments []struct {
			Root       string
			ExtraPaths []string
		}
	}
	m.must(json.Unmarshal(data, &config))
	var lines []string
	for _, e := range config.ExecutionEnvironments {
		lines = append(lines, filepath.ToSlash(strings.ReplaceAll(e.Root+": "+strings.Join(e.ExtraPaths, " "), m.dir+string(filepath.Separator), "")))
	}
	return lines
}

func TestPythonEnvironments(t *testing.T) {
	const site = "/lib/python3.12/site-packages"
	venv := func(dir string) []string { return []string{dir + "/pyvenv.cfg", "", dir + site + "/m.py", ""} }
	for name, c := range map[string]struct {
		files, markers, dependencies []string
		active                       string
		want                         []string
	}{
		"src layout":       {files: []string{"project/src/p/__init__.py", ""}, want: []string{"project: project project/src"}},
		"src is a package": {files: []string{"project/src/__init__.py", ""}, want: []string{"project: project"}},
		"nested environment": {
			files: venv("project/api/.venv"), markers: []string{"api/pyproject.toml"}, dependencies: []string{"api/.venv"},
			want: []string{"project/api: project/api project project/api/.venv" + site, "project: project project/api"},
		},
		"activated": {files: venv("env"), active: "env", want: []string{"project: project env" + site}},
		"activated for a neighbour": {
			files: slices.Concat(venv("project/.venv"), venv("project2/.venv")), dependencies: []string{".venv"}, active: "project2/.venv",
			want: []string{"project: project project/.venv" + site},
		},
		"editable install": {
			files: append(venv("env"), "env"+site+"/e.pth", "import os\n\n../../../../lib\n", "lib/l.py", ""), active: "env",
			want: []string{"project: project env" + site + " lib"},
		},
		"configured": {
			files: append(venv("project/envs/e"), "project/pyproject.toml", "[tool.pyright]\nextraPaths = ['x']\nvenvPath = 'envs'\nvenv = 'e'"),
			want:  []string{"project: project project/x project/envs/e" + site},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, c.files...)
			m.project.Markers, m.project.Dependencies = c.markers, c.dependencies
			if c.active != "" {
				m.project.Env = append(m.project.Env, "VIRTUAL_ENV="+m.abs(c.active))
			}
			if got := m.importPaths(); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
