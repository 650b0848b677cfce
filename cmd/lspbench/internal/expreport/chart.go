package expreport

import "math"

// A chart has a row for each arm or comparison. Positions are percentages of its width.
type chart struct {
	Title       string
	Differences bool // dots and intervals around a centre line, in place of bars
	Rows        []chartRow
}

type chartRow struct {
	Label, Text   string
	At, Low, High float64
	Bounded       bool
}

func armChart(g group, m measure, arms []string) chart {
	c, top := chart{Title: m.name}, 1.0
	for _, arm := range arms {
		if rows := g.rows(m, arm); len(rows) > 0 {
			mean := columnMean(rows, 0)
			c.Rows, top = append(c.Rows, chartRow{Label: arm, Text: m.show(mean), At: mean}), max(top, mean)
		}
	}
	for i := range c.Rows {
		c.Rows[i].At = math.Round(1000*c.Rows[i].At/top) / 10
	}
	return c
}

func differenceChart(title string, estimates []estimate) chart {
	c, reach := chart{Title: title, Differences: true}, 1e-9
	for _, e := range estimates {
		reach = max(reach, math.Abs(e.mean), math.Abs(e.low), math.Abs(e.high))
	}
	at := func(value float64) float64 { return math.Round(500+450*value/reach) / 10 }
	for _, e := range estimates {
		c.Rows = append(c.Rows, chartRow{e.label, e.text, at(e.mean), at(e.low), at(e.high), e.bounded})
	}
	return c
}
