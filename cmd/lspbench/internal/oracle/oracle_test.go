package oracle_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus/corpustest"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// Each fixture starts by listing symbols as path:name. A line marked @N:label
// belongs to that list of the Nth symbol's truth, and no other line does.
func TestTruth(t *testing.T) {
	for _, language := range []string{"go", "python", "typescript"} {
		t.Run(language, func(t *testing.T) {
			if language == "typescript" && testing.Short() {
				t.Skip("installs the TypeScript compiler")
			}
			content, err := os.ReadFile(filepath.Join("testdata", language+".txtar"))
			if err != nil {
				t.Fatal(err)
			}
			o, err := oracle.Analyze(t.Context(), corpustest.New(t, string(content)))
			if err != nil {
				t.Fatal(err)
			}
			archive := txtar.Parse(content)
			for i, symbol := range strings.Fields(string(archive.Comment)) {
				path, name, _ := strings.Cut(symbol, ":")
				truth, ok := o.Lookup(path, name)
				if !ok {
					t.Fatalf("%s is not known", symbol)
				}
				got := map[string][]oracle.Place{
					"decl": truth.Declarations, "ref": truth.References, "override": truth.Overrides,
					"overrideuse": truth.OverrideUses, "unsure": truth.Unsure, "unrelated": truth.Unrelated,
				}
				for label, places := range got {
					if want := marked(archive, fmt.Sprintf("@%d:%s", i+1, label)); !slices.Equal(places, want) {
						t.Errorf("%s, %s:\n got %v\nwant %v", name, label, places, want)
					}
				}
			}
		})
	}
}

func marked(archive *txtar.Archive, marker string) []oracle.Place {
	var places []oracle.Place
	for _, file := range archive.Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			if slices.Contains(strings.Fields(line), marker) {
				places = append(places, oracle.Place{Path: file.Name, Line: i + 1})
			}
		}
	}
	slices.SortFunc(places, oracle.Place.Compare)
	return places
}

func TestSampling(t *testing.T) {
	var source, prose strings.Builder
	for i := range 12 {
		fmt.Fprintf(&source, "func clear%[1]d() {}\nfunc noisy%[1]d() {}\nfunc unused%[1]d() {}\n", i)
		source.WriteString(strings.Repeat(fmt.Sprintf("var _, _ = clear%[1]d, noisy%[1]d\n", i), 2))
		prose.WriteString(strings.Repeat(fmt.Sprintf("noisy%d\n", i), 5))
	}
	o, err := oracle.Analyze(t.Context(), corpustest.New(t,
		"-- go.mod --\nmodule m\n-- m.go --\npackage m\n"+source.String()+"-- notes.md --\n"+prose.String()))
	if err != nil {
		t.Fatal(err)
	}

	questions := o.Sampler(1).Stratified(3)
	counts, names := map[oracle.Stratum]int{}, map[string]bool{}
	for _, q := range questions {
		counts[q.Stratum]++
		if names[q.Symbol.Name] {
			t.Errorf("%s was drawn twice", q.Symbol.Name)
		}
		names[q.Symbol.Name] = true
		if want := map[bool]string{true: "noisy", false: "clear"}[q.Noisy]; !strings.HasPrefix(q.Symbol.Name, want) {
			t.Errorf("%s was drawn for %s", q.Symbol.Name, q.Stratum)
		}
	}
	for _, stratum := range oracle.Strata() {
		if counts[stratum] != 3 {
			t.Errorf("%s has %d questions, want 3", stratum, counts[stratum])
		}
	}
	if !reflect.DeepEqual(questions, o.Sampler(1).Stratified(3)) {
		t.Error("one seed gave two samples")
	}
	if reflect.DeepEqual(questions, o.Sampler(2).Stratified(3)) {
		t.Error("two seeds gave one sample")
	}
	if got := len(o.Sampler(1).Stratified(100)); got != 24 {
		t.Errorf("asking for too many gave %d questions, want the 24 used functions", got)
	}
}
