package workspace

import (
	"slices"
	"strings"
	"sync"
)

// Snapshot is the workspace at one barrier. While nothing changes, barriers
// return the same pointer, and an unchanged file keeps its pointer throughout.
type Snapshot struct {
	// Serial grows with each change.
	Serial int64
	// Files is sorted by path. It includes ignored source files, which are not
	// searched but which servers read.
	Files []*File
	// Dependencies are the node_modules folders and virtual environments.
	Dependencies []string
	// Unreadable are the folders that could not be listed.
	Unreadable []string
	// Links are the symbolic links, sorted. They are not searched, but servers follow them.
	// One that has been removed may still be listed.
	Links []string
	// Absent are the tracked files of code that a sparse checkout leaves off the disk, in order.
	Absent []string
	// GitRefusal is the command that git asks for, if it does not trust the folder's owner.
	GitRefusal string

	split       sync.Once
	code, texts []*File
}

// withFiles returns a snapshot that differs in its files alone.
func (s *Snapshot) withFiles(files []*File) *Snapshot {
	return &Snapshot{Files: files, Dependencies: s.Dependencies, Unreadable: s.Unreadable, Links: s.Links, Absent: s.Absent, GitRefusal: s.GitRefusal}
}

// SameSurroundings reports whether two snapshots agree in all but their files.
func (s *Snapshot) SameSurroundings(other *Snapshot) bool {
	return slices.Equal(s.Dependencies, other.Dependencies) && slices.Equal(s.Unreadable, other.Unreadable) &&
		slices.Equal(s.Absent, other.Absent) && s.GitRefusal == other.GitRefusal
}

// Code returns the files that have a language.
func (s *Snapshot) Code() []*File {
	s.split.Do(s.splitFiles)
	return s.code
}

// Texts returns the files that have none.
func (s *Snapshot) Texts() []*File {
	s.split.Do(s.splitFiles)
	return s.texts
}

func (s *Snapshot) splitFiles() {
	for _, f := range s.Files {
		if f.Language != nil {
			s.code = append(s.code, f)
		} else {
			s.texts = append(s.texts, f)
		}
	}
}

// File returns the file with that path, or nil.
func (s *Snapshot) File(rel string) *File {
	if s != nil {
		if i, ok := s.index(rel); ok {
			return s.Files[i]
		}
	}
	return nil
}

func (s *Snapshot) index(rel string) (int, bool) {
	return slices.BinarySearchFunc(s.Files, rel, func(f *File, rel string) int { return strings.Compare(f.Path, rel) })
}

// Under returns the file at rel, or the files in that folder; "." is the root.
func (s *Snapshot) Under(rel string) []*File {
	if rel == "." || rel == "" {
		return s.Files
	}
	if i, ok := s.index(rel); ok {
		return s.Files[i : i+1]
	}
	from, _ := s.index(rel + "/")
	to, _ := s.index(rel + "0") // the character after "/"
	return s.Files[from:to]
}

// InDependency reports whether a path lies among installed packages.
func (s *Snapshot) InDependency(rel string) bool {
	isUnder := func(dir string) bool { return strings.HasPrefix(rel, dir+"/") }
	return strings.Contains(rel, "node_modules/") || slices.ContainsFunc(s.Dependencies, isUnder)
}

// Diff calls changed for each file that differs since old. One side is nil for
// a file that was created or deleted.
func (s *Snapshot) Diff(old *Snapshot, changed func(before, after *File)) {
	before, after := old.Files, s.Files
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(before) > 0 && len(after) > 0 && (before[0] == after[0] || before[0].Path == after[0].Path):
			if before[0] != after[0] {
				changed(before[0], after[0])
			}
			before, after = before[1:], after[1:]
		case len(after) == 0 || len(before) > 0 && before[0].Path < after[0].Path:
			changed(before[0], nil)
			before = before[1:]
		default:
			changed(nil, after[0])
			after = after[1:]
		}
	}
}
