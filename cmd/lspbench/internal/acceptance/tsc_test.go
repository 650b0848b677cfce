//go:build corpus

package acceptance

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

// The test packages are left out, so their imports are errors for both to agree on.
func TestDiagnosticsEqualThoseOfZodsOwnCompiler(t *testing.T) {
	for _, version := range []string{"5.9.3", "6.0.3", "7.1.2"} {
		t.Run(version, func(t *testing.T) {
			w := openWithoutOracle(t, "zod")
			w.linkNodeModules("typescript@"+version, "@types/node@20.19.25")
			w.apply(breakage{"src/v4/core/util.ts", "function nullish(input: any)", "function nullish(input: any, extra: number)"})

			// The compiler fails if there are errors, so its status says nothing more.
			out, _ := w.try(nil, "node", filepath.Join("node_modules", "typescript", "bin", "tsc"), "--pretty", "false")
			var want []string
			for line := range strings.Lines(out) {
				if place, rest, ok := strings.Cut(strings.TrimSpace(line), ": error TS"); ok {
					_, message, _ := strings.Cut(rest, ": ")
					want = append(want, place+" "+message)
				}
			}

			a := w.ask("diagnostics", ".", "--timeout", "15m")
			var got []string
			for _, h := range a.Results[0].Hits {
				if message, _, _ := strings.Cut(h.Note, "\n"); h.Verdict == format.Error {
					got = append(got, fmt.Sprintf("%s(%d,%d) %s", h.Path, h.Line, h.Column, message))
				}
			}
			missed, extra := without(want, got), without(got, want)
			isBroken := slices.ContainsFunc(want, func(e string) bool { return strings.Contains(e, "Expected 2 arguments") })
			if !isBroken || len(missed)+len(extra) > 0 || !a.Complete {
				t.Errorf("of %d, missed %s, extra %s; notes %q", len(want), brief(missed), brief(extra), a.Notes)
			}
			t.Logf("%d errors in %d files", len(want), a.Checked)
		})
	}
}
