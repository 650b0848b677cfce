//go:build corpus

package acceptance

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
)

var (
	prepareVue = prepareComponents(`vue-tsc@3.3.14 vue@3.5.48 @vueuse/core@12.8.2 @vueuse/shared@12.8.2 @floating-ui/vue@1.1.11
		@internationalized/date@3.12.4 aria-hidden@1.2.6 defu@6.1.7 ohash@2.0.12`, "vue-tsc", "--project", ".")
	prepareSvelte = prepareComponents("svelte-check@4.8.2 svelte@5.63.0 @types/d3-dsv@3.0.7 dequal@2.0.3",
		"svelte-check", "--output", "machine", "--threshold", "error")

	checkerError = regexp.MustCompile(`(?m)^.*(: error TS| ERROR ").*`)
	// errorDetails are a time, a line and a column, and the suffix of a rename.
	errorDetails = regexp.MustCompile(`^\d+ |\(\d+,\d+\)| \d+:\d+ |` + regexp.QuoteMeta(suffix))
)

// prepareComponents counts only the errors that are new. A published package has some, since it lacks its tools' types.
func prepareComponents(packages, checker string, args ...string) func(*tree) func() string {
	return func(w *tree) func() string {
		modules := must(toolcache.NodeModules(w.t.Context(), append(strings.Fields(packages), "typescript@5.9.3")))
		must(0, os.WriteFile(w.Path(".git/info/exclude"), []byte("/node_modules\n"), 0o600))
		must(0, os.Symlink(modules, w.Path("node_modules")))
		check := func() map[string]int {
			out, err := w.try(nil, filepath.Join(modules, ".bin", checker), args...)
			counts := map[string]int{}
			for _, line := range checkerError.FindAllString(out, -1) {
				counts[errorDetails.ReplaceAllString(line, "")]++
			}
			if err != nil && len(counts) == 0 {
				w.t.Fatalf("%s: %v\n%s", checker, err, out)
			}
			return counts
		}
		before := check()
		return func() string {
			var added []string
			for message, count := range check() {
				if count > before[message] {
					added = append(added, message)
				}
			}
			return strings.Join(added, "\n")
		}
	}
}
