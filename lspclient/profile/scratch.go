package profile

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/shirou/gopsutil/v4/process"
)

// makeScratch gives a launch an empty folder in the cache. Its name begins with this
// process's id, so that a later launch can remove it if this process is killed.
func (l *Launch) makeScratch(p Project) error {
	parent := filepath.Join(p.CacheDir, "scratch")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	entries, _ := os.ReadDir(parent) // What is left now goes at a later launch.
	for _, entry := range entries {
		var owner int32
		if _, err := fmt.Sscanf(entry.Name(), "%d-", &owner); err != nil {
			continue
		}
		if isAlive, err := process.PidExists(owner); err == nil && !isAlive {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
	dir, err := os.MkdirTemp(parent, fmt.Sprint(os.Getpid(), "-"))
	l.Scratch = realPath(dir)
	return err
}

// filesEnding returns those of [Project.Files] that have one of some endings.
func (p Project) filesEnding(endings ...string) []string {
	return slices.DeleteFunc(p.files(), func(file string) bool { return !slices.Contains(endings, path.Ext(file)) })
}

func (p Project) files() []string {
	if p.Files == nil {
		return nil
	}
	return p.Files()
}
