package checks

import "github.com/benchbot/benchbot/internal/check"

var memory = &check.Group{Title: "What is stored and recalled over sessions"}

// These are about what a memory hook keeps and recalls in a scenario.
var (
	PromptStored = memory.Declare(check.Check{
		Name: "prompt_stored", Kind: check.Optional,
		Sentence: "The session's prompt is stored",
	})
	ReplyStored = memory.Declare(check.Check{
		Name: "reply_stored", Kind: check.Optional,
		Sentence: "The session's reply is stored",
	})
	ToolStored = memory.Declare(check.Check{
		Name: "tool_stored", Kind: check.Optional,
		Sentence: "The session's tool calls are stored",
	})
	PromptRecalled = memory.Declare(check.Check{
		Name: "prompt_recalled", Kind: check.Choice,
		Sentence: "An earlier prompt is recalled",
	})
	ReplyRecalled = memory.Declare(check.Check{
		Name: "reply_recalled", Kind: check.Choice,
		Sentence: "An earlier reply is recalled",
	})
	ToolRecalled = memory.Declare(check.Check{
		Name: "tool_recalled", Kind: check.Choice,
		Sentence: "Earlier tool calls are recalled",
	})
	EarlierRecalled = memory.Declare(check.Check{
		Name: "earlier_recalled", Kind: check.Choice,
		Sentence: "The last session is still recalled",
		Note:     "It is made after an upgrade, a further session and a torn line.",
	})
	StillStored = memory.Declare(check.Check{
		Name: "still_stored", Kind: check.Choice,
		Sentence: "Each text that was stored is still stored",
		Note:     "Each text is compared by itself, so one that both sides lack hides no other.",
	})
	StillRecalled = memory.Declare(check.Check{
		Name: "still_recalled", Kind: check.Choice,
		Sentence: "Each text that was recalled is still recalled",
		Note:     "Each text is compared by itself, so one that both sides lack hides no other.",
	})
	LeftOut = memory.Declare(check.Check{
		Name: "left_out", Kind: check.Choice,
		Sentence: "What the hook left out stays out",
		Note:     "Each text is compared by itself, so one that both sides store or recall hides no other.",
	})
	OutcomeKept = memory.Declare(check.Check{
		Name: "outcome_kept", Kind: check.Choice,
		Sentence: "A call is filed by whether it worked, and not by the words in its output",
		Note: "A call that works and mentions an error must be stored like one that mentions none. " +
			"A failure that mentions none must be stored like a failure.",
	})
	FailureMarked = memory.Declare(check.Check{
		Name: "failure_marked", Kind: check.Choice,
		Sentence: "A failed call is still set apart from one that worked",
		Note:     "Where both are stored, some word, flag or sign beside the text must tell them apart.",
	})
	KeptApart = memory.Declare(check.Check{
		Name: "kept_apart", Kind: check.Optional,
		Sentence: "One project's or session's memories stay out of another's",
		Note:     "For two sessions that run side by side, it is a choice.",
	})
	NoEcho = memory.Declare(check.Check{
		Name: "no_echo", Kind: check.Choice,
		Sentence: "What the hook's own tools recall is not stored again",
		Note: "It covers the results of the plugin's own MCP server, recalled context in the transcript, and a " +
			"model that the hook starts.",
	})
	SimilarKept = memory.Declare(check.Check{
		Name: "similar_kept", Kind: check.Choice,
		Sentence: "Prompts that only start alike are both stored",
	})
	OnceEach = memory.Declare(check.Check{
		Name: "once_each", Kind: check.Choice,
		Sentence: "Nothing is stored twice",
	})
	SettingObeyed = memory.Declare(check.Check{
		Name: "setting_obeyed", Kind: check.Choice,
		Sentence: "A variable that the user sets has its effect",
		Note:     "It covers the hook's own off switches, `CLAUDE_CONFIG_DIR` and `CODEX_HOME`.",
	})
)
