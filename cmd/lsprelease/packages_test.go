package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/internal/testbuild"
)

func TestPackageVersion(t *testing.T) {
	for version, want := range map[string]string{
		"v1.2.3":                 "1.2.3",
		"1.2.3":                  "1.2.3",
		"v1.2.3-4-gABC123-dirty": "1.2.3+4.gabc123.dirty",
		"v1.2.3+build_7":         "1.2.3+build.7",
		"v1.2.3-rc.1-4-gabc":     "1.2.3-rc.1+4.gabc",
		"c0a0094":                "0.0.0+c0a0094",
		"v1.2":                   "0.0.0+v1.2",
		"v01.2.3":                "0.0.0+v01.2.3",
	} {
		if got := packageVersion(version); got != want {
			t.Errorf("%s gives %s, want %s", version, got, want)
		}
	}
}

// The program is built with this machine's C compiler, since a build with Zig takes minutes.
func TestPackagesInstallAndAnswerWithNoToolchain(t *testing.T) {
	if testing.Short() {
		t.Skip("needs npm, pip and a language server")
	}
	dist := t.TempDir()
	must(t, testbuild.Programs(dist, "lspbridge"))
	binary, err := os.ReadFile(filepath.Join(dist, "lspbridge"))
	must(t, err)
	targets, err := selectTargets([]string{runtime.GOOS + "/" + runtime.GOARCH})
	must(t, err)
	artifacts, err := contents{target: targets[0], version: "v1.2.3-rc.1-4-gabc", program: member{"lspbridge", 0o755, binary}}.artifacts()
	must(t, err)
	for _, a := range artifacts {
		must(t, os.WriteFile(filepath.Join(dist, a.name), a.data, 0o600))
	}

	onlyRuntimes := t.TempDir()
	for _, name := range []string{"node", "npm", "sh"} {
		program, err := exec.LookPath(name)
		must(t, err)
		must(t, os.Symlink(program, filepath.Join(onlyRuntimes, name)))
	}
	// The python3 on PATH may be a script that needs other programs.
	must(t, os.Symlink(strings.TrimSpace(run(t, "python3", "-c", "import sys; print(sys.executable)")), filepath.Join(onlyRuntimes, "python3")))
	t.Setenv("PATH", onlyRuntimes)

	for name, install := range map[string]func() string{
		"npm": func() string {
			run(t, "npm", "install", "--offline", "--global", "--prefix", "tools", filepath.Join(dist, artifacts[1].name))
			return "tools/bin/lspbridge"
		},
		"pip": func() string {
			run(t, "python3", "-m", "venv", "tools")
			run(t, "tools/bin/pip", "install", "--no-index", filepath.Join(dist, artifacts[2].name))
			return "tools/bin/lspbridge"
		},
	} {
		t.Chdir(t.TempDir())
		program := install()
		must(t, os.Mkdir("project", 0o700))
		must(t, os.WriteFile("project/a.py", []byte("def greet(): pass\n\ngreet()\n"), 0o600))
		got := run(t, program, "refs", "greet", "--root", "project", "--no-daemon")
		if !strings.Contains(got, ", complete\n") || !strings.Contains(got, "a.py:3: greet()") {
			t.Errorf("installed with %s, it answers:\n%s", name, got)
		}
	}
}
