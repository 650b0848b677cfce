package expreport

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/experiment"
)

// study has three repeats of each question. Arm b solves all of them. Arms a and
// c succeed only once in three on the first few, and give up cheaply otherwise.
func study(strata map[string][2]int) *experiment.Results {
	results := &experiment.Results{Records: map[experiment.Key]experiment.Record{}, Manifest: experiment.Manifest{
		Name: "study", Arms: []string{"a", "b", "c"}, Models: []string{"m"}, Repeats: 3, Comparisons: []experiment.Comparison{{Arm: "b", Against: "a"}},
	}}
	read, search := experiment.Call{Tool: "Read", Kind: experiment.Read}, experiment.Call{Tool: "find", Kind: experiment.Semantic}
	for stratum, size := range strata {
		questions, hard := size[0], size[1]
		for i := range questions {
			name := fmt.Sprint(stratum, i)
			results.Questions = append(results.Questions, experiment.Question{Name: name, Stratum: stratum, Prompt: stratum})
			for _, arm := range results.Arms {
				for repeat := 1; repeat <= 3; repeat++ {
					r := experiment.Record{
						Key: experiment.Key{Arm: arm, Model: "m", Task: name, Repeat: repeat}, CallsFrom: experiment.FromStream,
						Success: i >= hard || repeat == 1, Tokens: &experiment.Tokens{Input: 100, CacheRead: 900}, Calls: []experiment.Call{read, search, read, read},
					}
					if arm == "b" {
						r.Success, r.Tokens, r.Calls = true, &experiment.Tokens{Input: 600}, []experiment.Call{search}
					} else if i < hard {
						r.Tokens = &experiment.Tokens{Input: 1}
					}
					results.Records[r.Key] = r
				}
			}
		}
	}
	return results
}

func render(t *testing.T, results *experiment.Results) (markdown, page string) {
	t.Helper()
	report, err := New(results)
	if err == nil {
		page, err = report.HTML()
	}
	if err != nil {
		t.Fatal(err)
	}
	return report.Markdown(), page
}

func TestQuestionsAreTheUnitAndStrataStayApart(t *testing.T) {
	markdown, _ := render(t, study(map[string][2]int{"large": {12, 6}, "small": {5, 4}}))
	for stratum, wanted := range map[string][]string{
		"large": {
			"| b − a | 12 | 6 | 0 | 0.031 | 0.031 |", "| a | 12 | 67% | – | 4.0 | 2.0 | 25% |", "| Read 100% |",
			"| +33 (+11 to +56; n = 12) |", "| -400 (too few; n = 6)<br>600 against 1000 |", "| -2.0 (no spread; n = 12) |",
			"| Success | 12 | 12.00 | 2 | 0.002 |",
		},
		"small": {"| b − a | 5 | 4 | 0 | 0.125 | 0.125 |", "Too few questions", "| Success | 5 | – | 2 | too few |"},
	} {
		_, section, _ := strings.Cut(markdown, "## Stratum: "+stratum)
		section, _, _ = strings.Cut(section, "\n## ")
		for _, want := range wanted {
			if !strings.Contains(section, want) {
				t.Errorf("no %q in:%s", want, section)
			}
		}
	}
	if strings.Count(markdown, "\n> ") != 1 {
		t.Errorf("only the small stratum deserves a warning:\n%s", markdown)
	}
}

func TestTextStaysText(t *testing.T) {
	const text = "<script>x()</script> | [a](http://b) `c` _d_ e_f\n# g \x1b[31m"
	results := study(map[string][2]int{text: {1, 0}})
	results.Name = text
	markdown, page := render(t, results)
	if want := `\<script\>x()\</script\> \| \[a\](http\:\/\/b) ` + "\\`c\\`" + ` \_d\_ e_f<br>\# g \\x1b\[31m`; strings.Count(markdown, want) != 5 {
		t.Errorf("want %s five times in:\n%s", want, markdown)
	}
	if strings.Contains(page, "<script") || strings.Contains(page, "\x1b") || strings.Contains(page, "ZgotmplZ") || !strings.Contains(page, "<td>&lt;script&gt;x()") {
		t.Errorf("the page is:\n%s", page)
	}
}

func TestUnfinishedRun(t *testing.T) {
	results := study(map[string][2]int{"s": {2, 0}})
	for key := range results.Records {
		if key.Arm == "a" && key.Task == "s0" {
			delete(results.Records, key)
		}
	}
	markdown, _ := render(t, results)
	for _, want := range []string{"15 of 18 episodes", "not all had the same questions", "| b − a | 1 | 0 | 0 |"} {
		if !strings.Contains(markdown, want) {
			t.Errorf("no %q in:\n%s", want, markdown)
		}
	}
	clear(results.Records)
	if _, err := New(results); err == nil {
		t.Error("no episodes gave a report")
	}
}
