//go:build corpus

package acceptance

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

const faultsPerProject = 30

// A faultable is a project in whose functions faults can be seeded.
type faultable struct {
	project
	// function begins a function, and opens ends the line of a condition.
	function, opens string
	// negated is a condition's line with a place for the condition, and crash a statement that fails.
	negated, crash string
	// everything runs the whole suite.
	everything string
	// env sets up a shell for the project's tests.
	env func(*tree) []string
}

var faultables = []faultable{
	{
		project: projects[0], function: "def ", opens: ":", negated: "if not (%s):", crash: `raise RuntimeError("seeded")`, everything: "python -m pytest",
		env: func(w *tree) []string {
			python, env := flaskPython(w)
			return append(env, "PATH="+filepath.Dir(python)+string(os.PathListSeparator)+os.Getenv("PATH"), "PYTEST_ADDOPTS="+strings.Join(pytestArguments, " "))
		},
	},
	{
		project: goldmark, function: "func ", opens: " {", negated: "if !(%s) {", crash: `panic("seeded")`, everything: "go test ./...",
		env: func(w *tree) []string {
			return append(installGoldmark(w).env, "GOFLAGS=-failfast -timeout=2m -vet=off")
		},
	},
}

// A fault replaces one line.
type fault struct {
	path string
	line int
	text string
}

// faults returns, in a fixed random order, each condition negated and each return made to crash.
func (p faultable) faults(w *tree) (all []fault) {
	for _, file := range w.codeFiles() {
		if !p.isSource(file) {
			continue
		}
		functionIndent := -1
		for i, line := range strings.Split(string(must(os.ReadFile(w.Path(file)))), "\n") {
			code := strings.TrimLeft(line, " \t")
			indent := line[:len(line)-len(code)]
			if code != "" && len(indent) <= functionIndent && !strings.HasPrefix(code, ")") {
				functionIndent = -1
			}
			condition, isIf := strings.CutPrefix(code, "if ")
			condition, opens := strings.CutSuffix(condition, p.opens)
			switch {
			case functionIndent < 0 && strings.HasPrefix(code, p.function):
				functionIndent = len(indent)
			case functionIndent < 0:
			case isIf && opens && !strings.Contains(condition, ";"):
				all = append(all, fault{file, i, indent + fmt.Sprintf(p.negated, condition)})
			case strings.HasPrefix(code, "return "):
				all = append(all, fault{file, i, indent + p.crash + "\n" + line})
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func (w *tree) seed(f fault) {
	lines := strings.Split(string(must(os.ReadFile(w.Path(f.path)))), "\n")
	lines[f.line] = f.text
	must(0, os.WriteFile(w.Path(f.path), []byte(strings.Join(lines, "\n")), 0o600))
}

// notRun matches the output of a command that is wrong, as opposed to a test that fails.
var notRun = regexp.MustCompile(`(?m)^ERROR: |^sh: |no tests ran|\[(build|setup) failed\]`)

// fails runs lines in a shell. It bounds memory, since a fault can make a loop endless. It passes
// over the lines for other folders: those are Flask's examples, which are not in its suite.
func (w *tree) fails(env []string, lines ...string) bool {
	return slices.ContainsFunc(lines, func(line string) bool {
		if strings.HasPrefix(line, "(cd ") {
			return false
		}
		out, err := suite{env: env}.runCommand(w, []string{"sh", "-c", "ulimit -v 6000000; " + line})
		if notRun.Match(out) {
			w.t.Fatalf("%s did not run: %s", line, out)
		}
		return err != nil
	})
}

// onlyNamed returns the commands, or where those run more than the chosen tests, a line that names each.
func onlyNamed(tests format.Tests) []string {
	if !tests.WholeFiles {
		return tests.Commands
	}
	line := "python -m pytest" // The commands for goldmark are never that long.
	for _, test := range tests.Chosen {
		if strings.HasPrefix(test.Path, "tests/") {
			line += " " + test.Path + "::" + strings.ReplaceAll(test.Name, ".", "::")
		}
	}
	return []string{line}
}

func TestChangesNamesAFailingTest(t *testing.T) {
	for _, p := range faultables {
		t.Run(p.name, func(t *testing.T) { judgeFaults(t, p) })
	}
}

func judgeFaults(t *testing.T, p faultable) {
	w := openWithoutOracle(t, p.name)
	env := p.env(w)
	if w.fails(env, p.everything) {
		t.Fatal("the tests fail before any fault")
	}
	var sure, noticed, caught, caughtFirst, everything int
	var shares []float64
	for _, f := range p.faults(w)[:faultsPerProject] {
		w.seed(f)
		tests := w.ask("changes", "--timeout", "5m").Changes.Tests
		// Each run has all the tests of the one before.
		isCaughtFirst := w.fails(env, tests.FirstCommands...)
		isCaught := isCaughtFirst || w.fails(env, onlyNamed(tests)...)
		isNoticed := isCaught || w.fails(env, p.everything)
		isCaughtFirst = isCaughtFirst || isCaught && tests.FirstCommands == nil
		w.restore()
		t.Logf("%s:%d: %d of %d tests, sure %v; the suite fails: %v, those tests: %v", f.path, f.line+1, len(tests.Chosen), tests.Total, tests.Sure, isNoticed, isCaught)
		if isNoticed && !isCaught && tests.Sure {
			t.Errorf("%s:%d: the answer was sure, and names no failing test", f.path, f.line+1)
		}
		sure, noticed, caught, caughtFirst = sure+count(tests.Sure), noticed+count(isNoticed), caught+count(isCaught), caughtFirst+count(isCaughtFirst)
		everything += count(len(tests.Chosen) == tests.Total)
		shares = append(shares, 100*float64(len(tests.Chosen))/float64(tests.Total))
	}
	mean := 0.0
	for _, share := range shares {
		mean += share / faultsPerProject
	}
	slices.Sort(shares)
	t.Logf("%d faults: the suite notices %d, the named tests %d, the first run %d; sure %d times", faultsPerProject, noticed, caught, caughtFirst, sure)
	t.Logf("share of the suite: mean %.0f%%, median %.0f%%, from %.0f%% to %.0f%%; all of it %d times", mean, shares[len(shares)/2], shares[0], shares[len(shares)-1], everything)
	if noticed < faultsPerProject/2 || sure < faultsPerProject/2 || everything > faultsPerProject/2 {
		t.Error("too few faults were noticed, or the answers were mostly unsure, or mostly the whole suite")
	}
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// djangoDiffs each change three files. No two share a file, so none gains from the one before.
var djangoDiffs = map[string][]breakage{
	"core": {
		{"django/utils/text.py", `"", value.lower())`, `"", value.casefold())`},
		{"django/core/paginator.py", "def validate_number(self, number):", "def validate_number(self, number, strict):"},
		{"django/db/models/query.py", "return len(self._result_cache)\n\n        return self.query", "return len(self._result_cache) + 0\n\n        return self.query"},
	},
	"feature": {
		{"django/contrib/humanize/templatetags/humanize.py", "def intcomma(value, use_l10n=True):", "def intcomma(value, use_l10n=True, mark=None):"},
		{"django/utils/numberformat.py", "    if number is None or number == \"\":", "    if number in (None, \"\"):"},
		{"tests/humanize_tests/tests.py", "def test_intcomma(self):", "def test_commas(self):"},
	},
	"removal": {
		{"django/utils/http.py", "def parse_etags(", "def split_etags("},
		{"django/core/signing.py", "def b62_encode(s):", "def b62_encode(s, width):"},
		{"django/middleware/gzip.py", "len(response.content) < 200", "len(response.content) < 300"},
	},
}

// BenchmarkChanges times the first review of each diff on warm Django, and pyright's own run on the whole
// project before and after them all. It reports each review as a share of the quicker of those runs.
func BenchmarkChanges(b *testing.B) {
	w := openWithoutOracle(b, "django")
	timed := func(do func()) time.Duration {
		began := time.Now()
		do()
		return time.Since(began)
	}
	server := must(profile.Locate(b.Context(), profile.Named("pyright"), profile.Project{}, profile.LocateOptions{}))
	runPyright := func() {
		out, _ := w.try(nil, filepath.Join(filepath.Dir(server.Command[0]), "pyright")) // It fails, since there are errors.
		if !strings.Contains(out, " errors, ") {
			b.Fatalf("pyright did not finish: %s", out[max(len(out)-500, 0):])
		}
	}
	for b.Loop() {
		before := timed(runPyright)
		b.Logf("pyright before: %v", before)
		w.text("warm")
		reviews := map[string]time.Duration{}
		for _, name := range []string{"core", "feature", "removal"} {
			for _, change := range djangoDiffs[name] {
				w.apply(change)
			}
			var a *format.Answer
			reviews[name] = timed(func() { a = w.ask("changes", "--timeout", "10m") })
			if !a.Complete || len(a.Changes.Files) != 3 || len(a.Changes.Tests.Chosen) == 0 {
				b.Fatalf("%s: %d files, %d tests, notes %q", name, len(a.Changes.Files), len(a.Changes.Tests.Chosen), a.Notes)
			}
			b.Logf("%s: %v, %d new errors in %d checked files", name, reviews[name], len(a.Changes.NewErrors), a.Checked)
			w.restore()
		}
		w.text("stop")
		after := timed(runPyright)
		b.Logf("pyright after: %v", after)
		for name, took := range reviews {
			b.ReportMetric(float64(took)/float64(min(before, after)), name+"/pyright")
		}
	}
}
