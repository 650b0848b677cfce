//go:build unix

package profile

import (
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
)

const cachedGopls = "cache/servers/gopls-0.23.0"

func (m *machine) wantProgram(server, want string) Executable {
	m.Helper()
	exe, err := Locate(m.Context(), Named(server), m.project, LocateOptions{NoInstall: true})
	if m.must(err); exe.Command[0] != m.abs(want) {
		m.Errorf("got %q, want %s", exe.Command, want)
	}
	return exe
}

func (m *machine) wantFix(server, want string) {
	m.Helper()
	_, err := Locate(m.Context(), Named(server), m.project, LocateOptions{NoInstall: true})
	if missing, ok := errors.AsType[*MissingError](err); !ok || missing.Fix != want {
		m.Errorf("got %v, want the fix %q", err, want)
	}
}

func TestLocatePrefersPathToCache(t *testing.T) {
	m := newMachine(t, "bin/go", "", cachedGopls+"/gopls", "")
	m.wantProgram("gopls", cachedGopls+"/gopls")
	m.write("bin/gopls", "")
	m.wantProgram("gopls", "bin/gopls")
}

func TestLocateNeverPicksAProgramOfTheProject(t *testing.T) {
	m := newMachine(t, "bin/go", "", "project/bin/gopls", "", "last/gopls", "")
	m.must(errors.Join(os.Symlink("project/bin", m.abs("alias")), os.Symlink("../project/bin/gopls", m.abs("bin/gopls"))))
	t.Chdir(m.abs("project/bin"))
	m.project.Env = []string{"PATH=.::" + m.abs("project/bin") + ":" + m.abs("alias") + ":" + m.abs("bin") + ":" + m.abs("last")}
	launch, err := Named("gopls").Launch(m.wantProgram("gopls", "last/gopls"), m.project)
	m.must(err)
	if got := (Project{Env: launch.Env}).Getenv("PATH"); got != m.abs("bin")+":"+m.abs("last") {
		t.Errorf("the server's PATH is %s", got)
	}
}

func TestNoInstallGivesTheCommand(t *testing.T) {
	m := newMachine(t, "bin/go", "")
	m.wantFix("gopls", "run: GOBIN='"+m.abs(cachedGopls)+"' go install golang.org/x/tools/gopls@v0.23.0")
	m.wantFix("pyright", "it needs node on PATH")
	m.write("bin/node", "")
	m.wantFix("pyright", "run: npm install --ignore-scripts --no-audit --no-fund --prefix '"+m.abs("cache/servers/pyright-1.1.414")+"' pyright@1.1.414")
	m.wantFix("ty", "run: pip install ty")
	if exists(m.project.CacheDir) {
		t.Error("the cache was written to")
	}
}

func TestTypeScriptOnPath(t *testing.T) {
	const pkg = "lib/node_modules/typescript"
	m := newMachine(t, "bin/node", "", "bin/typescript-language-server", "", pkg+"/bin/tsc", "", pkg+"/package.json", `{"version": "7.1.2"}`)
	m.must(os.Symlink("../"+pkg+"/bin/tsc", m.abs("bin/tsc")))
	if exe := m.wantProgram(TypeScriptFor(m.project), "bin/tsc"); exe.Version != "7.1.2" {
		t.Errorf("version %q", exe.Version)
	}
	m.write(pkg+"/package.json", `{"version": "5.9.3"}`)
	for _, unsuitable := range []string{"native", "tsserver"} {
		_, err := Locate(t.Context(), Named(unsuitable), m.project, LocateOptions{NoInstall: true})
		if missing, ok := errors.AsType[*MissingError](err); !ok || !missing.Installable {
			t.Errorf("%s: got %v", unsuitable, err)
		}
	}
}

func TestInstallIsWholeAndHappensOnce(t *testing.T) {
	const installer = "#!/bin/sh\nPATH=/bin:/usr/bin\ntouch gopls; chmod +x gopls\n"
	m := newMachine(t, "bin/go", installer+"echo no network; exit 1")
	if _, err := Locate(t.Context(), Named("gopls"), m.project, LocateOptions{}); err == nil || !strings.Contains(err.Error(), "no network") || exists(m.abs(cachedGopls)) {
		t.Errorf("a failed installation: %v", err)
	}
	m.write("bin/go", installer+`echo "$@" >> ../../runs`)
	errs := make([]error, 3)
	var racers sync.WaitGroup
	for i := range errs {
		racers.Go(func() { _, errs[i] = Locate(t.Context(), Named("gopls"), m.project, LocateOptions{}) })
	}
	racers.Wait()
	m.must(errors.Join(errs...))
	m.wantProgram("gopls", cachedGopls+"/gopls")
	if runs, _ := os.ReadFile(m.abs("cache/runs")); string(runs) != "install golang.org/x/tools/gopls@v0.23.0\n" {
		t.Errorf("the installer ran as %q", runs)
	}
}

func TestOldPyrightIsPassedOver(t *testing.T) {
	const pinned = "cache/servers/pyright-1.1.414/node_modules/.bin/pyright-langserver"
	for installer, record := range map[string]func(version string) []string{
		"npm": func(v string) []string {
			return []string{"node_modules/pyright/package.json", `{"version": "` + v + `"}`}
		},
		"pip": func(v string) []string { return []string{site + "/pyright-" + v + ".dist-info/RECORD", ""} },
	} {
		for version, want := range map[string]string{"1.1.408": pinned, "1.1.409": "bin/pyright-langserver", "1.2.0": "bin/pyright-langserver"} {
			m := newMachine(t, append(record(version), "bin/node", "", "bin/pyright-langserver", "", pinned, "")...)
			m.write("cache/servers/pyright-1.1.414/node_modules/pyright/package.json", `{"version": "1.1.414"}`)
			if exe := m.wantProgram("pyright", want); strings.Contains(exe.PassedOver, version) != (want == pinned) || exe.Replaceable == (want == pinned) {
				t.Errorf("%s from %s: %+v", version, installer, exe)
			}
		}
	}
}
