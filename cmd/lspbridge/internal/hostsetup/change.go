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

// Change is a planned addition to one file.
type Change struct {
	// Name is relative to the root, with forward slashes.
	Name string
	// Creates reports that the file does not exist yet.
	Creates bool
	// target is the file's absolute path, with links followed.
	target        string
	before, after string
}

// RefusalError says that a file cannot take the addition without harm.
type RefusalError struct {
	Name string
	// Snippet is what to add by hand.
	Snippet string
	Reason  error
}

func (e *RefusalError) Error() string {
	return fmt.Sprintf("cannot add to %s: %v; nothing was changed, so add the snippet by hand", e.Name, e.Reason)
}

// Plan works out the changes to the host's configuration and, with withNote, to
// its instructions for agents. It writes nothing. The root must be absolute and
// free of links. An error is a [*RefusalError].
func (h Host) Plan(root string, withNote bool) ([]Change, error) {
	config, err := plan(root, h.configs, h.entry)
	if err != nil || !withNote {
		return []Change{config}, err
	}
	instructions, err := plan(root, h.notes, noteEntry{})
	return []Change{config, instructions}, err
}

func plan(root string, names []string, e entry) (Change, error) {
	c := Change{Name: names[0]}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(root, name)); err == nil {
			c.Name = name
			break
		}
	}
	err := c.load(root)
	if err == nil {
		text, newline := strings.TrimPrefix(c.before, byteOrderMark), "\n"
		if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
			newline = "\r\n"
		}
		c.after, err = e.addTo(text, newline)
		c.after = strings.TrimSuffix(c.before, text) + c.after
	}
	if err == nil && c.Needed() && !c.Creates {
		err = checkWritable(c.target)
	}
	if err != nil {
		snippet, _ := e.addTo("", "\n") // an empty file takes any entry
		return Change{}, &RefusalError{Name: c.Name, Snippet: snippet, Reason: err}
	}
	return c, nil
}

func (c *Change) load(root string) (err error) {
	if c.target, err = followLinks(filepath.Join(root, c.Name)); err != nil {
		return err
	}
	if rel, err := filepath.Rel(root, c.target); err != nil || !filepath.IsLocal(rel) {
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

// Diff is the change as a unified diff.
func (c Change) Diff() string {
	from := "a/" + c.Name
	if c.Creates {
		from = "/dev/null"
	}
	return udiff.Unified(from, "b/"+c.Name, c.before, c.after)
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
	return atomic.WriteFile(c.target, strings.NewReader(c.after))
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
