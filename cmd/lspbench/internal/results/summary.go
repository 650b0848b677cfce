package results

import (
	"fmt"
	"math"
	"slices"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// A figure that was not measured is NaN, which carries through ratios and prints as a dash.
var unmeasured = math.NaN()

const megabyte = 1e6

type samples []Sample

func (a *Arm) stratum(s oracle.Stratum) samples {
	if a == nil {
		return nil
	}
	return samples(a.Questions).where(func(x Sample) bool { return x.Stratum == s })
}

func (s samples) where(keep func(Sample) bool) samples {
	return slices.DeleteFunc(slices.Clone(s), func(x Sample) bool { return !keep(x) })
}

// answered leaves out failures, which count against accuracy but have no meaningful cost.
func (s samples) answered() samples { return s.where(func(x Sample) bool { return x.Error == "" }) }

func (s samples) values(value func(Sample) float64) []float64 {
	var values []float64
	for _, x := range s.answered() {
		values = append(values, value(x))
	}
	return values
}

func (s samples) times() []float64 { return s.values(func(x Sample) float64 { return x.MS }) }

func (s samples) repeats() []float64 {
	return slices.DeleteFunc(s.values(func(x Sample) float64 { return x.RepeatMS }), func(ms float64) bool { return ms == 0 })
}

func (s samples) tokens() float64 {
	return mean(s.values(func(x Sample) float64 { return float64(x.Tokens) }))
}

// accuracy pools the places of all the answers.
func (s samples) accuracy(score func(Sample) *Score) (precision, recall float64) {
	var found, wrong, missed float64
	for _, x := range s {
		one := score(x)
		if one == nil {
			return unmeasured, unmeasured
		}
		found, wrong, missed = found+float64(one.Found), wrong+float64(one.Wrong), missed+float64(one.Missed)
	}
	return found / (found + wrong), found / (found + missed)
}

func byLine(x Sample) *Score { return x.Lines }

func byFile(x Sample) *Score { return &x.Files }

func mean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return unmeasured
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// p95 is by nearest rank, so with fewer than twenty values it is the largest.
func p95(values []float64) float64 {
	if len(values) == 0 {
		return unmeasured
	}
	return slices.Sorted(slices.Values(values))[(95*len(values)+99)/100-1]
}

func megabytes(bytes uint64) float64 {
	if bytes == 0 {
		return unmeasured
	}
	return float64(bytes) / megabyte
}

const dash = "–"

// quantity shows about three significant digits.
func quantity(v float64) string {
	switch {
	case math.IsNaN(v):
		return dash
	case v < 10:
		return fmt.Sprintf("%.2f", v)
	case v < 100:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.0f", v)
}

// fraction rounds down, so that 1.00 means no mistakes at all.
func fraction(v float64) string {
	return quantity(math.Floor(v*100+1e-9) / 100)
}
