// Package expreport turns an experiment's episodes into Markdown and HTML.
package expreport

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/experiment"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/stats"
)

// A Report is plain text in a layout. Only its renderers know about markup.
type Report struct{ blocks []block }

// A block has one of its fields set.
type block struct {
	Title, Heading, Subheading, Warning, Text string
	Table                                     [][]string // the first row is the header
	Charts                                    []chart
}

func (r *Report) add(blocks ...block) { r.blocks = append(r.blocks, blocks...) }

const standInWarning = "These episodes come from the scripted stand-in agent, not from a model. " +
	"They show that the experiment runs. No number here is a finding, and the token counts are made up from byte counts."

// New analyses the episodes that the experiment still names.
func New(results *experiment.Results) (*Report, error) {
	var strata []string
	for _, q := range results.Questions {
		if !slices.Contains(strata, q.Stratum) {
			strata = append(strata, q.Stratum)
		}
	}
	body := &Report{}
	var used []experiment.Record
	for _, model := range results.Models {
		for _, stratum := range strata {
			g, records := gather(results, model, stratum)
			if len(g) > 0 {
				body.add(block{Heading: fmt.Sprintf("Stratum: %s (model: %s)", stratum, model)})
				body.addGroup(g, results.Manifest)
				used = append(used, records...)
			}
		}
	}
	if len(used) == 0 {
		return nil, errors.New("no episode has been recorded yet")
	}

	r := &Report{}
	r.add(block{Title: results.Name})
	if slices.ContainsFunc(used, func(r experiment.Record) bool { return r.StandIn }) {
		r.add(block{Warning: standInWarning})
	}
	r.addOverview(results, used)
	r.add(body.blocks...)
	tasks := [][]string{{"Task", "Stratum", "Prompt"}}
	for _, q := range results.Questions {
		tasks = append(tasks, []string{q.Name, q.Stratum, q.Prompt})
	}
	r.add(block{Heading: "Tasks"}, block{Table: tasks}, block{Heading: "Versions"}, block{Table: versions(used)})
	return r, nil
}

func gather(results *experiment.Results, model, stratum string) (g group, all []experiment.Record) {
	for _, q := range results.Questions {
		if q.Stratum != stratum {
			continue
		}
		byArm := map[string]repeats{}
		for _, arm := range results.Arms {
			for repeat := 1; repeat <= results.Repeats; repeat++ {
				if r, ok := results.Records[experiment.Key{Arm: arm, Model: model, Task: q.Name, Repeat: repeat}]; ok {
					byArm[arm], all = append(byArm[arm], r), append(all, r)
				}
			}
		}
		if len(byArm) > 0 {
			g = append(g, byArm)
		}
	}
	return g, all
}

func (r *Report) addOverview(results *experiment.Results, used []experiment.Record) {
	planned := len(results.Arms) * len(results.Models) * len(results.Questions) * results.Repeats
	r.add(block{Text: fmt.Sprintf("%d of %d episodes are recorded. The unit of analysis is the question: its repeats are averaged first, "+
		"and it is solved if more than half of them succeeded. Failures and time-outs score 0. Strata and models are never pooled.", len(used), planned)})
	if n := len(results.Records) - len(used); n > 0 {
		r.add(block{Warning: fmt.Sprintf("Recorded episodes left out, because the experiment file no longer names them: %d.", n)})
	}
	if results.Retried > 0 {
		r.add(block{Warning: fmt.Sprintf("Failed attempts that a rerun replaced: %d.", results.Retried)})
	}
	if slices.ContainsFunc(used, func(r experiment.Record) bool { return r.CallsFrom != experiment.FromStream }) {
		r.add(block{Warning: "This agent does not report its calls. Only calls to lspbridge are counted, so its own searches and reads are missing from every count."})
	}
	if slices.ContainsFunc(used, func(r experiment.Record) bool { return slices.Contains(r.Flags, experiment.SearchNotDenied) }) {
		r.add(block{Warning: "Some arms deny the agent's own search, but the agent's command had no way to enforce that."})
	}
}

func (r *Report) addGroup(g group, m experiment.Manifest) {
	arms := slices.DeleteFunc(slices.Clone(m.Arms), func(arm string) bool { return len(g.rows(success, arm)) == 0 })
	if len(g) < stats.MinQuestions {
		r.add(block{Warning: fmt.Sprintf("Too few questions to conclude anything: %d, where an interval needs %d. More repeats do not help.", len(g), stats.MinQuestions)})
	}
	if len(g.rows(success, arms...)) < len(g) {
		r.add(block{Warning: "The arms have not all had the same questions yet. Compare them by the paired differences, not by their means."})
	}
	var charts []chart
	for _, measure := range []measure{success, calls, reads} {
		if c := armChart(g, measure, arms); len(c.Rows) > 0 {
			charts = append(charts, c)
		}
	}
	r.add(block{Charts: charts}, block{Table: armTable(g, arms)}, block{Table: conductTable(g, arms)})
	comparisons := slices.DeleteFunc(slices.Clone(m.Comparisons), func(c experiment.Comparison) bool {
		return len(g.rows(success, c.Arm, c.Against)) == 0
	})
	if len(comparisons) > 0 {
		r.addDifferences(g, comparisons)
		r.add(block{Subheading: "Questions solved by one arm only (exact McNemar)"}, block{Table: mcNemarTable(g, comparisons)})
	}
	if len(arms) > 2 {
		r.add(block{Subheading: "Do the arms differ at all? (Friedman)"}, block{Table: friedmanTable(g, arms)})
	}
}

const missing = "–"

func (m measure) show(value float64) string {
	if m.share {
		return fmt.Sprintf("%.0f%%", 100*value)
	}
	return fmt.Sprintf("%.*f", m.digits, value)
}

func (m measure) showDifference(value float64) string {
	text := fmt.Sprintf("%+.*f", m.digits, value)
	if m.share {
		text = fmt.Sprintf("%+.0f", 100*value)
	}
	if strings.Trim(text, "+-0.") == "" {
		return text[1:]
	}
	return text
}

func showP(p float64) string {
	if p < 0.001 {
		return "below 0.001"
	}
	return fmt.Sprintf("%.3f", p)
}

func armTable(g group, arms []string) [][]string {
	measures := []measure{success, f1, calls, reads, semantic, cost, seconds, warmUp}
	table := [][]string{{"Arm", "Questions"}}
	for _, m := range measures {
		table[0] = append(table[0], m.name)
	}
	for _, arm := range arms {
		row := []string{arm, fmt.Sprint(len(g.rows(success, arm)))}
		for _, m := range measures {
			cell := missing
			if rows := g.rows(m, arm); len(rows) > 0 {
				cell = m.show(columnMean(rows, 0))
			}
			row = append(row, cell)
		}
		table = append(table, row)
	}
	return table
}

func conductTable(g group, arms []string) [][]string {
	table := [][]string{{"Arm", "Episodes", "Failed", "Timed out", "No tool call", "First tool chosen"}}
	for _, arm := range arms {
		statuses, first := map[string]int{}, map[string]float64{}
		episodes, idle, questions := 0, 0, float64(len(g.rows(success, arm)))
		for _, question := range g {
			for _, r := range question[arm] {
				episodes++
				statuses[r.Status]++
				if slices.Contains(r.Flags, experiment.NoToolCall) {
					idle++
				}
				if len(r.Calls) > 0 {
					first[r.Calls[0].Tool] += 1 / float64(len(question[arm])) / questions
				}
			}
		}
		tools := slices.SortedFunc(maps.Keys(first), func(a, b string) int { return cmp.Or(cmp.Compare(first[b], first[a]), cmp.Compare(a, b)) })
		for i, tool := range tools {
			tools[i] = tool + " " + success.show(first[tool])
		}
		table = append(table, []string{arm, fmt.Sprint(episodes), fmt.Sprint(statuses[experiment.Failed]),
			fmt.Sprint(statuses[experiment.TimedOut]), fmt.Sprint(idle), cmp.Or(strings.Join(tools, ", "), missing)})
	}
	return table
}

func versions(records []experiment.Record) [][]string {
	seen := map[string][]string{}
	for _, r := range records {
		for part, version := range r.Versions {
			if part == "server" || part == "tool descriptions" {
				version = r.Arm + ": " + version
			}
			if !slices.Contains(seen[part], version) {
				seen[part] = append(seen[part], version)
			}
		}
	}
	table := [][]string{{"Part", "Versions seen"}}
	for _, part := range slices.Sorted(maps.Keys(seen)) {
		table = append(table, []string{part, strings.Join(seen[part], "\n")})
	}
	return table
}
