// Package toolcache installs pinned npm and PyPI packages into the user's cache.
package toolcache

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Dir returns a path inside lspbridge's cache, which LSPBRIDGE_CACHE_DIR relocates.
func Dir(elem ...string) (string, error) {
	base := os.Getenv("LSPBRIDGE_CACHE_DIR")
	if base == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w; set LSPBRIDGE_CACHE_DIR", err)
		}
		base = filepath.Join(user, "lspbridge")
	}
	return filepath.Abs(filepath.Join(append([]string{base}, elem...)...))
}

// Fill runs fill on an empty dir, unless an earlier call has finished doing so.
// It works in place, with a marker beside dir, because a Python virtual
// environment cannot be renamed.
func Fill(ctx context.Context, dir string, fill func() error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o750); err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for %s: %w", lock.Path(), err)
	}
	defer func() { _ = lock.Unlock() }()

	marker := dir + ".done"
	if exists(marker) && exists(dir) {
		return nil
	}
	for _, stale := range []string{marker, dir} {
		if err := os.RemoveAll(stale); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, 0o750); err != nil {
		return err
	}
	if err := fill(); err != nil {
		return err
	}
	return os.WriteFile(marker, nil, 0o600)
}

// NPM installs a package, without its install scripts, and returns the package's folder.
func NPM(ctx context.Context, name, version string) (string, error) {
	dir, err := Dir("bench-tools", path.Base(name)+"-"+version)
	if err != nil {
		return "", err
	}
	err = Fill(ctx, dir, func() error {
		_, err := Run(ctx, dir, nil, "npm", "install", "--prefix", dir,
			"--ignore-scripts", "--no-audit", "--no-fund", name+"@"+version)
		return err
	})
	return filepath.Join(dir, "node_modules", filepath.FromSlash(name)), err
}

// PyPI installs a package into its own virtual environment and returns the folder of its commands.
func PyPI(ctx context.Context, name, version string) (string, error) {
	dir, err := Dir("bench-tools", name+"-"+version)
	if err != nil {
		return "", err
	}
	bin := filepath.Join(dir, "bin")
	if runtime.GOOS == "windows" {
		bin = filepath.Join(dir, "Scripts")
	}
	return bin, Fill(ctx, dir, func() error {
		if _, err := Run(ctx, dir, nil, Python(), "-m", "venv", dir); err != nil {
			return err
		}
		_, err := Run(ctx, dir, nil, filepath.Join(bin, "python"), "-m", "pip", "install", "--quiet", name+"=="+version)
		return err
	})
}

// Python names the Python 3 interpreter on PATH.
func Python() string {
	if _, err := exec.LookPath("python3"); err == nil && runtime.GOOS != "windows" {
		return "python3"
	}
	return "python"
}

// Run runs a command in dir, with env added to the environment, and returns its
// standard output. An error ends with the last of its standard error.
func Run(ctx context.Context, dir string, env []string, argv ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	// A grandchild that inherits the pipes must not hold up a cancelled run.
	cmd.WaitDelay = 2 * time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		// The cut may fall inside a character.
		last := strings.ToValidUTF8(stderr.String()[max(0, stderr.Len()-600):], "")
		return out, fmt.Errorf("%s: %w: %s", filepath.Base(argv[0]), err, strings.TrimSpace(last))
	}
	return out, nil
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
