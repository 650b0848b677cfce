package workspace

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestIgnoreRules(t *testing.T) {
	withAndWithoutGit(t, func(t *testing.T, useGit bool) {
		kept := []string{"a.py", ".dot.py", ".github/ci.yml", "keep.log", "sub/top.py", "out/keep.py", "local.py", "doc/x/y.txt"}
		tr := newTree(t, useGit, hits(slices.Concat(kept, []string{
			"build/gen.py", "build/keep.log", "x.log", "top.py", "out/x.py", "sub/local.py", "doc/x.txt", "extra/e.py", "deep/a/b/z.py",
			"node_modules/p/i.js", "env/lib/m.py", "env/pyvenv.cfg", "__pycache__/a.py", ".hg/x.py",
		})...)...)
		tr.write(".gitignore", "# comment\r\nbuild/\r\n*.log\n!keep.log\n/top.py\nout/**\n!out/keep.py\ndoc/*.txt\ndeep/**/z.py\n", "sub/.gitignore", "local.py")
		w := tr.open(true)
		w.opts.Ignore = []string{"extra/"}
		tr.wantHits(w, kept...)
		s := tr.barrier(w)
		if f := s.File("build/gen.py"); f == nil || !f.Ignored || s.File("x.log") != nil {
			t.Error("of ignored files, exactly the source files should be listed")
		}
		if !slices.Equal(s.Dependencies, []string{"env", "node_modules"}) {
			t.Errorf("dependencies: %q", s.Dependencies)
		}
	})
}

func TestTrackedFilesAreNeverIgnored(t *testing.T) {
	names := []string{"build/.x/y/a.py", "node_modules/p/q/i.js"}
	tr := newTree(t, true, append(hits(names...), ".gitignore", "build\n")...)
	w := tr.open(true)
	tr.wantHits(w)
	settle(w)
	tr.git("add", "--force", ".")
	tr.wantHits(w, names...)
	settle(w)
	tr.must(os.Rename(tr.abs("node_modules/p"), tr.abs("node_modules/moved")))
	tr.wantHits(w, names[0])
	settle(w)
	tr.write(hits(names[1])...)
	tr.wantHits(w, names...)
}

func TestRulesOutsideTheRoot(t *testing.T) {
	tr := newTree(t, true, hits("app/a.py", "app/b.py", "app/c.py", "app/d.py", "app/e.py")...)
	tr.git("config", "core.excludesFile", tr.abs("../custom"))
	tr.root = tr.abs("app")
	w := tr.open(true)
	left := []string{"a.py", "b.py", "c.py", "d.py", "e.py"}
	tr.wantHits(w, left...)
	for _, rules := range []string{"../.gitignore", "../.git/info/exclude", "../../custom"} {
		settle(w)
		tr.write(rules, left[0])
		left = left[1:]
		tr.wantHits(w, left...)
	}
}

func TestNestedRepositoriesAndWorktrees(t *testing.T) {
	tr := newTree(t, true, hits("a.py", "module/m.py", "module/out.py")...)
	tr.write("module/.gitignore", "out.py")
	module := *tr
	module.root = tr.abs("module")
	module.git("init")
	module.commit()
	tr.git("submodule", "add", "./module", "module")
	tr.git("submodule", "absorbgitdirs")
	tr.commit()
	tr.git("worktree", "add", "trees/other")
	tr.git("init", "clone")
	tr.write(hits("clone/c.py", "module/new.py")...)
	tr.wantHits(tr.open(true), "a.py", "clone/c.py", "module/m.py", "module/new.py")
	for name, want := range map[string]string{"trees/other/a.py": tr.abs("trees/other"), "a.py": "", "module/m.py": "", "clone/c.py": ""} {
		if got := Worktree(tr.root, tr.abs(name)); got != want {
			t.Errorf("the worktree of %s is %q, want %q", name, got, want)
		}
	}
	if got := FindRoot(tr.abs("trees")); got != tr.root {
		t.Errorf("root: %q", got)
	}
}

func TestFilesThatAreNotText(t *testing.T) {
	tr := newTree(t, false,
		"image.png", "\x00 hit", "nul.py", "'\x00' hit", "latin.py", "\xe9 hit", "empty.py", "",
		"wide.py", "\xff\xfeh\x00i\x00t\x00", "other.py", "\xff\xfex\x00", "huge.py", strings.Repeat("hit ", sniffLength))
	tr.must(os.Truncate(tr.abs("huge.py"), MaxFileSize+1))
	for _, indexed := range []bool{false, true} {
		w := tr.open(false)
		if indexed {
			Index(t.Context(), tr.barrier(w).Files)
		}
		skipped := tr.wantHits(w, "latin.py", "nul.py")
		if len(skipped) != 2 || !errors.Is(skipped[0].Reason, ErrTooLarge) || skipped[1].Path != "wide.py" || !errors.Is(skipped[1].Reason, ErrUTF16) {
			t.Errorf("skipped: %v", skipped)
		}
	}
}

func TestSearchOfAnOldSnapshot(t *testing.T) {
	tr := newTree(t, false, hits("a.py", "b/b.py")...)
	s := tr.barrier(tr.open(false))
	tr.must(os.RemoveAll(tr.abs("b")))
	tr.write("a.py", "new", "b", "now a file")
	for i, f := range s.Files {
		if _, _, err := Words(t.Context(), s.Files[i:i+1], "hit"); !errors.Is(err, ErrChanged) {
			t.Errorf("%s: got %v", f.Path, err)
		}
	}
}

func (tr *tree) wantChanged(want ...string) {
	tr.Helper()
	paths, err := tr.open(true).Changed(tr.Context())
	tr.must(err)
	if !slices.Equal(paths, want) {
		tr.Errorf("changed: %q, want %q", paths, want)
	}
}

func TestChanged(t *testing.T) {
	tr := newTree(t, true, hits("top.py", "app/same.py", "app/é dit.py", "app/gone.py")...)
	app := *tr
	app.root = tr.abs("app")
	tr.git("add", "app/same.py")
	app.wantChanged("gone.py", "same.py", "é dit.py")
	tr.commit()
	tr.write("top.py", "new", "app/same.py", "hit", "app/é dit.py", "new", "app/new.py", "", "app/notes.txt", "")
	tr.git("mv", "app/gone.py", "app/moved.py")
	app.wantChanged("gone.py", "moved.py", "new.py", "notes.txt", "é dit.py")
}
