//go:build corpus

package acceptance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

// A realCall is a call by name that ran during a project's tests.
type realCall struct {
	Callee target
	Site   place
}

// absent stands for the verdict of a place that an answer does not list.
const absent format.Verdict = "absent"

func TestCallsThatRanAreInReferences(t *testing.T) {
	w := openWithoutOracle(t, "flask")
	calls := w.traceFlask()
	if len(calls) == 0 {
		t.Fatal("the tracer recorded no calls")
	}
	w.text("warm")

	byCallee := map[target]map[place]format.Verdict{}
	counts := map[format.Verdict]int{}
	for _, call := range calls {
		if byCallee[call.Callee] == nil {
			byCallee[call.Callee] = w.verdictsOn(call.Callee)
		}
		verdict, listed := byCallee[call.Callee][call.Site]
		if !listed {
			verdict = absent
		}
		counts[verdict]++
		switch verdict {
		case format.Other, format.Mention, format.Unchecked, absent:
			t.Errorf("MISSED %s at %v is %s in: lspbridge refs %v", call.Callee.Name, call.Site, verdict, call.Callee.place)
		}
	}
	resolved := counts[format.Reference] + counts[format.Related]
	t.Logf("%d calls of %d functions: %d resolved (%.1f%%), %d possible; all verdicts: %v",
		len(calls), len(byCallee), resolved, 100*float64(resolved)/float64(len(calls)), counts[format.Possible], counts)
}

// traceFlask runs Flask's tests, which must pass, and returns each pair of a call site and its callee once.
func (w *tree) traceFlask() []realCall {
	python, env := flaskPython(w)
	output := filepath.Join(w.t.TempDir(), "calls.json")
	args := append([]string{scriptPath("python_calls.py"), "src/flask", output}, pytestArguments...)
	if out, err := w.try(env, python, args...); err != nil {
		w.t.Fatalf("tracing the tests: %v\n%s", err, out)
	}
	var calls []realCall
	must(0, json.Unmarshal(must(os.ReadFile(output)), &calls))
	return calls
}

// verdictsOn returns the verdict of every hit for a symbol, with no hurry to judge them.
func (w *tree) verdictsOn(symbol target) map[place]format.Verdict {
	answer := w.ask("refs", symbol.String(), "--judge-time", "1h", "--timeout", "10m")
	verdicts := map[place]format.Verdict{}
	for _, result := range answer.Results {
		for _, h := range result.Hits {
			verdicts[place{h.Path, h.Line, h.Column}] = h.Verdict
		}
	}
	return verdicts
}
