package results

import (
	"fmt"
	"math"
	"slices"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// A Target is one of lspbridge's goals, and how a measurement stands against it.
type Target struct {
	Measure string
	Goal    string
	Value   float64 // NaN when the arms that it needs did not run
	Met     bool
	Detail  string
}

var distinctiveReferences = oracle.Stratum{Kind: oracle.References}

// Targets compares the default lspbridge arm with the others on one corpus.
func (c Corpus) Targets() []Target {
	bridge := c.Arm(arm.Inline)
	if bridge == nil {
		return nil
	}
	var targets []Target
	for _, stratum := range oracle.Strata() {
		targets = append(targets, accuracyTarget(bridge, stratum))
	}

	// ripgrep answers every references question with rg -nw, whose time hardly depends on the name.
	rg, raw := c.Arm(arm.Ripgrep), c.Arm(arm.Raw)
	grep := rg.stratum(distinctiveReferences).times()
	for _, stratum := range oracle.Strata() {
		targets = append(targets, ratio("Repeated question ("+stratum.String()+")", 0.25, "rg -nw", bridge, rg, bridge.stratum(stratum).repeats(), grep))
	}
	for _, stratum := range oracle.Strata()[:2] {
		targets = append(targets, ratio("New question ("+stratum.String()+")", 1, "rg -nw", bridge, rg, bridge.stratum(stratum).times(), grep))
	}
	for _, row := range []struct {
		measure string
		limit   float64
		of      func(*Arm) samples
	}{
		{"New question (references, distinctive)", 1.5, func(a *Arm) samples { return a.stratum(distinctiveReferences) }},
		{"References right after an edit", 1.5, func(a *Arm) samples { return a.Edits }},
		{"Cold start to a complete answer", 1.25, func(a *Arm) samples { return a.Cold }},
	} {
		var floor []float64
		if raw != nil {
			floor = row.of(raw).times()
		}
		t := ratio(row.measure, row.limit, "the raw server", bridge, raw, row.of(bridge).times(), floor)
		targets = append(targets, t.requireRight(row.of(bridge)))
	}

	coldDefinition := ratio("A definition with nothing running", 10, "rg -nw", bridge, rg, samples(bridge.ColdDefinitions).times(), grep)
	targets = append(targets, coldDefinition.requireRight(bridge.ColdDefinitions), coldOutlineTarget(bridge, rg, grep), c.newClientTarget(bridge))
	if raw != nil {
		targets = slices.Concat(targets, c.slowReferencesTargets(bridge, raw), c.memoryTargets(bridge, raw))
	}
	for _, stratum := range oracle.Strata() {
		targets = append(targets, c.tokenTarget(bridge, stratum))
	}
	return append(targets,
		bytesTarget(bridge, rg, distinctiveReferences, 1.15), bytesTarget(bridge, rg, oracle.Stratum{Kind: oracle.References, Noisy: true}, 0.2))
}

// bytesTarget is the median, over the questions, of an answer's size against ripgrep's.
func bytesTarget(bridge, rg *Arm, stratum oracle.Stratum, limit float64) Target {
	var ratios []float64
	for _, ours := range bridge.stratum(stratum) {
		for _, theirs := range rg.stratum(stratum) {
			if theirs.Symbol == ours.Symbol && ours.Bytes > 0 && theirs.Bytes > 0 {
				ratios = append(ratios, float64(ours.Bytes)/float64(theirs.Bytes))
			}
		}
	}
	t := Target{Measure: "Bytes of an answer (" + stratum.String() + ")", Goal: fmt.Sprintf("≤ %g × rg -nw", limit), Value: median(ratios)}
	t.Met, t.Detail = t.Value <= limit, fmt.Sprintf("the median of %d ratios", len(ratios))
	return t
}

func ratio(measure string, limit float64, base string, bridge, other *Arm, ours, theirs []float64) Target {
	t := Target{Measure: measure, Goal: fmt.Sprintf("≤ %g × %s", limit, base), Value: median(ours) / median(theirs)}
	t.Met = t.Value <= limit
	t.Detail = fmt.Sprintf("%s ms against %s ms%s", quantity(median(ours)), quantity(median(theirs)), acrossRuns(bridge, other))
	return t
}

// requireRight fails a target that a quick but wrong answer would otherwise meet.
func (t Target) requireRight(s samples) Target {
	if bad := len(s.where(func(x Sample) bool { return !x.Right() || x.Stale })); bad > 0 {
		t.Met = false
		t.Detail += fmt.Sprintf("; %d of %d answers were not exact", bad, len(s))
	}
	return t
}

func acrossRuns(a, b *Arm) string {
	if b != nil && a.Run != b.Run {
		return ", from different runs"
	}
	return ""
}

// accuracyTarget need not look at the peers: none can be higher than 1.
func accuracyTarget(bridge *Arm, stratum oracle.Stratum) Target {
	precision, recall := bridge.stratum(stratum).accuracy(byLine)
	t := Target{Measure: "Precision and recall (" + stratum.String() + ")", Goal: "1.00", Value: min(precision, recall)}
	if recall == 0 {
		t.Value = 0 // nothing was claimed, so precision is undefined
	}
	t.Value = math.Floor(t.Value*100+1e-9) / 100
	t.Met = t.Value == 1
	t.Detail = fmt.Sprintf("precision %s, recall %s", fraction(precision), fraction(recall))
	return t
}

func coldOutlineTarget(bridge, rg *Arm, grep []float64) Target {
	var times []float64
	differing := 0
	for _, outline := range bridge.ColdOutlines {
		times = append(times, outline.MS)
		if !outline.SameAsWarm {
			differing++
		}
	}
	t := ratio("An outline with nothing running", 10, "rg -nw", bridge, rg, times, grep)
	if differing > 0 {
		t.Met = false
		t.Detail += fmt.Sprintf("; %d of %d differed from the warm answer", differing, len(times))
	}
	return t
}

// newClientTarget takes a peer's first answer even if it is wrong, which favours the peer.
func (c Corpus) newClientTarget(bridge *Arm) Target {
	var fastest *Arm
	var theirs []float64
	for i, a := range c.Arms {
		times := samples(a.NewClient).times()
		if arm.IsLSPPeer(a.Name) && len(times) > 0 && (fastest == nil || median(times) < median(theirs)) {
			fastest, theirs = &c.Arms[i], times
		}
	}
	t := ratio("New client on a warm workspace", 0.1, "the fastest LSP peer", bridge, fastest, samples(bridge.NewClient).times(), theirs)
	if fastest != nil {
		t.Detail += " for " + fastest.Name
		if !slices.ContainsFunc(fastest.NewClient, Sample.Right) {
			t.Detail += ", whose answer was not exact"
		}
	}
	return t.requireRight(bridge.NewClient)
}

// tokenTarget compares with each peer on the questions that both got right,
// the peer showing source, and reports the closest peer.
func (c Corpus) tokenTarget(bridge *Arm, stratum oracle.Stratum) Target {
	t := Target{Measure: "Tokens to a right answer (" + stratum.String() + ")", Goal: "< 1 × every peer that shows source", Value: unmeasured}
	among := func(others samples) func(Sample) bool {
		return func(x Sample) bool {
			return slices.ContainsFunc(others, func(y Sample) bool { return y.Symbol == x.Symbol })
		}
	}
	for i, peer := range c.Arms {
		theirs := peer.stratum(stratum).where(func(x Sample) bool { return x.Right() && x.Source })
		ours := bridge.stratum(stratum).where(Sample.Right).where(among(theirs))
		theirs = theirs.where(among(ours))
		if value := ours.tokens() / theirs.tokens(); arm.IsPeer(peer.Name) && len(ours) > 0 && (math.IsNaN(t.Value) || value > t.Value) {
			t.Value, t.Met = value, value < 1
			t.Detail = fmt.Sprintf("%.0f against %.0f for %s, n = %d%s", ours.tokens(), theirs.tokens(), peer.Name, len(ours), acrossRuns(bridge, &c.Arms[i]))
		}
	}
	return t
}

// Targets compares the bridge's own cost at the two sizes.
func (s Scaling) Targets() []Target {
	if s.NotRun != "" {
		return nil
	}
	times := float64(s.Large.Times)
	growth := func(measure, unit string, small, large float64) Target {
		return Target{
			Measure: measure, Goal: fmt.Sprintf("≤ %g ×", times), Value: large / small, Met: large/small <= times,
			Detail: fmt.Sprintf("%s %s to %s %[2]s", quantity(small), unit, quantity(large)),
		}
	}
	small, large := megabytes(s.Small.Memory.Own), megabytes(s.Large.Memory.Own)
	atMillion := Target{Measure: "Own memory at a million lines, MB", Goal: "< 250", Value: unmeasured}
	if from, to := float64(s.Small.Size.Lines), float64(s.Large.Size.Lines); from <= 1e6 && 1e6 <= to {
		atMillion.Value = small + (large-small)*(1e6-from)/(to-from)
		atMillion.Met = atMillion.Value < 250
		atMillion.Detail = fmt.Sprintf("interpolated between %.0f and %.0f lines", from, to)
	}
	return []Target{
		growth("Growth of launch to first search", "ms", s.Small.FirstSearchMS, s.Large.FirstSearchMS),
		growth("Growth of a new search", "ms", median(s.Small.SearchMS), median(s.Large.SearchMS)),
		growth("Growth of a repeated question", "ms", median(s.Small.RepeatMS), median(s.Large.RepeatMS)),
		growth("Growth of own memory", "MB", small, large),
		atMillion,
	}
}
