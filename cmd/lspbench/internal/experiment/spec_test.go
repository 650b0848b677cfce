package experiment

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

const smallSpec = `root = "."
models = ["m"]
[agent]
command = ["agent", "{prompt}"]
[[arm]]
name = "café"
serve = []
[[task]]
name = "t"
stratum = "s"
prompt = """one
two"""
contains = ["x"]
`

func load(t *testing.T, dir, content string) (*Spec, error) {
	t.Helper()
	path := filepath.Join(dir, "experiment.toml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestFileAsWindowsSavesIt(t *testing.T) {
	dir := t.TempDir()
	want, err := load(t, dir, smallSpec)
	if err != nil || !want.Arms[0].hasServer() {
		t.Fatalf("%+v, %v", want, err)
	}
	if got, err := load(t, dir, "\uFEFF"+strings.ReplaceAll(smallSpec, "\n", "\r\n")); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{"serve", "srve", `unknown key "arm.srve"`},
		{"é", "\xe9", "not UTF-8"},
		{`["m"]`, `"m"`, "line 2"},
		{`["m"]`, `["m", "m"]`, "appears twice"},
		{"[agent]", "timeout = '5'\n[agent]", "give a duration"},
		{"[agent]", "repeats = 0\n[agent]", "repeats must be"},
		{"[agent]", "corpus = 'requests'\n[agent]", "either corpus"},
		{"[agent]", "#" + strings.Repeat("x", maxSpecBytes) + "\n[agent]", "limit of 4 MiB"},
		{"{prompt}", "{promt}", "unknown placeholder {promt}"},
		{"serve = []", "", "could not search"},
		{"serve = []", "serve = ['--root=/']", "leave --root out"},
		{"serve = []", "server = []", "needs a command"},
		{"[[task]]", "[[compare]]\narm = 'café'\nagainst = 'tea'\n[[task]]", "cannot compare"},
		{`contains = ["x"]`, "", "exactly one"},
		{`contains = ["x"]`, `contains = [""]`, "empty string"},
		{`contains = ["x"]`, `set = ["my file.py:3"]`, "no answer could match"},
	} {
		if _, err := load(t, t.TempDir(), strings.Replace(smallSpec, c.old, c.with, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestScore(t *testing.T) {
	line := Task{Contains: []string{"a.py:65", "flush"}}
	set := Task{Set: []string{"src/a.py:1", "src/é.py:2"}, Ignore: []string{"src/a.py:9"}}
	for _, c := range []struct {
		task   Task
		answer string
		want   float64
	}{
		{line, "flush is at a.py:65.", 1},
		{line, "flush is at a.py:650", 0},
		{line, "a.py:65", 0},
		{set, "- `./src/a.py:1:5`\r\n- **src\\e\u0301.py:2**, (/repo/src/a.py:1), src/a.py:9", 1},
		{set, "src/a.py:1", 2.0 / 3},
		{set, "src/a.py:1 src/a.py:11 b.py:1", 0.4},
		{set, "", 0},
		{Task{Set: []string{"Foo", "Bar"}, Item: `[A-Z]\w+`}, "it is Bar and Foo", 1},
	} {
		if got := c.task.score(c.answer, "/repo"); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%q scored %v, want %v", c.answer, got, c.want)
		}
	}
}

func TestExampleAgreesWithTheOracle(t *testing.T) {
	if testing.Short() {
		t.Skip("downloads a corpus")
	}
	spec, err := Load("../../../../docs/examples/experiment.toml")
	if err != nil {
		t.Fatal(err)
	}
	c, err := corpus.Fetch(t.Context(), spec.Corpus)
	if err != nil {
		t.Fatal(err)
	}
	answers, err := oracle.Analyze(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	for _, task := range spec.Tasks {
		action, symbol, _ := strings.Cut(task.Name, " ")
		kind := oracle.References
		if action == string(oracle.Definition) {
			kind = oracle.Definition
		}
		named := func(q oracle.Question) bool {
			return q.Symbol.Qualified() == symbol && (kind == oracle.Definition || strings.Contains(task.Prompt, q.Symbol.Path))
		}
		q, ok := answers.Sampler(1).Draw(oracle.Stratum{Kind: kind}, named)
		if !ok {
			q, _ = answers.Sampler(1).Draw(oracle.Stratum{Kind: kind, Noisy: true}, named)
		}
		want := taskFor(q)
		if kind == oracle.Definition {
			want.Contains, want.Set = want.Set, nil
		}
		if action == "rename" {
			words := regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(task.Prompt, -1)
			arguments := append([]string{words[0][1], words[2][1]}, places(slices.Concat(q.Truth.Declarations, q.Truth.References))...)
			if !slices.Equal(task.Check[2:], arguments) || len(q.Truth.Unscored()) > 0 {
				t.Errorf("%s checks %q, but the oracle says %+v", task.Name, task.Check, q.Truth)
			}
			// A use through an alias is a reference that a rename leaves alone.
			for _, p := range q.Truth.References {
				content, err := os.ReadFile(c.Path(p.Path))
				if err != nil || !regexp.MustCompile(`\b`+symbol+`\b`).MatchString(strings.Split(string(content), "\n")[p.Line-1]) {
					t.Errorf("%s cannot be solved: %v lacks the name (%v)", task.Name, p, err)
				}
			}
		} else if !reflect.DeepEqual(task, want) {
			t.Errorf("the example has\n%+v\nthe oracle gives\n%+v", task, want)
		}
	}
}
