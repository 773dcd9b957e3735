package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

func TestKnownValues(t *testing.T) {
	ten := []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	_, welch := Welch([]Stratum{{[]float64{-1, 0, 1}, []float64{1.2670, 2.2670, 3.2670}}}, 0)
	for name, c := range map[string]struct{ got, want float64 }{
		"sign, 10 to 0":        {SignTest(ten), 1.0 / 1024},
		"sign, 2 to 1, ties":   {SignTest([]float64{1, 0, 0, 1, -1}), 0.5},
		"sign, only ties":      {SignTest([]float64{0, 0}), 1},
		"ranks, all up":        {SignedRankTest(ten), 1.0 / 1024},
		"ranks, rank 2 down":   {SignedRankTest([]float64{1, -2, 3, 4, 5}), 3.0 / 32},
		"ranks, tied":          {SignedRankTest([]float64{1, 1, -1, 0}), 0.5},
		"t, 2.92 on 2 degrees": {TTest([]float64{0.68586, 1.68586, 2.68586}), 0.05},
		"t, equal values":      {TTest([]float64{2, 2, 2}), 1.0 / 64},
		"Welch, 2.776 on 4":    {welch, 0.05},
		"Fisher, 3/3 and 0/3":  {FisherTest(3, 3, 0, 3), 0.1},
		"95th percentile":      {Quantile(ten, 0.95), 9.55},
	} {
		if math.Abs(c.got-c.want) > 1e-3*c.want {
			t.Errorf("%s: got %g, want %g", name, c.got, c.want)
		}
	}
}

func TestWalshAverageEqualsListingThemAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-5, 5), 1, 20).Draw(t, "values")
		slices.Sort(values)
		var all []float64
		for i, a := range values {
			for _, b := range values[i:] {
				all = append(all, (a+b)/2)
			}
		}
		slices.Sort(all)
		k := rapid.IntRange(1, len(all)).Draw(t, "k")
		if got := walshAverage(values, k); got != all[k-1] {
			t.Fatalf("got %v, want %v", got, all[k-1])
		}
	})
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	source := new(rand.PCG)
	random := rand.New(source)
	draw := func(value func() float64) []float64 {
		values := make([]float64, 12)
		for i := range values {
			values[i] = value()
		}
		return values
	}
	cost := func() float64 { return math.Exp(0.35 * random.NormFloat64()) }
	for name, c := range map[string]struct {
		truth    float64
		estimate func() Estimate
	}{
		"shift": {0, func() Estimate { return Shift(draw(random.NormFloat64)) }},
		"ratio": {0.5, func() Estimate { return RatioOfMeans(draw(func() float64 { return cost() / 2 }), draw(cost)) }},
		"share": {-0.5, func() Estimate { return ShareDifference(draw(func() float64 { return -float64(random.IntN(2)) })) }},
	} {
		source.Seed(1, 2) // the cases run in no fixed order
		covered := 0
		for range 2000 {
			if e := c.estimate(); e.Low <= c.truth && c.truth <= e.High {
				covered++
			}
		}
		t.Logf("%s: %d of 2000", name, covered)
		if covered < 1840 || covered > 1980 {
			t.Errorf("%s: the interval held the truth %d times in 2000", name, covered)
		}
	}
}
