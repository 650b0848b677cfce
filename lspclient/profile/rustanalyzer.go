package profile

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

// rustAnalyzer runs neither build scripts nor procedural macros.
func rustAnalyzer() *Profile { return rustAnalyzerWith("rust-analyzer", false) }

// rustAnalyzerWithMacros runs both, and so must first build a project's dependencies.
func rustAnalyzerWithMacros() *Profile { return rustAnalyzerWith("rust-analyzer-macros", true) }

func rustAnalyzerWith(name string, builds bool) *Profile {
	return &Profile{
		Name:        name,
		Language:    "rust",
		Extensions:  map[string]string{".rs": "rust"},
		RootMarkers: []string{"Cargo.toml", "rust-project.json", "rust-toolchain.toml"},
		Command:     []string{"rust-analyzer"},
		InstallHint: "run: rustup component add rust-analyzer rust-src",
		// It runs cargo, which obeys .cargo/config.toml and rust-toolchain.toml.
		RunsProjectCode:   true,
		ReportsStatus:     true,
		NeedsOpenFiles:    true,
		PartialReferences: true,
		ChecksInPlace:     true,
		OnChange:          NudgeByOpening,
		DiagnosticsNote:   "rust-analyzer finds only some of the compiler's errors; cargo check finds all",
		find:              findRustAnalyzer,
		configure:         func(l *Launch, p Project) error { return configureRustAnalyzer(l, p, builds) },
	}
}

// findRustAnalyzer tries each program on PATH, since rustup has one that fails unless its
// component is installed. It runs them outside the project, whose toolchain file could name another.
func findRustAnalyzer(p *Profile, project Project) (Executable, error) {
	for _, dir := range unique(filepath.SplitList(project.Getenv("PATH"))) {
		program := project.LookPath(filepath.Join(dir, p.Command[0]))
		if program == "" || project.holds(program) {
			continue
		}
		if words := strings.Fields(project.output(program, "--version")); len(words) > 1 {
			if project.LookPath("cargo") == "" {
				return Executable{}, &MissingError{Server: "cargo", Fix: p.Name + " needs it on PATH"}
			}
			return Executable{Command: []string{program}, Version: words[1]}, nil
		}
	}
	return Executable{}, &MissingError{Server: p.Command[0], Fix: p.InstallHint}
}

// output runs a program outside the project. It returns "" if that fails.
func (p Project) output(program string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = filepath.Dir(program), p.Env
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// mostCargoProjects bounds memory, since each loads its dependencies for itself.
const mostCargoProjects = 8

func configureRustAnalyzer(l *Launch, p Project, builds bool) error {
	cargo := map[string]any{
		"buildScripts": map[string]any{"enable": builds},
		// Code under a feature that is off would not be resolved.
		"features": "all",
		// By default it sets miri too, which hides code that every ordinary build has.
		"cfgs": []string{"debug_assertions"},
	}
	if !leavesLockFile(l.Version) {
		cargo["extraArgs"] = []string{"--locked"}
	}
	settings := map[string]any{
		"cargo":        cargo,
		"procMacro":    map[string]any{"enable": builds},
		"cachePriming": map[string]any{"enable": false},
		"checkOnSave":  false,
		// A name that does not resolve is among the experimental errors.
		"diagnostics": map[string]any{"experimental": map[string]any{"enable": true}},
	}
	projects := p.cargoProjects()
	if len(projects) > mostCargoProjects {
		l.Caveat = fmt.Sprintf("only %d of %d Cargo workspaces are loaded, so nothing is resolved in %s and those after it; ignore some, or choose a folder as the root",
			mostCargoProjects, len(projects), p.show(projects[mostCargoProjects]))
		projects = projects[:mostCargoProjects]
	}
	if len(projects) > 0 {
		settings["linkedProjects"] = projects
		l.Findings = append(l.Findings, fmt.Sprintf("%d Cargo projects, with all features, for this machine's platform", len(projects)))
	}
	l.InitializationOptions, l.Settings = settings, map[string]any{"rust-analyzer": settings}
	target := filepath.Join(p.CacheDir, "cargo-target", fmt.Sprintf("%.8x", sha256.Sum256([]byte(cmp.Or(p.CopyOf, p.Root)))))
	l.Env = append(l.Env, "CARGO_TARGET_DIR="+target)
	// A distribution installs the standard library's source beside its own rust-analyzer,
	// where another rustc does not look.
	library := filepath.Join(filepath.Dir(filepath.Dir(realPath(l.Command[0]))), "lib", "rustlib", "src", "rust", "library")
	if p.Getenv("RUST_SRC_PATH") == "" && exists(library) {
		l.Env = append(l.Env, "RUST_SRC_PATH="+library)
	}
	return nil
}

// leavesLockFile reports whether a version has cargo work on a copy of Cargo.lock. An older
// one would write that file. Releases that do not come with Rust are numbered 0.3.N.
func leavesLockFile(version string) bool {
	var major, minor, patch int
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch) // An unknown version counts as old.
	return major == 1 && minor >= 90 || major == 0 && patch >= 2600
}

// cargoProjects returns the outermost manifests, and those below them that begin a workspace
// of their own. By itself the server looks no deeper than the root's own folders.
func (p Project) cargoProjects() []string {
	var projects []string
	for _, marker := range p.markersFromTop() {
		manifest := p.abs(marker)
		isBelow := func(outer string) bool { return isWithin(filepath.Dir(outer), manifest) }
		switch name := path.Base(marker); {
		case name == "rust-toolchain.toml":
		case !slices.ContainsFunc(projects, isBelow), name == "Cargo.toml" && beginsWorkspace(manifest):
			projects = append(projects, manifest)
		}
	}
	return projects
}

func beginsWorkspace(manifest string) bool {
	var content struct{ Workspace any }
	_, err := toml.Decode(readSmall(manifest), &content)
	return err == nil && content.Workspace != nil
}
