package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// moveEdit moves old/run.sh, changes a.py and makes a new file.
func moveEdit() Edit {
	return Edit{Summary: "moved", Rewrites: []Rewrite{
		{Path: "old/run.sh", Old: []byte("run\n"), Presence: Presence{Removes: true, Twin: "new/deep/run it.sh", Mode: 0o755}},
		{Path: "a.py", Old: []byte("a\n"), New: []byte("A\n")},
		{Path: "new/deep/run it.sh", New: []byte("run\n"), Presence: Presence{Creates: true, Twin: "old/run.sh", Mode: 0o755}},
		{Path: "new/__init__.py", Presence: Presence{Creates: true}},
	}}
}

func treeToMove(t *testing.T) (*tree, *Workspace) {
	tr := newTree(t, true, "old/run.sh", "run\n", "a.py", "a\n", ".gitignore", "build/\n")
	tr.must(os.Chmod(tr.abs("old/run.sh"), 0o755))
	tr.commit()
	return tr, tr.open(false)
}

func (tr *tree) wantMoved() {
	tr.Helper()
	info, err := os.Stat(tr.abs("new/deep/run it.sh"))
	tr.must(err)
	if exists(tr.abs("old")) || tr.read("a.py") != "A\n" || tr.read("new/__init__.py") != "" || runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
		tr.Errorf("the move is not whole; the mode is %v", info.Mode())
	}
}

func (tr *tree) wantUnmoved() {
	tr.Helper()
	tr.git("diff", "--exit-code")
	if exists(tr.abs("new")) {
		tr.Error("the new folder is left")
	}
}

func TestMoveAndUndo(t *testing.T) {
	tr, w := treeToMove(t)
	tr.must(w.Write(t.Context(), tr.barrier(w), moveEdit()))
	tr.wantMoved()

	last, err := w.LastEdit(t.Context())
	tr.must(err)
	var back []Rewrite
	for _, saved := range last.Files {
		content, _ := os.ReadFile(tr.abs(saved.Path))
		back = append(back, saved.Reversal(content))
	}
	tr.must(w.Undo(t.Context(), tr.barrier(w), last, back))
	tr.wantUnmoved()
}

func TestMoveThatFailsOrDiesIsRolledBack(t *testing.T) {
	for _, name := range []string{"new/deep/run it.sh", "new/__init__.py", "a.py", "old/run.sh"} {
		tr, w := treeToMove(t)
		s := tr.barrier(w)
		dieBefore(t, name, func() error { return w.Write(t.Context(), s, moveEdit()) })
		s = tr.barrier(w)
		tr.wantUnmoved()

		original := beforeWrite
		beforeWriting(t, name, func() error { return errors.New("the disk is full") })
		if err := w.Write(t.Context(), s, moveEdit()); err == nil {
			t.Error("the write did not fail")
		}
		beforeWrite = original
		tr.wantUnmoved()
	}
}

func TestMoveOverwritesNothing(t *testing.T) {
	tr, w := treeToMove(t)
	s := tr.barrier(w)
	tr.write("new/__init__.py", "mine")
	if err := w.Write(t.Context(), s, moveEdit()); !errors.Is(err, ErrChanged) || tr.read("new/__init__.py") != "mine" {
		t.Errorf("got %v", err)
	}
}

func TestPatchOfAMoveApplies(t *testing.T) {
	tr, _ := treeToMove(t)
	patch := filepath.Join(t.TempDir(), "move.diff")
	tr.must(os.WriteFile(patch, []byte(Patch(moveEdit().Rewrites)), 0o600))
	tr.git("apply", patch)
	tr.wantMoved()
}

func TestFirstIgnored(t *testing.T) {
	withAndWithoutGit(t, func(t *testing.T, useGit bool) {
		tr := newTree(t, useGit, ".gitignore", "build/\n", "lib/.gitignore", "*_gen.py\n")
		w := tr.open(false)
		for name, want := range map[string]bool{
			"a.py": false, "a_gen.py": false, "lib/new/a_gen.py": true, "x/build/a.py": true, "node_modules/a.js": true, ".git/a.py": true,
		} {
			if got := w.FirstIgnored(t.Context(), tr.barrier(w), []string{"b.py", name}); (got == name) != want {
				t.Errorf("%s: got %q", name, got)
			}
		}
	})
}

func TestRecordOfVersion1IsRead(t *testing.T) {
	type savedFile struct {
		Path     string
		Before   []byte
		AfterSum [sha256.Size]byte
	}
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	err := errors.Join(encoder.Encode(1), encoder.Encode(Label{Summary: "old"}), encoder.Encode([]savedFile{{"a.py", []byte("a"), sha256.Sum256([]byte("A"))}}))
	sum := sha256.Sum256(data.Bytes())
	name := filepath.Join(t.TempDir(), "1.edit")
	if err := errors.Join(err, os.WriteFile(name, append(data.Bytes(), sum[:]...), 0o600)); err != nil {
		t.Fatal(err)
	}
	record, err := readRecord(name)
	if err != nil {
		t.Fatal(err)
	}
	back := record.Files[0].Reversal([]byte("A"))
	if string(back.New) != "a" || back.Presence != (Presence{}) || !record.Files[0].IsAsLeft([]byte("A")) {
		t.Errorf("got %+v", back)
	}
}
