package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestMcNemar(t *testing.T) {
	for _, c := range []struct {
		gained, lost int
		want         float64
	}{{6, 0, 0.03125}, {4, 0, 0.125}, {0, 6, 0.03125}, {8, 2, 112.0 / 1024}, {0, 0, 1}, {3, 3, 1}, {1, 0, 1}} {
		if got := McNemar(c.gained, c.lost); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("McNemar(%d, %d) = %v, want %v", c.gained, c.lost, got, c.want)
		}
	}
}

func TestHolm(t *testing.T) {
	if got, want := Holm([]float64{0.25, 0.03125, 0.1875, 0.75}), []float64{0.5625, 0.125, 0.5625, 0.75}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFriedman(t *testing.T) {
	// The expected values are from scipy.stats.friedmanchisquare.
	statistic, p := Friedman([][]float64{{1, 2, 3}, {1, 1, 2}, {2, 3, 3}, {1, 3, 2}, {5, 5, 5}, {0, 4, 9}})
	if math.Abs(statistic-7.444444444444438) > 1e-9 || math.Abs(p-0.02418017437647046) > 1e-9 {
		t.Errorf("got %v, p = %v", statistic, p)
	}
	if _, p := Friedman([][]float64{{1, 1}, {2, 2}}); p != 1 {
		t.Errorf("identical arms gave p = %v", p)
	}
}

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

func TestNoIntervalWithoutEvidence(t *testing.T) {
	for _, differences := range [][]float64{nil, {1, 2, 3}, slices.Repeat([]float64{1}, 30)} {
		if low, high, ok := Interval(differences); ok {
			t.Errorf("%v gave %v to %v", differences, low, high)
		}
	}
}
