//go:build corpus

package acceptance

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
	"github.com/lspbridge/lspbridge/format"
)

var binary = flag.String("binary", "", "the absolute path of an lspbridge to test, in place of building one")

// tree is a scratch copy of a corpus, with a daemon of its own.
type tree struct {
	corpus.Corpus
	t       testing.TB
	program string
	oracle  *oracle.Oracle
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open takes the name of a corpus, or "self" for this repository.
func open(t *testing.T, name string) *tree {
	w := openWithoutOracle(t, name)
	w.oracle = must(oracle.Analyze(t.Context(), w.Corpus))
	return w
}

func openWithoutOracle(t testing.TB, name string) *tree {
	dir := t.TempDir()
	t.Setenv("LSPBRIDGE_RUNTIME_DIR", filepath.Join(dir, "run"))
	w := &tree{t: t, program: *binary}
	w.Root = "../../../.."
	if w.program == "" {
		w.program = filepath.Join(dir, "lspbridge")
		w.exec("go", "build", "-o", w.program, "./cmd/lspbridge")
	}
	if name == "self" {
		w.exec("git", "clone", "-q", ".", filepath.Join(dir, "tree"))
		w.Corpus = must(corpus.Open(t.Context(), filepath.Join(dir, "tree")))
	} else {
		w.Corpus = must(must(corpus.Fetch(t.Context(), name)).Copy(filepath.Join(dir, "tree")))
	}
	t.Cleanup(func() { w.text("stop") })
	return w
}

func (w *tree) try(env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = w.Root, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (w *tree) exec(program string, args ...string) string {
	w.t.Helper()
	out, err := w.try(nil, program, args...)
	if err != nil {
		w.t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return out
}

func (w *tree) text(args ...string) string {
	out, _ := w.try(nil, w.program, args...) // the status repeats what the text says
	return out
}

func (w *tree) ask(args ...string) *format.Answer {
	w.t.Helper()
	var a format.Answer
	if out := w.text(append(args, "--json")...); json.Unmarshal([]byte(out), &a) != nil {
		w.t.Fatalf("%v: %s", args, out)
	}
	return &a
}

func (w *tree) questions(n int, accept func(oracle.Question) bool) []oracle.Question {
	var drawn []oracle.Question
	sampler := w.oracle.Sampler(1)
	for i := 0; i < 2*n && len(drawn) < n; i++ {
		if q, ok := sampler.Draw(oracle.Stratum{Kind: oracle.References, Noisy: i%2 == 1}, accept); ok {
			drawn = append(drawn, q)
		}
	}
	return drawn
}

func anyQuestion(oracle.Question) bool { return true }

func refs(s oracle.Symbol, more ...string) []string {
	return append([]string{"refs", s.Qualified(), "--path", s.Path}, more...)
}

func linesOf(a *format.Answer, verdict format.Verdict) []oracle.Place {
	var lines []oracle.Place
	for _, r := range a.Results {
		for _, h := range r.Hits {
			if h.Verdict == verdict {
				lines = append(lines, oracle.Place{Path: h.Path, Line: h.Line})
			}
		}
	}
	slices.SortFunc(lines, oracle.Place.Compare)
	return slices.Compact(lines)
}

func without[T comparable](all, these []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return slices.Contains(these, item) })
}

func brief[T any](items []T) string { return fmt.Sprint(len(items), items[:min(len(items), 4)]) }
