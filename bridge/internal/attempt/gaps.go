package attempt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// ErrMiss matches an error that says what to ask instead, as opposed to a failure.
var ErrMiss = errors.New("not found")

type miss struct{ error }

func (miss) Is(target error) bool { return target == ErrMiss }

// Miss returns an error that matches [ErrMiss].
func Miss(format string, args ...any) error { return miss{fmt.Errorf(format, args...)} }

// Gap makes the answer incomplete, and says why and where.
func (a *Attempt) Gap(reason string, paths ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.gaps[reason] = append(a.gaps[reason], paths...)
}

// HasGaps reports whether the answer is incomplete so far.
func (a *Attempt) HasGaps() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.gaps) > 0
}

// UncoveredPaths returns the files that the gaps name.
func (a *Attempt) UncoveredPaths() map[string]bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	uncovered := map[string]bool{}
	for _, paths := range a.gaps {
		for _, path := range paths {
			uncovered[path] = true
		}
	}
	return uncovered
}

// Note adds a remark to the answer, once. It does not make the answer incomplete.
func (a *Attempt) Note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	a.mu.Lock()
	defer a.mu.Unlock()
	if !slices.Contains(a.notes, note) {
		a.notes = append(a.notes, note)
	}
}

// HasNote reports whether a remark has been made.
func (a *Attempt) HasNote(note string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Contains(a.notes, note)
}

// DropNotes takes back the remarks so far, when what they describe will not happen.
func (a *Attempt) DropNotes() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.notes = nil
}

// DependsOnTiming keeps the answer from being reused.
func (a *Attempt) DependsOnTiming() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.timingDependent = true
}

// fail records that a file could not be covered.
func (a *Attempt) fail(path string, err error) {
	if errors.Is(err, servers.ErrNeverBuilt) {
		a.Note("files that go leaves out of every build are not checked")
		return
	}
	timedOut := errors.Is(err, context.DeadlineExceeded)
	if timedOut && a.OutOfTime() {
		a.DependsOnTiming()
		return
	}
	if errors.Is(err, workspace.ErrChanged) || errors.Is(err, lspclient.ErrDown) && !a.isRetry {
		a.interrupt(err)
	}
	reason := err.Error()
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Op != "fork/exec" {
		reason = "a file cannot be read: " + pathErr.Err.Error()
	} else if timedOut {
		reason = "time ran out while " + cmp.Or(a.Servers.Activity(), "a language server was working") + "; ask again shortly"
	}
	a.Gap(reason, path)
}

func (a *Attempt) gapNotes() []string {
	const named = 5
	notes := []string{}
	for _, reason := range slices.Sorted(maps.Keys(a.gaps)) {
		paths := slices.Compact(slices.Sorted(slices.Values(a.gaps[reason])))
		if len(paths) > named {
			paths = append(paths[:named], fmt.Sprintf("and %d more", len(paths)-named))
		}
		if len(paths) > 0 {
			reason += " (not covered: " + strings.Join(paths, ", ") + ")"
		}
		notes = append(notes, reason)
	}
	return notes
}
