package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Each test here takes one difference per pair, and returns the one-sided
// p-value: the chance of differences at least as positive when the sides are alike.

// SignTest is exact, and uses only the pairs that disagree.
func SignTest(differences []float64) float64 {
	var up, down float64
	for _, d := range differences {
		if d > 0 {
			up++
		} else if d < 0 {
			down++
		}
	}
	if up == 0 {
		return 1
	}
	return distuv.Binomial{N: up + down, P: 0.5}.CDF(down)
}

// TTest is Student's. It can decide on fewer pairs than a rank test.
func TTest(differences []float64) float64 {
	n := float64(len(differences))
	if n < 2 {
		return 1
	}
	mean, stdDev := stat.MeanStdDev(differences, nil)
	p := 1.0
	if stdDev > 0 {
		p = studentsT(n - 1).Survival(mean / stdDev * math.Sqrt(n))
	} else if mean > 0 {
		p = 0
	}
	// A task with two usual costs can give equal differences by luck, and then t is
	// infinite. That happens to a pair at most one time in four.
	return max(p, math.Pow(0.25, n))
}

// exactRanks is the most pairs for which the rank distribution is counted out.
// Beyond it the normal curve is used, which overstates small p-values.
const exactRanks = 50

// SignedRankTest is Wilcoxon's. Outliers and the shape of the noise cannot mislead it.
func SignedRankTest(differences []float64) float64 {
	nonzero := slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return d == 0 })
	slices.SortFunc(nonzero, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })

	ranks := make([]int, len(nonzero)) // doubled, so that ties share a whole number
	var positive, total int
	var squares float64
	for start, end := 0, 0; start < len(nonzero); start = end {
		for end < len(nonzero) && math.Abs(nonzero[end]) == math.Abs(nonzero[start]) {
			end++
		}
		for i := start; i < end; i++ {
			ranks[i] = start + end + 1
			total += ranks[i]
			squares += float64(ranks[i]) * float64(ranks[i])
			if nonzero[i] > 0 {
				positive += ranks[i]
			}
		}
	}
	if len(ranks) > exactRanks {
		return distuv.UnitNormal.Survival((float64(2*positive-total) - 2) / math.Sqrt(squares))
	}
	return shareOfSubsetsUpTo(ranks, total-positive)
}

// shareOfSubsetsUpTo is the chance that ranks picked by coin toss sum to at most limit.
func shareOfSubsetsUpTo(ranks []int, limit int) float64 {
	ways := make([]float64, limit+1)
	ways[0] = 1
	for _, rank := range ranks {
		for sum := limit; sum >= rank; sum-- {
			ways[sum] += ways[sum-rank]
		}
	}
	count := 0.0
	for _, w := range ways {
		count += w
	}
	return math.Ldexp(count, -len(ranks))
}
