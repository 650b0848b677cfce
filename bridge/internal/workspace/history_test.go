package workspace

import (
	"bytes"
	"encoding/gob"
	"errors"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func (tr *tree) wantRequests(w *Workspace, want ...string) {
	tr.Helper()
	if got := w.RecentRequests(); !slices.Equal(got, want) {
		tr.Errorf("the history holds %q, want %q", got, want)
	}
}

// edit gives a.py new content, and records the request.
func (tr *tree) edit(w *Workspace, request, content string) {
	tr.Helper()
	rewrite := Rewrite{Path: "a.py", Old: []byte(tr.read("a.py")), New: []byte(content)}
	tr.must(w.Write(tr.Context(), tr.barrier(w), Edit{Request: request, Rewrites: []Rewrite{rewrite}}))
}

func (tr *tree) undo(w *Workspace) error {
	last, err := w.LastEdit(tr.Context())
	if err != nil {
		return err
	}
	var rewrites []Rewrite
	for _, f := range last.Files {
		rewrites = append(rewrites, Rewrite{Path: f.Path, Old: []byte(tr.read(f.Path)), New: f.Before})
	}
	return w.Undo(tr.Context(), tr.barrier(w), last, rewrites)
}

func encode(t testing.TB, value any) []byte {
	t.Helper()
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func TestHistoryKeepsTheLastEdits(t *testing.T) {
	const extra = 2
	tr := newTree(t, false, "a.py", "0")
	w := tr.open(false)
	var requests []string
	for i := 1; i <= MaxHistoryEdits+extra; i++ {
		tr.edit(w, strconv.Itoa(i), strconv.Itoa(i))
		requests = slices.Insert(requests, 0, strconv.Itoa(i))
	}
	another := tr.open(false)
	for i := range MaxHistoryEdits {
		tr.wantRequests(another, requests[i:MaxHistoryEdits]...)
		tr.must(tr.undo(another))
	}
	left := filesEndingIn(string(w.history()), "")
	if got := tr.read("a.py"); got != strconv.Itoa(extra) || len(left) > 0 {
		t.Errorf("a.py holds %q, and the history %q", got, left)
	}
}

func TestHistoryDropsTheOldestToFit(t *testing.T) {
	tr := newTree(t, false, "a.py", "0")
	w := tr.open(false)
	for _, request := range []string{"1", "2", "3"} {
		tr.edit(w, request, request)
	}
	tr.must(os.Truncate(w.history().file(2, recordSuffix), maxHistoryBytes/2))
	tr.must(os.Truncate(w.history().file(3, recordSuffix), maxHistoryBytes/2))
	tr.edit(w, "4", "4")
	tr.wantRequests(w, "4", "3")
}

func TestHistoryOfAnIdleWorkspaceIsDropped(t *testing.T) {
	idle, recent, busy := newTree(t, false, "a.py", "0"), newTree(t, false, "a.py", "0"), newTree(t, false, "a.py", "0")
	idle.state, recent.state = busy.state, busy.state
	for tr, age := range map[*tree]time.Duration{idle: maxHistoryIdle + time.Hour, recent: maxHistoryIdle - time.Hour} {
		w := tr.open(false)
		tr.edit(w, "1", "1")
		tr.must(os.Chtimes(string(w.history()), time.Time{}, time.Now().Add(-age)))
	}
	busy.edit(busy.open(false), "1", "1")
	idle.wantRequests(idle.open(false))
	recent.wantRequests(recent.open(false), "1")
}

func TestRecordsAreForTheOwnerOnly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes")
	}
	tr := newTree(t, false, "a.py", "0")
	w := tr.open(false)
	tr.edit(w, "1", "1")
	info, err := os.Stat(w.history().file(1, recordSuffix))
	tr.must(err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("got mode %v", info.Mode())
	}
}

func TestDamagedRecordLosesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		damage func([]byte) []byte
		want   string
	}{
		"empty":          {func([]byte) []byte { return nil }, "it is damaged"},
		"cut short":      {func(data []byte) []byte { return data[:len(data)-1] }, "it is damaged"},
		"altered source": {func(data []byte) []byte { return bytes.Replace(data, []byte("second"), []byte("sekond"), 1) }, "it is damaged"},
		"a later format": {func([]byte) []byte { return encode(t, recordVersion+1) }, "it has format 3"},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTree(t, false, "a.py", "first")
			w := tr.open(false)
			tr.edit(w, "1", "second")
			tr.edit(w, "2", "third")
			record := w.history().file(2, recordSuffix)
			data, err := os.ReadFile(record)
			tr.must(err)
			tr.must(os.WriteFile(record, c.damage(data), 0o600))

			tr.edit(w, "3", "fourth")
			tr.must(tr.undo(w))
			err = tr.undo(w)
			if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), record) || tr.read("a.py") != "third" {
				t.Errorf("got %v, and a.py holds %q", err, tr.read("a.py"))
			}
			tr.must(os.Remove(record))
			tr.wantRequests(w, "1")
		})
	}
}

func TestUndoThatFailsHalfwayCanBeRepeated(t *testing.T) {
	tr, failure := newTree(t, false, hits(three...)...), errors.New("disk full")
	w := tr.open(false)
	tr.must(w.Write(t.Context(), tr.barrier(w), editOf(three...)))
	beforeWriting(t, "c.py", func() error { return failure })
	if err := tr.undo(w); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	tr.wantThree(w, "new new new")
	failure = nil
	tr.must(tr.undo(w))
	tr.wantThree(w, "hit hit hit")
}

func TestUndoThatDiesHalfwayIsRolledBack(t *testing.T) {
	tr := newTree(t, false, hits(three...)...)
	w := tr.open(false)
	e := editOf(three...)
	e.Request = "the edit"
	tr.must(w.Write(t.Context(), tr.barrier(w), e))

	dieBefore(t, "c.py", func() error { return tr.undo(w) })
	if got := tr.read("a.py"); got != "hit" {
		t.Fatalf("the undo had not begun: a.py holds %q", got)
	}
	tr.barrier(w)
	tr.wantThree(w, "new new new")
	tr.wantRequests(w, "the edit")
}

func TestUndoThatIsLeftHalfDoneCanBeFinished(t *testing.T) {
	tr := newTree(t, false, hits(three...)...)
	w := tr.open(false)
	tr.must(w.Write(t.Context(), tr.barrier(w), editOf(three...)))
	dieBefore(t, "b.py", func() error { return tr.undo(w) })
	tr.write("a.py", "own")
	tr.barrier(w)
	tr.wantThree(w, "own new new")
	tr.wantNote(w, "the undo of an edit was interrupted", "files without it: b.py, c.py")
	tr.must(tr.undo(w))
	tr.wantThree(w, "own hit hit")
	tr.wantRequests(w)
}
