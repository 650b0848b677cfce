package workspace

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// stagingSuffix marks the file that is renamed over each target.
const stagingSuffix = ".lspbridge-tmp"

// busyPatience is how long another program may keep a file from being replaced.
const busyPatience = 2 * time.Second

// direction keeps the staged files of an edit apart from those of its rollback. Its
// value is part of their names, which recovery works out again.
type direction string

const (
	forward  direction = ""
	backward direction = ".old"
)

// stagedFile is a rewrite whose new content is on the disk, a rename away from its place.
type stagedFile struct {
	Rewrite
	name string
	lost losses
}

// losses are what a staged file could not take over from the original.
type losses struct{ links, owner bool }

// stagingNames returns where a file is staged, and where it then waits if it can.
func (w *Workspace) stagingNames(rel string, d direction) (beside, parked string) {
	sum := sha256.Sum256([]byte(rel))
	beside = filepath.Join(filepath.Dir(w.abs(rel)), fmt.Sprintf(".%.6x%s%s", sum, d, stagingSuffix))
	return beside, filepath.Join(w.parkingFolder(), fmt.Sprintf("%x%s", sum, d))
}

func (w *Workspace) parkingFolder() string { return w.journal + ".staged" }

// isStaged reports whether an edit's version of a file is still waiting to replace it.
func (w *Workspace) isStaged(rel string) bool {
	beside, parked := w.stagingNames(rel, forward)
	return exists(parked) || exists(beside)
}

func (w *Workspace) stageAll(rewrites []Rewrite, d direction) ([]stagedFile, error) {
	_ = os.Mkdir(w.parkingFolder(), 0o700) // without it, files wait beside their targets
	var staged []stagedFile
	for _, r := range rewrites {
		file, err := w.stage(r, d)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // The staged file's name would mean nothing to a reader.
		}
		if err != nil {
			return nil, fmt.Errorf("writing %s: %w", r.Path, err)
		}
		staged = append(staged, file)
	}
	return staged, nil
}

// stage creates the file beside its target, so that it gets what that folder hands
// down. It then moves to the cache, so that a kill leaves nothing for "git add" to
// find. That fails if the cache is on another file system, and the file stays.
func (w *Workspace) stage(r Rewrite, d direction) (stagedFile, error) {
	if r.Removes {
		return stagedFile{Rewrite: r}, nil
	}
	beside, parked := w.stagingNames(r.Path, d)
	if err := os.MkdirAll(filepath.Dir(beside), 0o777); err != nil {
		return stagedFile{}, err
	}
	_ = os.Remove(beside) // usually absent
	mode := fs.FileMode(0o600)
	if r.Creates && r.Mode == 0 {
		mode = 0o666 // A new file gets what the umask leaves of it.
	}
	file, err := os.OpenFile(beside, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return stagedFile{}, err
	}
	defer file.Close()
	if _, err := file.Write(r.New); err != nil {
		return stagedFile{}, err
	}
	lost, err := w.takeOver(file, r)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return stagedFile{}, err
	}
	staged := stagedFile{Rewrite: r, name: beside, lost: lost}
	if os.Rename(beside, parked) == nil {
		staged.name = parked
	}
	return staged, nil
}

// takeOver gives a staged file the attributes of the one that it replaces, or was moved from.
func (w *Workspace) takeOver(file *os.File, r Rewrite) (losses, error) {
	model := w.abs(cmp.Or(r.Twin, r.Path))
	original, err := os.Lstat(model)
	switch {
	case err != nil && r.Creates && r.Mode != 0:
		return losses{}, file.Chmod(r.Mode)
	case err != nil && r.Creates:
		return losses{}, nil
	case err != nil:
		return losses{}, err
	}
	lost := keepOwner(file, original)
	if err := keepAttributes(file, model); err != nil {
		return lost, err
	}
	// The mode comes last, since a new owner or ACL changes it.
	return lost, file.Chmod(original.Mode())
}

// discardStaged ignores errors, since most of the names do not exist.
func (w *Workspace) discardStaged(rewrites []Rewrite) {
	for _, r := range rewrites {
		for _, d := range []direction{forward, backward} {
			beside, _ := w.stagingNames(r.Path, d)
			_ = os.Remove(beside)
		}
	}
	_ = os.RemoveAll(w.parkingFolder())
}

// replace checks the content before each try, since a program that has the file
// open may be writing it.
func (w *Workspace) replace(file stagedFile) error {
	return retryWhile(isBusy, time.Sleep, func() error {
		if err := w.verifyOld(file.Rewrite); err != nil {
			return err
		}
		if file.Removes {
			return os.Remove(w.abs(file.Path))
		}
		return os.Rename(file.name, w.abs(file.Path))
	})
}

// retryWhile repeats a try that fails for a passing reason, for about busyPatience.
func retryWhile(isPassing func(error) bool, sleep func(time.Duration), try func() error) error {
	err := try()
	// Each pause is about as long as all those before it.
	for pause := time.Millisecond; isPassing(err); pause *= 2 {
		if pause > busyPatience {
			return fmt.Errorf("%w; it is read-only, or another program has it open", err)
		}
		sleep(pause)
		err = try()
	}
	return err
}
