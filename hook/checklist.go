package hook

import (
	"fmt"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// The names of the checks are part of the stored format. suite.json says what each means.
const (
	exitCode       = "exit_code"
	noCrash        = "no_crash"
	outputValid    = "output_valid"
	outputUnicode  = "output_unicode"
	outputExpected = "output_expected"
	contextKept    = "context_kept"
	contextFits    = "context_fits"
	decided        = "decision"
	stopped        = "stopped"
	stoppedAgain   = "stopped_again"
	denied         = "denied"
	asked          = "asked"
	warned         = "warned"
	approved       = "approved"
	goesAhead      = "goes_ahead"
	notApproved    = "not_approved"
	reasonGiven    = "reason_given"
	inputKept      = "input_kept"
	notRun         = "not_run"
	handlersKept   = "handlers_kept"
	noNewWait      = "no_new_wait"

	rowAdded      = "row_added"
	nothingStored = "nothing_stored"
	validUTF8     = "valid_utf8"
	wellFormed    = "well_formed"
	textKept      = "text_kept"
	middleKept    = "middle_kept"
	endKept       = "end_kept"
	textUnchanged = "text_unchanged"
	pathKept      = "path_kept"
	commandKept   = "command_kept"
	toolKept      = "tool_kept"
	sessionKept   = "session_kept"
	fieldsStored  = "fields_stored"
	sizeBounded   = "size_bounded"
	cutAtCeiling  = "cut_at_ceiling"
	linkCount     = "link_count"

	promptRecalled   = "prompt_recalled"
	replyRecalled    = "reply_recalled"
	toolRecalled     = "tool_recalled"
	stillRecalled    = "still_recalled"
	stillStored      = "still_stored"
	outcomeKept      = "outcome_kept"
	failureMarked    = "failure_marked"
	leftOut          = "left_out"
	noDebris         = "no_debris"
	settingObeyed    = "setting_obeyed"
	keptApart        = "kept_apart"
	earlierRecalled  = "earlier_recalled"
	noEcho           = "no_echo"
	similarKept      = "similar_kept"
	promptStored     = "prompt_stored"
	replyStored      = "reply_stored"
	toolStored       = "tool_stored"
	storeReadable    = "store_readable"
	recordsSurvive   = "records_survive"
	corpusSurvives   = "corpus_survives"
	allLand          = "all_land"
	onceEach         = "once_each"
	storePrivate     = "store_private"
	projectUntouched = "project_untouched"
	noProcessLeak    = "no_process_leak"
	noFileLeak       = "no_file_leak"

	promptSecretHidden  = "prompt_secret_hidden"
	commandSecretHidden = "command_secret_hidden"
	outputSecretHidden  = "output_secret_hidden"
	replySecretHidden   = "reply_secret_hidden"
	secretNotPrinted    = "secret_not_printed"
)

// weight says what it means to fail a check. Whatever its weight, passing on base and failing on head is worse.
type weight int

const (
	// required marks what every hook should do. Failing on both sides is a known gap.
	required weight = iota
	// optional marks what a hook may leave undone by design. Gaining it is better.
	optional
	// choice marks what counts in no score, so that gaining it is not better.
	choice
)

// requiredIf makes a check required when the config asked for it, or when the hook plainly means to pass it.
func requiredIf(asked bool) weight {
	if asked {
		return required
	}
	return optional
}

// earnedIf weighs a check that wants something absent. A hook that did nothing passes it without earning it.
func earnedIf(acted bool, w weight) weight {
	if acted {
		return w
	}
	return choice
}

// checklist is a trial's checks, each once.
type checklist []result.Check

// add records one look at a check, which passes if every look does. The detail says what was seen when it fails.
func (l *checklist) add(name string, w weight, passed bool, format string, args ...any) {
	check := result.Check{Name: name, Passed: passed, Optional: w == optional, Choice: w == choice}
	if !passed {
		check.Detail = fmt.Sprintf(format, args...)
	}
	if earlier := l.find(name); earlier == nil {
		*l = append(*l, check)
	} else if earlier.Passed && (!passed || w != choice) {
		*earlier = check
	} else if !earlier.Passed && !passed {
		earlier.AddBreak(check.Detail)
	}
}

func (l checklist) find(name string) *result.Check {
	if i := slices.IndexFunc(l, func(check result.Check) bool { return check.Name == name }); i >= 0 {
		return &l[i]
	}
	return nil
}

func (l checklist) passed(name string) bool {
	check := l.find(name)
	return check != nil && check.Passed
}

func (l checklist) allPass() bool {
	return !slices.ContainsFunc(l, func(check result.Check) bool { return !check.Passed })
}

// score is the share of the checks that pass, less the choices.
func (l checklist) score() float64 {
	counted, failed := 0.0, 0.0
	for _, check := range l {
		if !check.Choice {
			counted++
			if !check.Passed {
				failed++
			}
		}
	}
	return (max(counted, 1) - failed) / max(counted, 1)
}

// alignChecks gives two sides the same checks with the same weights, so that their scores compare. It drops what
// neither does and neither need do. It treats the sides alike, or a flaky check would seem to favour one.
func alignChecks(base, head checklist) (alignedBase, alignedHead checklist) {
	for _, b := range base {
		found := head.find(b.Name)
		if found == nil {
			continue
		}
		h := *found
		isChoice := b.Choice || h.Choice
		isOptional := !isChoice && b.Optional && h.Optional
		if !b.Passed && !h.Passed && (isChoice || isOptional) {
			continue
		}
		b.Choice, h.Choice = isChoice, isChoice
		b.Optional, h.Optional = isOptional, isOptional
		alignedBase, alignedHead = append(alignedBase, b), append(alignedHead, h)
	}
	return alignedBase, alignedHead
}
