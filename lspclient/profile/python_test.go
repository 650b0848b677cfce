package profile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// pyrightView returns a launch's findings, and its import paths as "root: path path".
// The packages that come after the standard library are the last line.
func (m *machine) pyrightView() (paths []string, findings string) {
	m.Helper()
	launch, err := Named("pyright").Launch(Executable{}, m.project)
	m.must(err)
	if m.project.holds(launch.Folder) {
		m.Errorf("pyright runs in %s", launch.Folder)
	}
	var config struct {
		ExecutionEnvironments []struct {
			Root       string
			ExtraPaths []string
		}
	}
	m.must(json.Unmarshal([]byte(readSmall(filepath.Join(launch.Folder, "pyrightconfig.json"))), &config))
	short := func(text string) string {
		return filepath.ToSlash(strings.ReplaceAll(text, m.dir+string(filepath.Separator), ""))
	}
	for _, e := range config.ExecutionEnvironments {
		paths = append(paths, short(e.Root+": "+strings.Join(e.ExtraPaths, " ")))
	}
	if packages := readSmall(filepath.Join(launch.Folder, "env/lib/site-packages/search.pth")); packages != "" {
		paths = append(paths, short(strings.ReplaceAll(packages, "\n", " ")))
	}
	return paths, short(strings.Join(launch.Findings, "\n"))
}

const site = "/lib/python3.12/site-packages"

func venv(dir string) []string { return []string{dir + "/pyvenv.cfg", "", dir + site + "/m.py", ""} }

func TestPythonEnvironments(t *testing.T) {
	const alone = "project: project"
	for name, c := range map[string]struct {
		// In files and env, $ stands for the machine's folder.
		files, markers, dependencies, env []string
		want                              []string
		finding                           string
	}{
		"nothing":          {want: []string{alone}, finding: "to name one, set VIRTUAL_ENV"},
		"src layout":       {files: []string{"project/src/p/__init__.py", ""}, want: []string{"project: project project/src"}},
		"src is a package": {files: []string{"project/src/__init__.py", ""}, want: []string{alone}},
		"nested environment": {
			files: append(venv("project/api/.venv"), "project/api/pyproject.toml", ""), markers: []string{"api/pyproject.toml"}, dependencies: []string{"api/.venv"},
			want:    []string{"project/api: project/api project project/api/.venv" + site, "project: project project/api"},
			finding: "api: Python 3.12, from the environment",
		},
		"folder of environments": {files: venv("project/envs/dev"), dependencies: []string{"envs/dev"}, want: []string{alone, "project/envs/dev" + site}},
		"activated":              {files: venv("env"), env: []string{"VIRTUAL_ENV=$/env"}, want: []string{alone, "env" + site}, finding: "env, from VIRTUAL_ENV"},
		"activated for a neighbour": {
			files: slices.Concat(venv("project/.venv"), venv("project2/.venv")), dependencies: []string{".venv"}, env: []string{"VIRTUAL_ENV=$/project2/.venv"},
			want: []string{alone, "project/.venv" + site},
		},
		"editable install and PYTHONPATH": {
			files: append(venv("env"), "env"+site+"/e.pth", "import os\n\n../../../../lib\n", "lib/l.py", ""), env: []string{"VIRTUAL_ENV=$/env", "PYTHONPATH=tools"},
			want: []string{alone, "project/tools env" + site + " lib"},
		},
		"lib64, and a leftover of another version": {
			files: append(venv("env"), "env/pyvenv.cfg", "version = 3.13.1", "env/lib64/python3.13/site-packages/m.py", ""), env: []string{"VIRTUAL_ENV=$/env"},
			want: []string{alone, "env/lib64/python3.13/site-packages"}, finding: "Python 3.13, from the environment",
		},
		"system packages": {
			files: append(venv("env"), "env/pyvenv.cfg", "home = $/usr/bin\ninclude-system-site-packages = true", "usr"+site+"/m.py", "", "usr/lib/python3/dist-packages/m.py", ""),
			env:   []string{"VIRTUAL_ENV=$/env"}, want: []string{alone, "env" + site + " usr" + site + " usr/lib/python3/dist-packages"},
		},
		"standard library": {
			files: append(venv("env"), "env/pyvenv.cfg", "home = $/usr/bin", "usr/lib/python3.12/os.py", "", "usr"+site+"/m.py", ""),
			env:   []string{"VIRTUAL_ENV=$/env"}, want: []string{alone, "usr/lib/python3.12 env" + site},
		},
		"conda prefix": {
			files:        []string{"project/env/conda-meta/python-dateutil-2.9.json", "", "project/env/conda-meta/python-3.10.4-h1.json", "", "project/env/Lib/site-packages/m.py", ""},
			dependencies: []string{"env"}, env: []string{"CONDA_PREFIX=$/base"},
			want: []string{alone, "project/env/Lib/site-packages"}, finding: "Python 3.10, from the environment",
		},
		"Pipenv": {
			files: slices.Concat(venv("store/a"), venv("store/b"), []string{"store/a/.project", "$/other", "store/b/.project", "$/project", "project/Pipfile", ""}),
			env:   []string{"WORKON_HOME=$/store", "CONDA_PREFIX=$/base"}, want: []string{alone, "store/b" + site}, finding: "from Pipenv",
		},
		"configured": {
			files: append(venv("project/envs/e"), "project/pyproject.toml", "[tool.pyright]\nextraPaths = ['x']\nvenvPath = 'envs'\nvenv = 'e'\npythonVersion = '3.9'"),
			want:  []string{"project: project project/x", "project/envs/e" + site}, finding: "Python 3.9, from pyproject.toml",
		},
		"extended in a circle": {
			files: []string{"project/pyrightconfig.json", `{"extends": "cfg/base.json"} // note`, "project/cfg/base.json", `{"extraPaths": ["x"], "extends": "../pyrightconfig.json"}`},
			want:  []string{"project: project project/cfg/x"}, finding: "pyrightconfig.json extends cfg/base.json",
		},
		"configured above the root": {
			files: []string{".git/HEAD", "", "pyrightconfig.json", `{"extraPaths": ["x"]}`},
			want:  []string{"project: project x"}, finding: "rules and paths from ../pyrightconfig.json",
		},
		"execution environments": {
			files: []string{"project/pyrightconfig.json", `{"executionEnvironments": [{"root": "web", "extraPaths": ["x"]}, {"root": 1}, 2]}`},
			want:  []string{"project/web: project/x project project/web", "project: project project/web"},
		},
		"broken settings": {files: []string{"project/pyrightconfig.json", `{"extends": "gone.json"}`}, want: []string{alone}, finding: "cannot be used: gone.json"},
		"pinned version":  {files: []string{"project/.python-version", "3.13.2\n"}, want: []string{alone}, finding: "Python 3.13, from .python-version"},
		"modules named like project files": {
			files:   []string{"project/a/setup.py", "def setup(): ...", "project/b/__init__.py", "", "project/b/manage.py", "", "project/c/setup.py", "import setuptools"},
			markers: []string{"a/setup.py", "b/manage.py", "c/setup.py"}, want: []string{"project/c: project/c project", "project: project project/c"},
		},
		"sibling that hides the standard library": {
			files: []string{"project/bot/logging.py", ""}, markers: []string{"bot/requirements.txt"},
			want: []string{"project/bot: project/bot project", alone}, finding: "would hide the module logging",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			for pair := range slices.Chunk(c.files, 2) {
				m.write(pair[0], strings.ReplaceAll(pair[1], "$", m.dir))
			}
			for _, variable := range c.env {
				m.project.Env = append(m.project.Env, strings.ReplaceAll(variable, "$", m.dir))
			}
			m.project.Markers, m.project.Dependencies = c.markers, c.dependencies
			if got, findings := m.pyrightView(); !slices.Equal(got, c.want) || !strings.Contains(findings, c.finding) {
				t.Errorf("got %q, want %q; want %q in\n%s", got, c.want, c.finding, findings)
			}
		})
	}
}

func TestPoetryEnvironment(t *testing.T) {
	// Poetry itself gave this hash.
	if got := poetryHash("/tmp/shop"); got != "T_7nVeKv" && runtime.GOOS != "windows" {
		t.Errorf("the hash is %s", got)
	}
	m := newMachine(t, "project/poetry.lock", "", "settings/config.toml", "[virtualenvs]\npath = '{cache-dir}/envs'")
	m.project.Env = append(m.project.Env, "POETRY_CACHE_DIR="+m.abs("poetry"), "POETRY_CONFIG_DIR="+m.abs("settings"))
	name := "shop-" + poetryHash(m.project.Root)
	for _, dir := range []string{name + "-py3.9", name + "-py3.12", "shop-AAAAAAAA-py3.13"} {
		m.write(venv("poetry/envs/" + dir)...)
	}
	want := func(version string) {
		t.Helper()
		if _, findings := m.pyrightView(); !strings.Contains(findings, name+"-py"+version+", from Poetry") {
			t.Errorf("want Python %s in\n%s", version, findings)
		}
	}
	want("3.12")
	m.write("poetry/envs/envs.toml", "["+name+"]\nminor = '3.9'")
	want("3.9")

	// A copy has the original's environment, in which the project itself is the copy.
	m.write("copy/poetry.lock", "", "project/lib/l.py", "", "poetry/envs/"+name+"-py3.9"+site+"/shop.pth", m.abs("project/lib"))
	m.project.Root, m.project.CopyOf = m.abs("copy"), m.project.Root
	if paths, _ := m.pyrightView(); !strings.HasSuffix(paths[len(paths)-1], site+" copy/lib") {
		t.Errorf("the copy imports from %q", paths)
	}
}

func TestEveryLinkToTheInterpreterIsStamped(t *testing.T) {
	m := newMachine(t, "bin/other", "", "real/python3.12", "")
	if os.Symlink("../alternative", m.abs("bin/python3")) != nil || runtime.GOOS == "windows" {
		t.Skip("needs links to programs")
	}
	m.must(os.Symlink("real/python3.12", m.abs("alternative")))
	launch, err := Named("pyright").Launch(Executable{}, m.project)
	m.must(err)
	for _, name := range []string{"bin/python3", "alternative", "real/python3.12"} {
		if !slices.Contains(launch.Stamps, m.abs(name)) {
			t.Errorf("%s is not among %q", name, launch.Stamps)
		}
	}
}

func TestRelativeSpec(t *testing.T) {
	for _, c := range []struct {
		folder, target string
		windows        bool
		want           string
	}{
		{"/home/a/.cache/x", "/home/a/shop", false, "../../shop"},
		{"/cache", "/", false, ".."},
		{"/Home/cache", "/home/shop/**/.*", false, "../../home/shop/**/.*"},
		{"C:/Users/a/cache", "c:/users/A/shop", true, "../shop"},
		{"C:/cache", "C:/", true, ".."},
		{"C:/cache", "D:/shop", true, ""},
		{"C:/cache", "//wsl$/Ubuntu/shop", true, ""},
		{"//host/one/cache", "C:/shop", true, ""},
		{"//host/one/cache", "//host/two/shop", true, ""},
		{"//host/one/cache", "//HOST/one/shop", true, "../shop"},
	} {
		if got, ok := relativeSpec(c.folder, c.target, c.windows); got != c.want || ok != (c.want != "") {
			t.Errorf("%+v: got %q, %v", c, got, ok)
		}
	}
}

func TestMatchesSpec(t *testing.T) {
	for _, c := range []struct {
		pattern, file string
		want          bool
	}{
		{"/p/src", "/p/src/a/b.py", true},
		{"/p/src", "/p/src2/b.py", false},
		{"/p/src/b.py/c", "/p/src/b.py", false},
		{"/p/**/gen", "/p/gen/b.py", true},
		{"/p/**/*_pb?.py", "/p/a/b/c_pb2.py", true},
		{"/p/*.py", "/p/a/b.py", false},
		{"/.p/**/.*", "/.p/a/b.py", false},
		{"/p/[id]", "/p/[id]/b.py", true},
	} {
		if got := matchesSpec(c.pattern, c.file); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
