package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// Version 2 added checksums, and version 3 files that are created or removed.
const (
	journalVersion     = 3
	firstWithChecksums = 2
)

// journal is what it takes to recover from an interrupted edit. It exists from
// before the first write until after the last.
type journal struct {
	Version  int
	Rewrites []Rewrite
	// Adds or Undoes is the number of the record that enters or leaves the history.
	// Both are 0 in the journal of a release that kept no history.
	Adds, Undoes int

	// Version 1 has none of the fields below.

	Summary string
	// Staging means that no file has been replaced. Rewrites then hold only paths.
	Staging bool
	// Modified is the modification time of each staged file, which a rename keeps.
	// A file with the same content and another time was written by someone else.
	Modified map[string]int64
	// OtherFiles and Git are checksums that change when someone goes on working.
	OtherFiles, Git [sha256.Size]byte
}

// whileStaging returns what it takes to clean up after a kill during staging.
func (j journal) whileStaging() journal {
	early := journal{Summary: j.Summary, Undoes: j.Undoes, Staging: true}
	for _, r := range j.Rewrites {
		early.Rewrites = append(early.Rewrites, Rewrite{Path: r.Path, Presence: r.Presence})
	}
	return early
}

// title names the edit for a reader.
func (j journal) title() string {
	title := "an edit"
	if j.Undoes > 0 {
		title = "the undo of an edit"
	}
	if j.Summary != "" {
		title += " (" + j.Summary + ")"
	}
	return title
}

func (w *Workspace) saveJournal(j journal) error {
	j.Version = journalVersion
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(j); err != nil {
		return err
	}
	if err := atomic.WriteFile(w.journal, &encoded); err != nil {
		return fmt.Errorf("writing the journal: %w", err)
	}
	return nil
}

// decodeJournal reports false for a journal that is damaged or from a later release.
func decodeJournal(data []byte) (j journal, ok bool) {
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&j)
	return j, err == nil && j.Version <= journalVersion
}

// closeJournal ends an edit that did not run its course, wherever it has got to.
func (w *Workspace) closeJournal(j journal, p progress) error {
	w.discardStaged(j.Rewrites)
	w.removeEmptyFolders(j.Rewrites)
	if err := w.history().settle(j, p); err != nil {
		return err
	}
	return os.RemoveAll(w.journal) // It is absent if saving it was what failed.
}

func journalPath(stateDir, root string) string {
	return filepath.Join(stateDir, fmt.Sprintf("%.12x.journal", sha256.Sum256([]byte(root))))
}

// LockForEdit keeps every other edit of this workspace out, in any process, until
// release is called. Hold it from planning to writing.
func (w *Workspace) LockForEdit(ctx context.Context) (release func(), err error) {
	return lock(ctx, w.journal+".turn")
}

func lock(ctx context.Context, name string) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	file := flock.New(name)
	if _, err := file.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("waiting for another edit to finish: %w", err)
	}
	return func() { _ = file.Close() }, nil
}

// lockJournal waits for an edit that is being written, or recovers from one whose
// process died. No other is written until release is called.
func (w *Workspace) lockJournal(ctx context.Context) (release func(), err error) {
	release, err = lock(ctx, w.journal+".lock")
	if err != nil {
		return nil, err
	}
	if err := w.recoverJournal(); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// recoverEdit returns when no edit is half written.
func (w *Workspace) recoverEdit(ctx context.Context) error {
	if !exists(w.journal) {
		return nil
	}
	release, err := w.lockJournal(ctx)
	if err != nil {
		return err
	}
	release()
	return nil
}
