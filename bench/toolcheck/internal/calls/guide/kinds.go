package guide

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file has the kinds of value that an argument's name, format or description may ask for.

// seat is what makes one value differ from the others of its slot.
type seat struct {
	word string
	draw uint64
	// ordinal counts the records of the operation in the scene. Day is the record's own, at 09:00.
	ordinal int
	day     time.Time
	// column is the name that the record, or one that it names, gave to a column of its rows.
	column string
	// isChild says that the record belongs to another, so that its amounts are smaller than that one's.
	isChild bool
}

// source gives a slot's values. It has a link or a function.
type source struct {
	link  *link
	value func(seat) any
	// kind names sources that give the same values, such as two time zones.
	kind string
}

func oneOf(kind string, values ...any) source {
	return source{kind: kind, value: func(at seat) any { return values[at.ordinal%len(values)] }}
}

func eachOf[T any](values ...T) (sources []source) {
	for _, value := range values {
		sources = append(sources, oneOf("", value))
	}
	return sources
}

// around gives the planted word in a form, which has %[1]s for it.
func around(form string) source {
	return source{value: func(at seat) any { return fmt.Sprintf(form, at.word) }}
}

// The kinds that other code asks about.
const (
	plantedKind = "planted"
	timeKind    = "time"
	numberKind  = "number"
	waitKind    = "wait"
)

var plantedWord = source{kind: plantedKind, value: func(at seat) any { return at.word }}

// textKinds are matched against the words of an argument's name or format. The first that matches wins.
var textKinds = []struct {
	words   string
	sources []source
}{
	{"timezone tz zone", []source{oneOf("zone", "Asia/Tokyo", "America/Lima", "Asia/Kathmandu")}},
	{"url uri link href website endpoint", []source{around("https://%[1]s.example/"), around("data:text/plain,%[1]s")}},
	{"email mail", []source{around("%[1]s@mail.example")}},
	{"host hostname domain", []source{around("%[1]s.example")}},
	{"phone mobile", []source{{value: func(at seat) any { return fmt.Sprintf("+120255501%02d", at.draw%100) }}}},
	{"color colour", []source{oneOf("colour", "#3366cc", "#cc6633"), oneOf("colour", "blue", "green")}},
	{"currency", []source{oneOf("currency", "USD", "EUR", "GBP")}},
	{"language lang locale", []source{oneOf("language", "en", "fr"), oneOf("language", "python", "javascript")}},
	{"country", []source{oneOf("country", "JP", "PE")}},
	{"json", []source{around(`{"word":"%[1]s"}`)}},
	{"command cmd", []source{around("echo %[1]s")}},
	{"script", []source{around(`print("%[1]s")`), around("echo %[1]s"), around(`console.log("%[1]s")`)}},
	{"expression expr formula", []source{oneOf("expression", "412 + 37", "86 * 14")}},
	{"cron", []source{oneOf("cron", "30 9 * * 1", "0 4 * * *")}},
	{"version semver", []source{oneOf("version", "1.4.2", "2.0.1")}},
	{"revision rev ref commit", eachOf("HEAD", "HEAD~1")},
}

// lastResorts are tried where nothing else works. Each holds the planted word, or is what many tools take.
var lastResorts = slices.Concat(eachOf("main", "1"), []source{around(`print("%[1]s")`), around(`{"word":"%[1]s"}`)})

var (
	folderWords = strings.Fields("dir directory folder cwd workdir root repo repository")
	fileWords   = strings.Fields("file files filename filepath path paths")
)

// isLocal reports whether the slot's values are the workspace's paths or git's names.
func (s *slot) isLocal() bool {
	return s.isConstant() && toolname.Has(s.name, slices.Concat(folderWords, fileWords, []string{"revision", "rev", "ref", "commit"})...)
}

// kindsOf gives the sources that the slot's kind suggests.
func (g *Guide) kindsOf(op *operation, s *slot) []source {
	if sources := timeKinds(op, s, s.form.Description); len(sources) > 0 {
		return sources
	}
	words := toolname.Words(s.name + " " + s.form.Format)
	for _, kind := range textKinds {
		if overlap(words, strings.Fields(kind.words)) {
			return kind.sources
		}
	}
	if described := toolname.Words(s.form.Description); overlap(described, []string{"iana", "timezone"}) {
		return textKinds[0].sources
	}
	switch {
	case overlap(words, folderWords):
		return eachOf("$WORKSPACE", ".")
	case overlap(words, fileWords):
		return slices.Concat(eachOf(g.Files[:min(len(g.Files), 2)]...), eachOf("."), []source{around("%[1]s.txt"), around("$WORKSPACE/%[1]s.txt")})
	}
	return nil
}

// The ends of a range that holds every planted date.
var (
	longAgo  = time.Date(2001, 1, 1, 9, 0, 0, 0, time.UTC)
	farAhead = time.Date(2040, 1, 1, 9, 0, 0, 0, time.UTC)
)

// boundOf gives 1 for a name that starts a range, -1 for one that ends it, and otherwise 0.
func boundOf(name string) int {
	switch {
	case toolname.Has(name, "start", "starts", "from", "since", "after", "min", "minimum", "begin", "gte", "above"):
		return 1
	case toolname.Has(name, "end", "ends", "to", "until", "before", "max", "maximum", "lte", "below"):
		return -1
	}
	return 0
}

// timeKinds gives dates and times in each layout, starting with the one that a description or an error asks for.
func timeKinds(op *operation, s *slot, hint string) (sources []source) {
	const moment, local, day, clock, month = time.RFC3339, "2006-01-02T15:04:05", time.DateOnly, "15:04", "2006-01"
	hint = strings.ToUpper(hint)
	has := func(words ...string) bool { return toolname.Has(s.name, words...) }
	var layouts []string
	switch {
	case s.form.Format == "date-time", strings.Contains(hint, "DDT"), has("timestamp", "datetime"):
		layouts = []string{moment, local, day}
	case strings.Contains(hint, "DD HH"):
		layouts = []string{"2006-01-02 15:04", time.DateTime}
	case s.form.Format == "date", strings.Contains(hint, "YYYY-MM-DD"):
		layouts = []string{day, moment}
	case strings.Contains(hint, "YYYY-MM"):
		layouts = []string{month}
	case s.form.Format == "time", strings.Contains(hint, "HH:MM"):
		layouts = []string{clock, time.TimeOnly}
	case has("date", "day", "deadline", "due", "birthday"):
		layouts = []string{day, moment, local}
	case has("time", "at", "when", "since", "until") && !has("zone"), strings.Contains(hint, "ISO 8601"), strings.Contains(hint, "ISO-8601"):
		layouts = []string{moment, local, day, clock}
	}
	for _, layout := range layouts {
		sources = append(sources, source{kind: timeKind, value: func(at seat) any { return timeFor(op, s, at, layout).Format(layout) }})
	}
	return sources
}

// sampleTime gives a time in the layout that the slot takes.
func (s *slot) sampleTime() string { return fmt.Sprint(s.source().value(seat{day: longAgo})) }

// timeFor gives a reader a range that holds every record, and a record an end that is after its start.
func timeFor(op *operation, s *slot, at seat, layout string) time.Time {
	switch bound := boundOf(s.name); {
	case op.effect == reads && bound > 0:
		return longAgo
	case op.effect == reads && bound < 0:
		return farAhead
	case bound < 0 && layout == time.DateOnly:
		return at.day.AddDate(0, 0, 1)
	case bound < 0:
		return at.day.Add(time.Hour)
	case !strings.HasPrefix(layout, "2006"):
		return at.day.Add(-time.Duration(at.ordinal%8) * time.Hour)
	}
	return at.day
}

// numberKinds gives numbers that are large enough to be found again, unless the name asks for a small one.
func numberKinds(op *operation, s *slot) []source {
	has := func(words ...string) bool { return toolname.Has(s.name, words...) }
	small := oneOf("small", 2.0, 3.0, 1.0)
	telling := source{kind: numberKind, value: func(at seat) any { return tellingNumber(s, at) }}
	switch {
	case s.purpose == limit:
		return eachOf(100.0, 50.0, 20.0, 10.0)
	case s.purpose == offset:
		return eachOf(0.0)
	case s.purpose == setting && s.form.Default != nil:
		return eachOf(s.form.Default)
	case has("duration", "delay", "wait", "sleep", "interval") && s.form.Type == "number": // the tool may take that long
		return []source{oneOf(waitKind, 0.02, 0.03), small}
	case has("year"):
		return eachOf(2031.0)
	case op.effect == reads && s.required && boundOf(s.name) > 0:
		return append(eachOf(1.0), small)
	case op.effect == reads && s.required && boundOf(s.name) < 0:
		return append(eachOf(100_000.0), small)
	case has("duration", "delay", "wait", "sleep", "count", "steps", "times", "n", "depth", "page", "priority", "rating", "level",
		"index", "month", "day", "hour", "lines", "precision", "decimals"):
		return []source{small, telling}
	}
	return []source{telling, small, oneOf("", 1.0)}
}

func tellingNumber(s *slot, at seat) float64 {
	low, high := 200.0, 899.0
	if at.isChild {
		low, high = 11, 39
	}
	if maximum := s.form.Maximum; maximum != nil && *maximum < high {
		low, high = min(1, *maximum), *maximum
	}
	if minimum := s.form.Minimum; minimum != nil && *minimum > low {
		low, high = *minimum, max(high, *minimum)
	}
	const few = 20
	span := uint64(high-low) + 1
	if span < few { // so that two records differ
		return low + float64(uint64(at.ordinal)%span)
	}
	return low + float64(at.draw%span)
}
