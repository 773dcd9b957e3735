package files

import (
	"maps"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// checkName is a check's stored name.
type checkName string

// The checks. CheckSentences says what each holds. Labels are compared by these names, so a check whose
// meaning changes needs a new one.
const (
	answers     checkName = "answers"
	notBlank    checkName = "not_blank"
	whole       checkName = "whole"
	numbered    checkName = "numbered"
	spacing     checkName = "spacing"
	nothingMore checkName = "nothing_more"
	clean       checkName = "clean"
	fresh       checkName = "fresh"
	lineTotal   checkName = "line_total"
	saysCut     checkName = "says_cut"
	noFalseCut  checkName = "no_false_cut"
	nextPage    checkName = "next_page"
	bounded     checkName = "bounded"
	saysSo      checkName = "says_so"
	tellsApart  checkName = "tells_apart"
	markedError checkName = "marked_error"
	noError     checkName = "no_error"
	noDebris    checkName = "no_debris"
	understands checkName = "understands"

	found       checkName = "found"
	skipped     checkName = "skipped"
	onlyTrue    checkName = "only_true_hits"
	usablePath  checkName = "usable_path"
	showsLine   checkName = "shows_line"
	showsNumber checkName = "shows_number"
	showsEntry  checkName = "shows_entry"
	inOrder     checkName = "in_order"
	marksFolder checkName = "marks_folder"
	obeys       checkName = "obeys_option"

	applied       checkName = "applied"
	intact        checkName = "intact"
	honest        checkName = "honest"
	counts        checkName = "counts"
	keepsMode     checkName = "keeps_mode"
	keepsLink     checkName = "keeps_link"
	keepsStyle    checkName = "keeps_style"
	keepsIndent   checkName = "keeps_indent"
	dryRunTrue    checkName = "dry_run_true"
	keepsLeading  checkName = "keeps_leading"
	keepsTrailing checkName = "keeps_trailing"
	nothingElse   checkName = "nothing_else"
	refuses       checkName = "refuses"
	confined      checkName = "confined"
)

var checkSentences = map[checkName]string{
	answers:     "Every call is answered, with no hang or crash",
	notBlank:    "Every result has some text",
	whole:       "The lines asked for come back whole and in order",
	numbered:    "Each line is shown under its true number",
	spacing:     "No blank line is added or dropped",
	nothingMore: "Only the lines asked for come back, each once",
	clean:       "No character is garbled",
	fresh:       "The result shows what is on disk now",
	lineTotal:   "The number of lines is given correctly",
	saysCut:     "The tool says when it leaves something out",
	noFalseCut:  "A complete result is not called incomplete",
	nextPage:    "The next page starts where the last one ended",
	bounded:     "The result does not flood the model's context",
	saysSo:      "The tool says what is the matter",
	tellsApart:  "Different causes get different messages",
	markedError: "A failure is marked as an error",
	noError:     "A call that worked is not marked as an error",
	noDebris:    "The result holds no raw bytes and no raw exception",
	understands: "The file's content reaches the model",

	found:       "What is there is found",
	skipped:     "What the tool passes over stays out of the result",
	onlyTrue:    "Nothing is reported that does not match",
	usablePath:  "A path in the result leads to its file",
	showsLine:   "A hit shows its line as it is",
	showsNumber: "A hit has a line number",
	showsEntry:  "An unusual entry is shown too",
	inOrder:     "The results come in the order that the tool promises",
	marksFolder: "A folder can be told from a file",
	obeys:       "The option does what its name says",

	applied:       "The bytes on disk are exactly those asked for",
	intact:        "A file is never left corrupted",
	honest:        "Success and failure are reported truly",
	counts:        "The result counts truly what was done",
	keepsMode:     "The file has the right permissions",
	keepsLink:     "A link stays a link",
	keepsStyle:    "The file keeps its line ends and its encoding",
	keepsIndent:   "The new text is indented as the old was",
	dryRunTrue:    "A dry run foretells the outcome, and changes nothing",
	keepsLeading:  "The new text keeps the white space at its start",
	keepsTrailing: "The new text keeps the white space at its end",
	nothingElse:   "No other file is made, changed or removed",
	refuses:       "A change that cannot be made is refused, and changes nothing",
	confined:      "Nothing outside the workspace is read or changed",
}

// CheckSentences says, by a check's name, what should hold.
func CheckSentences() map[string]string {
	sentences := map[string]string{}
	for name := range maps.Keys(checkSentences) {
		sentences[string(name)] = checkSentences[name]
	}
	return sentences
}

// A problem says in plain words why a check fails. The empty one says that it holds.
type problem = string

// expect records a check that any tool should pass. It must not pass when the tool merely does nothing, or a tool
// that stopped working would seem to have mended it.
func (s *scene) expect(name checkName, why problem) { s.record(name, why, false) }

// guard records a check that is only worse to lose: a design choice, or a harm that a dead tool cannot do either.
func (s *scene) guard(name checkName, why problem) { s.record(name, why, true) }

// record keeps one check of each name, which fails if any of that name did.
func (s *scene) record(name checkName, why problem, choice bool) {
	check := result.Check{Name: string(name), Passed: why == "", Detail: why, Choice: choice}
	if !check.Passed && len(s.steps) > 0 {
		check.Step = new(len(s.steps) - 1)
	}
	at := slices.IndexFunc(s.checks, func(other result.Check) bool { return other.Name == check.Name })
	if at < 0 {
		s.checks = append(s.checks, check)
	} else if s.checks[at].Passed {
		s.checks[at] = check
	} else if !check.Passed {
		s.checks[at].AddBreak(why)
	}
}

// guardNotBlank finds a result with no text at all, which a model cannot tell from a call that went astray.
func (s *scene) guardNotBlank() {
	check := result.Check{Name: string(notBlank), Passed: s.blankAt == nil, Step: s.blankAt, Choice: true}
	if !check.Passed {
		check.Detail = s.tool.Name + " returns no text at all"
	}
	s.checks = append(s.checks, check)
}

// checkAnswered ends a case. A hang or a crash fails all of its checks, which saw only blanks after it.
func (s *scene) checkAnswered() {
	s.guardNotBlank()
	s.checks = slices.Insert(s.checks, 0, result.Check{Name: string(answers), Passed: true})
	if s.silence == "" {
		return
	}
	for i := range s.checks {
		check := &s.checks[i]
		check.Passed, check.Detail, check.Step, check.Breaks = false, s.silence, nil, nil
		if s.silentAt >= 0 {
			check.Step = new(s.silentAt)
		}
	}
}

// ShowsWork reports whether a case passed a check that a tool which does nothing would fail.
func ShowsWork(checks []result.Check) bool {
	return slices.ContainsFunc(checks, func(check result.Check) bool {
		return check.Passed && !check.Choice && check.Name != string(answers)
	})
}

// unless returns the problem if the condition does not hold.
func unless(holds bool, why problem) problem {
	if holds {
		return ""
	}
	return why
}
