//go:build !race

// With -race, simulation_race_test.go runs this file in a second process.

package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// simulate gives each question its own difficulty and its own response to the
// treatment, which its repeats share. It returns the differences by question
// and by repeat, and their true mean.
func simulate(random *rand.Rand, questions, repeats int) (byQuestion, byRepeat []float64, truth float64) {
	const effect, spread = 0.6, 1.5
	solved := func(ease float64) float64 {
		if random.NormFloat64() < ease {
			return 1
		}
		return 0
	}
	for range questions {
		ease, response, mean := random.NormFloat64(), effect+spread*random.NormFloat64(), 0.0
		for range repeats {
			difference := solved(ease+response) - solved(ease)
			byRepeat = append(byRepeat, difference)
			mean += difference / float64(repeats)
		}
		byQuestion = append(byQuestion, mean)
	}
	return byQuestion, byRepeat, distuv.UnitNormal.CDF(effect/math.Sqrt(2+spread*spread)) - 0.5
}

func coverage(questions, trials int, poolRepeats bool) float64 {
	random := rand.New(rand.NewPCG(7, uint64(questions)))
	covered := 0
	for range trials {
		differences, pooled, truth := simulate(random, questions, 5)
		if poolRepeats {
			differences = pooled
		}
		if low, high, ok := Interval(differences); ok && low <= truth && truth <= high {
			covered++
		}
	}
	return float64(covered) / float64(trials)
}

func TestIntervalCoversTheTruth(t *testing.T) {
	for _, questions := range []int{MinQuestions, 20, 40} {
		got := coverage(questions, 1000, false)
		t.Logf("%d questions: %.1f%%", questions, 100*got)
		if got < 0.93 || got > 0.97 {
			t.Errorf("with %d questions the interval covered the truth in %.1f%% of trials", questions, 100*got)
		}
	}
	got := coverage(20, 300, true)
	t.Logf("20 questions, repeats taken as independent: %.1f%%", 100*got)
	if got > 0.9 {
		t.Errorf("pooled repeats gave %.1f%%, so the simulated repeats are hardly correlated", 100*got)
	}
}
