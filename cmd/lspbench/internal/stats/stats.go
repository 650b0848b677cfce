// Package stats compares arms that answered the same questions.
//
// Every function takes one number for each question. Repeats of a question are
// correlated, so counting them as observations would overstate the evidence.
package stats

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// MinQuestions is the fewest questions for which the tests check an interval's coverage.
const MinQuestions = 10

const resamples = 4000

// Interval returns a 95% cluster bootstrap interval for the mean of paired
// differences. Each difference summarises all repeats of one question, so
// resampling them resamples whole clusters. There is no interval for too few
// questions, nor for identical differences, where it would have no width.
func Interval(differences []float64) (low, high float64, ok bool) {
	n := len(differences)
	if n < MinQuestions || slices.Max(differences)-slices.Min(differences) < 1e-12 {
		return 0, 0, false
	}
	sorted := slices.Sorted(slices.Values(differences))
	random := rand.New(rand.NewPCG(1, 1))
	means := make([]float64, resamples)
	for i := range means {
		for range n {
			means[i] += sorted[random.IntN(n)]
		}
		means[i] /= float64(n)
	}
	slices.Sort(means)
	// The plain percentile interval is too narrow in small samples. This moves
	// its tails out by as much as Student's t differs from the normal.
	t := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.025)
	tail := distuv.UnitNormal.CDF(t * math.Sqrt(float64(n)/float64(n-1)))
	return stat.Quantile(tail, stat.Empirical, means, nil), stat.Quantile(1-tail, stat.Empirical, means, nil), true
}

// McNemar returns the exact two-sided p-value for the questions that only one of two arms solved.
func McNemar(gained, lost int) float64 {
	if gained == lost {
		return 1
	}
	return min(1, 2*distuv.Binomial{N: float64(gained + lost), P: 0.5}.CDF(float64(min(gained, lost))))
}

// Holm adjusts p-values for having made several comparisons.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted := make([]float64, len(p))
	floor := 0.0
	for rank, i := range order {
		floor = max(floor, min(1, float64(len(p)-rank)*p[i]))
		adjusted[i] = floor
	}
	return adjusted
}

// Friedman tests whether arms differ, given a row for each question and a column
// for each arm. It allows for ties, and uses the chi-squared approximation.
func Friedman(rows [][]float64) (statistic, p float64) {
	if len(rows) == 0 {
		return 0, 1
	}
	arms := len(rows[0])
	sums := make([]float64, arms)
	var within, between float64
	for _, row := range rows {
		for arm, value := range row {
			var rank float64 // centred on the middle rank
			for _, other := range row {
				// Means of the same repeats in another order may differ in the last bit.
				if math.Abs(value-other) > 1e-9 {
					rank += float64(cmp.Compare(value, other)) / 2
				}
			}
			sums[arm] += rank
			within += rank * rank
		}
	}
	if within == 0 {
		return 0, 1
	}
	for _, sum := range sums {
		between += sum * sum
	}
	statistic = float64(arms-1) * between / within
	return statistic, distuv.ChiSquared{K: float64(arms - 1)}.Survival(statistic)
}
