package profile

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/lspbridge/lspbridge/lspclient/internal/proc"
)

// pinnedPackage is a server release that can be installed by name.
type pinnedPackage struct {
	name      string // of its folder in the cache; "" means the profile's
	installer string // "go" or "npm"
	runtime   string // a program that the server cannot work without
	version   string
	specs     []string
}

func (p *pinnedPackage) binDir() string {
	if p.installer == "npm" {
		return "node_modules/.bin"
	}
	return "."
}

func (p *pinnedPackage) arguments(dir string) []string {
	if p.installer == "npm" {
		return slices.Concat([]string{"install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", dir}, p.specs)
	}
	return slices.Concat([]string{"install"}, p.specs)
}

// commandLine is for people to paste; it is never run.
func (p *pinnedPackage) commandLine(dir string) string {
	quoted := "'" + strings.ReplaceAll(dir, "'", `'\''`) + "'"
	line := p.installer + " " + strings.Join(p.arguments(quoted), " ")
	switch {
	case p.installer != "go":
		return line
	case runtime.GOOS == "windows":
		return "$env:GOBIN=" + quoted + "; " + line
	}
	return "GOBIN=" + quoted + " " + line
}

// install works in a folder beside dir and renames it, so that dir is either
// whole or absent.
func (p *pinnedPackage) install(ctx context.Context, dir string, project Project, installed func() bool) error {
	installer := project.LookPath(p.installer)
	if installer == "" {
		return fmt.Errorf("%s is not on PATH", p.installer)
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if installed() {
		return nil
	}
	staging := dir + ".partial"
	for _, old := range []string{staging, dir} {
		if err := os.RemoveAll(old); err != nil {
			return err
		}
	}
	if err := os.Mkdir(staging, 0o700); err != nil {
		return err
	}
	// On Windows npm is a batch file, which cannot be given a path with spaces if its own has them.
	cmd := exec.CommandContext(ctx, installer, p.arguments(".")...)
	cmd.Dir = staging
	cmd.Env = append(slices.Clone(project.Env), "GOBIN="+staging, "GOFLAGS=", "GOOS=", "GOARCH=", "GOWORK=off")
	proc.Group(cmd)
	cmd.Cancel = func() error { proc.KillGroup(cmd.Process.Pid); return nil }
	if out, err := proc.CombinedOutput(cmd); err != nil {
		return fmt.Errorf("%w: %s", err, strings.TrimSpace(string(out[max(0, len(out)-400):])))
	}
	return os.Rename(staging, dir)
}
