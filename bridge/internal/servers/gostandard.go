package servers

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file finds the packages of Go's standard library by their name.

// StandardPackages returns the import paths of the standard packages of a name that
// declare a member. It is empty for a language whose library is not known by its files.
func (s *Set) StandardPackages(language, name, member string) []string {
	if language != "go" || s.build().env.GOROOT == "" {
		return nil
	}
	library := os.DirFS(filepath.Join(s.build().env.GOROOT, "src"))
	var found []string
	for _, pattern := range []string{name, "*/" + name, "*/*/" + name, "*/" + name + "/v2"} {
		// A later version counts only for what the first one lacks.
		if strings.HasSuffix(pattern, "/v2") && len(found) > 0 {
			break
		}
		folders, _ := fs.Glob(library, pattern) // A name is a valid pattern.
		for _, folder := range folders {
			isHidden := slices.ContainsFunc(strings.Split(folder, "/"), func(part string) bool {
				return slices.Contains([]string{"internal", "vendor", "cmd", "testdata"}, part)
			})
			if !isHidden && s.folderDeclares(library, folder, member) {
				found = append(found, folder)
			}
		}
	}
	return found
}

func (s *Set) folderDeclares(library fs.FS, folder, member string) bool {
	files, _ := fs.Glob(library, folder+"/*.go")
	return slices.ContainsFunc(files, func(file string) bool {
		src, _ := fs.ReadFile(library, file) // What cannot be read declares nothing.
		if strings.HasSuffix(file, "_test.go") || source.Words(src, member) == nil {
			return false
		}
		return slices.ContainsFunc(s.Language(file).Parse(file, src).Outline, func(d *source.Decl) bool { return d.Qualified() == member })
	})
}
