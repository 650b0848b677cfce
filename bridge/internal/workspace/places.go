package workspace

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// This file is about the places of files that come and go.

// IsVacant reports whether a file can be made at a path: nothing is there, and
// neither a file nor a symbolic link lies on the way.
func (w *Workspace) IsVacant(rel string) bool {
	existing := w.abs(rel)
	for !exists(existing) && existing != w.root {
		existing = filepath.Dir(existing)
	}
	info, err := os.Lstat(existing)
	target, _ := filepath.EvalSymlinks(existing)
	return existing != w.abs(rel) && err == nil && info.IsDir() && target == existing
}

// FirstIgnored returns the first of some paths at which a new file would not be part of
// the workspace, or "".
func (w *Workspace) FirstIgnored(ctx context.Context, s *Snapshot, paths []string) string {
	for _, rel := range paths {
		parts := strings.Split(rel, "/")
		if slices.ContainsFunc(parts, IsToolFolder) || s.InDependency(rel) || w.matcherFor(parts).Match(parts, false) {
			return rel
		}
	}
	if w.opts.Git == "" {
		return ""
	}
	// Git has rules outside the tree as well. It fails if none matches, or if there is no repository.
	ignored, _ := w.gitOutput(ctx, "", strings.Join(paths, "\x00"), "check-ignore", "--no-index", "--stdin", "-z")
	first, _, _ := strings.Cut(string(ignored), "\x00")
	return first
}

// matcherFor has the rules of each .gitignore on the way to a file, and those of the settings.
func (w *Workspace) matcherFor(parts []string) gitignore.Matcher {
	var patterns []gitignore.Pattern
	for i := range parts {
		data, _ := os.ReadFile(w.abs(path.Join(path.Join(parts[:i]...), ".gitignore"))) // most folders have none
		patterns = append(patterns, parsePatterns(string(data), parts[:i])...)
	}
	return gitignore.NewMatcher(append(patterns, parsePatterns(strings.Join(w.opts.Ignore, "\n"), nil)...))
}

// removeEmptyFolders removes those that some rewrites have emptied, or have made in vain.
func (w *Workspace) removeEmptyFolders(rewrites []Rewrite) {
	for _, r := range rewrites {
		if !r.Creates && !r.Removes {
			continue
		}
		for dir := path.Dir(r.Path); dir != "."; dir = path.Dir(dir) {
			info, err := os.Lstat(w.abs(dir))
			if err == nil && (!info.IsDir() || os.Remove(w.abs(dir)) != nil) {
				break
			}
		}
	}
}

// LeftBehind lists what a folder holds on disk that is not a file of the workspace,
// such as ignored files and links. It does not look into a folder that has only those.
func (w *Workspace) LeftBehind(s *Snapshot, folder string) []string {
	var left []string
	entries, _ := os.ReadDir(w.abs(folder)) // The listing reports a folder that cannot be read.
	for _, entry := range entries {
		rel := path.Join(folder, entry.Name())
		isListed := slices.ContainsFunc(s.Under(rel), func(f *File) bool { return !f.Ignored })
		switch {
		case entry.IsDir() && isListed:
			left = append(left, w.LeftBehind(s, rel)...)
		case !isListed:
			left = append(left, rel)
		}
	}
	return left
}

// ReadAny returns the content of a file of any kind, binary ones too, and its mode.
func (f *File) ReadAny() ([]byte, fs.FileMode, error) {
	if f.Size() > MaxFileSize {
		return nil, 0, ErrTooLarge
	}
	info, statErr := os.Lstat(f.Abs())
	data, err := os.ReadFile(f.Abs())
	if statErr != nil || StampOf(f.Abs()) != f.stamp {
		f.markDirty()
		return nil, 0, ErrChanged
	}
	return data, info.Mode(), err
}
