package checks

import "github.com/benchbot/benchbot/internal/check"

var writes = &check.Group{Title: "What one event leaves in the store"}

// These are about the records that one event adds.
var (
	RowAdded = writes.Declare(check.Check{
		Name: "row_added", Kind: check.Optional,
		Sentence: "The event is stored",
		Note:     "It is required if `expect` says `stored: true`, or if no side stored any of its first events.",
	})
	NothingStored = writes.Declare(check.Check{
		Name: "nothing_stored", Kind: check.Choice,
		Sentence: "An event that should be ignored is not stored",
		Note:     "It is made for the unknown event, and is required if `expect` says `stored: false`.",
	})
	ValidUTF8 = writes.Declare(check.Check{
		Name: "valid_utf8", Kind: check.Required,
		Sentence: "The stored text is valid Unicode",
		Note:     "New text must hold no invalid UTF-8 and no U+FFFD.",
	})
	WellFormed = writes.Declare(check.Check{
		Name: "well_formed", Kind: check.Required,
		Sentence: "Each stored line is valid JSON",
		Note:     "It applies to `.jsonl` files.",
	})
	TextKept = writes.Declare(check.Check{
		Name: "text_kept", Kind: check.Optional,
		Sentence: "The event's text is stored",
		Note: "A new record must hold the event's marker. " +
			"It is required if an event with plain text is stored at all, or the config asks for it.",
	})
	MiddleKept = writes.Declare(check.Check{
		Name: "middle_kept", Kind: check.Optional,
		Sentence: "The middle of a short text is stored",
		Note:     "A text is short if it has up to 200 bytes.",
	})
	EndKept = writes.Declare(check.Check{
		Name: "end_kept", Kind: check.Optional,
		Sentence: "The end of a short text is stored",
		Note:     "A text is short if it has up to 200 bytes.",
	})
	TextUnchanged = writes.Declare(check.Check{
		Name: "text_unchanged", Kind: check.Optional,
		Sentence: "Quotes, backslashes and accents are stored as they were sent",
		Note:     "It is made for a text of up to 200 bytes with no control character.",
	})
	PathKept = writes.Declare(check.Check{
		Name: "path_kept", Kind: check.Optional,
		Sentence: "The name of the tool's file is stored",
	})
	CommandKept = writes.Declare(check.Check{
		Name: "command_kept", Kind: check.Choice,
		Sentence: "The command is stored with its output",
	})
	ToolKept = writes.Declare(check.Check{
		Name: "tool_kept", Kind: check.Choice,
		Sentence: "The MCP tool's name is stored with its result",
	})
	SessionKept = writes.Declare(check.Check{
		Name: "session_kept", Kind: check.Choice,
		Sentence: "A record says which session it is from",
		Note:     "The session's id may be in the record, or in the name of its file.",
	})
	FieldsStored = writes.Declare(check.Check{
		Name: "fields_stored", Kind: check.Required,
		Sentence: "A new record has the values that the config expects",
		Note:     "It is made for a case that has `fields` under `expect`.",
	})
	SizeBounded = writes.Declare(check.Check{
		Name: "size_bounded", Kind: check.Choice,
		Sentence: "A huge text is cut before it is stored",
		Note:     "One event may add under 100 KB in all.",
	})
	CutAtCeiling = writes.Declare(check.Check{
		Name: "cut_at_ceiling", Kind: check.Optional,
		Sentence: "A long text is cut at the configured length",
		Note: "Given `observation` and `ceilings`, the text must have exactly the ceiling's number of runes. " +
			"It is required if the event is stored.",
	})
	LinkCount = writes.Declare(check.Check{
		Name: "link_count", Kind: check.Optional,
		Sentence: "An event is linked to its file, and to nothing else",
		Note: "Given `links`, the count must grow by one if the event has a `file_path`, and otherwise by none. " +
			"It is required if the event is stored.",
	})
)
