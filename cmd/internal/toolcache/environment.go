package toolcache

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// NodeModules installs npm packages together, without their install scripts,
// and returns their node_modules folder. Each is written as name@version.
func NodeModules(ctx context.Context, packages []string) (string, error) {
	dir, err := environmentDir("npm", packages)
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "node_modules"), Fill(ctx, dir, func() error {
		install := []string{"npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund"}
		_, err := Run(ctx, dir, nil, slices.Concat(install, packages)...)
		return err
	})
}

// VirtualEnv installs PyPI packages into one virtual environment, and returns
// its folder. Each is written as name==version.
func VirtualEnv(ctx context.Context, packages []string) (string, error) {
	dir, err := environmentDir("pypi", packages)
	if err != nil {
		return "", err
	}
	return dir, Fill(ctx, dir, func() error {
		if _, err := Run(ctx, dir, nil, Python(), "-m", "venv", dir); err != nil {
			return err
		}
		install := []string{PythonOf(dir), "-m", "pip", "install", "--quiet"}
		_, err := Run(ctx, dir, nil, slices.Concat(install, packages)...)
		return err
	})
}

// PythonOf returns the interpreter of a virtual environment.
func PythonOf(virtualEnv string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(virtualEnv, "Scripts", "python")
	}
	return filepath.Join(virtualEnv, "bin", "python")
}

// environmentDir names a folder after its packages, so that a new pin gets a new folder.
func environmentDir(registry string, packages []string) (string, error) {
	sum := sha256.Sum256([]byte(strings.Join(packages, " ")))
	return Dir("bench-tools", fmt.Sprintf("%s-%x", registry, sum[:6]))
}
