package toolcheck

import (
	"regexp"
	"strconv"
	"time"
)

var (
	dateAndTime = regexp.MustCompile(`\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?`)
	unixTime    = regexp.MustCompile(`\b\d{10}(\.\d+)?\b`)
)

// hidePresent puts $NOW for the dates and times that are near the present. Two runs a moment apart
// agree on most of such a time, so they cannot teach that it is volatile, and two labels would differ in it.
func hidePresent(text string, now time.Time) string {
	const near = 48 * time.Hour
	text = dateAndTime.ReplaceAllStringFunc(text, func(match string) string {
		date, err := time.Parse(time.DateOnly, match[:len(time.DateOnly)])
		if err != nil || now.Sub(date).Abs() > near {
			return match
		}
		return "$NOW"
	})
	return unixTime.ReplaceAllStringFunc(text, func(match string) string {
		seconds, _ := strconv.ParseFloat(match, 64) // the pattern has matched a number
		if now.Sub(time.Unix(int64(seconds), 0)).Abs() > near {
			return match
		}
		return "$NOW"
	})
}
