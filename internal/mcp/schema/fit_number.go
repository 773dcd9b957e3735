package schema

import (
	"iter"
	"math"
	"math/big"
	"strconv"
)

// span is the numbers that a branch takes. Its bounds are inclusive.
type span struct {
	low, high         float64  // infinite where there is none
	lowOpen, highOpen bool     // the schema's own bound is exclusive, and lies just outside this one
	step              *big.Rat // of which each is a multiple, or nil
}

func (b branch) span() span {
	var s span
	s.low, s.lowOpen = b.bound("minimum", "exclusiveMinimum", 1)
	s.high, s.highOpen = b.bound("maximum", "exclusiveMaximum", -1)
	if b.kind == "integer" {
		s.step = big.NewRat(1, 1)
	}
	for _, value := range b.all("multipleOf") {
		if factor, _ := value.(float64); factor > 0 {
			s.step = commonMultiple(s.step, decimal(factor))
		}
	}
	return s
}

// bound returns the tightest of the parts' bounds. Sign is 1 for a lower one, and -1 for an upper one.
func (b branch) bound(inclusive, exclusive string, sign int) (bound float64, open bool) {
	bound = math.Inf(-sign)
	tighten := func(keyword any, isOpen bool) {
		limit, has := keyword.(float64)
		if isOpen {
			limit = math.Nextafter(limit, float64(sign)*math.MaxFloat64)
		}
		if has && float64(sign)*limit > float64(sign)*bound {
			bound, open = limit, isOpen
		}
	}
	for _, part := range b.parts {
		tighten(part[inclusive], part[exclusive] == true) // as draft 4 writes it
		tighten(part[exclusive], true)
	}
	return bound, open
}

// decimal returns a number as JSON writes it, by which 0.3 is a multiple of 0.1.
func decimal(number float64) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(number, 'g', -1, 64))
	return exact
}

func commonMultiple(a, b *big.Rat) *big.Rat {
	if a == nil {
		return b
	}
	ratio := new(big.Rat).Quo(a, b)
	return ratio.Mul(a, new(big.Rat).SetInt(ratio.Denom()))
}

func (s span) holds(number float64) bool {
	return s.low <= number && number <= s.high && !math.IsInf(number, 0)
}

// ends returns the guesses that are nearest to the two bounds, and nil where there is no bound.
func (s span) ends() (least, most *float64) {
	nearest := func(bound float64) *float64 {
		if math.IsInf(bound, 0) {
			return nil
		}
		for number := range s.near(bound) {
			return new(number.(float64))
		}
		return &bound
	}
	return nearest(s.low), nearest(s.high)
}

// near yields numbers of the span, the nearest to the wanted one first. Beside an exclusive bound it prefers a
// round number to the very next one, which few programs would tell from the bound.
func (s span) near(wanted float64) iter.Seq[any] {
	return func(yield func(any) bool) {
		start := min(max(wanted, s.low), s.high)
		if s.step != nil {
			if s.multiples(s.step, start, yield) {
				yield(start) // a guess of the right type, for a span that has no multiple
			}
			return
		}
		atOpenEnd := start == s.low && s.lowOpen || start == s.high && s.highOpen
		// A fraction comes second, for a schema that takes any number but an integer.
		for _, number := range []float64{start, start + 0.5} {
			if !atOpenEnd && s.holds(number) && !yield(number) {
				return
			}
		}
		for digits := range 16 {
			if !s.multiples(decimal(math.Pow10(-digits)), start, yield) {
				return
			}
		}
		yield(start)
	}
}

// multiples yields the span's multiples of a step, outwards from the start. It reports whether more are wanted.
func (s span) multiples(step *big.Rat, start float64, yield func(any) bool) bool {
	from := decimal(start)
	steps := new(big.Rat).Quo(from, step)
	down := new(big.Rat).SetInt(new(big.Int).Div(steps.Num(), steps.Denom()))
	down.Mul(down, step)
	up := new(big.Rat).Add(down, step)
	for {
		lower, _ := down.Float64()
		upper, _ := up.Float64()
		var next float64
		switch {
		case s.holds(lower) && (!s.holds(upper) || start-lower < upper-start):
			next = lower
			down.Sub(down, step)
		case s.holds(upper):
			next = upper
			up.Add(up, step)
		default:
			return true
		}
		if !yield(next) {
			return false
		}
	}
}

// numberIn returns the finite number that a value is, or that a text spells.
func numberIn(value any) (float64, bool) {
	if asObject(value) != nil || asList(value) != nil {
		return 0, false
	}
	number, err := strconv.ParseFloat(wantedText(value), 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}

// wantedNumber is 1 where no number is wanted, since 0 so often means "none".
func wantedNumber(wanted any) float64 {
	if list := asList(wanted); len(list) > 0 {
		return wantedNumber(list[0])
	}
	if number, isNumber := numberIn(wanted); isNumber {
		return number
	}
	return 1
}
