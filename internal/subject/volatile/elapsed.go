package volatile

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lazy"
)

// This file tells a clock from a changed answer in two runs that were far apart. The runs of one label are moments
// apart and may agree on a date or a time, so they cannot always teach a Filter that it varies.

// Span is when something ran. The zero Span says that this is not known.
type Span result.Span

// SpanSince returns the span from then until now. It ends with the next second, since a subject's clock may round up.
func SpanSince(began time.Time) Span { return Span{Began: began.Unix(), Ended: time.Now().Unix() + 1} }

// Overlaps reports whether two spans share a moment.
func (s Span) Overlaps(other Span) bool { return s.Began <= other.Ended && other.Began <= s.Ended }

const (
	minute = 60
	day    = 24 * 60 * minute
	never  = 1 << 20 * day
)

var (
	weekdays = []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}
	// clockText matches the dates and times that readClock takes, and the placeholders that stored labels have for them.
	clockText = lazy.Pattern(anyOf(
		date+`(?:[T ]`+toTheMinute+`(?:`+seconds+`)?)?`,
		`\b`+toTheMinute+`(?:`+seconds+`)?`,
		unixTime,
		`\b(?:`+anyOf(weekdays...)+`)\b`,
		`\$NOW|\$ID\d+`,
	))
	storedPlaceholder = lazy.Pattern(`^(\$|1000000000\d{3}$)`)
)

// readClock gives a date or a time in seconds, and the period after which its text comes round again.
func readClock(text string) (unix, period int64, ok bool) {
	if at := slices.Index(weekdays, text); at >= 0 {
		return int64(at) * day, 7 * day, true
	}
	if number, err := strconv.ParseInt(text[:min(len(text), 10)], 10, 64); err == nil {
		return number, never, true
	}
	text = strings.Replace(text, "T", " ", 1)
	for layout, period := range map[string]int64{
		time.DateTime: never, "2006-01-02 15:04": never, time.DateOnly: never, time.TimeOnly: day, "15:04": day,
	} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.Unix(), period, true
		}
	}
	return 0, 0, false
}

// movedWithClock reports whether a date or a time moved as far as the clock did between two runs,
// counted in whole seconds, minutes or days of any time zone.
func movedWithClock(before, after string, first, second Span) bool {
	from, period, ok := readClock(before)
	to, otherPeriod, alsoOK := readClock(after)
	if !ok || !alsoOK || period != otherPeriod {
		return false
	}
	if period == never && formOf(before) != formOf(after) {
		return false
	}
	for _, unit := range []int64{1, minute, day} {
		if (to-from)%unit != 0 {
			continue
		}
		ticks, round := (to-from)/unit, period/unit
		for zone := int64(0); zone < unit; zone += 15 * minute {
			fewest := (second.Began+zone)/unit - (first.Ended+zone)/unit
			most := (second.Ended+zone)/unit - (first.Began+zone)/unit
			// Whole rounds do not show in the text, so take the first count from fewest on that reads the same.
			if fewest+((ticks-fewest)%round+round)%round <= most {
				return true
			}
		}
	}
	return false
}

// HideClocks puts $NOW in both texts for each date or time that only the clock has moved.
// A label that does not say when it ran has placeholders for those near its present, and they match any.
func HideClocks(before, after string, first, second Span) (string, string) {
	old, now := clockText().FindAllString(before, -1), clockText().FindAllString(after, -1)
	if len(old) != len(now) {
		return before, after
	}
	isClock := func(i int) bool {
		switch {
		case old[i] == now[i]:
			return false
		case first == Span{}:
			return storedPlaceholder().MatchString(old[i])
		case second == Span{}:
			return storedPlaceholder().MatchString(now[i])
		}
		return movedWithClock(old[i], now[i], first, second)
	}
	hide := func(text string) string {
		i := -1
		return clockText().ReplaceAllStringFunc(text, func(match string) string {
			i++
			if isClock(i) {
				return "$NOW"
			}
			return match
		})
	}
	return hide(before), hide(after)
}
