package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var errNoRepository = errors.New("git cannot list this folder")

// askGit lets git decide which files are in the workspace.
func (l *listing) askGit() error {
	listed := map[string]bool{}
	if err := l.listRepository("", listed); err != nil {
		return err
	}
	if len(listed) == 0 { // The root may lie in a folder that its repository ignores.
		return errNoRepository
	}
	for i, e := range l.entries {
		l.entries[i].ignored = !listed[e.path]
		delete(listed, e.path)
	}
	for name := range listed {
		if slices.ContainsFunc(l.venvs, func(venv string) bool { return strings.HasPrefix(name, venv) }) {
			continue
		}
		// Tracked in a folder that the walk passed over, unless a link has taken its place.
		dir := path.Dir(name)
		if !l.visited[dir] {
			if target, _ := filepath.EvalSymlinks(l.abs(dir)); target != l.abs(dir) {
				continue
			}
			l.visited[dir] = true
			l.watcher.add(dir)
		}
		l.entries = append(l.entries, entry{path: name})
	}
	return nil
}

func (l *listing) listRepository(dir string, listed map[string]bool) error {
	own, common := gitDirs(repositoryAround(l.abs(dir)))
	config, _ := os.UserConfigDir()
	for _, rule := range []string{filepath.Join(own, "index"), filepath.Join(common, "info", "exclude"), filepath.Join(config, "git", "ignore")} {
		l.rules[rule] = StampOf(rule)
	}
	names, err := l.git(l.ctx, dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules")
	if err != nil {
		return errors.Join(l.ctx.Err(), errNoRepository)
	}
	for _, name := range names {
		if name = path.Join(dir, name); name == dir || !slices.Contains(l.repositories, name) {
			listed[name] = true
		} else if err := l.listRepository(name, listed); err != nil {
			return err
		}
	}
	return nil
}

// git runs a command that prints NUL-separated names. The repository's own
// settings could otherwise name a program for it to run.
func (w *Workspace) git(ctx context.Context, dir string, args ...string) ([]string, error) {
	cmd := exec.CommandContext(ctx, w.opts.Git, slices.Concat([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args)...)
	cmd.Dir = w.abs(dir)
	// A git hook's variables would point at another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG")
	})
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), nil
}

// Changed returns the source files that differ from git's HEAD, new ones included.
func (w *Workspace) Changed(ctx context.Context, s *Snapshot) ([]*File, error) {
	if w.opts.Git == "" || repositoryAround(w.root) == "" {
		return nil, errNoRepository
	}
	// Comparing content would run the filters that the repository configures.
	filters, _ := w.git(ctx, "", "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	var args []string
	for _, filter := range filters {
		args = append(args, "-c", filter+"=")
	}
	changed, err := w.git(ctx, "", append(args, "diff", "-z", "--name-only", "--relative", "--no-ext-diff", "--ignore-submodules", "HEAD", "--")...)
	list := []string{"ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules"}
	if err != nil { // There is no commit yet.
		list = append(list, "--cached")
	}
	untracked, err := w.git(ctx, "", list...)
	var files []*File
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(changed, untracked...)))) {
		if f := s.File(name); f != nil && !f.Ignored && f.Syntax != nil {
			files = append(files, f)
		}
	}
	return files, err
}
