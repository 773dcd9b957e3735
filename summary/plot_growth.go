package summary

import (
	"math"

	"github.com/benchbot/benchbot/bench/result"
)

// growthPlot shows a latency against size. Positions run from 0 to 100.
type growthPlot struct {
	Caption        string
	XTicks, YTicks []tick
	Sides          []growthSide
}

type growthSide struct {
	Side     result.Side
	Points   []point
	Segments [][2]point
}

// growthPlots holds one suite's plots.
type growthPlots struct {
	Title string
	Plots []growthPlot
}

func (v view) growthPlots() []growthPlots {
	var all []growthPlots
	for _, suite := range v.sized {
		own := growthPlots{Title: suite.growthTitle()}
		for _, series := range suite.growth() {
			own.Plots = append(own.Plots, plotGrowth(series))
		}
		if len(own.Plots) > 0 {
			all = append(all, own)
		}
	}
	return all
}

func plotGrowth(series []reading) growthPlot {
	logSize := func(r reading) float64 { return math.Log1p(float64(r.variantSize())) }
	from, span := logSize(series[0]), logSize(series[len(series)-1])-logSize(series[0])
	x := func(r reading) float64 { return 8 + 84*(logSize(r)-from)/max(span, 1e-9) }

	plot := growthPlot{Caption: growthSentence(series)}
	top := 1.0
	for _, r := range series {
		base, _ := known(r.Base)
		head, _ := known(r.Head)
		top = max(top, base, head)
		const leastApart = 20
		if last := len(plot.XTicks) - 1; last < 0 || x(r)-plot.XTicks[last].At >= leastApart {
			plot.XTicks = append(plot.XTicks, tick{x(r), count(r.variantSize(), r.cell.suite.SizeUnit)})
		}
	}
	top = roundUp(top)
	y := func(value float64) float64 { return 100 * (1 - max(value, 0)/top) }
	for _, value := range []float64{0, top / 2, top} {
		plot.YTicks = append(plot.YTicks, tick{y(value), amount(series[0].spec.Unit, &value)})
	}
	for _, side := range []result.Side{result.Base, result.Head} {
		line := growthSide{Side: side}
		for _, r := range series {
			measured := r.Base
			if side == result.Head {
				measured = r.Head
			}
			if value, ok := known(measured); ok {
				line.add(point{x(r), y(value), string(side) + ": " + amount(series[0].spec.Unit, measured)})
			}
		}
		plot.Sides = append(plot.Sides, line)
	}
	return plot
}

func (s *growthSide) add(p point) {
	if len(s.Points) > 0 {
		s.Segments = append(s.Segments, [2]point{s.Points[len(s.Points)-1], p})
	}
	s.Points = append(s.Points, p)
}
