package toolcheck

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/plainjson"
)

const (
	interfacePrefix = "interface/"
	startsCase      = interfacePrefix + "starts"
	callsCase       = interfacePrefix + "calls"
	noOtherFault    = "no_other_fault"
)

// facts is what a case saw of one side, by tool or another key. A trial stores it, so that two labels
// can be compared when neither subject is running.
type facts map[string]string

// interfaceCase is a check of what any MCP server declares or does.
type interfaceCase struct {
	id, check string
	// One of these looks at a side: declared calls nothing, and surveyed reads the survey.
	// Nil facts mean that the case does not apply.
	declared func(*session) facts
	surveyed func(*survey) (facts, []result.Step)
	// A case without compare holds each side to a rule, and its facts are the faults.
	compare func(base, head facts) changes
}

// changes says, in sentences, what head broke, what else is worth listing, and what could not be compared.
type changes struct{ broken, listed, notCompared []string }

var interfaceCases = []interfaceCase{
	{id: "interface/tools", check: "tools_kept", declared: definitions, compare: compareTools},
	{id: "interface/arguments", check: "arguments_kept", declared: inputSchemas, compare: compareArguments},
	{id: "interface/required", check: "none_newly_required", declared: inputSchemas, compare: compareRequired},
	{id: "interface/types", check: "types_kept", declared: inputSchemas, compare: compareTypes},
	{id: "interface/outputs", check: "outputs_kept", declared: outputSchemas, compare: compareOutputs},
	{id: "interface/read-only", check: "read_only_kept", declared: readOnlyHints, compare: compareReadOnly},
	{id: "interface/names", check: "names_accepted", declared: nameFaults},
	{id: "interface/schemas", check: "schemas_accepted", declared: schemaFaults},
	{id: "interface/stdout", check: cleanStdout, surveyed: strayLines},
	{id: "interface/results", check: validResults, surveyed: resultFaults},
	{id: "interface/errors", check: "errors_marked", surveyed: callOutcomes, compare: compareErrors},
	{id: callsCase, check: "still_answers", surveyed: validCallOutcomes, compare: compareAnswers},
	{id: "interface/prompts", check: "prompts_kept", surveyed: promptFacts, compare: compareOffers},
	{id: "interface/resources", check: "resources_kept", surveyed: resourceFacts, compare: compareOffers},
}

func findInterfaceCase(id string) (interfaceCase, bool) {
	at := slices.IndexFunc(interfaceCases, func(c interfaceCase) bool { return c.id == id })
	if at < 0 {
		return interfaceCase{}, false
	}
	return interfaceCases[at], true
}

// checkStart is the trial of interface/starts.
func checkStart(ctx context.Context, side *side) (result.Trial, error) {
	_, err := side.anySession(ctx)
	if err != nil && !isStartError(err) {
		return result.Trial{}, err
	}
	err = cmp.Or(err, side.missedStart)
	check := result.Check{Name: "starts", Passed: err == nil}
	if err != nil {
		check.Detail = err.Error()
	}
	return result.Trial{Checks: []result.Check{check}}, nil
}

func (s *Suite) runInterfaceCase(ctx context.Context, id string, sides []*side) (pair, error) {
	c, known := findInterfaceCase(id)
	if !known {
		return nil, fmt.Errorf("there is no case %q", id)
	}
	trials, err := onSides(ctx, sides, c.run)
	if err != nil {
		return nil, err
	}
	if base, head, both := trials.bySide(sides); both {
		c.compareTrials(base, head)
	}
	if id == callsCase {
		s.flagBlindSurveys(trials, sides)
	}
	return trials, nil
}

func (c interfaceCase) run(ctx context.Context, side *side) (result.Trial, error) {
	session, err := side.anySession(ctx)
	if err != nil {
		return result.Trial{}, err
	}
	var seen facts
	var steps []result.Step
	if c.declared != nil {
		seen = c.declared(session)
	} else if session.server != nil {
		survey, err := side.surveyed(ctx)
		if err != nil {
			return result.Trial{}, err
		}
		session = survey.session
		seen, steps = c.surveyed(survey)
	}
	if seen == nil {
		return result.Trial{}, nil
	}
	masked := facts{}
	for key, fact := range seen {
		masked[session.mask.Hide(key)] = session.mask.Hide(fact)
	}
	trial := result.Trial{Stored: plainjson.Text(masked), Transcript: &result.Transcript{Steps: steps}}
	session.tidy(&trial, func(int) int { return briefText })
	c.score(&trial)
	return trial, nil
}

// score gives a trial the check that it earns alone. A case that compares passes until it has both sides.
func (c interfaceCase) score(trial *result.Trial) {
	var faults []string
	if c.compare == nil {
		faults = sentencesOf(decode[facts](trial.Stored))
	}
	trial.Checks = []result.Check{checkOf(c.check, faults)}
	trial.Values = map[result.Metric]float64{correctness: sharePassed(trial.Checks)}
}

// maxListed bounds the notes of one case, since a release may reword every tool.
const maxListed = 20

// compareTrials decides what needs both sides, from what the trials have stored.
func (c interfaceCase) compareTrials(base, head *result.Trial) {
	before, after := decode[facts](base.Stored), decode[facts](head.Stored)
	if before == nil || after == nil {
		return
	}
	// A side of an earlier comparison may serve as a label.
	for _, trial := range []*result.Trial{base, head} {
		c.score(trial)
		trial.Flags = slices.DeleteFunc(trial.Flags, func(flag result.Flag) bool {
			return flag.Code == result.Listed || flag.Code == result.NotCompared
		})
	}
	if c.compare == nil {
		compareFaults(base, head, before, after)
		return
	}
	found := c.compare(before, after)
	head.Checks[0] = checkOf(c.check, found.broken)
	head.Values[correctness] = sharePassed(head.Checks)
	if len(found.notCompared) > 0 {
		message := "check by hand what could not be compared: " + joinFindings(found.notCompared)
		head.Flags = append(head.Flags, result.Flag{Code: result.NotCompared, Message: message})
	}
	listed := found.listed
	if len(listed) > maxListed {
		listed = append(listed[:maxListed], fmt.Sprintf("%d more changes are not listed", len(listed)-maxListed))
	}
	for _, note := range listed {
		head.Flags = append(head.Flags, result.Flag{Code: result.Listed, Message: note})
	}
}

// compareFaults keeps a fault that both sides have from hiding one that is new, or one that was mended.
func compareFaults(base, head *result.Trial, before, after facts) {
	if len(before) == 0 || len(after) == 0 {
		return
	}
	onlyIn := func(own, other facts) []string {
		own = maps.Clone(own)
		maps.DeleteFunc(own, func(key, _ string) bool { return other[key] != "" })
		return sentencesOf(own)
	}
	added, mended := onlyIn(after, before), onlyIn(before, after)
	if len(added) > 0 {
		mended = nil // or the two would tie
	}
	for trial, faults := range map[*result.Trial][]string{base: mended, head: added} {
		trial.Checks = append(trial.Checks, checkOf(noOtherFault, faults))
		trial.Values[correctness] = sharePassed(trial.Checks)
	}
}

func (f facts) keys() []string { return slices.Sorted(maps.Keys(f)) }

func sentencesOf(faults facts) (sentences []string) {
	for _, key := range faults.keys() {
		sentences = append(sentences, faults[key])
	}
	return sentences
}

// checkOf is the check that fails for each of the faults.
func checkOf(name string, faults []string) result.Check {
	return result.Check{Name: name, Passed: len(faults) == 0, Detail: joinFindings(faults)}.WithBreaks(faults)
}

func joinFindings(findings []string) string {
	const most = 6
	if len(findings) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(findings[:most], "; "), len(findings)-most)
	}
	return strings.Join(findings, "; ")
}
