// Package undo restores the files of a workspace's last edit. It needs no server.
package undo

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// Answer undoes the last edit, or with dryRun gives the diff that would. It declines
// if under is a file or folder in which that edit changed nothing.
func Answer(a *attempt.Attempt, under string, dryRun bool) (*format.Answer, error) {
	answer := edit.NewAnswer(format.Undo, "")
	last, err := a.LastEdit()
	switch {
	case err != nil:
		return nil, fmt.Errorf("nothing was changed: %w", err)
	case a.Workspace.HasNotes():
		// The caller may mean an edit that recovery has rolled back. The one before
		// it would be undone in its place, and for good.
		return edit.Decline(answer, nil, "the last edit may not be the one that you mean; read the note, then ask again"), nil
	case last == nil:
		return edit.Decline(answer, nil, "there is no edit to undo"), nil
	case last.TooLarge:
		return edit.Decline(answer, nil, "the last edit was too large to keep (%s)", last.Summary), nil
	case !touches(last, under):
		return edit.Decline(answer, nil, "the last edit (%s) did not change %s; to undo it, give the workspace's folder as the path", last.Summary, under), nil
	}
	rewrites, obstacles, err := reverse(a, last)
	if err != nil {
		return nil, err
	}
	if len(obstacles) > 0 {
		return edit.Decline(answer, nil, "since the last edit (%s), %s", last.Summary, strings.Join(obstacles, ", ")), nil
	}

	answer.Edit.Summary = "undid the last edit (" + last.Summary + ")"
	for _, r := range workspace.JoinMoves(rewrites) {
		answer.Edit.Files = append(answer.Edit.Files, edit.Describe(r))
	}
	if dryRun {
		answer.Edit.Diff = workspace.Patch(rewrites)
		if !utf8.ValidString(answer.Edit.Diff) {
			answer.Edit.DiffBytes = []byte(answer.Edit.Diff)
		}
		return answer, nil
	}
	if err := a.Undo(last, rewrites); err != nil {
		return nil, err
	}
	answer.Edit.Applied = true
	return answer, nil
}

// touches reports whether an edit changed a file at or below a path.
func touches(last *workspace.Record, under string) bool {
	if under == "" || under == "." {
		return true
	}
	return slices.ContainsFunc(last.Files, func(f workspace.SavedFile) bool {
		return f.Path == under || strings.HasPrefix(f.Path, under+"/")
	})
}

// reverse returns the rewrites that undo an edit, and a phrase about each file that
// is no longer as the edit left it.
func reverse(a *attempt.Attempt, last *workspace.Record) (rewrites []workspace.Rewrite, obstacles []string, err error) {
	for _, saved := range last.Files {
		content, obstacle, err := contentNow(a, saved)
		switch {
		case err != nil:
			return nil, nil, err
		case obstacle != "":
			obstacles = append(obstacles, saved.Path+" "+obstacle)
		default:
			rewrites = append(rewrites, saved.Reversal(content))
		}
	}
	return rewrites, obstacles, nil
}

// contentNow returns what an edit left in a file, or says what has happened to it since.
func contentNow(a *attempt.Attempt, saved workspace.SavedFile) (content []byte, obstacle string, err error) {
	f := a.Snapshot.File(saved.Path)
	switch {
	case saved.Removes && a.Workspace.IsVacant(saved.Path):
		return nil, "", nil
	case saved.Removes:
		return nil, "has been made anew", nil
	case f == nil:
		return nil, "has left the workspace", nil
	case f.Ignored:
		return nil, "has become ignored", nil
	}
	content, _, err = f.ReadAny()
	switch {
	case errors.Is(err, workspace.ErrChanged):
		return nil, "", err
	case err != nil:
		return nil, "has become unreadable", nil
	case !saved.IsAsLeft(content):
		return nil, "has changed", nil
	}
	return content, "", nil
}
