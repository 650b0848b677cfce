package workspace

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var projectMarkers = []string{".lspbridge.toml", "go.work", "go.mod", "pyproject.toml", "setup.py", "package.json", "Cargo.toml"}

// FindRoot returns the repository around dir, else the nearest folder with a
// project file, else dir. It returns "" when that would be the home folder or
// the top of a file system.
func FindRoot(dir string) string {
	if root := repositoryAround(dir); root != "" && !TooBroad(root) {
		return root
	}
	for at := dir; !TooBroad(at); at = filepath.Dir(at) {
		if slices.ContainsFunc(projectMarkers, func(marker string) bool { return exists(filepath.Join(at, marker)) }) {
			return at
		}
	}
	if TooBroad(dir) {
		return ""
	}
	return dir
}

// TooBroad reports whether dir is the home folder or the top of a file system.
func TooBroad(dir string) bool {
	home, _ := os.UserHomeDir()
	resolved, _ := RealPath(home)
	return dir == filepath.Dir(dir) || dir == home || dir == resolved
}

// Worktree returns the worktree that holds name, if that is another worktree of
// the repository around root; otherwise "".
func Worktree(root, name string) string {
	ours, theirs := repositoryAround(root), repositoryAround(name)
	if ours == "" || theirs == "" || ours == theirs {
		return ""
	}
	_, common := gitDirs(ours)
	own, theirCommon := gitDirs(theirs)
	if common != theirCommon {
		return ""
	}
	// Anyone can write a .git file that points here; the repository must point back.
	if back := follow(own, "gitdir", ""); own != filepath.Join(theirs, ".git") && back != filepath.Join(theirs, ".git") {
		return ""
	}
	return theirs
}

// OtherWorktrees yields the other worktrees of the repository around root. One whose
// folder has been deleted is not among them.
func OtherWorktrees(root string) iter.Seq[string] {
	return func(yield func(string) bool) {
		ours := repositoryAround(root)
		if ours == "" {
			return
		}
		own, common := gitDirs(ours)
		hasMainCheckout := filepath.Base(common) == ".git"
		if own != common && hasMainCheckout && !yield(filepath.Dir(common)) {
			return
		}
		linked, _ := os.ReadDir(filepath.Join(common, "worktrees")) // usually absent
		for _, entry := range linked {
			dotGit := follow(filepath.Join(common, "worktrees", entry.Name()), "gitdir", "")
			if dotGit == "" {
				continue
			}
			// A copy of a repository still lists the worktrees of the original.
			theirs := Worktree(ours, dotGit)
			if theirs != "" && !yield(theirs) {
				return
			}
		}
	}
}

func repositoryAround(name string) string {
	for !exists(filepath.Join(name, ".git")) {
		if name == filepath.Dir(name) {
			return ""
		}
		name = filepath.Dir(name)
	}
	return name
}

// gitDirs returns a worktree's own git folder and the one that all worktrees share.
func gitDirs(worktree string) (own, common string) {
	if own = follow(worktree, ".git", "gitdir:"); own == "" {
		own = filepath.Join(worktree, ".git")
	}
	if common = follow(own, "commondir", ""); common == "" {
		common = own
	}
	return own, common
}

// follow reads a file in dir that holds a path, or returns "".
func follow(dir, file, prefix string) string {
	data, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return ""
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	target, _ = RealPath(target)
	return target
}
