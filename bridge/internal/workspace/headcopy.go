package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// MaxCopySize bounds the copy of HEAD's version of a workspace, in bytes.
const MaxCopySize = 1 << 30

// HeadCopy is HEAD's version of a workspace, in a folder of its own. It has the
// installed packages and the ignored source files that the workspace has now.
type HeadCopy struct {
	*Workspace
	original *Workspace
	snapshot *Snapshot
	// folder holds all of the copy. No write can leave it, even through a link.
	folder *os.Root
}

// CopyHead makes the copy in a new folder below parent. Call Remove when done.
func (w *Workspace) CopyHead(ctx context.Context, s *Snapshot, head *Head, parent string) (*HeadCopy, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	removeAbandoned(parent)
	parent, err := filepath.EvalSymlinks(parent)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, err
	}
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	c := &HeadCopy{original: w, snapshot: s, folder: folder}
	c.Workspace = Open(filepath.Join(dir, placeOf(w.root)), Options{Ignore: w.opts.Ignore, Language: w.opts.Language, StateDir: filepath.Join(dir, "state")})
	if err := c.fill(ctx, head); err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

// Remove deletes the copy, and nothing that it links to.
func (c *HeadCopy) Remove() {
	c.Close()
	c.folder.Close()
	_ = os.RemoveAll(c.folder.Name()) // removeAbandoned tries again
}

// removeAbandoned clears away the copies of processes that were killed.
func removeAbandoned(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name())) // the next copy tries again
		}
	}
}

// placeOf says where an absolute path lies in the copy's folder. All of the path
// is kept, so that relative paths between folders mean what they did.
func placeOf(abs string) string {
	return filepath.Join("tree", strings.TrimPrefix(abs, filepath.VolumeName(abs)))
}

func (c *HeadCopy) fill(ctx context.Context, head *Head) error {
	w := c.original
	if err := c.copyUnchanged(ctx, head); err != nil {
		return err
	}
	var errs []error
	for name, content := range head.Content {
		errs = append(errs, c.write(w.abs(name), content))
	}
	for _, dir := range c.snapshot.Dependencies {
		errs = append(errs, c.share(w.abs(dir)))
	}
	for name, target := range head.links {
		errs = append(errs, c.link(w.abs(name), c.redirect(target)))
	}
	// Settings can point above the root, as far as a project beside the repository.
	for dir := w.root; len(dir) >= len(repositoryAround(w.root)) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		errs = append(errs, c.linkSiblings(dir))
	}
	return errors.Join(errs...)
}

// copyUnchanged takes files from the disk, which has them as git's filters left them.
func (c *HeadCopy) copyUnchanged(ctx context.Context, head *Head) error {
	var files []*File
	var size int64
	for _, f := range c.snapshot.Files {
		if _, isChanged := slices.BinarySearch(head.Changed, f.Path); isChanged {
			continue
		}
		files = append(files, f)
		if !c.countsAsEmpty(f.Path, f.Size()) {
			size += f.Size()
		}
	}
	if size > MaxCopySize {
		return fmt.Errorf("the workspace is over %d GB, too large to copy", MaxCopySize>>30)
	}
	errs := make([]error, len(files))
	err := inParallel(ctx, len(files), func(i int) { errs[i] = c.copyFile(files[i]) })
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return err
}

func (c *HeadCopy) copyFile(f *File) error {
	if c.countsAsEmpty(f.Path, f.Size()) {
		return c.write(f.Abs(), nil)
	}
	content, err := os.ReadFile(f.Abs())
	if !f.Fresh() {
		return ErrChanged
	}
	if err != nil { // No server can read it in the workspace either.
		return nil
	}
	return c.write(f.Abs(), content)
}

// write and link take the path that the file has in the original.
func (c *HeadCopy) write(abs string, content []byte) error {
	if err := c.folder.MkdirAll(filepath.Dir(placeOf(abs)), 0o700); err != nil {
		return err
	}
	return c.folder.WriteFile(placeOf(abs), content, 0o600)
}

// link leaves alone what is already there.
func (c *HeadCopy) link(abs, target string) error {
	err := c.folder.MkdirAll(filepath.Dir(placeOf(abs)), 0o700)
	if err == nil {
		err = c.folder.Symlink(target, placeOf(abs))
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

func (c *HeadCopy) linkSiblings(dir string) error {
	entries, _ := os.ReadDir(filepath.Dir(dir)) // What cannot be listed is left out.
	var errs []error
	for _, entry := range entries {
		sibling := filepath.Join(filepath.Dir(dir), entry.Name())
		if entry.Name() == "node_modules" {
			errs = append(errs, c.share(sibling))
		} else if entry.Name() != ".git" {
			errs = append(errs, c.link(sibling, sibling))
		}
	}
	return errors.Join(errs...)
}

// Share gives the copy a folder of installed packages, and returns its path there.
func (c *HeadCopy) Share(dir string) (string, error) {
	if _, err := c.folder.Stat(placeOf(dir)); err == nil {
		return filepath.Join(c.folder.Name(), placeOf(dir)), nil
	}
	// The way to its usual place may lead through the link to a sibling.
	apart := &HeadCopy{Workspace: c.Workspace, original: c.original, snapshot: c.snapshot}
	name, err := os.MkdirTemp(c.folder.Name(), "packages")
	if err != nil {
		return "", err
	}
	apart.folder, err = os.OpenRoot(name)
	if err != nil {
		return "", err
	}
	defer apart.folder.Close()
	return filepath.Join(name, placeOf(dir)), apart.share(dir)
}

// share links each installed package. One link to the whole folder would not do: a
// package of the workspace itself is installed as a link or a .pth file, which would
// lead back to the changed files and make new errors look old.
func (c *HeadCopy) share(dir string) error {
	entries, _ := os.ReadDir(dir) // No server can list it in the workspace either.
	var errs []error
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		switch {
		case entry.IsDir() && holdsPackages(name):
			errs = append(errs, c.share(name))
		case filepath.Ext(name) == ".pth":
			errs = append(errs, c.copyPathFile(name))
		default:
			errs = append(errs, c.link(name, c.redirect(name)))
		}
	}
	return errors.Join(errs...)
}

// holdsPackages knows npm's scopes, and the way to an environment's site-packages.
func holdsPackages(dir string) bool {
	name, parent := filepath.Base(dir), filepath.Base(filepath.Dir(dir))
	isLibrary := strings.EqualFold(name, "lib") && parent != "node_modules" && parent != "site-packages" && !strings.HasPrefix(parent, "@")
	return strings.HasPrefix(name, "@") || isLibrary || name == "site-packages" || parent == "lib" && exists(filepath.Join(dir, "site-packages"))
}

func (c *HeadCopy) copyPathFile(name string) error {
	content, _ := os.ReadFile(name) // No server can read it in the workspace either.
	var lines []string
	for line := range strings.Lines(string(content)) {
		line = strings.TrimSpace(line)
		if line != "" && !filepath.IsAbs(line) {
			line = filepath.Join(filepath.Dir(name), line)
		}
		if exists(line) {
			lines = append(lines, c.redirect(line))
		}
	}
	return c.write(name, []byte(strings.Join(lines, "\n")))
}

// redirect returns the copy's own version of an absolute path that leads to the
// project's files. It returns any other path as it is.
func (c *HeadCopy) redirect(name string) string {
	if !filepath.IsAbs(name) {
		return name
	}
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return name
	}
	rel, inside := c.original.Rel(target)
	if !inside || c.snapshot.InDependency(rel) {
		return name
	}
	return c.abs(rel)
}
