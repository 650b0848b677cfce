package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const mainPackage = "./cmd/lspbridge"

// A build compiles lspbridge for one target. It uses cgo, which the parsers
// need, with Zig as the C compiler and linker.
type build struct {
	target  target
	version string
	// source is the module's folder.
	source string
	// zig is the compiler's absolute path.
	zig string
	// stubs is an absolute path at which to create a folder of macOS library stubs.
	stubs string
}

// run writes the program to the file binary, and checks it.
func (b build) run(ctx context.Context, binary string) error {
	if b.target.os == "darwin" {
		files, err := b.standardFiles(ctx)
		if err != nil {
			return err
		}
		if err := writeStubs(b.stubs, files); err != nil {
			return err
		}
	}
	// Go's own build ID covers the paths of Zig and of the stubs, so it would
	// differ between runs. Nor will a constant do: the daemon tells builds apart
	// by it. So link twice, and give the second binary the hash of the first.
	if err := b.compile(ctx, binary, "draft"); err != nil {
		return err
	}
	draft, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	buildID := fmt.Sprintf("%x", sha256.Sum256(draft))
	if err := b.compile(ctx, binary, buildID); err != nil {
		return err
	}
	return verify(binary, b.target)
}

func (b build) compile(ctx context.Context, binary, buildID string) error {
	ldflags, err := b.linkerFlags(buildID)
	if err != nil {
		return err
	}
	args := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags", ldflags, "-o", binary}
	if b.target.os == "linux" {
		// Look up hosts and users in Go, as a build without cgo does, and not through musl.
		args = append(args, "-tags", "netgo,osusergo")
	}
	_, err = b.runGo(ctx, append(args, mainPackage)...)
	return err
}

// standardFiles lists the files of Go's standard library that go into the program.
func (b build) standardFiles(ctx context.Context) ([]string, error) {
	const template = `{{if .Standard}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	listing, err := b.runGo(ctx, "list", "-deps", "-buildvcs=false", "-f", template, mainPackage)
	if err != nil {
		return nil, err
	}
	var files []string
	for line := range strings.Lines(listing) {
		files = append(files, filepath.Clean(strings.TrimSuffix(line, "\n")))
	}
	return files, nil
}

func (b build) runGo(ctx context.Context, args ...string) (string, error) {
	env, err := b.environment()
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = b.source
	cmd.Env = append(os.Environ(), env...)
	return output(cmd)
}

// environment returns the variables that override the user's. It sets the C
// flags too, since the user's would change the checksums.
func (b build) environment() ([]string, error) {
	compiler, err := joinArgs(b.zig, "cc", "-target", b.target.triple)
	if err != nil {
		return nil, err
	}
	return []string{
		"GOOS=" + b.target.os,
		"GOARCH=" + b.target.arch,
		"CGO_ENABLED=1",
		"CC=" + compiler,
		"CGO_CPPFLAGS=",
		// Without -O2, Zig makes a debug build with run-time checks.
		"CGO_CFLAGS=-O2",
		"CGO_LDFLAGS=-O2",
	}, nil
}

// linkerFlags returns the value of go build's -ldflags.
func (b build) linkerFlags(buildID string) (string, error) {
	// Go does not pass its own -s on to every external linker.
	external := []string{"-s"}
	switch b.target.os {
	case "linux":
		external = append(external, "-static")
	case "darwin":
		external = append(external, "-L"+b.stubs, "-F"+b.stubs)
	}
	extldflags, err := joinArgs(external...)
	if err != nil {
		return "", err
	}
	return joinArgs("-s", "-w", "-X", "main.version="+b.version, "-buildid", buildID, "-extldflags", extldflags)
}

// joinArgs makes one string that the go command splits into args again, as it
// does with CC and -ldflags. No shell is involved: Go splits at white space,
// and knows both kinds of quotes but no escapes.
func joinArgs(args ...string) (string, error) {
	var quoted []string
	for _, arg := range args {
		switch {
		case !strings.ContainsAny(arg, " \t\r\n'\""):
			quoted = append(quoted, arg)
		case !strings.Contains(arg, "'"):
			quoted = append(quoted, "'"+arg+"'")
		case !strings.Contains(arg, `"`):
			quoted = append(quoted, `"`+arg+`"`)
		default:
			return "", fmt.Errorf("the go command cannot be given %s; keep Zig and temporary files in folders with no quotes in their names", arg)
		}
	}
	return strings.Join(quoted, " "), nil
}
