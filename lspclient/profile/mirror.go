package profile

import (
	"os"
	"path/filepath"
)

// largestMirrored passes over data and archives, in bytes.
const largestMirrored = 16 << 20

// ServerPath returns the path under which the server knows a file. See [Launch.Original].
func (l *Launch) ServerPath(path string) string {
	if l.Original == "" {
		return path
	}
	return rebase(path, l.Original, l.Folder)
}

// ProjectPath undoes [Launch.ServerPath].
func (l *Launch) ProjectPath(path string) string {
	if l.Original == "" {
		return path
	}
	return rebase(path, l.Folder, l.Original)
}

func rebase(path, from, to string) string {
	rel, err := filepath.Rel(from, path)
	if err != nil || !filepath.IsLocal(rel) {
		return path
	}
	return filepath.Join(to, rel)
}

// Mirror brings the server's copy of a file up to date, if it has one. A file that cannot
// be read is removed there.
func (l *Launch) Mirror(path string) error {
	target := l.ServerPath(path)
	if target == path {
		return nil
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestMirrored {
		return os.RemoveAll(target)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return os.RemoveAll(target)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return os.WriteFile(target, data, info.Mode().Perm()|0o600)
}
