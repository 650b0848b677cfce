package workspace

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// RealPath follows the links of an absolute path, and spells it as the disk does.
// macOS opens a path in any letter case, but gopls refuses such a root, and paths
// are compared as strings. On Windows, EvalSymlinks corrects the case by itself.
func RealPath(name string) (string, error) {
	target, err := filepath.EvalSymlinks(name)
	if err != nil || runtime.GOOS != "darwin" {
		return target, err
	}
	return respell(target, namesIn), nil
}

// respell gives each part of an absolute, slash-separated path the letter case and
// Unicode form that its folder lists. A part that is not listed stays as it is.
func respell(name string, list func(dir string) []string) string {
	spelled := "/"
	for part := range strings.SplitSeq(strings.TrimPrefix(name, "/"), "/") {
		spelled = path.Join(spelled, listedAs(part, list(spelled)))
	}
	return spelled
}

func listedAs(part string, names []string) string {
	if slices.Contains(names, part) {
		return part
	}
	composed := norm.NFC.String(part)
	for _, name := range names {
		if strings.EqualFold(norm.NFC.String(name), composed) {
			return name
		}
	}
	return part
}

// namesIn returns nothing for a folder that cannot be read.
func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
