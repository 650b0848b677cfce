package servers

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// TypeScript 7.1 merges its watches, and often asks for a folder around the root. That
// takes in every other checkout beside it, whose changes would restart the server. This
// file tells whether a project can read those at all. When in doubt, it assumes so.

// maxIgnoredBytes bounds the generated code that is read to find out.
const maxIgnoredBytes = 16 << 20

// staysInside reports whether nothing leads a TypeScript server to a folder beside the root.
func staysInside(ctx context.Context, root string, snapshot *workspace.Snapshot, links []packageLink, reads func(string) bool) bool {
	for dir := filepath.Dir(root); !isSharedFolder(dir); dir = filepath.Dir(dir) {
		for _, name := range []string{"tsconfig.json", "jsconfig.json", "node_modules"} {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return false
			}
		}
	}
	if slices.ContainsFunc(links, func(l packageLink) bool { return !contains(root, l.target) }) {
		return false
	}
	files := slices.DeleteFunc(slices.Clone(snapshot.Files), func(f *workspace.File) bool { return !reads(f.Path) })
	return !namePathsOutside(ctx, files)
}

// namePathsOutside reports whether any of some files may hold a path that leaves the root.
func namePathsOutside(ctx context.Context, files []*workspace.File) bool {
	type place struct {
		depth      int
		isSettings bool
	}
	groups := map[place][]*workspace.File{}
	room := int64(maxIgnoredBytes)
	for _, f := range files {
		name := path.Base(f.Path)
		at := place{strings.Count(f.Path, "/"), strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig")}
		if !f.Ignored {
			groups[at] = append(groups[at], f)
			continue
		}
		// No search covers an ignored file, but a server reads one that is imported.
		room -= f.Size()
		if room < 0 {
			return true
		}
		if s, err := f.Load(); err != nil || climbs(s.Bytes(), at.depth+1) {
			return true
		}
	}
	for at, group := range groups {
		found, skipped, err := workspace.Search(ctx, group, func(data []byte) []int {
			if climbs(data, at.depth+1) || at.isSettings && hasUnusualPath(data) {
				return []int{0}
			}
			return nil
		})
		if err != nil || len(found)+len(skipped) > 0 {
			return true
		}
	}
	return false
}

// climbs reports whether text holds a path that goes up so many folders.
func climbs(text []byte, folders int) bool {
	up := []byte(strings.Repeat("../", folders-1) + "..")
	for at := 0; ; at++ {
		skipped := bytes.Index(text[at:], up)
		if skipped < 0 {
			return false
		}
		at += skipped
		after := text[at+len(up):]
		isEllipsis := bytes.HasSuffix(text[:at], []byte("."))
		if !isEllipsis && len(after) > 0 && strings.IndexByte("/\"'`", after[0]) >= 0 {
			return true
		}
	}
}

// hasUnusualPath finds an absolute path, or one with backslashes, in JSON.
func hasUnusualPath(text []byte) bool {
	if bytes.Contains(text, []byte(`"/`)) || bytes.Contains(text, []byte(`\\`)) {
		return true
	}
	// A drive, as in "C:/lib", and not the "://" of a schema's address.
	return bytes.Count(text, []byte(":/")) > bytes.Count(text, []byte("://"))
}
