//go:build unix

package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGitRefusesTheOwner(t *testing.T) {
	tr := newTree(t, true, hits("a.py")...)
	// This variable is how git's own tests get a folder of another user.
	tr.gitProgram = filepath.Join(t.TempDir(), "git")
	tr.must(os.WriteFile(tr.gitProgram, []byte("#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec git \"$@\"\n"), 0o755))
	w := tr.open(true)
	tr.wantHits(w, "a.py")
	if fix := tr.barrier(w).GitRefusal; !strings.HasPrefix(fix, "git config --global --add safe.directory") {
		t.Errorf("the fix is %q", fix)
	}
}
