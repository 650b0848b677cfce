//go:build corpus

package acceptance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// ownPyright runs pyright with no arguments, as a project does, and returns its
// errors and warnings and how many files it checked.
func (w *tree) ownPyright(python string) (problems []string, files int) {
	exe := must(profile.Locate(w.t.Context(), profile.Named("pyright"), profile.Project{}, profile.LocateOptions{}))
	activated := []string{"PATH=" + filepath.Dir(python) + string(os.PathListSeparator) + os.Getenv("PATH")}
	out, _ := w.try(activated, filepath.Join(filepath.Dir(exe.Command[0]), "pyright"), "--outputjson") // It fails if there are errors.
	var report struct {
		Summary            struct{ FilesAnalyzed int }
		GeneralDiagnostics []struct {
			File, Severity string
			Range          struct{ Start struct{ Line, Character int } }
		}
	}
	must(0, json.Unmarshal([]byte(out), &report))
	for _, d := range report.GeneralDiagnostics {
		if d.Severity != "information" {
			at := d.Range.Start
			problems = append(problems, fmt.Sprintf("%s:%d:%d %s", strings.TrimPrefix(d.File, w.Root+"/"), at.Line+1, at.Character+1, d.Severity))
		}
	}
	return slices.Sorted(slices.Values(problems)), report.Summary.FilesAnalyzed
}

func TestDiagnosticsEqualFlasksOwnPyright(t *testing.T) {
	w := openWithoutOracle(t, "flask")
	python, _ := flaskPython(w)
	for _, step := range []struct {
		name   string
		change breakage
	}{
		{name: "as released"},
		{"with a broken function", breakage{"src/flask/helpers.py", "def get_debug_flag()", "def get_debug_flag(extra)"}},
		{"in strict mode", breakage{"pyproject.toml", `typeCheckingMode = "basic"`, `typeCheckingMode = "strict"`}},
	} {
		if step.change.path != "" {
			w.apply(step.change)
		}
		want, files := w.ownPyright(python)
		a := w.ask("diagnostics", ".", "--timeout", "5m")
		var got []string
		for _, h := range a.Results[0].Hits {
			got = append(got, fmt.Sprintf("%s:%d:%d %s", h.Path, h.Line, h.Column, h.Verdict))
		}
		slices.Sort(got)
		if !slices.Equal(got, want) || !a.Complete || step.change.path != "" && len(want) == 0 {
			t.Errorf("%s: got %d of %d; missed %s, extra %s; notes %q", step.name, len(got), len(want), brief(without(want, got)), brief(without(got, want)), a.Notes)
		}
		t.Logf("%s: %d problems; pyright checked %d files, lspbridge %d", step.name, len(want), files, a.Checked)
	}
}
