package facts

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file keeps and compares what a tool works out from a reply, which no planted word can show.

var figureForm = lazy.Pattern(`^(-?[\d.]+%?|[\w.-]{1,24})$`)

// figuresOf gives the numbers and flags of a result by their labels, and the single words under a label that the replies have too.
// Equal replies should give equal figures, however those are worded or laid out.
func figuresOf(web *scene.Web, got *reading, known labels) map[string]string {
	const most = 40
	byLabel := map[string][]string{}
	for _, field := range got.fields {
		value := strings.ToLower(field.Value)
		number, err := strconv.ParseFloat(strings.TrimSuffix(value, "%"), 64)
		switch {
		case len(byLabel) == most || !figureForm().MatchString(value) || isVolatileName(field.Label) || toolname.Has(field.Label, elapsedWords...):
			continue
		case err == nil:
			value = strconv.FormatFloat(number, 'f', -1, 64)
		case value == "true", value == "yes":
			value = "true"
		case value == "false", value == "no":
			value = "false"
		case web.Lacks || field.IsEmpty() || startsAsDate().MatchString(value) || len(planted.WordsIn(value)) > 0 || !known.ofReplies[stemOf(field.Label)]:
			value = "?"
		}
		byLabel[field.Label] = append(byLabel[field.Label], value)
	}
	figures := map[string]string{}
	for label, values := range byLabel {
		if !slices.Contains(values, "?") {
			figures[label] = strings.Join(slices.Sorted(slices.Values(values)), ", ")
		}
	}
	return figures
}

var elapsedWords = strings.Fields("elapsed took duration ms latency time uptime version age ago size bytes length chars tokens")

// The names of figures that have no label.
const (
	linkTo        = "link to "
	numbersBeside = "numbers beside "
)

var (
	linkForm   = lazy.Pattern(`https?://[^\s"'<>)\]|,]+`)
	digitsForm = lazy.Pattern(`\d+(?:\.\d+)?`)
)

// addUnlabelled keeps each link that is made of a planted word, and all the numbers of the result. Those count only beside
// the very same words, so their name holds a digest of the words.
func (o *observer) addUnlabelled(step scene.Step, got *reading) {
	const mostLinks, mostNumbers = 10, 100
	text := o.steadyValue(withoutClocks(got.Text()), knownTo(step, got))
	for _, link := range linkForm().FindAllString(text, mostLinks) {
		if words := planted.WordsIn(link); len(words) > 0 && !step.Web.Lacks {
			o.row.Figures[linkTo+strings.Join(words, " ")] = strings.TrimRight(link, ".;:")
		}
	}
	numbers := digitsForm().FindAllString(text, mostNumbers)
	for i, number := range numbers {
		value, _ := strconv.ParseFloat(number, 64) // it has that form
		numbers[i] = strconv.FormatFloat(value, 'f', -1, 64)
	}
	words := digitsForm().ReplaceAllString(text, "0")
	if len(numbers) > 0 && !toolname.Has(words, "elapsed", "took", "latency", "uptime", "ago", "ms") {
		o.row.Figures[fmt.Sprintf("%s%x", numbersBeside, planted.Draw(words))] = strings.Join(numbers, ", ")
	}
}

// changedFigures compares those that both results have equally often. A mended argument may change any.
func changedFigures(row, before Row) (changes []Key) {
	if len(row.Figures) == 0 || len(brokenIn(before, row)) > 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(row.Figures)) {
		was, is := strings.Split(before.Figures[name], ", "), strings.Split(row.Figures[name], ", ")
		if before.Figures[name] == "" || len(was) != len(is) || slices.Equal(was, is) {
			continue
		}
		subject := strconv.Quote(name)
		switch {
		case strings.HasPrefix(name, linkTo):
			subject = "link"
		case strings.HasPrefix(name, numbersBeside):
			subject = "number"
			for was[0] == is[0] {
				was, is = was[1:], is[1:]
			}
			was, is = was[:1], is[:1]
		}
		changes = append(changes, changeOf(refigured, subject, strings.Join(is, ", "), strings.Join(was, ", ")))
	}
	return row.only(changes)
}
