// Package stats decides whether paired measurements differ, and by how much.
//
// It knows nothing of tasks or hooks, does no I/O, and never reorders a
// caller's slice. Package bench chooses what to test and at what alpha.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Mean returns the mean of at least one value. Equal values give exactly that value.
func Mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value - values[0]
	}
	return values[0] + sum/float64(len(values))
}

// Median returns the median of at least one value.
func Median(values []float64) float64 { return Quantile(values, 0.5) }

// Quantile interpolates between the two values nearest to the share q.
func Quantile(values []float64, q float64) float64 {
	sorted := sortedCopy(values)
	position := q * float64(len(sorted)-1)
	below := int(position)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + (position-float64(below))*(sorted[above]-sorted[below])
}

// Identical reports whether no value differs from the first.
func Identical(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != values[0] })
}

// PooledStdDev is the standard deviation of values about their own group's mean.
// It is false when no group has two values.
func PooledStdDev(groups [][]float64) (float64, bool) {
	var squares, df float64
	for _, group := range groups {
		if n := float64(len(group)); n > 1 {
			squares += stat.Variance(group, nil) * (n - 1)
			df += n - 1
		}
	}
	return math.Sqrt(squares / max(df, 1)), df > 0
}

// NormalQuantile returns the value below which a standard normal falls with probability p.
func NormalQuantile(p float64) float64 { return distuv.UnitNormal.Quantile(p) }

func sortedCopy(values []float64) []float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return sorted
}

func studentsT(df float64) distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: df} }
