package workspace

import (
	"context"
	"errors"
	"os/exec"
	"slices"
)

// AbsentWith returns the files that a sparse checkout leaves off the disk and that
// have a word. If git cannot tell, as in a partial clone, it returns them all.
func (w *Workspace) AbsentWith(ctx context.Context, s *Snapshot, name string) []string {
	if len(s.Absent) == 0 {
		return nil
	}
	holders, err := w.git(ctx, "", "grep", "--cached", "--no-textconv", "--no-color", "--no-full-name", "-lzwF", "-e", name)
	exit, _ := errors.AsType[*exec.ExitError](err)
	foundNothing := exit != nil && exit.ExitCode() == 1
	if err != nil && !foundNothing || w.isPartialClone(ctx) {
		return s.Absent
	}
	return slices.DeleteFunc(holders, func(path string) bool {
		_, isAbsent := slices.BinarySearch(s.Absent, path)
		return !isAbsent
	})
}

// isPartialClone matters because git grep passes over the content that it lacks.
func (w *Workspace) isPartialClone(ctx context.Context) bool {
	_, err := w.git(ctx, "", "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	return err == nil
}
