package result

import "slices"

// Flag is a coded warning, so that the comment, the terminal and the JSON all say the same thing.
type Flag struct {
	Code    FlagCode `json:"code"`
	Message string   `json:"message"`
	// Cause is the start of Message, less the detail that follows. Reports group flags by it.
	Cause string `json:"cause,omitempty"`
}

// FlagCode is the stored name of a kind of warning.
type FlagCode string

// The flags. FlagSpecs says what each means.
const (
	Noise             FlagCode = "noise"
	Errored           FlagCode = "errored"
	ProviderFault     FlagCode = "provider_fault"
	ServedDiffers     FlagCode = "served_differs"
	EstimatedTokens   FlagCode = "estimated_tokens"
	TruncatedResult   FlagCode = "truncated_result"
	Nondeterministic  FlagCode = "nondeterministic"
	AnswerInPrompt    FlagCode = "answer_in_prompt"
	CheckBroken       FlagCode = "check_broken"
	AlreadyFailing    FlagCode = "already_failing"
	Unresolved        FlagCode = "unresolved"
	StageDrift        FlagCode = "stage_drift"
	Listed            FlagCode = "listed"
	Changed           FlagCode = "changed"
	WorthALook        FlagCode = "worth_a_look"
	NewCase           FlagCode = "new_case"
	NotApplicable     FlagCode = "not_applicable"
	Unseen            FlagCode = "unseen"
	NothingWorked     FlagCode = "nothing_worked"
	NotCompared       FlagCode = "not_compared"
	HeadCrashes       FlagCode = "head_crashes"
	NothingPasses     FlagCode = "nothing_passes"
	CallTimedOut      FlagCode = "call_timed_out"
	CallCrashed       FlagCode = "call_crashed"
	NoCallWorked      FlagCode = "no_call_worked"
	PartsChanged      FlagCode = "parts_changed"
	TranscriptDropped FlagCode = "transcript_dropped"

	UnsteadyMachine FlagCode = "unsteady_machine"
	CPUInTurn       FlagCode = "cpu_in_turn"
	TooFewReps      FlagCode = "too_few_reps"
	SameCommit      FlagCode = "same_commit"
	ConfigChanged   FlagCode = "config_changed"
	RevUnused       FlagCode = "rev_unused"
	ModelsSkipped   FlagCode = "models_skipped"
	EventsSkipped   FlagCode = "events_skipped"
	InterfaceOnly   FlagCode = "interface_only"
	Uncontained     FlagCode = "uncontained"
	MatchesNothing  FlagCode = "matches_nothing"
	CutShort        FlagCode = "cut_short"
	Unpriced        FlagCode = "unpriced"
	ShardMissing    FlagCode = "shard_missing"
	Unpaired        FlagCode = "unpaired"
	SelfReported    FlagCode = "self_reported"
)

// FlagScope is what a flag is raised on.
type FlagScope string

// The scopes.
const (
	OnCell  FlagScope = "cell"
	OnTotal FlagScope = "total"
	OnRun   FlagScope = "run"
)

// FlagEffect is what a flag does to the verdict.
type FlagEffect int

// The effects.
const (
	Warning FlagEffect = iota // none
	Doubt                     // blocks a pass: a run in which nothing is worse is inconclusive
	Partial                   // blocks a pass too, and says that some of the plan was not run
)

// FlagSpec declares a kind of flag.
type FlagSpec struct {
	Code    FlagCode
	Scope   FlagScope
	Effect  FlagEffect
	Meaning string
}

// The first flag here that blocks a pass gives the verdict's reason.
var flagSpecs = []FlagSpec{
	{ShardMissing, OnRun, Partial, "a shard's results are missing"},
	{CutShort, OnRun, Partial, "the run stopped before its plan was done"},
	{TooFewReps, OnRun, Doubt, "at least 3 repetitions are needed to detect a change"},
	{Unseen, OnCell, Doubt, "no pair of this case has a score on both sides"},
	{NothingPasses, OnTotal, Doubt, "nothing passes on either side, so nothing could be seen to break"},
	{NothingWorked, OnCell, Doubt, "nothing that the subject is for was seen to work, so nothing could be seen to break"},
	{NotCompared, OnCell, Doubt, "a part of the subject could not be compared"},
	{Unresolved, OnCell, Doubt, "a change was neither confirmed nor ruled out"},
	{Noise, OnCell, Warning, "a change passed ±3% but was not confirmed, so it does not count"},
	{Errored, OnCell, Warning, "a trial failed as a whole; it scores 0 and its costs are left out"},
	{ProviderFault, OnCell, Warning, "the provider failed after retries, so that pair is no evidence"},
	{ServedDiffers, OnCell, Warning, "the sides were served by different models or providers"},
	{EstimatedTokens, OnCell, Warning, "the provider gave no usage, so tokens are estimated"},
	{TruncatedResult, OnCell, Warning, "a tool result was cut at 100 KB before the model saw it"},
	{TranscriptDropped, OnCell, Warning, "a transcript was not stored, since the results would grow too large to read"},
	{Nondeterministic, OnCell, Warning, "the subject gave different results for the same input"},
	{AnswerInPrompt, OnCell, Warning, "the answer was in the first request, so the task says little about the tools"},
	{CheckBroken, OnCell, Warning, "a check passes on base and fails on head"},
	{AlreadyFailing, OnCell, Warning, "a task or a check fails on both sides, which is no regression"},
	{Listed, OnCell, Warning, "a change that is worth knowing, and breaks nothing"},
	{Changed, OnCell, Warning, "a result differs between the sides, and no check broke"},
	{WorthALook, OnCell, Warning, "a new tool or argument has a fault, which fails nothing"},
	{NewCase, OnCell, Warning, "the case applies only to head, so it fails nothing"},
	{NotApplicable, OnCell, Warning, "neither side has the tool or option that the case needs"},
	{CallTimedOut, OnCell, Warning, "a tool call did not return in time"},
	{CallCrashed, OnCell, Warning, "the server died during a tool call, or the hook ended in an error"},
	{NoCallWorked, OnCell, Warning, "every tool call or event of a trial failed"},
	{PartsChanged, OnTotal, Warning, "one side has a part, such as a tool, that the other lacks; it fails nothing"},
	{HeadCrashes, OnTotal, Warning, "head crashes or times out more often than base"},
	{StageDrift, OnTotal, Warning, "the hook's stages are over 20% from its write time, so its breakdown is untrustworthy"},
	{UnsteadyMachine, OnRun, Warning, "the machine's speed varied, so small changes in time may be missed"},
	{CPUInTurn, OnRun, Warning, "the sides could not run at once, so small changes in CPU time may be missed"},
	{SameCommit, OnRun, Warning, "base and head are the same commit"},
	{ConfigChanged, OnRun, Warning, "the config differs from the base's"},
	{RevUnused, OnRun, Warning, "a command never names its side's checkout, so both sides run the same program"},
	{ModelsSkipped, OnRun, Warning, "the models were skipped; only the probe and the hook ran"},
	{EventsSkipped, OnRun, Warning, "events with no handler were skipped"},
	{InterfaceOnly, OnRun, Warning, "the config asks for the server's interface alone, so no tool had to work"},
	{Uncontained, OnRun, Warning, "the subject could not be contained, so tools that may act were not called"},
	{MatchesNothing, OnRun, Warning, "an entry of the config's values or skip matches no argument or tool"},
	{Unpriced, OnRun, Warning, "the provider reports no cost, so the dollar budget cannot bind"},
	{Unpaired, OnRun, Warning, "the sides were measured at different times, so times never decide"},
	{SelfReported, OnRun, Warning, "the pull request's own workflow measured this, and could have forged it"},
}

// FlagSpecs lists every kind of flag.
func FlagSpecs() []FlagSpec { return slices.Clone(flagSpecs) }

// Spec returns the flag's declaration, which is empty for a code that this version does not know.
func (c FlagCode) Spec() FlagSpec {
	for _, spec := range flagSpecs {
		if spec.Code == c {
			return spec
		}
	}
	return FlagSpec{}
}

// IsPartial reports whether flags say that some of the plan was not run.
func IsPartial(flags []Flag) bool {
	return slices.ContainsFunc(flags, func(f Flag) bool { return f.Code.Spec().Effect == Partial })
}

// HasFlag reports whether flags holds one with that code.
func HasFlag(flags []Flag, code FlagCode) bool {
	return slices.ContainsFunc(flags, func(f Flag) bool { return f.Code == code })
}
