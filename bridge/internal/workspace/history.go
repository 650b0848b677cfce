package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The limits of a workspace's history.
const (
	// MaxHistoryEdits is how many edits are kept.
	MaxHistoryEdits = 20
	// MaxUndoBytes bounds the size of the files of one edit that can be undone.
	MaxUndoBytes = 32 << 20
	// maxHistoryBytes bounds all records together. The oldest go first.
	maxHistoryBytes = 64 << 20
	// maxHistoryIdle is how long an unused history stays. Without it, the source
	// of every deleted worktree would stay in the cache for good.
	maxHistoryIdle = 30 * 24 * time.Hour
)

const (
	historySuffix = ".history"
	recordSuffix  = ".edit"
	// undoneSuffix marks a record whose undo is about to finish.
	undoneSuffix = ".undone"
)

// history is the folder with one file for each recent edit of a workspace. The
// files are numbered from 1, oldest first. It changes only under the journal's lock.
type history string

func (w *Workspace) history() history {
	return history(strings.TrimSuffix(w.journal, filepath.Ext(w.journal)) + historySuffix)
}

// LastEdit returns the newest edit that has not been undone, or nil if there is none.
func (w *Workspace) LastEdit(ctx context.Context) (*Record, error) {
	release, err := w.lockJournal(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	h := w.history()
	number, err := h.newest()
	if err != nil || number == 0 {
		return nil, err
	}
	name := h.file(number, recordSuffix)
	record, err := readRecord(name)
	if err != nil {
		return nil, fmt.Errorf("the record of the last edit cannot be used: %w; to reach the edits before it, move away %s", err, name)
	}
	record.number = number
	return record, nil
}

// RecentRequests returns the Request of each edit in the history, newest first.
// What cannot be read is left out, so that a damaged history stops no new edit.
func (w *Workspace) RecentRequests() []string {
	h := w.history()
	numbers, _ := h.numbers()
	var requests []string
	for _, number := range numbers {
		label, err := readLabel(h.file(number, recordSuffix))
		if err == nil {
			requests = append(requests, label.Request)
		}
	}
	return requests
}

func (h history) file(number int, suffix string) string {
	return filepath.Join(string(h), strconv.Itoa(number)+suffix)
}

// numbers lists the records, newest first.
func (h history) numbers() ([]int, error) {
	entries, err := os.ReadDir(string(h))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the history of edits cannot be read; repair it or move it away: %w", err)
	}
	var numbers []int
	for _, entry := range entries {
		digits, isRecord := strings.CutSuffix(entry.Name(), recordSuffix)
		number, err := strconv.Atoi(digits)
		if isRecord && err == nil && number > 0 {
			numbers = append(numbers, number)
		}
	}
	slices.SortFunc(numbers, func(x, y int) int { return cmp.Compare(y, x) })
	return numbers, nil
}

// newest returns 0 for an empty history.
func (h history) newest() (int, error) {
	numbers, err := h.numbers()
	if len(numbers) == 0 {
		return 0, err
	}
	return numbers[0], nil
}

func (h history) add(number int, e Edit) error {
	if err := os.MkdirAll(string(h), 0o700); err != nil {
		return err
	}
	return writeRecord(h.file(number, recordSuffix), e)
}

// retire takes a record out of the history, in a way that settle can reverse.
func (h history) retire(number int) error {
	return os.Rename(h.file(number, recordSuffix), h.file(number, undoneSuffix))
}

// settle makes the history agree with the files after an edit or undo that did not
// run its course: the record keeps the files in which there is something to undo.
func (h history) settle(j journal, p progress) error {
	number, undoable := j.Adds, slices.Concat(p.made, p.changed)
	if j.Undoes > 0 {
		number, undoable = j.Undoes, p.unmade
		err := os.Rename(h.file(number, undoneSuffix), h.file(number, recordSuffix))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	name := h.file(number, recordSuffix)
	if !exists(name) {
		return nil
	}
	if len(undoable) == 0 {
		return os.Remove(name)
	}
	record, err := readRecord(name)
	switch {
	case errors.Is(err, errDamagedRecord): // The kill cut it short.
		return os.Remove(name)
	case err != nil:
		return err
	case len(undoable) == len(j.Rewrites):
		return nil
	}
	return record.narrow(name, undoable)
}

// prune enforces the limits. Errors are ignored, because the edit has been made
// and the next one prunes again.
func (h history) prune() {
	numbers, _ := h.numbers()
	var total int64
	for i, number := range numbers {
		name := h.file(number, recordSuffix)
		total += StampOf(name).size
		if i >= MaxHistoryEdits || total > maxHistoryBytes {
			_ = os.Remove(name)
		}
	}
	for _, name := range filesEndingIn(string(h), undoneSuffix) {
		_ = os.Remove(name)
	}
	for _, other := range filesEndingIn(filepath.Dir(string(h)), historySuffix) {
		info, err := os.Stat(other)
		if err == nil && time.Since(info.ModTime()) > maxHistoryIdle {
			_ = os.RemoveAll(other)
		}
	}
}

// filesEndingIn returns nothing for a folder that cannot be read.
func filesEndingIn(dir, suffix string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			names = append(names, filepath.Join(dir, entry.Name()))
		}
	}
	return names
}
