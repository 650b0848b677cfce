//go:build corpus

package acceptance

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// leafModules are files of Django that no other imports.
var leafModules = []string{
	"django/core/management/commands/sqlflush.py",
	"django/core/management/commands/diffsettings.py",
	"django/contrib/sessions/management/commands/clearsessions.py",
	"tests/utils_tests/test_timesince.py",
	"tests/humanize_tests/tests.py",
}

// BenchmarkHook adds an error to a leaf module three times. It times the hook after the
// first and the second, and the server's own check of the file after the third.
func BenchmarkHook(b *testing.B) {
	w := openWithoutOracle(b, "django")
	w.text("warm")
	for _, module := range leafModules {
		file := filepath.Join(w.Root, module)
		askServer := func() string { return w.text("lsp", "textDocument/diagnostic", "--path", module) }
		askHook := func() string {
			cmd := exec.Command(w.program, "hook", "claude")
			cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": %q}}`, file))
			return string(must(cmd.Output()))
		}
		askServer()
		b.Run(filepath.Base(module), func(b *testing.B) {
			original := must(os.ReadFile(file))
			edits := 0
			timeEdit := func(ask func() string) time.Duration {
				edits++
				name := fmt.Sprint("missing", edits)
				if err := os.WriteFile(file, fmt.Appendf(nil, "%s%s()\n", original, name), 0o600); err != nil {
					b.Fatal(err)
				}
				began := time.Now()
				if answer := ask(); !strings.Contains(answer, name) {
					b.Fatalf("%s is not reported in %q", name, answer)
				}
				return time.Since(began)
			}
			var first, later, server time.Duration
			for b.Loop() {
				first += timeEdit(askHook)
				later += timeEdit(askHook)
				server += timeEdit(askServer)
			}
			b.ReportMetric(float64(server.Milliseconds())/float64(b.N), "server-ms")
			b.ReportMetric(float64(first)/float64(server), "first/server")
			b.ReportMetric(float64(later)/float64(server), "later/server")
		})
	}
}
