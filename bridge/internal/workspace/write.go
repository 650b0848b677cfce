package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// stagingSuffix marks the file that is renamed over each target.
const stagingSuffix = ".lspbridge-tmp"

// Rewrite replaces the content of one file.
type Rewrite struct {
	// Path is relative to the root.
	Path     string
	Old, New []byte
}

// Edit is rewrites that belong together, and what the history says about them.
type Edit struct {
	// Summary and Request are as in [Label].
	Summary, Request string
	Rewrites         []Rewrite
}

// TooLargeToUndo reports whether the history will keep only the edit's label.
func (e Edit) TooLargeToUndo() bool {
	size := 0
	for _, r := range e.Rewrites {
		size += len(r.Old)
	}
	return size > MaxUndoBytes
}

const journalVersion = 1

// journal is what it takes to roll back an edit. It exists from before the first
// write until after the last.
type journal struct {
	Version  int
	Rewrites []Rewrite
	// Adds or Undoes is the number of the record that enters or leaves the history.
	// Both are 0 in the journal of a release that kept no history.
	Adds, Undoes int
}

// beforeWrite lets tests fail or die between two writes.
var beforeWrite = func(string) error { return nil }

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

// lockJournal waits for an edit that is being written, or rolls back one whose
// process died. No other is written until release is called.
func (w *Workspace) lockJournal(ctx context.Context) (release func(), err error) {
	release, err = lock(ctx, w.journal+".lock")
	if err != nil {
		return nil, err
	}
	if err := w.rollBack(); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Write makes all the rewrites of an edit and adds it to the history, or does
// nothing. It returns ErrChanged if a file no longer holds its old content.
func (w *Workspace) Write(ctx context.Context, s *Snapshot, e Edit) error {
	release, err := w.lockJournal(ctx)
	if err != nil {
		return err
	}
	defer release()
	newest, err := w.history().newest()
	if err != nil {
		return err
	}
	j := journal{Version: journalVersion, Rewrites: e.Rewrites, Adds: newest + 1}
	return w.transact(s, j, func() error { return w.history().add(j.Adds, e) })
}

// Undo is like Write, for the rewrites that reverse [Workspace.LastEdit]. It takes
// that edit out of the history.
func (w *Workspace) Undo(ctx context.Context, s *Snapshot, last *Record, rewrites []Rewrite) error {
	release, err := w.lockJournal(ctx)
	if err != nil {
		return err
	}
	defer release()
	j := journal{Version: journalVersion, Rewrites: rewrites, Undoes: last.number}
	return w.transact(s, j, func() error { return w.history().retire(j.Undoes) })
}

// transact changes the history and the files together. Removing the journal is
// what makes both final.
func (w *Workspace) transact(s *Snapshot, j journal, changeHistory func() error) error {
	for _, r := range j.Rewrites {
		if f := s.File(r.Path); f == nil || f.Ignored {
			return fmt.Errorf("%s is ignored or outside the workspace", r.Path)
		}
		if err := w.verify(r.Path, r.Old); err != nil {
			return err
		}
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(j); err != nil {
		return err
	}
	if err := atomic.WriteFile(w.journal, &encoded); err != nil {
		return err
	}
	if err := changeHistory(); err != nil {
		return errors.Join(fmt.Errorf("writing the history of edits: %w", err), w.rollBack())
	}
	for _, r := range j.Rewrites {
		err := beforeWrite(r.Path)
		if err == nil {
			err = w.replace(r.Path, r.Old, r.New)
		}
		if err != nil {
			return errors.Join(fmt.Errorf("writing %s: %w", r.Path, err), w.rollBack())
		}
	}
	if err := os.Remove(w.journal); err != nil {
		return err
	}
	w.history().prune()
	return nil
}

// verify also refuses a path that has come to lead through a symbolic link.
func (w *Workspace) verify(rel string, want []byte) error {
	target, _ := filepath.EvalSymlinks(w.abs(rel))
	data, err := os.ReadFile(w.abs(rel))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if target != w.abs(rel) || !bytes.Equal(data, want) {
		return fmt.Errorf("%s: %w", rel, ErrChanged)
	}
	return nil
}

func (w *Workspace) staging(rel string) string {
	return filepath.Join(filepath.Dir(w.abs(rel)), fmt.Sprintf(".%.6x%s", sha256.Sum256([]byte(rel)), stagingSuffix))
}

// replace stages under a name that rollBack can work out, so a kill leaves no litter.
func (w *Workspace) replace(rel string, before, after []byte) error {
	info, err := os.Lstat(w.abs(rel))
	if err != nil {
		return err
	}
	file, err := os.OpenFile(w.staging(rel), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	keepOwner(file, info)
	_, err = file.Write(after)
	if err := errors.Join(err, file.Chmod(info.Mode()), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := w.verify(rel, before); err != nil {
		return err
	}
	return atomic.ReplaceFile(file.Name(), w.abs(rel))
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

// rollBack restores each file that holds what the journal's edit wrote. One that
// has been changed since is someone's newer work, and stays.
func (w *Workspace) rollBack() error {
	data, err := os.ReadFile(w.journal)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var record journal
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&record)
	}
	for _, r := range record.Rewrites {
		_ = os.Remove(w.staging(r.Path)) // usually absent
		if w.verify(r.Path, r.New) == nil {
			err = errors.Join(err, w.replace(r.Path, r.New, r.Old))
		}
	}
	err = errors.Join(err, w.history().rollBack(record))
	if err != nil {
		return fmt.Errorf("undoing an unfinished edit failed, and the next command will try again from %s: %w", w.journal, err)
	}
	return os.Remove(w.journal)
}
