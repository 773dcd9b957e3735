package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
)

// Stratum holds one case's values on two sides that were not measured in pairs.
type Stratum struct {
	First, Second []float64
}

// Welch estimates the mean, over strata, of Second's mean less First's, and gives
// its two-sided p-value. No group's standard deviation is taken to be under minStdDev,
// because a few equal values do not prove that there is no noise.
func Welch(strata []Stratum, minStdDev float64) (Estimate, float64) {
	var difference, variance, satterthwaite float64
	weight := 1 / float64(len(strata))
	for _, stratum := range strata {
		difference += weight * (Mean(stratum.Second) - Mean(stratum.First))
		for _, group := range [][]float64{stratum.First, stratum.Second} {
			n := float64(len(group))
			part := weight * weight * max(stat.Variance(group, nil), minStdDev*minStdDev) / n
			variance += part
			satterthwaite += part * part / (n - 1)
		}
	}
	if variance == 0 {
		return Exactly(difference), 1
	}
	df := variance * variance / satterthwaite
	estimate := tInterval(difference, math.Sqrt(variance), df)
	if math.IsNaN(df) { // a group of one
		return estimate, 1
	}
	return estimate, 2 * studentsT(df).Survival(math.Abs(difference)/math.Sqrt(variance))
}

// FisherTest gives the two-sided p-value, by doubling, of pass counts so unequal.
func FisherTest(passedFirst, first, passedSecond, second int) float64 {
	choose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	passed := passedFirst + passedSecond
	var below, above float64
	for k := max(0, passed-second); k <= min(first, passed); k++ {
		p := math.Exp(choose(first, k) + choose(second, passed-k) - choose(first+second, passed))
		if k <= passedFirst {
			below += p
		}
		if k >= passedFirst {
			above += p
		}
	}
	return min(1, 2*min(below, above))
}
