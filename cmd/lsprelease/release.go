package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/format"
)

type target struct{ os, arch string }

func (t target) matches(name string) bool {
	return name == t.os || name == t.arch || name == t.os+"/"+t.arch
}

var allTargets = []target{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

func selectTargets(names []string) ([]target, error) {
	for _, name := range names {
		if !slices.ContainsFunc(allTargets, func(t target) bool { return t.matches(name) }) {
			return nil, fmt.Errorf("there is no target %q; give linux, darwin or windows, amd64 or arm64, or both as linux/amd64", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(allTargets), func(t target) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, t.matches)
	}), nil
}

// A version becomes part of file names and of the linker's flags.
var validVersion = regexp.MustCompile(`^\w[\w.+-]*$`)

type release struct {
	version, out string
	targets      []string
	// source is the module's folder.
	source string
}

func (r *release) run(ctx context.Context, progress io.Writer) error {
	targets, err := selectTargets(r.targets)
	if err != nil {
		return err
	}
	if r.source, err = output(exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}")); err != nil || r.source == "" {
		return errors.Join(errors.New("run lsprelease in a checkout of lspbridge"), err)
	}
	if r.version == "" {
		if r.version, err = output(exec.CommandContext(ctx, "git", "-C", r.source, "describe", "--tags", "--always", "--dirty")); err != nil {
			return fmt.Errorf("%w; give --version", err)
		}
	}
	if !validVersion.MatchString(r.version) {
		return fmt.Errorf("the version %q may hold only letters, digits and . + - _; give another with --version", r.version)
	}
	if err := os.MkdirAll(r.out, 0o777); err != nil {
		return err
	}
	write := func(name string, data []byte) error {
		name = filepath.Join(r.out, name)
		fmt.Fprintln(progress, format.Escape(name))
		return os.WriteFile(name, data, 0o666)
	}
	var checksums []byte
	for _, t := range targets {
		name, data, err := r.archive(ctx, t)
		if err == nil {
			err = write(name, data)
		}
		if err != nil {
			return fmt.Errorf("%s/%s: %w", t.os, t.arch, err)
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return write("SHA256SUMS", checksums)
}

// archive builds one target, and packs it with the documentation in one folder.
func (r *release) archive(ctx context.Context, t target) (name string, data []byte, err error) {
	stage, err := os.MkdirTemp("", "lsprelease")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	program, extension, pack := "lspbridge", ".tar.gz", packTar
	if t.os == "windows" {
		program, extension, pack = "lspbridge.exe", ".zip", packZip
	}
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags", "-s -w -X main.version="+r.version, "-o", filepath.Join(stage, program), "./cmd/lspbridge")
	build.Dir, build.Env = r.source, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch)
	if _, err := output(build); err != nil {
		return "", nil, err
	}
	folder := strings.Join([]string{"lspbridge", r.version, t.os, t.arch}, "_")
	members, err := readMembers(stage, folder, 0o755, program)
	if err != nil {
		return "", nil, err
	}
	docs, err := readMembers(r.source, folder, 0o644, "README.md", "LICENSE*", "docs/*.*")
	if err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	err = pack(&packed, append(members, docs...))
	return folder + extension, packed.Bytes(), err
}

func output(cmd *exec.Cmd) (string, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd.Args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
