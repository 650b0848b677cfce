package main

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/internal/testbuild"
)

var buildDir string

func TestMain(m *testing.M) {
	var err error
	buildDir, err = os.MkdirTemp("", "lspbench-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

// Both go into one folder, since lspbench looks for lspbridge beside itself.
var build = sync.OnceValue(func() error { return testbuild.Programs(buildDir, "lspbench", "lspbridge") })

// program returns the path of lspbench or lspbridge, built once for all tests.
func program(t *testing.T, name string) string {
	t.Helper()
	if err := build(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(buildDir, name)
}
