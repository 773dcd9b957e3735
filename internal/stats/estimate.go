package stats

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat"
)

// Estimate is a value with its 95% interval. Too little data leaves the interval infinite.
type Estimate struct {
	Value, Low, High float64
}

// Map applies an increasing function to the value and both ends.
func (e Estimate) Map(f func(float64) float64) Estimate {
	return Estimate{f(e.Value), f(e.Low), f(e.High)}
}

// Exactly is an estimate with no doubt in it.
func Exactly(value float64) Estimate { return Estimate{value, value, value} }

const z95 = 1.959964

// tQuantiles caches by whole degrees of freedom, since each one takes an iteration to find.
var tQuantiles sync.Map

func tInterval(value, standardError, df float64) Estimate {
	if !(df >= 1) {
		return Estimate{value, math.Inf(-1), math.Inf(1)}
	}
	df = math.Floor(min(df, 1000))
	t, ok := tQuantiles.Load(df)
	if !ok {
		t = studentsT(df).Quantile(0.975)
		tQuantiles.Store(df, t)
	}
	margin := t.(float64) * standardError
	return Estimate{value, value - margin, value + margin}
}

// RatioOfMeans estimates mean(top)/mean(bottom) from paired values, by the delta
// method on its logarithm. The mean of bottom must be positive.
func RatioOfMeans(top, bottom []float64) Estimate {
	topMean, bottomMean := Mean(top), Mean(bottom)
	if topMean == 0 {
		return Exactly(0)
	}
	residuals := make([]float64, len(top))
	for i := range top {
		residuals[i] = top[i]/topMean - bottom[i]/bottomMean
	}
	n := float64(len(top))
	return tInterval(0, stat.StdDev(residuals, nil)/math.Sqrt(n), n-1).
		Map(func(x float64) float64 { return topMean / bottomMean * math.Exp(x) })
}

// ShareDifference estimates the mean of paired differences between scores from 0 to 1.
// Agresti and Min's two added half-pairs keep three agreeing pairs from claiming certainty.
func ShareDifference(differences []float64) Estimate {
	n, sum, squares := float64(len(differences))+2, 0.0, 1.0
	for _, d := range differences {
		sum += d
		squares += d * d
	}
	margin := z95 * math.Sqrt(squares-sum*sum/n) / n
	value := Mean(differences)
	return Estimate{value, max(-1, min(value, sum/n-margin)), min(1, max(value, sum/n+margin))}
}

// Shift is the Hodges-Lehmann estimate of the centre of the differences, which goes with SignedRankTest.
func Shift(differences []float64) Estimate {
	sorted := sortedCopy(differences)
	n := float64(len(sorted))
	count := len(sorted) * (len(sorted) + 1) / 2
	value := (walshAverage(sorted, (count+1)/2) + walshAverage(sorted, count/2+1)) / 2
	outside := int(float64(count)/2 - z95*math.Sqrt(n*(n+1)*(2*n+1)/24) + 0.5)
	if outside < 1 { // ranks cannot give 95% on so few pairs
		return tInterval(value, stat.StdDev(sorted, nil)/math.Sqrt(n), n-1)
	}
	return Estimate{value, walshAverage(sorted, outside), walshAverage(sorted, count+1-outside)}
}

// walshAverage returns the k-th smallest mean of two values, from 1. It bisects
// on the answer, because listing all such means takes quadratic memory.
func walshAverage(sorted []float64, k int) float64 {
	low, high := sorted[0], sorted[len(sorted)-1]
	for low < high {
		limit := low + (high-low)/2
		if limit == high {
			limit = low
		}
		// Count the means up to the limit, and find the nearest on each side of it.
		count, below, above := 0, low, high
		j := len(sorted) - 1
		for i := range sorted {
			for j >= i && (sorted[i]+sorted[j])/2 > limit {
				j--
			}
			if j >= i {
				count += j - i + 1
				below = max(below, (sorted[i]+sorted[j])/2)
			}
			if next := max(i, j+1); next < len(sorted) {
				above = min(above, (sorted[i]+sorted[next])/2)
			}
		}
		if count >= k {
			high = below
		} else {
			low = above
		}
	}
	return low
}
