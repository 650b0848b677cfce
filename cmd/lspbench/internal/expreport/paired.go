package expreport

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/experiment"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/stats"
)

// An estimate is a mean over questions, with an interval if there can be one.
type estimate struct {
	label, text     string
	mean, low, high float64
	bounded         bool
}

func label(c experiment.Comparison) string { return c.Arm + " − " + c.Against }

func difference(g group, m measure, c experiment.Comparison) (e estimate, cell string) {
	rows := g.rows(m, c.Arm, c.Against)
	if len(rows) == 0 {
		return e, missing
	}
	differences := make([]float64, len(rows))
	for i, row := range rows {
		differences[i] = row[0] - row[1]
	}
	e = estimate{label: label(c), mean: stat.Mean(differences, nil)}
	e.text = m.showDifference(e.mean)
	e.low, e.high, e.bounded = stats.Interval(differences)
	interval := "no spread"
	if e.bounded {
		interval = m.showDifference(e.low) + " to " + m.showDifference(e.high)
	} else if len(rows) < stats.MinQuestions {
		interval = "too few"
	}
	cell = fmt.Sprintf("%s (%s; n = %d)", e.text, interval, len(rows))
	if m.solvedOnly {
		cell += fmt.Sprintf("\n%s against %s", m.show(columnMean(rows, 0)), m.show(columnMean(rows, 1)))
	}
	return e, cell
}

func (r *Report) addDifferences(g group, comparisons []experiment.Comparison) {
	table := [][]string{{"Comparison"}}
	for _, c := range comparisons {
		table = append(table, []string{label(c)})
	}
	var charts []chart
	for _, m := range []measure{success, f1, tokens, calls, reads, semantic} {
		name := m.name
		if m.share {
			name += ", points"
		} else if m.solvedOnly {
			name += ", both solved"
		}
		table[0] = append(table[0], name)
		var estimates []estimate
		for i, c := range comparisons {
			e, cell := difference(g, m, c)
			table[i+1] = append(table[i+1], cell)
			if cell != missing {
				estimates = append(estimates, e)
			}
		}
		if len(estimates) > 0 && (m.name == success.name || m.name == tokens.name || m.name == reads.name) {
			charts = append(charts, differenceChart(name, estimates))
		}
	}
	r.add(block{Subheading: "Paired differences"},
		block{Text: "Mean difference over the n questions that both arms have, with a 95% cluster bootstrap interval, not adjusted for multiple comparisons."},
		block{Charts: charts}, block{Table: table})
}

func mcNemarTable(g group, comparisons []experiment.Comparison) [][]string {
	p := make([]float64, len(comparisons))
	for i, c := range comparisons {
		p[i] = stats.McNemar(g.discordant(c))
	}
	table := [][]string{{"Comparison", "Questions", "Gained", "Lost", "p", "p, Holm-adjusted"}}
	for i, adjusted := range stats.Holm(p) {
		c := comparisons[i]
		gained, lost := g.discordant(c)
		table = append(table, []string{label(c), fmt.Sprint(len(g.rows(success, c.Arm, c.Against))),
			fmt.Sprint(gained), fmt.Sprint(lost), showP(p[i]), showP(adjusted)})
	}
	return table
}

func friedmanTable(g group, arms []string) [][]string {
	table := [][]string{{"Measure", "Questions in every arm", "χ²", "Degrees of freedom", "p"}}
	for _, m := range []measure{success, f1, tokens, calls, reads} {
		rows := g.rows(m, arms...)
		if len(rows) == 0 && m.name == f1.name {
			continue // the stratum has no set tasks
		}
		name, statistic, p := m.name, missing, "too few"
		if m.solvedOnly {
			name += ", all solved"
		}
		if len(rows) >= stats.MinQuestions {
			chi, exact := stats.Friedman(rows)
			statistic, p = fmt.Sprintf("%.2f", chi), showP(exact)
		}
		table = append(table, []string{name, fmt.Sprint(len(rows)), statistic, fmt.Sprint(len(arms) - 1), p})
	}
	return table
}
