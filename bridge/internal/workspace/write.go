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

// journal is what it takes to undo an edit. It exists from before the first
// write until after the last.
type journal struct {
	Version  int
	Rewrites []Rewrite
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

// Write makes all the rewrites or none. It returns ErrChanged if a file no
// longer holds its old content.
func (w *Workspace) Write(ctx context.Context, s *Snapshot, rewrites []Rewrite) error {
	release, err := lock(ctx, w.journal+".lock")
	if err != nil {
		return err
	}
	defer release()
	if err := w.undo(); err != nil {
		return err
	}
	for _, r := range rewrites {
		if f := s.File(r.Path); f == nil || f.Ignored {
			return fmt.Errorf("%s is ignored or outside the workspace", r.Path)
		}
		if err := w.verify(r.Path, r.Old); err != nil {
			return err
		}
	}
	var record bytes.Buffer
	if err := gob.NewEncoder(&record).Encode(journal{Version: 1, Rewrites: rewrites}); err != nil {
		return err
	}
	if err := atomic.WriteFile(w.journal, &record); err != nil {
		return err
	}
	for _, r := range rewrites {
		err := beforeWrite(r.Path)
		if err == nil {
			err = w.replace(r.Path, r.Old, r.New)
		}
		if err != nil {
			return errors.Join(fmt.Errorf("writing %s: %w", r.Path, err), w.undo())
		}
	}
	return os.Remove(w.journal)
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

// replace stages under a name that undo can work out, so a kill leaves no litter.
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

// recoverEdit waits for an edit that is being written, or undoes one whose
// process died.
func (w *Workspace) recoverEdit(ctx context.Context) error {
	if !exists(w.journal) {
		return nil
	}
	release, err := lock(ctx, w.journal+".lock")
	if err != nil {
		return err
	}
	defer release()
	return w.undo()
}

// undo restores each file that holds what the journal's edit wrote. One that
// has been changed since is someone's newer work, and stays.
func (w *Workspace) undo() error {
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
	if err != nil {
		return fmt.Errorf("undoing an unfinished edit failed, and the next command will try again from %s: %w", w.journal, err)
	}
	return os.Remove(w.journal)
}
