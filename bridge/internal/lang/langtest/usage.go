package langtest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// ComputedLookups lists each, and marks those of a module.
func ComputedLookups(file *source.File, src []byte) string {
	var found []string
	for _, lookup := range file.ComputedLookups {
		text := string(src[lookup.Start:lookup.End])
		if lookup.OfModule {
			text = "module: " + text
		}
		found = append(found, text)
	}
	return strings.Join(found, "; ")
}

// Exposures checks what is public in a tree. Each file's content is given, and the exposure of some.
func Exposures(t *testing.T, rules lang.UsageRules, files map[string]string, want map[string]lang.Exposure) {
	t.Helper()
	paths := slices.Concat(slices.Collect(maps.Keys(files)), slices.Collect(maps.Keys(want)))
	slices.Sort(paths)
	exposureOf := rules.Exposure(&lang.Tree{Paths: paths, Read: func(path string) []byte { return []byte(files[path]) }})
	for path, exposure := range want {
		if got := exposureOf(path); got != exposure {
			t.Errorf("%s has the exposure %d, want %d", path, got, exposure)
		}
	}
}
