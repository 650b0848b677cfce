package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Rewrite replaces the content of one file, creates a file, or removes one.
type Rewrite struct {
	// Path is relative to the root.
	Path     string
	Old, New []byte
	Presence
}

// Presence says how a rewrite makes a file come or go. A move is two rewrites.
type Presence struct {
	Creates, Removes bool
	// Twin is the other path of a move, or "".
	Twin string
	// Mode is that of a file that is moved or removed. It is 0 for a new one.
	Mode fs.FileMode
}

// reversed returns the rewrite that takes this one back.
func (r Rewrite) reversed() Rewrite {
	r.Old, r.New = r.New, r.Old
	r.Creates, r.Removes = r.Removes, r.Creates
	return r
}

// inSafeOrder creates files first and removes files last, so that a kill loses no code.
func inSafeOrder(rewrites []Rewrite) []Rewrite {
	turn := func(r Rewrite) int {
		switch {
		case r.Creates:
			return 0
		case r.Removes:
			return 2
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(rewrites), func(x, y Rewrite) int { return turn(x) - turn(y) })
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

// HalfWrittenError is the failure of an edit that could not be rolled back. It hides
// its cause from errors.Is, so that no caller repeats the edit on ErrChanged.
type HalfWrittenError struct{ message string }

func (e *HalfWrittenError) Error() string { return e.message }

// beforeWrite lets tests fail or die between two writes.
var beforeWrite = func(string) error { return nil }

// Write makes all the rewrites of an edit and adds it to the history, or does
// nothing. It returns ErrChanged if a file no longer holds its old content. The
// one error after which files have changed is a [HalfWrittenError].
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
	j := journal{Summary: e.Summary, Rewrites: e.Rewrites, Adds: newest + 1}
	return w.transact(ctx, s, j, func() error { return w.history().add(j.Adds, e) })
}

// Undo is like Write, for the rewrites that reverse [Workspace.LastEdit]. It takes
// that edit out of the history.
func (w *Workspace) Undo(ctx context.Context, s *Snapshot, last *Record, rewrites []Rewrite) error {
	release, err := w.lockJournal(ctx)
	if err != nil {
		return err
	}
	defer release()
	j := journal{Summary: last.Summary, Rewrites: rewrites, Undoes: last.number}
	return w.transact(ctx, s, j, func() error { return w.history().retire(j.Undoes) })
}

// transact changes the history and the files together. Removing the journal is
// what makes both final.
func (w *Workspace) transact(ctx context.Context, s *Snapshot, j journal, changeHistory func() error) error {
	j.Rewrites = inSafeOrder(j.Rewrites)
	for _, r := range j.Rewrites {
		if f := s.File(r.Path); !filepath.IsLocal(r.Path) || !r.Creates && (f == nil || f.Ignored) {
			return fmt.Errorf("%s is ignored or outside the workspace", r.Path)
		}
	}
	if err := w.verifyAll(j.Rewrites); err != nil {
		return err
	}
	staged, err := w.prepare(ctx, s, &j, changeHistory)
	if err != nil {
		return errors.Join(err, w.closeJournal(j, progress{unmade: j.Rewrites}))
	}
	for i, file := range staged {
		err := beforeWrite(file.Path)
		if err == nil {
			err = w.replace(file)
		}
		if err != nil {
			return w.abort(j, i, fmt.Errorf("writing %s: %w", file.Path, err))
		}
	}
	// The edit is made, so nothing may fail it now. A journal that stays is closed
	// by the next barrier.
	w.noteLosses(staged)
	w.removeEmptyFolders(j.Rewrites)
	_ = os.Remove(w.parkingFolder())
	_ = os.Remove(w.journal)
	w.history().prune()
	return nil
}

// prepare does all that needs room on a disk, and changes no file of the workspace.
func (w *Workspace) prepare(ctx context.Context, s *Snapshot, j *journal, changeHistory func() error) ([]stagedFile, error) {
	if err := w.saveJournal(j.whileStaging()); err != nil {
		return nil, err
	}
	j.OtherFiles = sumOtherFiles(s, j.Rewrites)
	j.Git = w.sumGit(ctx, j.Rewrites)
	staged, err := w.stageAll(j.Rewrites, forward)
	if err != nil {
		return nil, err
	}
	j.Modified = map[string]int64{}
	for _, file := range staged {
		j.Modified[file.Path] = StampOf(file.name).modified
	}
	if err := w.saveJournal(*j); err != nil {
		return nil, err
	}
	if err := changeHistory(); err != nil {
		return nil, fmt.Errorf("writing the history of edits: %w", err)
	}
	// Staging takes a while, and giving up now needs no rolling back.
	return staged, errors.Join(ctx.Err(), w.verifyAll(j.Rewrites))
}

// abort rolls back an edit that failed after replacing some files.
func (w *Workspace) abort(j journal, replaced int, cause error) error {
	p := w.progressOf(j.Rewrites[:replaced])
	p.unmade = append(p.unmade, j.Rewrites[replaced:]...)
	obstacle := p.changedFile()
	if obstacle == "" {
		obstacle = w.restore(j, &p)
	}
	closeErr := w.closeJournal(j, p)
	if p.isAbsent() {
		return errors.Join(cause, closeErr)
	}
	return &HalfWrittenError{fmt.Sprintf("%v; so %s %s", cause, j.title(), w.describeLeft(j, p, obstacle))}
}

// noteLosses tells what a new file could not take over from the one that it replaced.
func (w *Workspace) noteLosses(staged []stagedFile) {
	var unlinked, disowned []Rewrite
	for _, file := range staged {
		if file.lost.links {
			unlinked = append(unlinked, file.Rewrite)
		}
		if file.lost.owner {
			disowned = append(disowned, file.Rewrite)
		}
	}
	if len(unlinked) > 0 {
		_ = w.addNote("an edit parted these files from their other hard links, which it did not write through: " + someNames(unlinked))
	}
	if len(disowned) > 0 {
		_ = w.addNote("an edit lacked the right to keep the owner or group of: " + someNames(disowned))
	}
}

func (w *Workspace) verifyAll(rewrites []Rewrite) error {
	for _, r := range rewrites {
		if err := w.verifyOld(r); err != nil {
			return err
		}
	}
	return nil
}

// verifyOld checks that a file is as a rewrite expects to find it.
func (w *Workspace) verifyOld(r Rewrite) error {
	if !r.Creates {
		return w.verify(r.Path, r.Old)
	}
	if !w.IsVacant(r.Path) {
		return fmt.Errorf("%s: %w", r.Path, ErrChanged)
	}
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
