//go:build corpus

package acceptance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/format"
)

var corpora = []string{"requests", "rxjs", "zod", "superset", "gotools", "self"}

func TestReferencesEqualTheOracle(t *testing.T) {
	for _, name := range corpora {
		t.Run(name, func(t *testing.T) {
			w := open(t, name)
			questions := w.questions(40, anyQuestion)
			cold := w.ask(refs(questions[0].Symbol, "--check-all")...)
			w.text("warm")
			settled := w.ask(refs(questions[0].Symbol, "--check-all", "--judge-time", "1h", "--path", questions[0].Symbol.Path+"/")...)
			if !reflect.DeepEqual(cold, settled) {
				t.Errorf("the cold answer differs from the settled one:\n%+v\n%+v", cold, settled)
			}
			exact, ratios := 0, map[bool][]float64{}
			for _, q := range questions {
				a := w.ask(refs(q.Symbol)...)
				// A file may also have a member of that name, which is answered apart.
				a.Results = slices.DeleteFunc(a.Results, func(r format.Result) bool { return r.Symbol.Name != q.Symbol.Qualified() })
				got := without(linesOf(a, format.Reference), slices.Concat(q.Truth.Unscored(), q.Truth.Declarations))
				missed, wrong := without(q.Truth.References, got), without(got, q.Truth.References)
				if len(missed)+len(wrong) > 0 {
					t.Errorf("%s in %s: missed %s, wrong %s; notes %q", q.Symbol.Qualified(), q.Symbol.Path, brief(missed), brief(wrong), a.Notes)
				} else {
					exact++
				}
				args := []string{"refs", q.Symbol.Name}
				if q.Noisy {
					args = refs(q.Symbol)
				}
				grep := strings.ReplaceAll("\n"+w.exec("rg", "-nwF", "--", q.Symbol.Name, "."), "\n./", "\n")
				ratios[q.Noisy] = append(ratios[q.Noisy], float64(len(w.text(args...)))/float64(len(grep)-1))
			}
			t.Logf("%d of %d exact; median bytes against rg -nw: distinctive %.2f, noisy %.2f", exact, len(questions), median(ratios[false]), median(ratios[true]))
		})
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// occurrences asks ripgrep for each "path:line:column" of a word.
func (w *tree) occurrences(name string) (found []string) {
	for line := range strings.Lines(w.exec("rg", "--json", "-wF", "--hidden", "-g", "!.git", "--", name, ".")) {
		var event struct {
			Type string
			Data struct {
				Path, Lines struct{ Text string }
				Line        int `json:"line_number"`
				Submatches  []struct{ Start int }
			}
		}
		if json.Unmarshal([]byte(line), &event) == nil && event.Type == "match" && event.Data.Lines.Text != "" {
			for _, m := range event.Data.Submatches {
				found = append(found, fmt.Sprintf("%s:%d:%d", event.Data.Path.Text[2:], event.Data.Line, len([]rune(event.Data.Lines.Text[:m.Start]))+1))
			}
		}
	}
	return found
}

func TestEveryOccurrenceHasExactlyOneVerdict(t *testing.T) {
	for _, name := range corpora[:5] {
		t.Run(name, func(t *testing.T) {
			w := open(t, name)
			var words []string
			word := regexp.MustCompile(`[\pL\pM\pN_]{3,}`)
			must(0, w.EachText(t.Context(), func(file string, content []byte) {
				if corpus.LanguageOf(file) == w.Language && !bytes.Contains(content, []byte{0}) {
					words = append(words, word.FindAllString(string(content), -1)...)
				}
			}))
			words = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(words))), func(s string) bool { return s[0] <= '9' })
			random, total, complete := rand.New(rand.NewPCG(1, 2)), 0, 0
			for _, i := range random.Perm(len(words))[:100] {
				a, want := w.ask("refs", words[i], "--judge-time", "300ms"), w.occurrences(words[i])
				groups := a.Results
				if total += len(want); a.Ambiguous || len(groups) == 0 {
					groups = []format.Result{{}}
					for _, r := range a.Results {
						groups[0].Hits = append(groups[0].Hits, r.Hits...)
					}
				}
				if a.Complete {
					complete++
				} else {
					t.Logf("%s: %.200q", words[i], a.Notes)
				}
				for _, r := range groups {
					verdicts := map[string]int{}
					for _, h := range r.Hits {
						verdicts[fmt.Sprintf("%s:%d:%d", h.Path, h.Line, h.Column)]++
					}
					if bad := slices.DeleteFunc(slices.Clone(want), func(at string) bool { return verdicts[at] == 1 }); len(bad) > 0 {
						t.Errorf("%s as %s: not exactly one verdict at %s", words[i], r.Symbol.Name, brief(bad))
					}
				}
			}
			t.Logf("100 names, %d occurrences, %d answers complete", total, complete)
		})
	}
}

func TestOverridesEqualTheSyntaxTree(t *testing.T) {
	w := open(t, "superset")
	for _, method := range strings.Fields(`convert_dttm epoch_to_dttm get_datatype fetch_data get_table_names get_view_names
		adjust_engine_params cancel_query get_extra_params df_to_sql`) {
		truth, _ := w.oracle.Lookup("superset/db_engine_specs/base.py", "BaseEngineSpec."+method)
		a := w.ask("impls", "BaseEngineSpec."+method)
		if got := linesOf(a, format.Declaration); !slices.Equal(got, truth.Overrides) || len(got) == 0 || !a.Complete {
			t.Errorf("%s: missed %v, wrong %v; notes %q", method, without(truth.Overrides, got), without(got, truth.Overrides), a.Notes)
		}
		t.Logf("%s: %d overrides", method, len(truth.Overrides))
	}
}
