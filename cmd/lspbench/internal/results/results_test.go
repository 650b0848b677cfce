package results

import (
	"encoding/xml"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
)

func answer(symbol string, ms float64, tokens, missed int) Sample {
	score := Score{Found: 999, Missed: missed}
	return Sample{Stratum: distinctiveReferences, Symbol: symbol, MS: ms, RepeatMS: ms / 10, Lines: &score, Files: score, Source: true, Calls: 1, Tokens: tokens}
}

func run(started string, arms ...Arm) Results {
	for i := range arms {
		arms[i].Run = started
	}
	return Results{Runs: []Run{{Started: started}}, Corpora: []Corpus{{Corpus: corpus.Corpus{Name: "a<b"}, Arms: arms}}}
}

func target(t *testing.T, targets []Target, measure string) Target {
	t.Helper()
	i := slices.IndexFunc(targets, func(target Target) bool { return strings.HasPrefix(target.Measure, measure) })
	if i < 0 {
		t.Fatalf("no target is %q", measure)
	}
	return targets[i]
}

func TestTargets(t *testing.T) {
	targets := run("1",
		Arm{Name: arm.Ripgrep, Questions: []Sample{answer("f", 20, 1, 0)}},
		Arm{Name: arm.Raw, Questions: []Sample{answer("f", 10, 1, 0)}, Cold: []Sample{answer("o", 1000, 1, 0)}},
		Arm{
			Name: arm.Inline, Questions: []Sample{answer("f", 30, 50, 0), answer("g", 50, 900, 0)},
			Cold: []Sample{answer("o", 500, 1, 1)}, NewClient: []Sample{answer("o", 20, 1, 0)},
			ColdOutlines: []Outline{{MS: 40, SameAsWarm: true}, {MS: 40}},
		},
		Arm{Name: arm.Serena, Questions: []Sample{answer("f", 1, 100, 0), answer("g", 1, 5, 1)}, NewClient: []Sample{answer("o", 4000, 1, 0)}},
		Arm{Name: arm.CCLSP, NewClient: []Sample{answer("o", 400, 1, 0)}},
		Arm{Name: arm.Codegraph, NewClient: []Sample{answer("o", 10, 1, 0)}},
	).Corpora[0].Targets()
	for _, want := range []Target{
		{Measure: "Precision and recall (references, distinctive)", Value: 1, Met: true},
		{Measure: "Repeated question (references, distinctive)", Value: 0.2, Met: true},
		{Measure: "New question (references, distinctive)", Value: 4},
		{Measure: "An outline with nothing running", Value: 2},                                 // quick, but one differs
		{Measure: "Cold start", Value: 0.5},                                                    // quick, but incomplete
		{Measure: "New client", Value: 0.05, Met: true},                                        // codegraph is no LSP peer
		{Measure: "Tokens to a right answer (references, distinctive)", Value: 0.5, Met: true}, // only f is right in both
	} {
		if got := target(t, targets, want.Measure); got.Value != want.Value || got.Met != want.Met {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if got := target(t, targets, "References right after an edit"); !math.IsNaN(got.Value) || got.Met {
		t.Errorf("without edits, got %+v", got)
	}
}

func TestOneMissIsNotRoundedAway(t *testing.T) {
	targets := run("1", Arm{Name: arm.Inline, Questions: []Sample{answer("f", 1, 1, 1)}}).Corpora[0].Targets()
	if got := target(t, targets, "Precision and recall (references, distinctive)"); got.Met || quantity(got.Value) != "0.99" {
		t.Errorf("got %+v", got)
	}
}

func TestScalingTargets(t *testing.T) {
	targets := Scaling{
		Small: Scale{Times: 1, Size: corpus.Size{Lines: 200_000}, SearchMS: []float64{2}, Memory: arm.Memory{Own: 40e6}},
		Large: Scale{Times: 10, Size: corpus.Size{Lines: 2_000_000}, SearchMS: []float64{22}, Memory: arm.Memory{Own: 220e6}},
	}.Targets()
	if got := target(t, targets, "Growth of a new search"); got.Value != 11 || got.Met {
		t.Errorf("got %+v", got)
	}
	if got := target(t, targets, "Own memory at a million"); got.Value != 120 || !got.Met {
		t.Errorf("got %+v", got)
	}
}

func TestMergeAndRender(t *testing.T) {
	merged := run("1", Arm{Name: arm.Inline}, Arm{Name: arm.Serena, Version: "kept"}, Arm{Name: arm.Raw, Questions: []Sample{answer("f", 10, 1, 0)}})
	merged.Merge(run("2",
		Arm{Name: arm.Inline, Questions: []Sample{answer("f", 12, 1, 0)}},
		Arm{Name: arm.Serena, NotRun: "offline"}, Arm{Name: arm.CCLSP, NotRun: "no\nnode"},
	))
	dir := t.TempDir()
	if err := merged.Write(dir); err != nil {
		t.Fatal(err)
	}
	if read, err := Read(filepath.Join(dir, "results.json")); err != nil || !reflect.DeepEqual(read, merged) {
		t.Errorf("reading back gave %+v, %v", read, err)
	}
	markdown := merged.Markdown()
	for _, want := range []string{"| 1.20 | met | 12.0 ms against 10.0 ms, from different runs |", "| kept |", "- cclsp was not run: no node"} {
		if !strings.Contains(markdown, want) {
			t.Errorf("%q is not in:\n%s", want, markdown)
		}
	}
	var chart struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(merged.SVG()), &chart); err != nil || !slices.Contains(chart.Texts, "12.0") || !slices.Contains(chart.Texts, "a<b") {
		t.Errorf("the chart has %q, %v", chart.Texts, err)
	}
	if strings.Contains(markdown+merged.SVG(), "NaN") {
		t.Error("a missing figure is shown as NaN")
	}

	other := run("3", Arm{Name: arm.Raw})
	other.Corpora[0].Seed = 2
	if merged.Merge(other); len(merged.Corpora) != 2 {
		t.Error("answers to different questions share a table")
	}
}

func TestPercentiles(t *testing.T) {
	var values []float64
	for i := 40; i > 0; i-- {
		values = append(values, float64(i))
	}
	if median(values) != 20.5 || p95(values) != 38 {
		t.Errorf("median %v, p95 %v", median(values), p95(values))
	}
}

func TestASlowOrPartialAnswerMissesItsTarget(t *testing.T) {
	partial := answer("g", 10, 1, 0)
	partial.Partial = true
	for _, test := range []struct {
		language corpus.Language
		second   Sample
		met      bool
	}{
		{corpus.Go, answer("g", 200, 1, 0), true},
		{corpus.Go, answer("g", 201, 1, 0), false},
		{corpus.Go, partial, false},
		{corpus.Python, answer("g", 1100, 1, 0), true},
		{corpus.Python, answer("g", 1101, 1, 0), false},
	} {
		c := run("1",
			Arm{Name: arm.Raw, Questions: []Sample{answer("f", 10, 1, 0), answer("g", 100, 1, 0)}},
			Arm{Name: arm.Inline, Questions: []Sample{answer("f", 1, 1, 0), test.second}},
		).Corpora[0]
		c.Language = test.language
		if got := target(t, c.Targets(), "New questions, p95 (references, distinctive)"); got.Met != test.met {
			t.Errorf("%s, %+v: got %+v", test.language, test.second, got)
		}
	}
}
