package hostsetup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/natefinch/atomic"
)

const (
	byteOrderMark = "\ufeff"
	maxFileSize   = 4 << 20
)

// Change is a planned change to one file.
type Change struct {
	// Name is relative to the root, with forward slashes.
	Name string
	// Creates reports that the file does not exist yet.
	Creates bool
	root    string
	// target is the file's absolute path, with links followed.
	target        string
	before, after string
}

// RefusalError says that a file cannot be changed without harm.
type RefusalError struct {
	Name string
	// Snippet is what to add by hand. It is "" for a removal.
	Snippet string
	Reason  error
}

func (e *RefusalError) Error() string {
	if e.Snippet == "" {
		return fmt.Sprintf("cannot take lspbridge out of %s: %v; nothing was changed", e.Name, e.Reason)
	}
	return fmt.Sprintf("cannot add to %s: %v; nothing was changed, so add the snippet by hand", e.Name, e.Reason)
}

func (c *Change) load() (err error) {
	if c.target, err = followLinks(filepath.Join(c.root, c.Name)); err != nil {
		return err
	}
	if rel, err := filepath.Rel(c.root, c.target); err != nil || !filepath.IsLocal(rel) {
		return fmt.Errorf("it links to %s, outside the project", c.target)
	} else if strings.Contains("/"+strings.ToLower(filepath.ToSlash(rel))+"/", "/.git/") {
		return errors.New("it links into git's own files")
	}
	info, err := os.Stat(c.target)
	if c.Creates = errors.Is(err, fs.ErrNotExist); c.Creates {
		return nil
	} else if err != nil {
		return err
	} else if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return fmt.Errorf("it is not a regular file of at most %d MB", maxFileSize>>20)
	}
	data, err := os.ReadFile(c.target)
	if c.before = string(data); !utf8.Valid(data) || strings.Contains(c.before, "\x00") {
		return errors.New("it is not UTF-8 text")
	}
	return err
}

// followLinks resolves a path whose last elements need not exist.
func followLinks(name string) (string, error) {
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) && name != filepath.Dir(name) {
		dir, err := followLinks(filepath.Dir(name))
		return filepath.Join(dir, filepath.Base(name)), err
	}
	target, err := filepath.EvalSymlinks(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("its path has a broken link")
	}
	return target, err
}

// checkWritable honours a read-only mode, which replacing the file would bypass.
func checkWritable(name string) error {
	info, err := os.Stat(name)
	if err == nil && info.Mode()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return err
}

// Needed is false when the file already has its entry, even one that differs.
func (c Change) Needed() bool { return c.before != c.after }

// Deletes reports whether nothing is left of the file. One that is reached by a link is only emptied.
func (c Change) Deletes() bool {
	return c.Needed() && c.after == "" && c.target == filepath.Join(c.root, c.Name)
}

// KeepsEdited reports whether the file is left with a note, a hook or a skill that someone has reworded.
func (c Change) KeepsEdited() bool {
	if strings.HasSuffix(c.Name, "SKILL.md") {
		return c.after != ""
	}
	return strings.Contains(c.after, noteMarker) || strings.Contains(c.after, `"`+hookCommand)
}

// Diff is the change as a unified diff.
func (c Change) Diff() string {
	from, to := "a/"+c.Name, "b/"+c.Name
	if c.Creates {
		from = "/dev/null"
	}
	if c.Deletes() {
		to = "/dev/null"
	}
	return udiff.Unified(from, to, c.before, c.after)
}

// Apply writes the change, unless the file has changed since it was planned.
func (c Change) Apply() error {
	if !c.Needed() {
		return nil
	}
	if c.Creates {
		return create(c.target, c.after)
	}
	if now, err := os.ReadFile(c.target); err != nil {
		return err
	} else if string(now) != c.before {
		return fmt.Errorf("%s changed meanwhile; run setup again", c.Name)
	}
	if c.Deletes() {
		return c.delete()
	}
	return atomic.WriteFile(c.target, strings.NewReader(c.after))
}

// delete also removes the folders that the file leaves empty.
func (c Change) delete() error {
	if err := os.Remove(c.target); err != nil {
		return err
	}
	dir := filepath.Dir(c.target)
	for dir != c.root && os.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
	return nil
}

// create leaves the mode to the umask, where atomic.WriteFile would make it 0600.
func create(name, text string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
