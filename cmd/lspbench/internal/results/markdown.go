package results

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

type page struct{ strings.Builder }

func (p *page) paragraph(format string, args ...any) {
	fmt.Fprintf(p, format+"\n\n", args...)
}

func (p *page) table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	for _, row := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, len(header))}, rows) {
		for _, cell := range row {
			p.WriteString("| " + strings.ReplaceAll(oneLine(cell), "|", `\|`) + " ")
		}
		p.WriteString("|\n")
	}
	p.WriteString("\n")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Markdown renders every figure as tables.
func (r Results) Markdown() string {
	var p page
	p.paragraph("# Measurements")
	for _, run := range r.Runs {
		p.paragraph("Run started %s on %s.", run.Started, run.Machine)
	}
	p.paragraph("Times are in milliseconds, as median / p95. Calls and tokens are means per question; "+
		"tokens cover requests and responses, counted with %s. A dash marks what was not measured, "+
		"or lines that a tool does not give.", r.Tokenizer)
	for _, c := range r.Corpora {
		p.corpus(c)
	}
	for _, s := range r.Scaling {
		p.scaling(s)
	}
	return strings.TrimSuffix(p.String(), "\n")
}

func (c Corpus) title() string { return strings.TrimSpace(c.Name + " " + c.Version) }

func (c Corpus) ran() []*Arm {
	var arms []*Arm
	for i := range c.Arms {
		if c.Arms[i].NotRun == "" {
			arms = append(arms, &c.Arms[i])
		}
	}
	return arms
}

func (p *page) corpus(c Corpus) {
	p.paragraph("## %s", c.title())
	p.paragraph("%d text files and %d lines, of which %d are %s. Seed %d, up to %d questions in each stratum.",
		c.Size.Files, c.Size.Lines, c.Size.SourceLines, c.Language, c.Seed, c.N)
	if targets := c.Targets(); len(targets) > 0 {
		p.paragraph("### Targets")
		p.targets(targets)
	}
	if watching, sweeping := c.Arm(arm.Inline), c.Arm(arm.NoWatch); watching != nil && sweeping != nil {
		p.paragraph("With the portable stat sweep, a repeated question (references, distinctive) takes %s ms, against %s ms by default.",
			quantity(median(sweeping.stratum(distinctiveReferences).repeats())),
			quantity(median(watching.stratum(distinctiveReferences).repeats())))
	}
	for _, stratum := range oracle.Strata() {
		p.stratum(c, stratum)
	}
	p.lifecycle(c)

	var notes []string
	for _, a := range c.Arms {
		if a.NotRun != "" {
			notes = append(notes, fmt.Sprintf("- %s was not run: %s", a.Name, oneLine(a.NotRun)))
		}
		for _, note := range a.Notes {
			notes = append(notes, fmt.Sprintf("- %s: %s", a.Name, oneLine(note)))
		}
		all := slices.Concat(a.Cold, a.Questions, a.Edits, a.NewClient)
		if failed := samples(all).where(func(x Sample) bool { return x.Error != "" }); len(failed) > 0 {
			notes = append(notes, fmt.Sprintf("- %s failed %d of %d times, first on %s: %s",
				a.Name, len(failed), len(all), failed[0].Symbol, oneLine(failed[0].Error)))
		}
	}
	if len(notes) > 0 {
		p.paragraph("%s", strings.Join(notes, "\n"))
	}
}

func (p *page) targets(targets []Target) {
	var rows [][]string
	for _, t := range targets {
		verdict := "**missed**"
		if math.IsNaN(t.Value) {
			verdict, t.Detail = "not measured", ""
		} else if t.Met {
			verdict = "met"
		}
		rows = append(rows, []string{t.Measure, t.Goal, quantity(t.Value), verdict, t.Detail})
	}
	p.table([]string{"Measure", "Target", "Measured", "Result", "From"}, rows)
}

func (p *page) stratum(c Corpus, stratum oracle.Stratum) {
	var rows [][]string
	for _, a := range c.ran() {
		s := a.stratum(stratum)
		if len(s) == 0 {
			continue
		}
		precision, recall := s.accuracy(byLine)
		filePrecision, fileRecall := s.accuracy(byFile)
		withReads := dash
		if calls := mean(s.values(func(x Sample) float64 { return float64(x.Calls + x.Reads) })); slices.ContainsFunc(s, func(x Sample) bool { return x.Reads > 0 }) {
			withReads = fmt.Sprintf("%.1f / %.0f", calls, mean(s.values(func(x Sample) float64 { return float64(x.Tokens + x.ReadTokens) })))
		}
		rows = append(rows, []string{
			a.Name, rightOf(s), fraction(precision), fraction(recall), fraction(filePrecision) + " / " + fraction(fileRecall),
			quantity(mean(s.values(func(x Sample) float64 { return float64(x.Calls) }))), quantity(s.tokens()), withReads,
			spread(s.times()), spread(s.repeats()),
		})
	}
	if len(rows) > 0 {
		p.paragraph("### Questions: %s", stratum)
	}
	p.table([]string{
		"Arm", "Exact", "Precision", "Recall", "By file: precision / recall", "Calls", "Tokens", "With reads: calls / tokens", "New", "Repeated",
	}, rows)
}

func (p *page) lifecycle(c Corpus) {
	var rows [][]string
	for _, a := range c.ran() {
		stale := dash
		if len(a.Edits) > 0 {
			stale = fmt.Sprintf("%d of %d", len(samples(a.Edits).where(func(x Sample) bool { return x.Stale })), len(a.Edits))
		}
		index := dash
		if a.IndexMS > 0 {
			index = quantity(a.IndexMS)
		}
		rows = append(rows, []string{
			a.Name, spread(samples(a.Cold).times()), index, rightOf(a.Cold), spread(samples(a.NewClient).times()), rightOf(a.NewClient),
			spread(samples(a.Edits).times()), stale, quantity(megabytes(a.Memory.Total)), quantity(megabytes(a.Memory.Own)), a.Version,
		})
	}
	if len(rows) > 0 {
		p.paragraph("### Starting, edits and memory")
	}
	p.table([]string{
		"Arm", "Cold", "Of which indexing", "Exact", "New client", "Exact", "After an edit", "Stale", "Memory, MB", "Without servers", "Version",
	}, rows)
}

func (p *page) scaling(s Scaling) {
	p.paragraph("## Scaling: %s on %s", s.Arm, s.Corpus)
	if s.NotRun != "" {
		p.paragraph("Not run: %s", oneLine(s.NotRun))
		return
	}
	var rows [][]string
	for _, at := range []Scale{s.Small, s.Large} {
		rows = append(rows, []string{
			fmt.Sprint(at.Times), fmt.Sprint(at.Size.Files), fmt.Sprint(at.Size.Lines), quantity(at.FirstSearchMS), spread(at.SearchMS),
			quantity(at.ReferencesMS), spread(at.RepeatMS), quantity(megabytes(at.Memory.Own)), quantity(megabytes(at.Memory.Total - at.Memory.Own)),
		})
	}
	p.table([]string{
		"Copies", "Files", "Lines", "Launch to first search", "New search", "First references", "Repeated", "Own memory, MB", "Servers, MB",
	}, rows)
	p.targets(s.Targets())
}

func rightOf(s samples) string {
	if len(s) == 0 {
		return dash
	}
	return fmt.Sprintf("%d of %d", len(s.where(Sample.Right)), len(s))
}

func spread(times []float64) string {
	if len(times) < 2 {
		return quantity(median(times))
	}
	return quantity(median(times)) + " / " + quantity(p95(times))
}
