package stats

import (
	"math"
	"slices"
	"testing"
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

func TestNoIntervalWithoutEvidence(t *testing.T) {
	for _, differences := range [][]float64{nil, {1, 2, 3}, slices.Repeat([]float64{1}, 30)} {
		if low, high, ok := Interval(differences); ok {
			t.Errorf("%v gave %v to %v", differences, low, high)
		}
	}
}
