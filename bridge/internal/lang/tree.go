package lang

import (
	"path"
	"slices"
	"strings"
)

// Tree is the files of a workspace, as they are or as an edit would leave them.
type Tree struct {
	// Paths are relative to the root, and in order.
	Paths []string
	// Read returns nil for a file that is missing or cannot be read.
	Read func(path string) []byte
}

// Has reports whether there is a file at a path.
func (t *Tree) Has(file string) bool {
	_, found := slices.BinarySearch(t.Paths, file)
	return found
}

// Under returns the files in a folder and in those below it.
func (t *Tree) Under(folder string) []string {
	if folder == "." {
		return t.Paths
	}
	from, _ := slices.BinarySearch(t.Paths, folder+"/")
	to, _ := slices.BinarySearch(t.Paths, folder+"0") // the character after "/"
	return t.Paths[from:to]
}

// In returns the files directly in a folder.
func (t *Tree) In(folder string) []string {
	return slices.DeleteFunc(slices.Clone(t.Under(folder)), func(file string) bool { return path.Dir(file) != folder })
}

// IsFolder reports whether any file lies below a path.
func (t *Tree) IsFolder(folder string) bool { return len(t.Under(folder)) > 0 }

// Nearest returns the closest folder around a file that has a file of one of some names, or "".
func (t *Tree) Nearest(file string, names ...string) string {
	for _, folder := range Folders(file) {
		if slices.ContainsFunc(names, func(name string) bool { return t.Has(path.Join(folder, name)) }) {
			return folder
		}
	}
	return ""
}

// Folders returns those around a path, nearest first. The last is ".".
func Folders(file string) []string {
	folders := []string{path.Dir(file)}
	for last := folders[0]; last != path.Dir(last); last = path.Dir(last) {
		folders = append(folders, path.Dir(last))
	}
	return folders
}

// Below returns a path from a folder that is, or holds, it.
func Below(folder, name string) (rest string, ok bool) {
	switch folder {
	case name:
		return ".", true
	case ".":
		return name, true
	}
	return strings.CutPrefix(name, folder+"/")
}

// Relative returns the path from a folder to a name, such as "../b/c".
func Relative(folder, name string) string {
	for up := ""; ; up, folder = up+"../", path.Dir(folder) {
		if rest, ok := Below(folder, name); ok {
			return path.Clean(up + rest)
		}
	}
}
