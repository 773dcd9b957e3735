package toolcheck

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// This file compares running clocks. A time that differs between two runs of one side is left out of the texts as a
// whole, but how far it is from the real time does not vary, and must be the same on both sides.

// reading is a time in a result, to the second or finer.
type reading struct {
	text, form string
	// least and most bound how many seconds it is ahead of the real time.
	least, most int64
	period      int64 // after which its text comes round again
}

const timeOfDay = "time of day"

var readingText = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?|` +
	`\b\d\d:\d\d:\d\d(\.\d+)?|\b[12]\d{9}(\d{3}){0,3}(\.\d+)?\b`)

// readingsIn finds the times in a result of a script that ran then.
func readingsIn(text string, ran span) (found []reading) {
	const most = 1000 // each is compared with each
	if ran == (span{}) {
		return nil
	}
	for _, match := range readingText.FindAllString(text, most) {
		seconds, period, ok := readClock(match)
		if moment, err := time.Parse(time.RFC3339, strings.Replace(match, " ", "T", 1)); err == nil {
			seconds, period, ok = moment.Unix(), never, true
		}
		if ok {
			found = append(found, reading{
				text: match, form: formOf(match), least: seconds - ran.Ended, most: seconds - ran.Began + 1, period: period,
			})
		}
	}
	return found
}

func formOf(text string) string {
	whole, _, _ := strings.Cut(text, ".")
	switch {
	case strings.Contains(whole, "-"):
		return "date and time"
	case strings.Contains(whole, ":"):
		return timeOfDay
	}
	return fmt.Sprintf("Unix time of %d digits", len(whole))
}

// follows reports whether one of the others is as far ahead in the same form, give or take some seconds.
func (r reading) follows(others []reading, slack int64) bool {
	return slices.ContainsFunc(others, func(other reading) bool {
		return other.form == r.form && holdsMultiple(r.least-other.most-slack, r.most-other.least+slack, r.period)
	})
}

func holdsMultiple(from, to, of int64) bool { return from+(-from%of+of)%of <= to }

// without returns the readings whose text is not among the others.
func without(readings, others []reading) []reading {
	return slices.DeleteFunc(slices.Clone(readings), func(r reading) bool {
		return slices.ContainsFunc(others, func(other reading) bool { return other.text == r.text })
	})
}

// clocks is what the runs of each side have shown about the times in one call's result.
type clocks struct {
	running []reading
	// erratic has the forms in which a time varied otherwise than a clock does, as a random expiry would.
	erratic []string
}

// learn takes the readings of two runs of one side.
func (c *clocks) learn(first, second []reading) {
	for _, r := range without(first, second) {
		// A time of day that is no time zone's is a duration, such as an uptime.
		isDuration := r.form == timeOfDay && !holdsMultiple(r.least, r.most, 15*minute)
		if r.follows(second, 0) && !isDuration {
			c.running = append(c.running, r)
		} else {
			c.erratic = append(c.erratic, r.form)
		}
	}
}

// moved describes the running clocks that only one side has, after - for base's and + for head's.
func (c *clocks) moved(base, head []reading) (changed []string) {
	for sign, sides := range map[string][2][]reading{"-": {base, head}, "+": {head, base}} {
		for _, r := range without(sides[0], sides[1]) {
			if slices.Contains(c.erratic, r.form) || !r.follows(c.running, 0) || r.follows(sides[1], minute) {
				continue
			}
			ahead := (time.Duration(r.most%r.period) * time.Second).Round(time.Minute)
			changed = append(changed, fmt.Sprintf("%s%s, %s ahead", sign, r.form, ahead))
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}
