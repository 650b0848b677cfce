package profile

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
)

// Executable is a server on this machine.
type Executable struct {
	// Command is an absolute program path and its arguments.
	Command []string
	// Version is "" when it cannot be told without running the program.
	Version string
	// TSServer is the tsserver.js that typescript-language-server must use.
	TSServer string
	// Replaceable means that it comes from PATH, and that there is a pinned version too.
	Replaceable bool
	// PassedOver names the program on PATH that was not taken, and why, or is "".
	PassedOver string
}

// LocateOptions control installation.
type LocateOptions struct {
	// NoInstall returns a [*MissingError] in place of installing.
	NoInstall bool
	// Progress, if set, is told when an installation starts.
	Progress func(message string)
	// Failure, if set, returns how a program on PATH failed before, or nil. The
	// pinned version is then taken in its place.
	Failure func(program string) error
}

// MissingError says that a server is not on this machine, and how to get it.
type MissingError struct {
	Server, Fix string
	// Installable reports that [Locate] would install it if allowed.
	Installable bool
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("%s is not installed; %s", e.Server, e.Fix)
}

// Locate returns a suitable server from PATH, else the pinned version from the
// cache, installing it there if need be. It never picks a program that lies
// inside the project.
func Locate(ctx context.Context, p *Profile, project Project, opts LocateOptions) (Executable, error) {
	project = project.withDefaults()
	if p.pinned != nil && p.pinned.runtime != "" && project.LookPath(p.pinned.runtime) == "" {
		return Executable{}, &MissingError{Server: p.Name, Fix: "it needs " + p.pinned.runtime + " on PATH"}
	}
	if p.find != nil {
		return p.find(p, project)
	}
	onPath := project.LookPath(p.Command[0])
	exe, suits := p.try(onPath)
	if p.pinned == nil && suits {
		return exe, nil
	}
	if p.pinned == nil {
		return Executable{}, &MissingError{Server: p.Name, Fix: cmp.Or(p.InstallHint, "put "+p.Command[0]+" on PATH")}
	}
	var failure error
	if suits && opts.Failure != nil {
		failure = opts.Failure(exe.Command[0])
	}
	if suits && failure == nil {
		exe.Replaceable = true
		return exe, nil
	}
	pinned, err := p.locatePinned(ctx, project, opts)
	if failure != nil {
		pinned.PassedOver = fmt.Sprintf("%s, which failed: %v", onPath, failure)
	} else if onPath != "" {
		pinned.PassedOver = fmt.Sprintf("%s, whose version (%s) does not suit", onPath, cmp.Or(exe.Version, "unknown"))
	}
	return pinned, err
}

func (p *Profile) locatePinned(ctx context.Context, project Project, opts LocateOptions) (Executable, error) {
	dir := filepath.Join(project.CacheDir, "servers", cmp.Or(p.pinned.name, p.Name)+"-"+p.pinned.version)
	program := filepath.Join(dir, filepath.FromSlash(p.pinned.binDir()), p.Command[0])
	if exe, ok := p.try(project.LookPath(program)); ok {
		return exe, nil
	}
	if opts.NoInstall {
		return Executable{}, &MissingError{Server: p.Name, Fix: "run: " + p.pinned.commandLine(dir), Installable: true}
	}
	if opts.Progress != nil {
		opts.Progress(fmt.Sprintf("installing %s %s into %s", p.Name, p.pinned.version, dir))
	}
	installed := func() bool { _, ok := p.try(project.LookPath(program)); return ok }
	if err := p.pinned.install(ctx, dir, project, installed); err != nil {
		return Executable{}, fmt.Errorf("installing %s failed: %w; to try by hand, run: %s", p.Name, err, p.pinned.commandLine(dir))
	}
	if exe, ok := p.try(project.LookPath(program)); ok {
		return exe, nil
	}
	return Executable{}, fmt.Errorf("%s was installed into %s but has no program for this platform", p.Name, dir)
}

func (p *Profile) try(program string) (Executable, bool) {
	if program == "" {
		return Executable{}, false
	}
	exe := Executable{Command: slices.Concat([]string{program}, p.Command[1:])}
	ok := p.inspect == nil || p.inspect(&exe)
	return exe, ok
}

// LookPath finds a program on the project's PATH, or returns "".
func (p Project) LookPath(name string) string { return p.LookPaths([]string{name})[0] }

// LookPaths is LookPath for several programs at once.
func (p Project) LookPaths(names []string) []string {
	path := filepath.SplitList(p.withDefaults().Getenv("PATH"))
	found := make([]string, len(names))
	for i, name := range names {
		dirs := path
		if filepath.IsAbs(name) {
			dirs = []string{""}
		}
		for _, dir := range dirs {
			if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil && (dir == "" || !p.holds(program)) {
				found[i] = program
				break
			}
		}
	}
	return found
}
