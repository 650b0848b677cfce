package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Patch returns the rewrites as a unified diff that git apply accepts.
func Patch(rewrites []Rewrite) string {
	// Once one file has git's header, a file without one would be read as more of that.
	withHeaders := slices.ContainsFunc(rewrites, func(r Rewrite) bool { return r.Creates || r.Removes })
	var patch strings.Builder
	for _, r := range JoinMoves(rewrites) {
		oldName, newName := patchName("a/"+cmp.Or(r.Twin, r.Path)), patchName("b/"+r.Path)
		if withHeaders {
			fmt.Fprintf(&patch, "diff --git %s %s\n%s", strings.TrimSuffix(oldName, "\t"), strings.TrimSuffix(newName, "\t"), extendedHeader(r))
		}
		if r.Creates {
			oldName = "/dev/null"
		} else if r.Removes {
			newName = "/dev/null"
		}
		patch.WriteString(udiff.Unified(oldName, newName, string(r.Old), string(r.New)))
	}
	return patch.String()
}

// JoinMoves makes one rewrite of the two of each move, for showing them. That one has the
// new path, the old one as its Twin, and neither creates nor removes.
func JoinMoves(rewrites []Rewrite) []Rewrite {
	byPath := map[string]Rewrite{}
	for _, r := range rewrites {
		byPath[r.Path] = r
	}
	var joined []Rewrite
	for _, r := range rewrites {
		twin, isPaired := byPath[r.Twin]
		switch {
		case !isPaired:
			r.Twin = ""
			joined = append(joined, r)
		case r.Creates:
			joined = append(joined, Rewrite{Path: r.Path, Old: twin.Old, New: r.New, Presence: Presence{Twin: r.Twin}})
		}
	}
	return joined
}

func extendedHeader(r Rewrite) string {
	mode := "100644"
	if r.Mode&0o100 != 0 {
		mode = "100755"
	}
	switch {
	case r.Twin != "":
		return fmt.Sprintf("rename from %s\nrename to %s\n", strings.TrimSuffix(patchName(r.Twin), "\t"), strings.TrimSuffix(patchName(r.Path), "\t"))
	case r.Creates:
		return "new file mode " + mode + "\n"
	case r.Removes:
		return "deleted file mode " + mode + "\n"
	}
	return ""
}

// patchName quotes a path as git does when it must.
func patchName(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return strconv.Quote(path)
	}
	if strings.Contains(path, " ") {
		return path + "\t"
	}
	return path
}
