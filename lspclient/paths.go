package lspclient

import (
	"runtime"
	"strings"

	"go.lsp.dev/uri"
)

// pathStyle is a system's way of writing paths. Its methods do no I/O, so any
// system can test the rules of another.
type pathStyle struct{ windows bool }

var nativePaths = pathStyle{windows: runtime.GOOS == "windows"}

// path converts a file URI. On Windows the drive comes out in upper case, as from
// filepath.EvalSymlinks; the library would give lower case.
func (s pathStyle) path(file uri.URI) string {
	if !s.windows {
		if file.Authority() == "localhost" {
			return file.Path()
		}
		return uri.FsPathFor(file, uri.PlatformPOSIX, false)
	}
	path := uri.FsPathFor(file, uri.PlatformWindows, false)
	if len(path) >= 2 && path[1] == ':' {
		return strings.ToUpper(path[:1]) + path[1:]
	}
	return path
}

// names reports whether a URI from a server means a path that it was sent. On
// Windows servers change the case of drives and hosts, and some of every letter.
func (s pathStyle) names(file uri.URI, path string) bool {
	if !file.IsFile() {
		return false
	}
	if s.windows {
		return strings.EqualFold(s.path(file), strings.ReplaceAll(path, "/", `\`))
	}
	return s.path(file) == path
}
