// Package testbuild builds this module's programs for the tests that run them.
package testbuild

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// Programs builds the named folders of cmd, such as "lspbridge", into dir.
func Programs(dir string, names ...string) error {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("go env GOMOD: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	if err := listSources(root); err != nil {
		return err
	}

	// go test runs packages side by side. Two builds at once would each compile
	// every dependency, whereas the second in turn finds them in the build cache.
	if err := os.MkdirAll(profile.CacheDir(), 0o700); err != nil {
		return err
	}
	turn := flock.New(filepath.Join(profile.CacheDir(), "test-build.lock"))
	if err := turn.Lock(); err != nil {
		return err
	}
	defer turn.Close()

	// Linking is much quicker without debugging information.
	args := []string{"build", "-ldflags=-s -w", "-o", dir}
	for _, name := range names {
		args = append(args, "./cmd/"+name)
	}
	build := exec.Command("go", args...)
	build.Dir = root
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
}

// listSources makes the test depend on the programs' sources. go test reuses a
// result until something changes that the test process itself has read.
func listSources(root string) error {
	passError := func(_ string, _ fs.DirEntry, err error) error { return err }
	for _, dir := range []string{"cmd", "bridge", "lspclient", "format"} {
		if err := filepath.WalkDir(filepath.Join(root, dir), passError); err != nil {
			return err
		}
	}
	return nil
}
