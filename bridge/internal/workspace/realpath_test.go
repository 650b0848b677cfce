package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestRespell(t *testing.T) {
	folders := map[string][]string{
		"/":               {"Users", "Volumes"},
		"/Users":          {"Ann"},
		"/Users/Ann":      {"Shop", "Cafe\u0301", "Ärger"},
		"/Users/Ann/Shop": {"main.go"},
		"/Volumes":        {"Make", "make"},
	}
	for typed, want := range map[string]string{
		"/":                       "/",
		"/Users/Ann/Shop":         "/Users/Ann/Shop",
		"/users/ANN/shop/Main.GO": "/Users/Ann/Shop/main.go",
		"/users/ann/caf\u00e9":    "/Users/Ann/Cafe\u0301",
		"/users/ann/äRGER":        "/Users/Ann/Ärger",
		"/volumes/make":           "/Volumes/make",
		"/volumes/Make/Unlisted":  "/Volumes/Make/Unlisted",
	} {
		if got := respell(typed, func(dir string) []string { return folders[dir] }); got != want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
}

func TestOtherWorktrees(t *testing.T) {
	tr := newTree(t, true, hits("lib/a.py")...)
	tr.commit()
	want := func(root string, others ...string) {
		t.Helper()
		if got := slices.Collect(OtherWorktrees(root)); !slices.Equal(got, others) {
			t.Errorf("beside %s are %q, want %q", root, got, others)
		}
	}
	want(tr.root)
	for _, name := range []string{"../beside", "../deleted", "trees/nested"} {
		tr.git("worktree", "add", name)
	}
	tr.must(os.RemoveAll(tr.abs("../deleted")))
	want(tr.abs("lib"), tr.abs("../beside"), tr.abs("trees/nested"))
	want(tr.abs("../beside"), tr.root, tr.abs("trees/nested"))
	tr.must(os.CopyFS(tr.abs("../copy/.git"), os.DirFS(tr.abs(".git"))))
	want(tr.abs("../copy"))
	want(filepath.Dir(tr.root))
}
