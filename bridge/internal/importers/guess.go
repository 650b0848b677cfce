package importers

import (
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
)

// PathsFor returns the source files whose path ends in some text, as "jobs.py" means
// app/jobs.py. Failing that, it returns the folder in which an import path ends.
func PathsFor(a *attempt.Attempt, text string) []string {
	var files, folders []string
	for _, f := range a.Snapshot.Code() {
		if f.Ignored {
			continue
		}
		if strings.HasSuffix(f.Path, "/"+text) {
			files = append(files, f.Path)
		}
		if folder := path.Dir(f.Path); strings.HasSuffix(text, "/"+folder) {
			folders = append(folders, folder)
		}
	}
	if len(files) > 0 || len(folders) == 0 {
		return files
	}
	return []string{slices.MaxFunc(folders, func(x, y string) int { return len(x) - len(y) }) + "/"}
}
