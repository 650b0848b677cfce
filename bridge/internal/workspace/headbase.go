package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// NoBaseError says why a workspace has no commit to compare with.
type NoBaseError string

func (e NoBaseError) Error() string { return string(e) }

// Base is [Workspace.Head] for any revision. Where HEAD does not descend from that, it
// compares with the commit at which they parted, so later work on a branch does not count.
func (w *Workspace) Base(ctx context.Context, s *Snapshot, revision string) (head *Head, isMergeBase bool, err error) {
	changed, err := w.Changed(ctx)
	if errors.Is(err, errNoRepository) {
		return nil, false, NoBaseError("this folder is not in a git repository, or git is not installed, so there is nothing to compare with")
	}
	if err != nil {
		return nil, false, err
	}
	current := w.commitOf(ctx, "HEAD")
	if current == "" {
		return nil, false, NoBaseError("the repository has no commit yet, so there is nothing to compare with")
	}
	named := w.commitOf(ctx, revision)
	if named == "" {
		return nil, false, NoBaseError(fmt.Sprintf("git knows no commit named %q; give a branch, a tag, or a commit such as HEAD~1", revision))
	}
	head = &Head{Commit: named, Content: map[string][]byte{}, links: map[string]string{}}
	if named != current {
		shared, err := w.gitOutput(ctx, "", "", "merge-base", named, current)
		if err != nil {
			return nil, false, fmt.Errorf("%q and HEAD have no commit in common; in a shallow clone, fetch more history", revision)
		}
		head.Commit = strings.TrimSpace(string(shared))
		committed, err := w.git(ctx, "", "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--relative", "--ignore-submodules", head.Commit, current)
		if err != nil {
			return nil, false, err
		}
		changed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(changed, committed))))
	}
	head.Changed = slices.DeleteFunc(changed, s.InDependency)
	if len(head.Changed) > 0 {
		err = w.readHead(ctx, head)
	}
	return head, head.Commit != named, errors.Join(err, ctx.Err())
}

// commitOf returns "" unless a revision names one commit.
func (w *Workspace) commitOf(ctx context.Context, revision string) string {
	// git would take the first for an option, and the second for "all but".
	if strings.HasPrefix(revision, "-") || strings.HasPrefix(revision, "^") {
		return ""
	}
	commit, _ := w.gitOutput(ctx, "", "", "rev-parse", "--quiet", "--verify", revision+"^{commit}") // fails if there is none
	return strings.TrimSpace(string(commit))
}
