//go:build unix && compiled

package casetest

import (
	"os"
	"testing"
)

// These cases need clangd, rust-analyzer and jdtls on PATH, and the three compilers.
func TestCompiledCases(t *testing.T) {
	const configuration = `use = { rust = "rust-analyzer", java = "jdtls" }`
	runCases(t, "testdata/compiled/*.txtar", configuration, os.Getenv("PATH"), "OUT="+t.TempDir())
}
