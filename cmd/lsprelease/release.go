package main

import (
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
		artifacts, err := r.pack(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		for _, a := range artifacts {
			if err := write(a.name, a.data); err != nil {
				return err
			}
			checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(a.data), a.name)
		}
	}
	return write("SHA256SUMS", checksums)
}

// pack builds one target, and returns its archive and its packages.
func (r *release) pack(ctx context.Context, t target) ([]artifact, error) {
	stage, err := os.MkdirTemp("", "lsprelease")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(stage)
	c := contents{target: t, version: r.version, program: member{name: "lspbridge", mode: 0o755}}
	if t.os == "windows" {
		c.program.name += ".exe"
	}
	binary := filepath.Join(stage, c.program.name)
	b := build{target: t, version: r.version, source: r.source, zig: r.zig, stubs: filepath.Join(stage, "stubs")}
	if err := b.run(ctx, binary); err != nil {
		return nil, err
	}
	if c.program.data, err = os.ReadFile(binary); err != nil {
		return nil, err
	}
	if c.docs, err = readDocs(r.source); err != nil {
		return nil, err
	}
	return c.artifacts()
}

func output(cmd *exec.Cmd) (string, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd.Args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
