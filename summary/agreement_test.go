package summary_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/summary"
)

const (
	figurePattern = `≈?[\d,.]+(?:%| ms| s|×)?`
	changePattern = `[-+]?[\d,.]+(?:%| pts|× less|×)`
	phrasePattern = `(?:takes|is) [\d,.]+(?:%| times) [a-z]+(?: [a-z]+)?`
)

// printedChanges finds every form in which a report puts a change beside two figures.
var printedChanges = map[string]*regexp.Regexp{
	"means":    regexp.MustCompile(`(?P<base>` + figurePattern + `) → (?P<head>` + figurePattern + `) \((?P<change>` + changePattern + `)\)`),
	"moved":    regexp.MustCompile(`\| (?:spawn time|tokens|accuracy) +\| (?P<base>` + figurePattern + `) +\| (?P<head>` + figurePattern + `) +\| (?P<change>` + changePattern + `)`),
	"growth":   regexp.MustCompile(`rows +\| (?P<base>` + figurePattern + `) +\| [\d.]+× +\| (?P<head>` + figurePattern + `) +\| [\d.]+× +\| (?P<change>` + changePattern + `)`),
	"plot":     regexp.MustCompile(`"figures">(?P<change>` + changePattern + `)[^<]*<small>(?P<base>` + figurePattern + `) → (?P<head>` + figurePattern + `)<`),
	"sentence": regexp.MustCompile(`(?P<change>` + phrasePattern + `)[^:\n]*: (?P<base>` + figurePattern + `) → (?P<head>` + figurePattern + `)`),
}

// span is the range of values that a rounded figure may stand for.
type span struct{ low, high float64 }

var digits = regexp.MustCompile(`[\d,]+(\.\d+)?`)

func spanOf(text string) span {
	number := strings.ReplaceAll(digits.FindString(text), ",", "")
	value, _ := strconv.ParseFloat(number, 64)
	// Figures have three digits, and percentages none after the point from 10 up. Zeros at the end are dropped.
	margin := min(0.5, max(0.005*value, 0.005))
	if strings.Contains(text, "%") || strings.Contains(text, "pts") {
		margin = map[bool]float64{true: 0.5, false: 0.05}[value >= 10]
	}
	scale := 1.0
	if strings.HasSuffix(text, " s") {
		scale = 1000
	}
	return span{scale * (value - margin), scale * (value + margin)}
}

// disagrees reports whether no values that round to the two figures give the change.
func disagrees(baseText, headText, changeText string) bool {
	if strings.HasSuffix(headText, " s") && !strings.Contains(baseText, "s") {
		baseText += " s"
	}
	base, head, said := spanOf(baseText), spanOf(headText), spanOf(changeText)
	falls := regexp.MustCompile(`^-|less|fewer|fast`).MatchString(changeText)
	actual := span{head.low / base.high, head.high / max(base.low, 1e-9)}
	switch factor := !strings.Contains(changeText, "%"); {
	case strings.Contains(changeText, "pts") && falls:
		actual = span{base.low - head.high, base.high - head.low}
	case strings.Contains(changeText, "pts"):
		actual = span{head.low - base.high, head.high - base.low}
	case factor && falls:
		said = span{1 / said.high, 1 / said.low}
	case falls:
		said = span{1 - said.high/100, 1 - said.low/100}
	case !factor:
		said = span{1 + said.low/100, 1 + said.high/100}
	}
	return actual.high < said.low || actual.low > said.high
}

// noisyReport is a judged run on a machine whose speed jumps, with tasks that fail now and then.
// That is where a paired estimate and the ratio of two averages part most.
func noisyReport(seed uint64) *result.Report {
	random := rand.New(rand.NewPCG(seed, 0))
	run, factors := result.Run{}, map[result.CellID]float64{}
	for i := range 3 {
		name := fmt.Sprint("case", i)
		for _, id := range []result.CellID{
			{Suite: result.Readtool, Case: name, Variant: "m"},
			{Suite: result.Hook, Case: name, Variant: "10"}, {Suite: result.Hook, Case: name, Variant: "1000"},
		} {
			run.Cells = append(run.Cells, result.PlannedCell{CellID: id, Reps: 4})
			factors[id] = []float64{1, 1, 1.2, 0.8, 3, 0.004, 150}[random.IntN(7)]
		}
	}
	speed := 1.0
	return bench.Judge(run, measured(run, func(id result.CellID, side result.Side, _ int) result.Trial {
		if random.IntN(6) == 0 {
			speed = math.Exp(random.NormFloat64())
		}
		cost := 300 * speed * math.Exp(0.1*random.NormFloat64())
		if side == result.Head {
			cost *= factors[id]
		}
		if id.Suite == result.Hook {
			return result.Trial{Values: map[result.Metric]float64{result.Fidelity: 1, result.SpawnMS: cost}}
		}
		score := min(1, float64(random.IntN(5)))
		return result.Trial{Values: map[result.Metric]float64{result.Accuracy: score, result.TotalTokens: 10 * cost * (0.1 + score)}}
	}))
}

func TestNoPrintedChangeDisagreesWithTheFiguresBesideIt(t *testing.T) {
	for _, wrong := range [][3]string{{"354", "343 ms", "+19%"}, {"6.46", "9.49 ms", "-10%"}, {"100", "200", "takes 3 times the"}} {
		if !disagrees(wrong[0], wrong[1], wrong[2]) {
			t.Fatalf("this test would let %v pass", wrong)
		}
	}
	checked := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		report := noisyReport(rapid.Uint64().Draw(t, "seed"))
		page, _ := summary.HTML(report, nil)
		text := summary.Comment(report, published) + strings.ReplaceAll(page, "&#43;", "+")
		for form, pattern := range printedChanges {
			for _, match := range pattern.FindAllStringSubmatch(text, -1) {
				part := func(name string) string { return strings.TrimSuffix(match[pattern.SubexpIndex(name)], ".") }
				if checked[form]++; disagrees(part("base"), part("head"), part("change")) {
					t.Fatalf("%s: %s", form, match[0])
				}
			}
		}
		// Nor may a status contradict them.
		for _, match := range regexp.MustCompile(`\| (?:spawn time|tokens) +\|.*\| ([-+]|[\d,.]+× less).*\*\*(worse|better)`).FindAllStringSubmatch(text, -1) {
			if (match[1] == "+") != (match[2] == "worse") {
				t.Fatal(match[0])
			}
		}
	})
	if len(checked) != len(printedChanges) {
		t.Errorf("some forms were never found: %v", checked)
	}
	t.Log(checked)
}
