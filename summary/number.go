package summary

import (
	"math"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/phrase"
)

const missing = "n/a"

// known returns the value, and false when it is absent or beyond anything a run can measure.
func known(value *float64) (float64, bool) {
	const absurd = 1e15
	if value == nil || math.IsNaN(*value) || math.Abs(*value) > absurd {
		return 0, false
	}
	return *value, true
}

// decimal writes value with thousands separators and at most that many decimal places.
func decimal(value float64, places int) string {
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'f', places, 64), ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	fraction = strings.TrimRight(fraction, "0")
	if fraction != "" {
		whole += "." + fraction
	}
	if value < 0 && whole != "0" {
		return "-" + whole
	}
	return whole
}

// figure writes about three significant digits, and never rounds a whole number.
func figure(value float64) string {
	switch size := math.Abs(value); {
	case size >= 100:
		return decimal(value, 0)
	case size >= 10:
		return decimal(value, 1)
	case size >= 0.1:
		return decimal(value, 2)
	}
	return decimal(value, 3)
}

// hundredths writes a share out of 100. It never rounds up to 100, which would read as "all".
func hundredths(share float64) string {
	points := share * 100
	switch size := math.Abs(points); {
	case size > 99 && size < 100-1e-9:
		return decimal(math.Trunc(points*10)/10, 1)
	case size < 10:
		return decimal(points, 1)
	}
	return decimal(points, 0)
}

// count is phrase.Count with thousands separators.
func count(n int, noun string) string {
	return decimal(float64(n), 0) + " " + phrase.Plural(n, noun)
}

func amount(unit result.Unit, value *float64) string {
	number, ok := known(value)
	switch {
	case !ok:
		return missing
	case unit == result.Share:
		return hundredths(number) + "%"
	case unit == result.Ratio:
		return figure(number) + "×"
	case unit == result.Seconds && math.Abs(number) < 1:
		return figure(number*1000) + " ms"
	case unit == result.Seconds || unit == result.Milliseconds || unit == result.Megabytes:
		return figure(number) + " " + string(unit)
	}
	return figure(number)
}

// tenth is the change from which a saving is written as a factor, since -99.5% hides how large it is.
const tenth = -0.9

// signed writes a change in the terms of result.Comparison.Change.
func signed(unit result.Unit, change float64) string {
	const tenfold = 9
	if unit != result.Share && change >= tenfold {
		return figure(1+change) + "×"
	}
	if unit != result.Share && change <= tenth && change > -1 {
		return figure(1/(1+change)) + "× less"
	}
	text := hundredths(change)
	if change > 0 && text != "0" {
		text = "+" + text
	}
	if unit == result.Share {
		return text + " pts"
	}
	return text + "%"
}

func signedRange(unit result.Unit, low, high float64) string {
	from, to := signed(unit, low), signed(unit, high)
	if from == to {
		return from
	}
	return strings.TrimSuffix(from, " pts") + " to " + to
}
