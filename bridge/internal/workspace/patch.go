package workspace

import (
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Patch returns the rewrites as a unified diff that git apply accepts.
func Patch(rewrites []Rewrite) string {
	var patch strings.Builder
	for _, r := range rewrites {
		patch.WriteString(udiff.Unified(patchName("a/"+r.Path), patchName("b/"+r.Path), string(r.Old), string(r.New)))
	}
	return patch.String()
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
