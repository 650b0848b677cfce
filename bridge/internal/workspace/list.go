package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

const (
	// MaxFiles is the most files that a workspace may hold.
	MaxFiles = 500_000
	// ignoredBudget is how many entries of an ignored folder are looked at for
	// generated source files.
	ignoredBudget = 5000
)

// toolFolders hold no project files.
var toolFolders = []string{".hg", ".jj", ".svn", "__pycache__"}

// ErrTooManyFiles means that the root is probably not a project.
var ErrTooManyFiles = fmt.Errorf("more than %d files; choose a smaller --root, or ignore some folders", MaxFiles)

// event is a change to one file.
type event struct {
	path    string
	created bool
}

type entry struct {
	path    string
	ignored bool
}

// listing is one walk over the tree. The walk finds folders to watch, and does
// the work of git where there is no repository.
type listing struct {
	*Workspace
	ctx    context.Context
	useGit bool

	entries                         []entry
	visited                         map[string]bool
	dependencies, venvs, unreadable []string
	// repositories are the nested ones; other worktrees are not among them.
	repositories []string
	links        []string
	rules        map[string]Stamp
	absent       []string
	gitRefusal   string
}

func (w *Workspace) list(ctx context.Context) (*listing, error) {
	l, err := w.walk(ctx, w.opts.Git != "" && repositoryAround(w.root) != "")
	if err == nil && l.useGit {
		if err = l.askGit(); errors.Is(err, errNoRepository) {
			rules := l.rules // A change to them may let git list the folder.
			refusal := l.gitRefusal
			l, err = w.walk(ctx, false)
			l.rules, l.gitRefusal = rules, refusal
		}
	}
	if err != nil {
		return nil, err
	}
	if len(w.opts.Ignore) > 0 {
		extra := gitignore.NewMatcher(parsePatterns(strings.Join(w.opts.Ignore, "\n"), nil))
		for i, e := range l.entries {
			l.entries[i].ignored = e.ignored || extra.Match(strings.Split(e.path, "/"), false)
		}
	}
	l.entries = slices.DeleteFunc(l.entries, func(e entry) bool {
		return e.ignored && w.opts.Language(e.path) == nil && path.Base(e.path) != "go.work" || strings.HasSuffix(e.path, stagingSuffix)
	})
	slices.SortFunc(l.entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	return l, nil
}

func (w *Workspace) walk(ctx context.Context, useGit bool) (*listing, error) {
	l := &listing{Workspace: w, ctx: ctx, useGit: useGit, visited: map[string]bool{}, rules: map[string]Stamp{}}
	return l, l.folder(nil, nil, nil)
}

// folder walks one folder. A non-nil budget means that it is ignored.
func (l *listing) folder(parts []string, patterns []gitignore.Pattern, budget *int) error {
	if len(l.entries) > MaxFiles {
		return ErrTooManyFiles
	}
	dir := path.Join(parts...)
	// Watching first leaves no moment in which a new file goes unseen.
	l.watcher.add(dir)
	l.visited[path.Clean(dir)] = true
	children, err := os.ReadDir(l.abs(dir))
	if err != nil && dir == "" {
		return err
	} else if err != nil && budget == nil && !errors.Is(err, fs.ErrNotExist) {
		l.unreadable = append(l.unreadable, dir)
	}
	if dir != "" && !l.enter(dir, children) {
		return nil
	}
	if budget != nil {
		if *budget -= len(children); *budget < 0 || strings.HasPrefix(path.Base(dir), ".") {
			return nil
		}
	} else if has(children, ".gitignore") {
		data, _ := os.ReadFile(l.abs(path.Join(dir, ".gitignore")))
		patterns = slices.Concat(patterns, parsePatterns(string(data), parts))
	}
	matcher := gitignore.NewMatcher(patterns)
	for _, child := range children {
		name := child.Name()
		below := slices.Concat(parts, []string{name})
		switch {
		case IsToolFolder(name):
		case name == "node_modules":
			l.dependencies = append(l.dependencies, path.Join(dir, name))
		case child.Type()&fs.ModeSymlink != 0 && (exists(l.abs(path.Join(dir, name, "pyvenv.cfg"))) || exists(l.abs(path.Join(dir, name, "conda-meta")))):
			l.dependencies = append(l.dependencies, path.Join(dir, name))
		case child.Type()&fs.ModeSymlink != 0:
			l.links = append(l.links, path.Join(dir, name))
		case child.IsDir():
			inner := budget
			if inner == nil && matcher.Match(below, true) {
				inner = new(ignoredBudget)
			}
			if err := l.folder(below, patterns, inner); err != nil {
				return err
			}
		case child.Type().IsRegular():
			l.entries = append(l.entries, entry{path.Join(dir, name), l.useGit || budget != nil || matcher.Match(below, false)})
		}
	}
	return l.ctx.Err()
}

// IsToolFolder reports whether a folder with this name holds only a tool's own files.
func IsToolFolder(name string) bool { return name == ".git" || slices.Contains(toolFolders, name) }

// enter reports whether a folder is part of this project.
func (l *listing) enter(dir string, children []os.DirEntry) bool {
	isEnvironment := has(children, "pyvenv.cfg") || has(children, "conda-meta")
	if isEnvironment && (has(children, "lib") || has(children, "lib64") || has(children, "Lib")) {
		l.dependencies, l.venvs = append(l.dependencies, dir), append(l.venvs, dir+"/")
		return false
	}
	if has(children, ".git") {
		if own, common := gitDirs(l.abs(dir)); own != common {
			return false
		}
		l.repositories = append(l.repositories, dir)
	}
	return true
}

func has(sorted []os.DirEntry, name string) bool {
	_, found := slices.BinarySearchFunc(sorted, name, func(e os.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	return found
}

func parsePatterns(content string, domain []string) []gitignore.Pattern {
	var patterns []gitignore.Pattern
	for line := range strings.Lines(strings.TrimPrefix(content, "\uFEFF")) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			// go-git 5.19 lets "out/**" match the folder itself, which defeats "!out/keep".
			if strings.HasSuffix(line, "/**") {
				line = line[:len(line)-1]
			}
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	return patterns
}
