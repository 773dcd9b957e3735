package volatile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
)

// This file compares running clocks. A time that differs between two runs of one side is left out of the texts as a
// whole, but how far it is from the real time does not vary, and must be the same on both sides.

// Reading is a time in a text, to the second or finer.
type Reading struct {
	text string
	offset
}

// offset is how far a time is ahead of the real time.
type offset struct {
	Form string `json:"form"`
	// Least and Most bound it, in seconds.
	Least int64 `json:"least"`
	Most  int64 `json:"most"`
}

const timeOfDay = "time of day"

var readingText = lazy.Pattern(anyOf(date+`[T ]\d\d:\d\d`+seconds+zone+`?`, `\b\d\d:\d\d`+seconds, unixTime))

// ReadingsIn finds the times in a text that was made in that span.
func ReadingsIn(text string, ran Span) (found []Reading) {
	const most = 1000 // each is compared with each
	if ran == (Span{}) {
		return nil
	}
	for _, match := range readingText().FindAllString(text, most) {
		unix, _, ok := readClock(match)
		if moment, err := time.Parse(time.RFC3339, strings.Replace(match, " ", "T", 1)); err == nil {
			unix, ok = moment.Unix(), true
		}
		if ok {
			found = append(found, Reading{match, offset{Form: formOf(match), Least: unix - ran.Ended, Most: unix - ran.Began + 1}})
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

// period is the time after which a text of this form comes round again.
func (o offset) period() int64 {
	if o.Form == timeOfDay {
		return day
	}
	return never
}

// matches reports whether the other is as far ahead in the same form, give or take some seconds.
func (o offset) matches(other offset, slack int64) bool {
	return other.Form == o.Form && holdsMultiple(o.Least-other.Most-slack, o.Most-other.Least+slack, o.period())
}

func (o offset) isAmong(readings []Reading, slack int64) bool {
	return slices.ContainsFunc(readings, func(other Reading) bool { return o.matches(other.offset, slack) })
}

func holdsMultiple(from, to, of int64) bool { return from+(-from%of+of)%of <= to }

// without returns the readings whose text is not among the others.
func without(readings, others []Reading) []Reading {
	return slices.DeleteFunc(slices.Clone(readings), func(r Reading) bool {
		return slices.ContainsFunc(others, func(other Reading) bool { return other.text == r.text })
	})
}

// Clocks is what repeated runs have shown about the times in one call's result. It can be stored as JSON.
type Clocks struct {
	Running []offset `json:"running,omitempty"`
	// Erratic has the forms in which a time varied otherwise than a clock does, as a random expiry would.
	Erratic []string `json:"erratic,omitempty"`
}

// Learn takes the readings of two runs of one side.
func (c *Clocks) Learn(first, second []Reading) {
	var seen Clocks
	for _, r := range without(first, second) {
		// A time of day that is no time zone's is a duration, such as an uptime.
		isDuration := r.Form == timeOfDay && !holdsMultiple(r.Least, r.Most, 15*minute)
		if r.isAmong(second, 0) && !isDuration {
			seen.Running = append(seen.Running, r.offset)
		} else {
			seen.Erratic = append(seen.Erratic, r.Form)
		}
	}
	c.Add(seen)
}

// Add takes over what other runs have shown.
func (c *Clocks) Add(other Clocks) {
	c.Running = lists.Unique(slices.Concat(c.Running, other.Running))
	c.Erratic = lists.Unique(slices.Concat(c.Erratic, other.Erratic))
}

func (c *Clocks) isRunning(r Reading) bool {
	if slices.Contains(c.Erratic, r.Form) {
		return false
	}
	return slices.ContainsFunc(c.Running, func(known offset) bool { return r.matches(known, 0) })
}

// Moved describes the running clocks that only one side has, after - for base's and + for head's.
func (c *Clocks) Moved(base, head []Reading) (changed []string) {
	for sign, sides := range map[string][2][]Reading{"-": {base, head}, "+": {head, base}} {
		for _, r := range without(sides[0], sides[1]) {
			if !c.isRunning(r) || r.isAmong(sides[1], minute) {
				continue
			}
			ahead := (time.Duration(r.Most%r.period()) * time.Second).Round(time.Minute)
			changed = append(changed, fmt.Sprintf("%s%s, %s ahead", sign, r.Form, ahead))
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}
