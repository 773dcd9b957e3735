package summary_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/scorecard"
	"github.com/benchbot/benchbot/summary"
)

// printed is a number as a report wrote it.
type printed struct {
	value, margin float64 // it stands for anything within the margin
	unit          string  // "%", "ms" or none
}

func parseNumber(text, unit string) printed {
	value, _ := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	margin := 0.0005
	switch {
	case unit == "%" && value == 99.9:
		margin = 0.1 // since 100% would read as all
	case unit == "%" && (value < 10 || value > 99 && value <= 100), unit != "%" && value >= 10 && value < 100:
		margin = 0.05
	case unit == "%", value >= 100:
		margin = 0.5
	case value >= 0.1:
		margin = 0.005
	}
	if unit == "s" {
		return printed{1000 * value, 1000 * margin, "ms"}
	}
	return printed{value, margin, unit}
}

func (p printed) rounds(value float64) bool { return math.Abs(p.value-value) <= p.margin*(1+1e-6) }

func (p printed) shows(spec result.MetricSpec, value float64) bool {
	switch spec.Unit {
	case result.Share:
		return p.unit == "%" && p.rounds(100*value)
	case result.Seconds:
		return p.unit == "ms" && p.rounds(1000*value)
	case result.Milliseconds:
		return p.unit == "ms" && p.rounds(value)
	}
	return p.unit == "" && p.rounds(value)
}

// says reports whether the words of a change, such as "+19%" or "is 3 times as fast", hold of the figures.
func says(change string, f figures) bool {
	digits := numbers.FindString(change)
	sign, ratio := 1.0, f.head/f.base
	if falls.MatchString(change) {
		sign = -1
	}
	switch {
	case strings.Contains(change, "pts"):
		return parseNumber(digits, "%").rounds(sign * 100 * (f.head - f.base))
	case strings.Contains(change, "%"):
		return parseNumber(digits, "%").rounds(sign * 100 * (ratio - 1))
	}
	return parseNumber(digits, "").rounds(math.Pow(ratio, sign))
}

const number = `\d(?:[\d,]*\d)?(?:\.\d+)?`

var (
	numbers   = regexp.MustCompile(number)
	falls     = regexp.MustCompile(`^-|less|fewer|fast`)
	intervals = regexp.MustCompile(`\([-+]?` + number + `(?:%|×|× less)? to [^)]*\)`)
	changes   = regexp.MustCompile(`[-+]` + number + `(?:%| pts)|` + number + `×(?: less)?|(?:takes|is) ` + number + `(?:%| times) \w+(?: fast)?`)
	amounts   = regexp.MustCompile(`(` + number + `)(%| ms\b| s\b)?( → )?`)
	// notFigures are sizes, counts of cases and the numbers of list items.
	notFigures = regexp.MustCompile(`^ *\d+\. |` + number + ` (?:more )?(?:row|job|signal|other|variant)s?\b|and \d+ more|From \d+ to`)
	// remarks name a case, and count its trials or repeat a threshold.
	remarks   = regexp.MustCompile(`trials? failed|past ±|passed ±|starts|stopped at|differed on|fresh pairs|pairs were usable`)
	caseNames = regexp.MustCompile(`alpha|bravo|delta|kilo|lima|oscar|tango|all jobs|all signals|average (?:job|signals signal)`)
	sizeFirst = regexp.MustCompile(`^\W*\d+ rows.* ms|^From \d+ to|^(?:base|head): `)
	lineEnds  = regexp.MustCompile(`</(?:tr|li|p|title|figcaption)>|<div class="change|<ul>|<figure|<details|<h2`)
	unseen    = regexp.MustCompile(`(?s)<style>.*</style>|<text .*?</text>|<[^>]*>`)
)

// linesOf gives a form's rows and sentences as plain text, one a line.
func linesOf(form string) []string {
	if strings.HasPrefix(form, "<!doctype") {
		form = lineEnds.ReplaceAllString(strings.ReplaceAll(form, "\n", " "), "\n$0")
		form = html.UnescapeString(unseen.ReplaceAllString(form, " "))
	}
	return strings.Split(strings.NewReplacer(`\`, "", "*", "", "`", "", "\u200b", "").Replace(form), "\n")
}

// amountsIn finds a line's figures. In "3 → 5 ms" the unit is that of both.
func amountsIn(line string) (all []printed) {
	matches := amounts.FindAllStringSubmatch(line, -1)
	for i, match := range matches {
		unit := match[2]
		if unit == "" && match[3] != "" {
			unit = matches[i+1][2]
		}
		all = append(all, parseNumber(match[1], strings.TrimSpace(unit)))
	}
	return all
}

// about keeps the truths of the cells that a line may be about.
func about(line string, truths []truth) (own []truth) {
	name := caseNames.FindString(line)
	if name == "" && sizeFirst.MatchString(line) {
		name = "all signals"
	}
	for _, t := range truths {
		isTotal := t.id.Case == result.AllCases && strings.Contains(name, strings.TrimSuffix(t.id.Suite, "s"))
		if t.id.Case == name || isTotal {
			own = append(own, t)
		}
	}
	return own
}

// allowedIn lists the figures that a line may show. It must say so if they are those of one pair.
func (t truth) allowedIn(line string) []figures {
	allowed := append([]figures{t.overall}, t.tested...)
	if strings.Contains(line, "typical pair") {
		return append(allowed, t.single...)
	}
	return allowed
}

// evidenceIn returns the measured figures that stand side by side in the line, and go the way of the status.
func (t truth) evidenceIn(line string, shown []printed) (found []figures) {
	for _, f := range t.allowedIn(line) {
		isWorse := f.head < f.base == t.spec.HigherIsBetter()
		for i := 1; i < len(shown) && t.status.Moved() && isWorse == (t.status == result.Worse); i++ {
			if shown[i-1] != shown[i] && shown[i-1].shows(t.spec, f.base) && shown[i].shows(t.spec, f.head) {
				found = append(found, f)
			}
		}
	}
	return found
}

// checkLine says what is wrong with a row or a sentence, and counts what it checked.
func checkLine(line string, truths []truth, checked map[string]int) error {
	if !strings.ContainsAny(line, "0123456789") {
		return nil
	}
	own := about(line, truths)
	if len(own) == 0 || remarks.MatchString(line) {
		return nil
	}
	text := intervals.ReplaceAllString(notFigures.ReplaceAllString(line, " "), " ")
	shown := amountsIn(changes.ReplaceAllString(text, " "))
	for _, figure := range shown {
		checked["figures"]++
		measured := func(t truth) bool {
			return slices.ContainsFunc(t.allowedIn(line), func(f figures) bool {
				return figure.shows(t.spec, f.base) || figure.shows(t.spec, f.head)
			})
		}
		if !slices.ContainsFunc(own, measured) {
			return fmt.Errorf("%v %s was not measured", figure.value, figure.unit)
		}
	}
	var evidence []figures
	for _, t := range own {
		evidence = append(evidence, t.evidenceIn(line, shown)...)
	}
	for _, change := range changes.FindAllString(text, -1) {
		checked["changes"]++
		holds := func(f figures) bool { return says(change, f) }
		if !slices.ContainsFunc(evidence, holds) && !isBetweenVariants(line, change, own) {
			return fmt.Errorf("%q is no confirmed change between the figures beside it", change)
		}
	}
	explained := strings.Contains(line, "a check broke") || strings.Contains(line, "do not show it")
	moved := strings.Contains(line, "worse") || strings.Contains(line, "better")
	if moved && len(shown) > 0 && len(evidence) == 0 && !explained {
		return fmt.Errorf("the figures are no evidence for the status")
	}
	for _, kind := range []string{"typical pair", "runs that showed it", "a check broke", "not confirmed", "(but "} {
		if strings.Contains(line, kind) {
			checked[kind]++
		}
	}
	return nil
}

// isBetweenVariants allows the growth of one side's wait from the smallest size to another, which has one decimal.
func isBetweenVariants(line, change string, own []truth) bool {
	factor := printed{value: parseNumber(strings.TrimSuffix(change, "×"), "").value, margin: 0.05}
	if !sizeFirst.MatchString(line) {
		return false
	}
	for _, from := range own {
		for _, to := range own {
			grew := factor.rounds(to.overall.base/from.overall.base) || factor.rounds(to.overall.head/from.overall.head)
			if from.spec.Latency && to.spec.Latency && grew {
				return true
			}
		}
	}
	return false
}

var settingsRow = regexp.MustCompile(`(` + number + `(?:%| ms| s)? against ` + number + `(?:%| ms| s)?)(?: \(([^)]*)\))?`)

// checkSettings checks a row that sets head under one setting against head under the first.
func checkSettings(line string, truths []truth, checked map[string]int) error {
	for _, match := range settingsRow.FindAllStringSubmatch(line, -1) {
		checked["settings"]++
		shown, found := amountsIn(match[1]), false
		for _, first := range truths {
			for _, other := range truths {
				f := figures{first.overall.head, other.overall.head}
				found = found || other.id.Setting != first.id.Setting && first.spec.Name == other.spec.Name &&
					shown[1].shows(first.spec, f.base) && shown[0].shows(other.spec, f.head) &&
					(match[2] == "" || !first.spec.IsTime() && says(match[2], f))
			}
		}
		if !found {
			return fmt.Errorf("%q was not measured, or gives an untested change", match[0])
		}
	}
	return nil
}

func checkHistory(t *testing.T, report *result.Report, truths []truth) {
	line := summary.HistoryLine(report, published)
	var run struct {
		Totals []struct {
			Suite, Variant, Setting string
			Metric                  result.Metric
			Base, Head              *float64
		}
	}
	if err := json.Unmarshal(line, &run); err != nil {
		t.Fatal(err)
	}
	for _, total := range run.Totals {
		id := result.CellID{Suite: total.Suite, Case: result.AllCases, Variant: total.Variant, Setting: total.Setting}
		want := truths[slices.IndexFunc(truths, func(t truth) bool { return t.id == id && t.spec.Name == total.Metric })].overall
		if total.Base != nil && total.Head != nil && math.Abs(*total.Base-want.base)+math.Abs(*total.Head-want.head) > 1e-6 {
			t.Fatalf("history has %v and %v for %s of %s, which measured %v", *total.Base, *total.Head, total.Metric, id, want)
		}
	}
	trend, err := summary.TrendChart(line)
	if err != nil {
		t.Fatal(err)
	}
	for _, point := range regexp.MustCompile(`: (`+number+`%?)</title>`).FindAllStringSubmatch(string(trend), -1) {
		measured := func(t truth) bool {
			return t.id.Case == result.AllCases && amountsIn(point[1])[0].shows(t.spec, t.overall.head)
		}
		if !slices.ContainsFunc(truths, measured) {
			t.Fatalf("the trend has %s, which was not measured", point[1])
		}
	}
}

// scorecardOf sets the two sides beside each other as labels.
func scorecardOf(t *testing.T, m madeUpRun) *result.Scorecard {
	var labels []scorecard.Label
	for _, side := range []result.Side{result.Base, result.Head} {
		label := scorecard.Label{Trials: map[result.CellID][]*result.Trial{}}
		for _, planned := range m.run.Cells {
			label.Cells = append(label.Cells, planned.CellID)
			for _, pair := range m.cellsOf(planned.CellID)[0] {
				trial := *pair.Trial(side)
				if trial.Error != "" { // as a rep file has it
					trial.Values = map[result.Metric]float64{"right": 0, "held": 0}
				}
				label.Trials[pair.Cell] = append(label.Trials[pair.Cell], &trial)
			}
		}
		labels = append(labels, label)
	}
	rows, err := scorecard.Rows(madeUpSuites, labels)
	if err != nil {
		t.Fatal(err)
	}
	return &result.Scorecard{Labels: []result.Revision{{Label: "old"}, {Label: "new"}}, Rows: rows, Suites: madeUpSuites}
}

func checkRun(t *testing.T, m madeUpRun, checked map[string]int) {
	truths := m.truths()
	page, err := summary.HTML(m.report, nil)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for name, form := range map[string]string{
		"comment": summary.Comment(m.report, published), "report.md": summary.Markdown(m.report, published),
		"terminal": summary.Terminal(m.report, false), "report.html": page, "entry": summary.Entry(m.report, published),
		"scorecard": strings.ReplaceAll(summary.ScorecardTerminal(scorecardOf(t, m), false), "1 differs", ""),
	} {
		for _, line := range linesOf(form) {
			line = strings.Join(strings.Fields(strings.ReplaceAll(line, "|", ";")), " ")
			check := checkLine
			if strings.Contains(line, "against the first") {
				check = checkSettings
			}
			if seen[line] {
				continue
			}
			seen[line] = true
			if err := check(line, truths, checked); err != nil {
				t.Fatalf("%s: %v:\n%s", name, err, line)
			}
		}
	}
	checkHistory(t, m.report, truths)
}

var madeUpRuns = flag.Uint64("runs", 40, "how many runs to make up and check the figures of")

func TestEveryFigureWasMeasuredAndNoChangeContradictsItsFigures(t *testing.T) {
	t.Parallel()
	checked := map[string]int{}
	for seed := range *madeUpRuns {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { checkRun(t, makeUpRun(seed), checked) })
	}
	if len(checked) < 8 {
		t.Errorf("some kinds of line were never made: %v", checked)
	}
	t.Log(checked)
}

func TestAReportStoredWithNoBasisShowsNothingMadeUp(t *testing.T) {
	report := quietReport()
	report.Verdict = result.Regressed
	for i, comparison := range []result.Comparison{
		{Base: new(18.7), Head: new(17.2), Change: new(0.2), Interval: &[2]float64{0.15, 0.25}, Status: result.Worse},
		{Base: new(18.7), Head: new(56.1), Change: new(0.2), Interval: &[2]float64{0.15, 0.25}, Status: result.Worse},
		{Base: new(86.0), Head: new(3.1), Change: new(0.02), Interval: &[2]float64{-0.1, 0.1}, Status: result.Same},
	} {
		report.Cells[3+i].Metrics[result.SpawnMS] = comparison
	}
	for form, text := range everyForm(t, report) {
		t.Run(form, func(t *testing.T) {
			wantIn(t, text, "takes longer", "18.7 → 56.1 ms")
			wantNotIn(t, text, `≈|22\.4|87\.7|\+20%|\+200%|3 times|-8%`)
		})
	}
	wantIn(t, summary.Markdown(report, published), `18.7 → 17.2 ms \(the averages do not show it\)`, `86 → 3.1 ms +\|`)
}
