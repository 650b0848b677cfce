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

// emptyVariable is set to "" in git's environment.
const emptyVariable = "LSPBRIDGE_EMPTY"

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
		if l.reach(path.Dir(name)) {
			l.entries = append(l.entries, entry{path: name})
		}
	}
	return nil
}

// reach watches each folder on the way to dir, and reports whether all are folders.
func (l *listing) reach(dir string) bool {
	if l.visited[dir] {
		return true
	}
	if dir == path.Dir(dir) || !l.reach(path.Dir(dir)) {
		return false
	}
	if info, err := os.Lstat(l.abs(dir)); err != nil || !info.IsDir() {
		return false
	}
	l.visited[dir] = true
	l.watcher.add(dir)
	return true
}

// listArguments makes git list the files that are neither tracked nor ignored.
func listArguments() []string {
	args := []string{"ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules"}
	for _, name := range toolFolders {
		args = append(args, "--exclude="+name)
	}
	return args
}

// stampRules records what decides git's listing of dir from outside the tree.
func (l *listing) stampRules(dir string) {
	if !l.watcher.usable() {
		return
	}
	repository := repositoryAround(l.abs(dir))
	own, common := gitDirs(repository)
	config, _ := os.UserConfigDir()
	home, _ := os.UserHomeDir()
	l.stampRule(own, "index")
	l.stampRule(common, "info", "exclude")
	l.stampRule(common, "config")
	l.stampRule(config, "git", "ignore")
	l.stampRule(config, "git", "config")
	l.stampRule(home, ".gitconfig")
	for above := l.abs(dir); len(above) > len(repository); {
		above = filepath.Dir(above)
		l.stampRule(above, ".gitignore")
	}
	custom, _ := l.git(l.ctx, dir, "config", "-z", "--path", "core.excludesFile") // fails if it is not set
	for _, name := range custom {
		if !filepath.IsAbs(name) {
			name = filepath.Join(repository, name)
		}
		l.stampRule(name)
	}
}

func (l *listing) stampRule(parts ...string) {
	name := filepath.Join(parts...)
	stamp := StampOf(name)
	if stamp.recent() { // A further write could keep this stamp, so match none.
		stamp.size = -1
	}
	l.rules[name] = stamp
}

func (l *listing) listRepository(dir string, listed map[string]bool) error {
	l.stampRules(dir)
	names, err := l.git(l.ctx, dir, append(listArguments(), "--cached", "-t")...)
	if err != nil {
		l.gitRefusal = safeDirectoryCommand(err.Error())
		return errors.Join(l.ctx.Err(), errNoRepository)
	}
	for _, tagged := range names {
		tag, name, _ := strings.Cut(tagged, " ")
		name = path.Join(dir, name)
		const skipWorktree = "S"
		if tag == skipWorktree && !exists(l.abs(name)) {
			if l.opts.Language(name) != nil {
				l.absent = append(l.absent, name)
			}
		} else if name == dir || !slices.Contains(l.repositories, name) {
			listed[name] = true
		} else if err := l.listRepository(name, listed); err != nil {
			return err
		}
	}
	return nil
}

// safeDirectoryCommand finds the fix in git's refusal of a folder's owner. The command
// is the same in every language.
func safeDirectoryCommand(message string) string {
	for line := range strings.Lines(message) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "git config") && strings.Contains(line, "safe.directory") {
			return line
		}
	}
	return ""
}

// git runs a command that prints NUL-separated names.
func (w *Workspace) git(ctx context.Context, dir string, args ...string) ([]string, error) {
	out, err := w.gitOutput(ctx, dir, "", args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

// gitOutput keeps the repository's own settings from naming a program for git to run.
func (w *Workspace) gitOutput(ctx context.Context, dir, input string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, w.opts.Git, slices.Concat([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args)...)
	cmd.Dir = w.abs(dir)
	// A git hook's variables would point at another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG_")
	})
	// A partial clone would fetch what it lacks, with a program of its choice.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", emptyVariable+"=")
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// Changed returns the paths that differ from git's HEAD, in order. New and deleted
// files are among them.
func (w *Workspace) Changed(ctx context.Context) ([]string, error) {
	repository := repositoryAround(w.root)
	if w.opts.Git == "" || repository == "" {
		return nil, errNoRepository
	}
	// Comparing content would run the filters that the repository configures.
	filters, _ := w.git(ctx, "", "config", "-z", "--name-only", "--get-regexp", `^filter\.`) // fails if there are none
	var args []string
	for _, filter := range filters {
		if strings.Contains(filter, "=") { // -c would split it there.
			args = append(args, "--config-env="+filter+"="+emptyVariable)
		} else {
			args = append(args, "-c", filter+"=")
		}
	}
	// "git diff" would rewrite the index, and run a hook for that.
	status, err := w.git(ctx, "", append(args, "status", "--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules", "--", ".")...)
	if err != nil {
		return nil, err
	}
	names, err := w.git(ctx, "", listArguments()...)
	if err != nil {
		return nil, err
	}
	for _, line := range status {
		name, _ := w.Rel(filepath.Join(repository, line[min(len("XY "), len(line)):]))
		names = append(names, name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}
