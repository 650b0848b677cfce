package corpus

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Copy copies the whole tree, with its git repository, to dir and returns the copy.
func (c Corpus) Copy(dir string) (Corpus, error) {
	if err := copyTree(c.Root, dir, true); err != nil {
		return Corpus{}, fmt.Errorf("copying %s: %w", c.Name, err)
	}
	root, err := filepath.EvalSymlinks(dir)
	c.Root = root
	return c, err
}

// Multiply is like [Corpus.Copy], but the result holds the files times times:
// once in their usual place and again under each replicas/N.
func (c Corpus) Multiply(dir string, times int) (Corpus, error) {
	result, err := c.Copy(dir)
	for i := 1; i < times && err == nil; i++ {
		err = copyTree(c.Root, filepath.Join(dir, "replicas", fmt.Sprint(i)), false)
	}
	return result, err
}

// copyTree keeps modification times, because tools distrust the timestamps of
// just-written files and would do work on a copy that a checkout does not cause.
func copyTree(from, to string, withGit bool) error {
	return fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		source, target := filepath.Join(from, path), filepath.Join(to, path)
		switch {
		case entry.Name() == ".git" && !entry.IsDir():
			// A worktree's .git file would tie the copy to the original repository.
			return nil
		case entry.Name() == ".git" && !withGit:
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(target, 0o750)
		case entry.Type()&fs.ModeSymlink != 0:
			link, err := os.Readlink(source)
			if err != nil {
				return err
			}
			return os.Symlink(link, target)
		case entry.Type().IsRegular():
			return copyFile(source, target)
		}
		return nil
	})
}

func copyFile(source, target string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	// Files from the Go module cache are read-only.
	if err := os.WriteFile(target, content, info.Mode().Perm()|0o200); err != nil {
		return err
	}
	return os.Chtimes(target, info.ModTime(), info.ModTime())
}
