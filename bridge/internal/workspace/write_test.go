package workspace

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

const dieInMidWrite = "-die-in-mid-write"

var three = []string{"a.py", "b.py", "c.py"}

func editOf(names ...string) (e Edit) {
	for _, name := range names {
		e.Rewrites = append(e.Rewrites, Rewrite{Path: name, Old: []byte("hit"), New: []byte("new")})
	}
	return e
}

func beforeWriting(t *testing.T, name string, do func() error) {
	original := beforeWrite
	t.Cleanup(func() { beforeWrite = original })
	beforeWrite = func(next string) error {
		if next == name {
			return do()
		}
		return nil
	}
}

// wantThree checks the three files' contents, and that an edit left no litter.
func (tr *tree) wantThree(w *Workspace, want string) {
	tr.Helper()
	entries, err := os.ReadDir(tr.root)
	tr.must(err)
	if got := tr.read("a.py") + " " + tr.read("b.py") + " " + tr.read("c.py"); got != want || len(entries) != 3 || exists(w.journal) || exists(w.parkingFolder()) {
		tr.Errorf("got %q in %v, want %q; journal left: %v", got, entries, want, exists(w.journal))
	}
}

func TestWrite(t *testing.T) {
	tr := newTree(t, false, hits(three...)...)
	w := tr.open(true)
	tr.must(w.Write(t.Context(), tr.barrier(w), editOf("a.py", "c.py")))
	tr.wantThree(w, "new hit new")
	tr.wantHits(w, "b.py")
}

func TestWriteThatFailsHalfway(t *testing.T) {
	tr, full := newTree(t, false, hits(three...)...), errors.New("disk full")
	w := tr.open(false)
	beforeWriting(t, "c.py", func() error { return full })
	if err := w.Write(t.Context(), tr.barrier(w), editOf(three...)); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	tr.wantThree(w, "hit hit hit")
	tr.wantRequests(w)
}

func TestWriteRefusesAChangedFile(t *testing.T) {
	for _, during := range []bool{false, true} {
		tr := newTree(t, false, hits(three...)...)
		w := tr.open(false)
		s := tr.barrier(w)
		if during {
			beforeWriting(t, "b.py", func() error { tr.write("c.py", "own"); return nil })
		} else {
			tr.write("c.py", "own")
		}
		if err := w.Write(t.Context(), s, editOf(three...)); !errors.Is(err, ErrChanged) {
			t.Errorf("got %v", err)
		}
		tr.wantThree(w, "hit hit own")
	}
}

func TestWriteThatCannotBeRolledBackSaysSo(t *testing.T) {
	tr := newTree(t, false, hits(three...)...)
	w := tr.open(false)
	beforeWriting(t, "c.py", func() error { tr.write("b.py", "new, own", "c.py", "own"); return nil })
	err := w.Write(t.Context(), tr.barrier(w), editOf(three...))
	half, ok := errors.AsType[*HalfWrittenError](err)
	if !ok || errors.Is(err, ErrChanged) {
		t.Fatalf("got %v", err)
	}
	tr.wantText(half.Error(), "HALF DONE", "files with it: a.py;", "files without it: c.py;", "which may have it: b.py;")
	tr.wantThree(w, "new new, own own")
}

func TestRetryWhileAFileIsBusy(t *testing.T) {
	busy, other := errors.New("busy"), errors.New("other")
	for _, c := range []struct {
		name       string
		busyFor    time.Duration
		then, want error
	}{
		{"free", 0, nil, nil},
		{"closed after a second", time.Second, nil, nil},
		{"changed meanwhile", time.Second, other, other},
		{"never closed", time.Hour, nil, busy},
	} {
		var clock time.Duration
		err := retryWhile(func(err error) bool { return errors.Is(err, busy) }, func(d time.Duration) { clock += d }, func() error {
			if clock < c.busyFor {
				return busy
			}
			return c.then
		})
		if !errors.Is(err, c.want) || clock > 2*min(c.busyFor, busyPatience) {
			t.Errorf("%s: got %v after %v", c.name, err, clock)
		}
	}
}

func TestWriteRefusesIgnoredAndOutsideFiles(t *testing.T) {
	tr := newTree(t, false, append(hits("a.py", "gen.py", "../out.py"), ".gitignore", "gen.py")...)
	w := tr.open(false)
	for _, name := range []string{"gen.py", "../out.py"} {
		if err := w.Write(t.Context(), tr.barrier(w), editOf("a.py", name)); err == nil || tr.read("a.py")+tr.read(name) != "hithit" {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// writeAndStall runs in a second process, and stops before it replaces the last file.
func writeAndStall(root, state string) {
	w := Open(root, Options{StateDir: state})
	beforeWrite = func(name string) error {
		if name == "c.py" {
			fmt.Println("stalled")
			_, _ = io.ReadAll(os.Stdin)
			os.Exit(1)
		}
		return nil
	}
	s, err := w.Barrier(context.Background())
	if err == nil {
		err = w.Write(context.Background(), s, editOf(three...))
	}
	log.Fatal("did not stall: ", err)
}

func TestKillInMidWrite(t *testing.T) {
	tr := newTree(t, false, hits(three...)...)
	w := tr.open(true)
	tr.barrier(w)
	cmd := exec.CommandContext(t.Context(), os.Args[0], dieInMidWrite, tr.root, tr.state)
	_, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	tr.must(errors.Join(inErr, outErr, cmd.Start()))
	_, err := bufio.NewReader(stdout).ReadString('\n')
	tr.must(err)

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := w.Barrier(ctx); !errors.Is(err, context.DeadlineExceeded) || tr.read("a.py") != "new" {
		t.Errorf("a barrier should wait for a live edit, got %v", err)
	}
	tr.must(cmd.Process.Kill())
	_ = cmd.Wait() // reports the kill
	tr.wantHits(w, three...)
	tr.wantThree(w, "hit hit hit")
	tr.wantNote(w, "is rolled back; restored: a.py, b.py")
	tr.wantRequests(w)
}

func TestConcurrentEditsAreSerialised(t *testing.T) {
	const editors = 8
	tr := newTree(t, false, "a.py", "")
	grow := func(w *Workspace) error {
		release, err := w.LockForEdit(t.Context())
		if err != nil {
			return err
		}
		defer release()
		s, err := w.Barrier(t.Context())
		if err != nil {
			return err
		}
		old, err := s.File("a.py").Load()
		if err != nil {
			return err
		}
		return w.Write(t.Context(), s, Edit{Rewrites: []Rewrite{{Path: "a.py", Old: old.Bytes(), New: []byte(string(old.Bytes()) + "x")}}})
	}
	workspaces := []*Workspace{tr.open(true), tr.open(false)}
	errs := make([]error, editors)
	var all sync.WaitGroup
	for i := range editors {
		all.Go(func() { errs[i] = grow(workspaces[i%2]) })
	}
	all.Wait()
	if tr.must(errors.Join(errs...)); tr.read("a.py") != strings.Repeat("x", editors) {
		t.Errorf("got %q", tr.read("a.py"))
	}
}
