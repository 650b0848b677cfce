package expreport

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/experiment"
)

// A measure reads one number from an episode, if the episode has it.
type measure struct {
	name string
	of   func(experiment.Record) (float64, bool)
	// share says that the number runs from 0 to 1, and is shown as a percentage.
	share  bool
	digits int
	// solvedOnly keeps an arm that gives up early from looking cheap.
	solvedOnly bool
}

var (
	success = measure{name: "Success", share: true, of: func(r experiment.Record) (float64, bool) {
		if r.Success {
			return 1, true
		}
		return 0, true
	}}
	f1     = measure{name: "F1", digits: 2, of: func(r experiment.Record) (float64, bool) { return optional(r.F1) }}
	cost   = measure{name: "Cost, USD", digits: 4, of: func(r experiment.Record) (float64, bool) { return optional(r.CostUSD) }}
	tokens = measure{name: "Tokens", solvedOnly: true, of: func(r experiment.Record) (float64, bool) {
		if r.Tokens == nil || !r.Success {
			return 0, false
		}
		return float64(r.Tokens.Total()), true
	}}
	calls = measure{name: "Calls", digits: 1, of: func(r experiment.Record) (float64, bool) {
		return float64(len(r.Calls)), r.CallsFrom != ""
	}}
	reads = measure{name: "Follow-up reads", digits: 1, of: func(r experiment.Record) (float64, bool) {
		first := slices.IndexFunc(r.Calls, func(c experiment.Call) bool { return c.Kind == experiment.Semantic || c.Kind == experiment.Text })
		if first < 0 {
			return 0, r.CallsFrom != ""
		}
		return count(r.Calls[first:], experiment.Read), true
	}}
	semantic = measure{name: "Semantic calls", share: true, of: func(r experiment.Record) (float64, bool) {
		return count(r.Calls, experiment.Semantic) / float64(max(1, len(r.Calls))), len(r.Calls) > 0
	}}
	seconds = measure{name: "Agent, s", digits: 1, of: func(r experiment.Record) (float64, bool) { return r.Seconds, true }}
	warmUp  = measure{name: "Warm-up, s", digits: 1, of: func(r experiment.Record) (float64, bool) { return r.WarmSeconds, true }}
)

func optional(value *float64) (float64, bool) {
	if value == nil {
		return 0, false
	}
	return *value, true
}

func count(calls []experiment.Call, kind experiment.Kind) (n float64) {
	for _, call := range calls {
		if call.Kind == kind {
			n++
		}
	}
	return n
}

// repeats are the episodes of one question in one arm.
type repeats []experiment.Record

// solved says that more than half of the repeats succeeded.
func (rs repeats) solved() bool {
	mean, _ := rs.mean(success)
	return mean > 0.5
}

func (rs repeats) mean(m measure) (float64, bool) {
	var values []float64
	for _, r := range rs {
		if value, ok := m.of(r); ok {
			values = append(values, value)
		}
	}
	if len(values) == 0 || m.solvedOnly && !rs.solved() {
		return 0, false
	}
	return stat.Mean(values, nil), true
}

// A group is one model's episodes in one stratum: for each question, by arm.
// Nothing is ever computed across groups.
type group []map[string]repeats

// rows gives each question that all of the arms have a value for, with a column for each arm.
func (g group) rows(m measure, arms ...string) (rows [][]float64) {
	for _, question := range g {
		var row []float64
		for _, arm := range arms {
			if value, ok := question[arm].mean(m); ok {
				row = append(row, value)
			}
		}
		if len(row) == len(arms) {
			rows = append(rows, row)
		}
	}
	return rows
}

func columnMean(rows [][]float64, column int) (mean float64) {
	for _, row := range rows {
		mean += row[column]
	}
	return mean / float64(len(rows))
}

// discordant counts the questions that only one arm of a pair solved.
func (g group) discordant(c experiment.Comparison) (gained, lost int) {
	for _, row := range g.rows(success, c.Arm, c.Against) {
		if row[0] > 0.5 && row[1] <= 0.5 {
			gained++
		} else if row[0] <= 0.5 && row[1] > 0.5 {
			lost++
		}
	}
	return gained, lost
}
