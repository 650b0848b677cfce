//go:build unix

package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

func TestOddNamesAndLinks(t *testing.T) {
	withAndWithoutGit(t, func(t *testing.T, useGit bool) {
		names := []string{"-a.py", " b .py", "new\nline.py", `q"\.py`, "[*].py", "世 #%/c.py"}
		tr := newTree(t, useGit, append(hits(names...), "../outside/o.py", "hit", "../outside/pyvenv.cfg", "")...)
		for link, target := range map[string]string{"link.py": "-a.py", "loop": ".", "broken.py": "absent", "out.py": "../outside/o.py", "env": "../outside"} {
			tr.must(os.Symlink(target, tr.abs(link)))
		}
		tr.must(syscall.Mkfifo(tr.abs("pipe.py"), 0o600))
		w := tr.open(true)
		tr.wantHits(w, names...)
		s := tr.barrier(w)
		if f, err := w.Resolve(s, tr.abs("link.py")); err != nil || f != s.File("-a.py") {
			t.Errorf("a link inside resolves to %v, %v", f, err)
		}
		if f, err := w.Resolve(s, tr.abs("out.py")); err != nil || !f.Outside || !w.IsKnownDependency(tr.abs("../outside/o.py")) {
			t.Errorf("a link outside resolves to %v, %v", f, err)
		}
		settle(w)
		tr.must(os.Remove(tr.abs("env")))
		if after := tr.barrier(w).Dependencies; !slices.Equal(s.Dependencies, []string{"env"}) || len(after) != 0 {
			t.Errorf("dependencies: %q, then %q", s.Dependencies, after)
		}
	})
}

// dropPrivileges makes permissions apply until the end of a test run by root.
func dropPrivileges(tr *tree) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return
	}
	tr.must(filepath.WalkDir(filepath.Dir(filepath.Dir(tr.root)), func(name string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Lchown(name, nobody, nobody))
	}))
	tr.must(syscall.Seteuid(nobody))
	tr.Cleanup(func() { tr.must(syscall.Seteuid(0)) })
}

func TestUnreadable(t *testing.T) {
	tr := newTree(t, false, hits("a.py", "locked/b.py", "secret.py")...)
	dropPrivileges(tr)
	w := tr.open(true)
	tr.must(errors.Join(os.Chmod(tr.abs("locked"), 0), os.Chmod(tr.abs("secret.py"), 0)))
	skipped := tr.wantHits(w, "a.py")
	if got := tr.barrier(w).Unreadable; !slices.Equal(got, []string{"locked"}) || len(skipped) != 1 || !errors.Is(skipped[0].Reason, fs.ErrPermission) {
		t.Errorf("unreadable %q, skipped %v", got, skipped)
	}
	tr.must(errors.Join(os.Chmod(tr.abs("locked"), 0o755), os.Chmod(tr.abs("secret.py"), 0o644)))
	tr.wantHits(w, "a.py", "locked/b.py", "secret.py")
}

func TestWriteIntoAReadOnlyFolderRollsBack(t *testing.T) {
	tr := newTree(t, false, hits("a.py", "locked/b.py")...)
	dropPrivileges(tr)
	tr.must(os.Chmod(tr.abs("locked"), 0o555))
	w := tr.open(false)
	if err := w.Write(t.Context(), tr.barrier(w), editOf("a.py", "locked/b.py")); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v", err)
	}
	tr.wantHits(w, "a.py", "locked/b.py")
	tr.must(os.Chmod(tr.abs("locked"), 0o755))
}

func TestWriteKeepsModesAndLinks(t *testing.T) {
	tr := newTree(t, false, hits("run.py", "dir/a.py")...)
	tr.must(errors.Join(os.Chmod(tr.abs("run.py"), 0o751), os.Symlink("run.py", tr.abs("link.py"))))
	w := tr.open(false)
	s := tr.barrier(w)
	tr.must(w.Write(t.Context(), s, editOf("run.py")))
	info, err := os.Stat(tr.abs("run.py"))
	tr.must(err)
	if target, _ := os.Readlink(tr.abs("link.py")); info.Mode() != 0o751 || target != "run.py" || tr.read("link.py") != "new" {
		t.Errorf("mode %v, link to %q", info.Mode(), target)
	}
	tr.must(errors.Join(os.Rename(tr.abs("dir"), tr.abs("../outside")), os.Symlink("../outside", tr.abs("dir"))))
	if err := w.Write(t.Context(), s, editOf("dir/a.py")); !errors.Is(err, ErrChanged) || tr.read("../outside/a.py") != "hit" {
		t.Errorf("a write through a link: %v", err)
	}
}

func TestGitRunsNothingAndWritesNothing(t *testing.T) {
	tr := newTree(t, true, append(hits("a.py", "b.py", "c.py", "d.py"), ".gitattributes", "a.py filter=x diff=x\nb.py filter=y=z\nc.py filter=p\n")...)
	tr.commit()
	scripts := t.TempDir()
	program, trace := filepath.Join(scripts, "post-index-change"), filepath.Join(scripts, "ran")
	tr.must(os.WriteFile(program, []byte("#!/bin/sh\necho \"$@\" >> '"+trace+"'\nexit 1\n"), 0o755))
	for _, key := range []string{"core.fsmonitor", "filter.x.clean", "filter.y=z.clean", "filter.p.process", "diff.x.textconv", "diff.external"} {
		tr.git("config", key, program)
	}
	tr.git("config", "filter.x.required", "true")
	tr.git("config", "core.hooksPath", scripts)
	tr.write("a.py", "new", "b.py", "new", "c.py", "new")
	tr.must(os.Chtimes(tr.abs("d.py"), time.Time{}, time.Unix(1e9, 0))) // tempts git to refresh its index
	index := StampOf(tr.abs(".git/index"))
	tr.wantChanged("a.py", "b.py", "c.py")
	if ran, rewritten := exists(trace), StampOf(tr.abs(".git/index")) != index; ran || rewritten {
		t.Errorf("ran a program: %v; rewrote the index: %v", ran, rewritten)
	}
	if tr.git("ls-files"); !exists(trace) {
		t.Error("plain git ran nothing either, so this test shows nothing")
	}
}
