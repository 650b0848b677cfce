package diagnostics

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// An edit with few dependents checks them all. One with more checks the nearest for
// a while, since each is checked twice and the caller is waiting. It takes small
// steps, because one large file can take a second.
const (
	fewDependents  = 40
	dependentsTime = 3 * time.Second
	dependentsStep = 4
)

// Inspection is the errors of some files at one moment.
type Inspection struct {
	Errors []format.Hit
	// Tried are the paths that were within the limits.
	Tried []string
	// Checked holds the paths that were checked.
	Checked  map[string]bool
	Complete bool
	Notes    []string
}

// Edit is what a check needs to know of the edit that it is for.
type Edit struct {
	Changed  []string
	IsRename bool
	// ClearedByServer means a rename that can only break an interface, and that the
	// server has found to break none.
	ClearedByServer bool
}

// Inspect checks all of paths, and as many of dependents as the limits allow. It is
// a question of its own, so that it sees the disk as it is now and its gaps do not
// count against an edit.
func Inspect(a *attempt.Attempt, e Edit, paths, dependents []string, deadline time.Time) Inspection {
	var found Inspection
	outcome, err := a.Subquestion(deadline, func(inner *attempt.Attempt) (*format.Answer, error) {
		c := newChecker(inner)
		c.builds = buildsOfEdit(inner, e)
		// A server knows more than types, such as which imports are allowed, so it sees all new code.
		hasNewCode := func(path string) bool { return !e.IsRename && slices.Contains(e.Changed, path) }
		c.check(filesAt(inner, attempt.Keep(paths, hasNewCode)))
		c.check(c.passClean(filesAt(inner, slices.DeleteFunc(slices.Clone(paths), hasNewCode)), e))
		inner.GapForAbsentDependents(paths)
		others := withoutBundles(inner, filesAt(inner, attempt.Keep(dependents, func(path string) bool { return !slices.Contains(paths, path) })))
		all := len(others)
		others = c.passClean(others, e)
		var left []*workspace.File
		if len(others) <= fewDependents {
			c.check(others)
		} else {
			left = c.checkUntil(time.Now().Add(dependentsTime), dependentsStep, others)
		}
		if len(left) > 0 {
			reason := fmt.Sprintf("only the nearest %d of %d dependent files were checked; diagnostics with no path goes further", all-len(left), all)
			inner.Gap(reason, pathsOf(left)...)
		}
		found = c.inspection()
		return &format.Answer{}, nil
	})
	if err != nil {
		return Inspection{Notes: []string{err.Error()}}
	}
	found.Complete, found.Notes = outcome.Answer.Complete, outcome.Answer.Notes
	return found
}

// NewErrors matches errors by file and message, since an edit moves lines. Of
// several equal messages, those on a source line that was there before are the
// old ones. Reword turns an old text into what it would be after the edit.
func NewErrors(before, after Inspection, reword func(string) string) []format.Hit {
	type message struct{ path, text string }
	type placed struct {
		message
		line string
	}
	keyOf := func(h format.Hit) placed { return placed{message{h.Path, reword(h.Note)}, reword(h.Text)} }
	oldMessages, oldPlaces := map[message]int{}, map[placed]int{}
	for _, h := range before.Errors {
		oldMessages[keyOf(h).message]++
		oldPlaces[keyOf(h)]++
	}
	var unmatched []format.Hit
	for _, h := range after.Errors {
		if key := keyOf(h); oldPlaces[key] > 0 {
			oldPlaces[key]--
			oldMessages[key.message]--
		} else if before.Checked[h.Path] {
			unmatched = append(unmatched, h)
		}
	}
	fresh := []format.Hit{}
	for _, h := range unmatched {
		wasThere := slices.ContainsFunc(before.Errors, func(old format.Hit) bool {
			return old.Path == h.Path && old.Line == h.Line && old.Column == h.Column && old.Text == h.Text && isRewording(old.Note, h.Note) && oldPlaces[keyOf(old)] > 0
		})
		if key := keyOf(h).message; oldMessages[key] > 0 {
			oldMessages[key]--
		} else if !wasThere {
			fresh = append(fresh, h)
		}
	}
	return fresh
}

// isRewording reports whether two messages are one error. A server may order a union
// differently each time, and calls a type unknown once its import is broken.
func isRewording(old, now string) bool {
	words := func(text string) []string {
		return slices.Sorted(strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	}
	before, after := words(old), words(now)
	added := attempt.Keep(after, func(word string) bool { return !slices.Contains(before, word) })
	onlyLostTypes := len(added) > 0 && !slices.ContainsFunc(added, func(word string) bool { return word != "Unknown" && word != "any" })
	return onlyLostTypes || slices.Equal(before, after)
}
