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
	"strings"

	"github.com/lspbridge/lspbridge/format"
)

// A version becomes part of file names and of the linker's flags.
var validVersion = regexp.MustCompile(`^\w[\w.+-]*$`)

type release struct {
	version, out string
	targets      []string
	// zig is what --zig names, until run replaces it with the compiler to use.
	zig string
	// source is the module's folder.
	source string
}

// run names each file that it writes on progress, and says anything else on notes.
func (r *release) run(ctx context.Context, progress, notes io.Writer) error {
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
	r.zig, err = findZig(ctx, r.zig, notes)
	if err != nil {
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
			return fmt.Errorf("%s: %w", t, err)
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
	b := build{target: t, version: r.version, source: r.source, zig: r.zig, stubs: filepath.Join(stage, "stubs")}
	if err := b.run(ctx, filepath.Join(stage, program)); err != nil {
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
