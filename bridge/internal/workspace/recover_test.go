package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// dieBefore runs a write until it is about to replace a file. Ending the goroutine
// then releases the lock and cleans up nothing, as a kill does.
func dieBefore(t *testing.T, name string, write func() error) {
	original := beforeWrite
	beforeWriting(t, name, func() error { runtime.Goexit(); return nil })
	died := make(chan struct{})
	go func() {
		defer close(died)
		t.Errorf("the write returned %v", write())
	}()
	<-died
	beforeWrite = original
}

func (tr *tree) wantText(got string, parts ...string) {
	tr.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			tr.Errorf("%q is missing from %q", part, got)
		}
	}
}

// wantNote also checks that the note is told only once.
func (tr *tree) wantNote(w *Workspace, parts ...string) {
	tr.Helper()
	notes := w.TakeNotes()
	if len(notes) != 1 || w.HasNotes() {
		tr.Fatalf("got the notes %q", notes)
	}
	tr.wantText(notes[0], parts...)
}

// interruptedTree has an edit of the three files that died before it replaced c.py.
func interruptedTree(t *testing.T, oldJournal bool) (*tree, *Workspace) {
	tr := newTree(t, true, append(hits(three...), "lib/other.py", "other", ".gitignore", "*.log\n")...)
	tr.commit()
	w := tr.open(false)
	if oldJournal {
		tr.dieAsFirstRelease(w)
		return tr, w
	}
	e := editOf(three...)
	e.Request = "the edit"
	s := tr.barrier(w)
	dieBefore(t, "c.py", func() error { return w.Write(t.Context(), s, e) })
	return tr, w
}

// dieAsFirstRelease leaves what the release of journal version 1 did: no history, and
// a half-staged file.
func (tr *tree) dieAsFirstRelease(w *Workspace) {
	type journal struct {
		Version  int
		Rewrites []Rewrite
	}
	tr.must(os.MkdirAll(tr.state, 0o700))
	tr.must(os.WriteFile(w.journal, encode(tr, journal{1, editOf(three...).Rewrites}), 0o600))
	tr.write("a.py", "new", "b.py", "new", stagedByFirstRelease, "n")
	for _, name := range []string{"a.py", "b.py", "."} { // as if this machine were never slow
		tr.must(os.Chtimes(tr.abs(name), time.Time{}, time.Unix(0, StampOf(w.journal).modified)))
	}
}

// stagedByFirstRelease is that release's name for the staged c.py.
const stagedByFirstRelease = ".c1083dd42cc6.lspbridge-tmp"

// postdate makes a change look a minute later, in place of waiting for the clock.
func (tr *tree) postdate(name string) {
	tr.must(os.Chtimes(tr.abs(name), time.Time{}, time.Now().Add(time.Minute)))
}

// awaitTick returns once the file system's clock has passed the journal's time.
func (tr *tree) awaitTick(w *Workspace) {
	probe := filepath.Join(tr.state, "probe")
	for StampOf(probe).modified <= StampOf(w.journal).modified {
		tr.must(os.WriteFile(probe, []byte("x"), 0o600))
	}
}

func TestRecoveryNeverUndoesWhatIsBuiltOn(t *testing.T) {
	const (
		rolledBack = "is rolled back; restored: a.py, b.py"
		halves     = "; files with it: a.py, b.py; files without it: c.py;"
	)
	for _, c := range []struct {
		name       string
		work       func(*tree)
		want, note string
	}{
		{"nothing", func(*tree) {}, "hit hit hit", rolledBack},
		{"an ignored log", func(tr *tree) { tr.write("lib/a.log", "x") }, "hit hit hit", rolledBack},
		{"reverted", func(tr *tree) { tr.git("checkout", ".") }, "hit hit hit", "is in none of its files: a.py, b.py, c.py"},
		{"finished", func(tr *tree) { tr.write("c.py", "new") }, "new new new", "is kept, because all its files have it: a.py, b.py, c.py"},
		{"finished and committed", func(tr *tree) { tr.write("c.py", "new"); tr.commit() }, "new new new", "is kept"},
		{"committed", func(tr *tree) { tr.commit() }, "new new hit", gitChanged + halves},
		{"an empty commit", func(tr *tree) { tr.git("commit", "--allow-empty", "-m", "x") }, "new new hit", gitChanged + halves},
		{"staged", func(tr *tree) { tr.git("add", "a.py") }, "new new hit", gitChanged + halves},
		{"a replaced file edited", func(tr *tree) { tr.write("b.py", "own") }, "new own hit",
			"b.py has changed since; files with it: a.py; files without it: c.py; files changed since, which may have it: b.py"},
		{"a replaced file touched", func(tr *tree) { tr.postdate("b.py") }, "new new hit", "b.py has changed since" + halves},
		{"a waiting file edited", func(tr *tree) { tr.write("c.py", "own") }, "new new own", "c.py has changed since" + halves},
		{"another file edited", func(tr *tree) { tr.write("lib/other.py", "uses new") }, "new new hit", "lib/other.py has changed since" + halves},
		{"a file added", func(tr *tree) { tr.write("more.txt", "new") }, "new new hit", "more.txt has changed since" + halves},
		{"a file deleted", func(tr *tree) { tr.must(os.Remove(tr.abs("lib/other.py"))); tr.postdate(".") }, "new new hit", filesChanged + halves},
	} {
		for _, oldJournal := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, old journal %v", c.name, oldJournal), func(t *testing.T) {
				tr, w := interruptedTree(t, oldJournal)
				tr.awaitTick(w)
				c.work(tr)
				tr.barrier(w)
				if got := tr.read("a.py") + " " + tr.read("b.py") + " " + tr.read("c.py"); got != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
				if litter := filesEndingIn(tr.root, stagingSuffix); len(litter) > 0 || exists(w.journal) || exists(w.parkingFolder()) {
					t.Errorf("the journal or staged files are left: %q", litter)
				}
				tr.wantNote(tr.open(false), c.note)
			})
		}
	}
}

func TestLookingAtGitIsNotWork(t *testing.T) {
	tr, w := interruptedTree(t, false)
	tr.git("status")
	tr.postdate(".git/index")
	tr.barrier(w)
	tr.wantNote(w, "is rolled back")
	tr.wantRequests(w)
}

func TestStagedFilesWaitOutsideTheWorkspace(t *testing.T) {
	tr, _ := interruptedTree(t, false)
	if litter := filesEndingIn(tr.root, stagingSuffix); len(litter) > 0 {
		t.Errorf("git add would find %q", litter)
	}
}

func TestEditThatIsKeptCanBeUndone(t *testing.T) {
	tr, w := interruptedTree(t, false)
	tr.write("c.py", "new")
	tr.barrier(w)
	tr.wantRequests(w, "the edit")
	tr.must(tr.undo(w))
	tr.wantHits(w, three...)
}

func TestHalfAnEditCanBeUndone(t *testing.T) {
	tr, w := interruptedTree(t, false)
	tr.write("c.py", "own")
	tr.barrier(w)
	tr.wantNote(w, "undo takes it back")
	tr.wantRequests(w, "")
	tr.must(tr.undo(w))
	tr.wantHits(w, "a.py", "b.py")
	if got := tr.read("c.py"); got != "own" {
		t.Errorf("c.py holds %q", got)
	}
}

func TestHalfAnEditCanBeFinished(t *testing.T) {
	var names []string
	for i := range 3 * maxNames {
		names = append(names, fmt.Sprintf("%02d.py", i))
	}
	tr := newTree(t, true, hits(names...)...)
	w := tr.open(false)
	s := tr.barrier(w)
	dieBefore(t, names[maxNames+1], func() error { return w.Write(t.Context(), s, editOf(names...)) })
	tr.commit()
	tr.barrier(w)
	note := strings.Join(w.TakeNotes(), "\n")
	tr.wantText(note, "07.py, and 1 more; files without it: 09.py")
	_, report, _ := strings.Cut(note, "for git apply, are in ")
	listing, err := os.ReadFile(report)
	tr.must(err)
	tr.wantText(string(listing), names...)
	tr.git("apply", report)
	tr.wantHits(w)
}

func TestKillWhileStagingChangesNothing(t *testing.T) {
	tr := newTree(t, false, hits(three...)...)
	w := tr.open(false)
	j := journal{Rewrites: editOf(three...).Rewrites}
	tr.must(os.MkdirAll(tr.state, 0o700))
	tr.must(w.saveJournal(j.whileStaging()))
	_, err := w.stageAll(j.Rewrites[:2], forward)
	tr.must(err)
	tr.write(stagedByFirstRelease, "n", "a.py", "")
	tr.barrier(w)
	tr.wantThree(w, " hit hit")
	tr.wantNote(w, "had changed no file")
}

func TestUnreadableJournalIsSetAside(t *testing.T) {
	for _, content := range [][]byte{[]byte("damaged"), encode(t, journal{Version: journalVersion + 1, Rewrites: editOf(three...).Rewrites})} {
		tr := newTree(t, false, "a.py", "new", "b.py", "hit", "c.py", "hit")
		w := tr.open(false)
		tr.must(os.MkdirAll(tr.state, 0o700))
		tr.must(os.WriteFile(w.journal, content, 0o600))
		tr.barrier(w)
		tr.wantThree(w, "new hit hit")
		tr.wantNote(w, "may be half done", w.journal+".unreadable")
	}
}
