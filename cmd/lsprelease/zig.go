package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// zigVersion is pinned because another compiler would give other checksums.
const zigVersion = "0.17.1"

// findZig returns the absolute path of a Zig of the pinned version. It tries the
// preferred one, if any, then the one on PATH, then the one in the user's
// cache, which it installs if need be.
func findZig(ctx context.Context, preferred string, notes io.Writer) (string, error) {
	if preferred != "" {
		zig, err := checkZig(ctx, preferred)
		if err == nil {
			return zig, nil
		}
		fmt.Fprintln(notes, "lsprelease: ignoring --zig:", format.Escape(err.Error()))
	}
	if zig, err := checkZig(ctx, "zig"); err == nil {
		return zig, nil
	}
	dir := filepath.Join(profile.CacheDir(), "release-tools", "ziglang-"+zigVersion)
	cached := filepath.Join(dir, "zig")
	if zig, err := checkZig(ctx, cached); err == nil {
		return zig, nil
	}
	// After an interrupt every check fails, which says nothing about the cache.
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	fmt.Fprintln(notes, "lsprelease: installing Zig", zigVersion, "into", format.Escape(dir))
	if err := installZig(ctx, dir); err != nil {
		return "", fmt.Errorf("installing Zig: %w; install Python 3 with its venv module, or give Zig %s with --zig", err, zigVersion)
	}
	return checkZig(ctx, cached)
}

// checkZig returns the absolute path of a command, if it is the pinned Zig.
func checkZig(ctx context.Context, name string) (string, error) {
	zig, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	version, err := output(exec.CommandContext(ctx, zig, "version"))
	if err != nil {
		return "", err
	}
	if version != zigVersion {
		return "", fmt.Errorf("%s is version %q, and releases need %s", zig, version, zigVersion)
	}
	return filepath.Abs(zig)
}

// installZig replaces dir with the contents of ziglang, the Python package in
// which Zig's makers publish it. The folder is filled elsewhere and then
// renamed, so an interrupted run leaves no half of an installation.
func installZig(ctx context.Context, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o750); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(filepath.Dir(dir), "installing")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)

	// The virtual environment is there only for its pip, which a system's Python may lack.
	venv := filepath.Join(stage, "venv")
	systemPython, venvPython := "python3", filepath.Join(venv, "bin", "python")
	if runtime.GOOS == "windows" {
		systemPython, venvPython = "python", filepath.Join(venv, "Scripts", "python")
	}
	if _, err := output(exec.CommandContext(ctx, systemPython, "-m", "venv", venv)); err != nil {
		return err
	}
	packages := filepath.Join(stage, "packages")
	install := exec.CommandContext(ctx, venvPython, "-m", "pip", "install", "--target", packages,
		"--quiet", "--disable-pip-version-check", "--no-compile", "--no-deps", "--only-binary", ":all:",
		"ziglang=="+zigVersion)
	if _, err := output(install); err != nil {
		return err
	}

	// Another run may have installed it meanwhile, and be using it now.
	if _, err := checkZig(ctx, filepath.Join(dir, "zig")); err == nil {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(filepath.Join(packages, "ziglang"), dir)
}
