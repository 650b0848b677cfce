package results

import (
	"fmt"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// This file holds the targets that a median would hide: the slowest questions, and memory.

// slowReferencesTargets allow Python and TypeScript a second, since their servers
// must be asked about each occurrence that they do not list.
func (c Corpus) slowReferencesTargets(bridge, raw *Arm) []Target {
	var targets []Target
	for _, stratum := range oracle.Strata() {
		if stratum.Kind != oracle.References {
			continue
		}
		ours, theirs := bridge.stratum(stratum), raw.stratum(stratum)
		add := func(figure, goal string, value, floor, limit float64) {
			t := Target{Measure: fmt.Sprintf("New questions, %s (%s)", figure, stratum), Goal: goal, Value: value / floor, Met: value <= limit}
			t.Detail = fmt.Sprintf("%s ms against %s ms%s", quantity(value), quantity(floor), acrossRuns(bridge, raw))
			targets = append(targets, t.requireRight(ours).requireWhole(ours))
		}
		slowest := p95(theirs.times())
		if c.Language != corpus.Go {
			add("p95", "≤ the raw server + 1 s", p95(ours.times()), slowest, slowest+1000)
			continue
		}
		add("p95", "≤ 2 × the raw server", p95(ours.times()), slowest, 2*slowest)
		add("total", "≤ 2 × the raw server", total(ours.times()), total(theirs.times()), 2*total(theirs.times()))
	}
	return targets
}

func total(values []float64) float64 { return mean(values) * float64(len(values)) }

// requireWhole fails a target that was met by checking less.
func (t Target) requireWhole(s samples) Target {
	if partial := len(s.where(func(x Sample) bool { return x.Partial })); partial > 0 {
		t.Met = false
		t.Detail += fmt.Sprintf("; %d of %d answers were incomplete or left occurrences unchecked", partial, len(s))
	}
	return t
}

func (c Corpus) memoryTargets(bridge, raw *Arm) []Target {
	servers, alone := megabytes(bridge.Memory.Total-bridge.Memory.Own), megabytes(raw.Memory.Total)
	targets := []Target{{
		Measure: "Memory of the servers", Goal: "≤ 1.5 × the raw server", Value: servers / alone, Met: servers <= 1.5*alone,
		Detail: fmt.Sprintf("%s MB against %s MB%s", quantity(servers), quantity(alone), acrossRuns(bridge, raw)),
	}}
	if daemon := megabytes(bridge.Memory.Daemon); c.Language == corpus.Python {
		detail := fmt.Sprintf("%s MB with one client", quantity(megabytes(bridge.Memory.Own)))
		targets = append(targets, Target{Measure: "Memory of the daemon, MB", Goal: "< 150", Value: daemon, Met: daemon < 150, Detail: detail})
	}
	return targets
}
