package result

import "slices"

// Flag is a coded warning, so that the comment, the terminal and the JSON all say the same thing.
type Flag struct {
	Code    FlagCode `json:"code"`
	Message string   `json:"message"`
}

// FlagCode is the stored name of a kind of warning.
type FlagCode string

// Flags on a cell or a total.
const (
	Noise            FlagCode = "noise"
	Errored          FlagCode = "errored"
	ProviderFault    FlagCode = "provider_fault"
	ServedDiffers    FlagCode = "served_differs"
	EstimatedTokens  FlagCode = "estimated_tokens"
	TruncatedResult  FlagCode = "truncated_result"
	Nondeterministic FlagCode = "nondeterministic"
	AnswerInPrompt   FlagCode = "answer_in_prompt"
	CheckBroken      FlagCode = "check_broken"
	AlreadyFailing   FlagCode = "already_failing"
	Unresolved       FlagCode = "unresolved"
	StageDrift       FlagCode = "stage_drift"
)

// Flags on a whole run.
const (
	UnsteadyMachine FlagCode = "unsteady_machine"
	TooFewReps      FlagCode = "too_few_reps"
	SameCommit      FlagCode = "same_commit"
	ConfigChanged   FlagCode = "config_changed"
	RevUnused       FlagCode = "rev_unused"
	ModelsSkipped   FlagCode = "models_skipped"
	EventsSkipped   FlagCode = "events_skipped"
	CutShort        FlagCode = "cut_short"
	Unpriced        FlagCode = "unpriced"
	ShardMissing    FlagCode = "shard_missing"
	Unpaired        FlagCode = "unpaired"
	SelfReported    FlagCode = "self_reported"
)

// HasFlag reports whether flags holds one with that code.
func HasFlag(flags []Flag, code FlagCode) bool {
	return slices.ContainsFunc(flags, func(f Flag) bool { return f.Code == code })
}
