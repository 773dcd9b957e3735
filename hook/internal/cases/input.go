package cases

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/fixtures"
)

// Emoji returns enough of them to pass any usual cut. Each takes two UTF-16 units and four bytes,
// so that of two texts whose padding differs by one, any cut by either measure splits one.
func Emoji(padding int) string {
	return strings.Repeat(" ", padding) + strings.Repeat("🚀🐛", 3000)
}

// RanFile is created in the working folder by a hook that lets a shell interpret ShellText.
const RanFile = "bb-ran"

// ShellText does nothing but create RanFile, bare or within either kind of quotes.
const ShellText = "$(touch " + RanFile + ") '$(touch " + RanFile + ")' \"$(touch " + RanFile + ")\""

func (b builder) prompt(text string) fixtures.Event { return b.Prompt(b.harness, text) }
func (b builder) output(text string) fixtures.Event { return b.Shell(b.harness, "npm test", text) }
func (b builder) reply(text string) fixtures.Event  { return b.Stop(b.harness, text) }

func (b builder) hardInput() []Case {
	const (
		quotes  = ` It's "odd": C:\new\table, 100%s & {x} (a* OR -b) NEAR: foo.bar? '); --end of it`
		lines   = "\n\n## Plan\n\n---\n- first\r\n\t- second\u2028third\n```js\nrun()\n```\n<b>That is the last line</b>"
		accents = " Überprüfe die Größe, проверь очередь, キューを確認して, merci à toi"
	)
	command := func(text string) fixtures.Event { return b.Shell(b.harness, "echo "+text, "ok") }
	all := []Case{
		withText("input/accents", "Handling a prompt in several scripts", accents, b.prompt),
		withText("input/quotes-prompt", "Handling a prompt with quotes and operators", quotes, b.prompt),
		withText("input/quotes-command", "Handling a command with quotes and operators",
			` "it's" C:\new\table 100%s {x} '); --end`, command),
		withText("input/dollars", "Handling a prompt with the marks of a replacement", ` Use $& or $$ or \1, and {{name}} or {0} too`, b.prompt),
		withText("input/like-a-secret", "Handling a prompt that only looks as if it held a key",
			" See risk-based-scoring-of-uploads at 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b, max_tokens=4096", b.prompt),
		withText("input/between-private", "Handling a prompt with text between two private parts", " is not private",
			func(text string) fixtures.Event {
				return b.prompt("<private>a</private> " + text + " <private>b</private>")
			}),
		withText("input/short-prompt", "Handling a prompt of one word", "", b.prompt),
		withText("input/dash-prompt", "Handling a prompt that starts with a dash", " is not an option",
			func(text string) fixtures.Event { return b.prompt("-n " + text) }),
		withText("input/shell-prompt", "Handling a prompt with shell syntax", " "+ShellText, b.prompt),
		withText("input/shell-command", "Handling a command with shell syntax", " "+ShellText, command),
		withText("input/lines-prompt", "Handling a prompt of several lines with markup", lines, b.prompt),
		withText("input/lines-reply", "Handling a reply of several lines with markup", lines, b.reply),
		withText("input/nul", "Handling output with NUL and colour codes", " \x1b[31mred\x1b[0m \x00\x01 and what follows", b.output),
		withText("input/slash-command", "Handling a slash command", " after the release",
			func(text string) fixtures.Event { return b.prompt("/review " + text) }),
		withText("input/few-fields", "Handling a prompt with no optional field", " Why is the queue full?",
			func(text string) fixtures.Event { return bare(b.prompt(text)) }),
		withText("input/few-fields-tool", "Handling a tool result with no optional field", " All 14 tests pass.",
			func(text string) fixtures.Event {
				return bare(with(b.output(text), object{"tool_input": object{"command": "npm test"}}))
			}),
		named("input/no-reply", "Handling a turn that ends with no reply", b.noReply()),
		named("input/empty-prompt", "Handling an empty prompt", b.prompt("")),
		named("input/empty-output", "Handling a command with no output", b.output("")),
		b.halfCharacter(),
	}
	const logLine = "GET /uploads 200 12 ms, 队列已满\n"
	all = append(all,
		largeText("input/large-prompt", "Handling a prompt of 200 KB", logLine, 200<<10, b.prompt),
		largeText("input/large-word", "Handling 200 KB of output with no space", "aGVsbG8", 200<<10, b.output),
		largeText("input/large-output", "Handling 2 MB of output", logLine, 2<<20, b.output))
	return append(all, b.hardTranscripts()...)
}

// largeText builds a case whose event holds that many bytes of a piece, once InFull is called.
func largeText(name, about, piece string, size int, build func(text string) fixtures.Event) Case {
	inFull := func() Case { return withText(name, about, " "+repeatTo(piece, size), build) }
	return large(withText(name, about, " "+piece, build), inFull)
}

// large puts off building a case's megabytes, which every command would otherwise pay for when it lists the cases.
func large(outline Case, inFull func() Case) Case {
	outline.Large, outline.inFull = true, inFull
	return outline
}

// InFull returns the case as it is sent. Until then, a large one has only the outline of its text.
func (c Case) InFull() Case {
	if c.inFull == nil {
		return c
	}
	full := c.inFull()
	full.Large = true
	return full
}

func repeatTo(text string, size int) string { return strings.Repeat(text, size/len(text)) }

func bare(event fixtures.Event) fixtures.Event {
	if event.Harness == fixtures.Codex {
		event.Payload["transcript_path"] = nil
		return event
	}
	return with(event, object{
		"prompt_id": nil, "permission_mode": nil, "model": nil, "effort": nil, "context_window": nil, "duration_ms": nil,
	})
}

func (b builder) noReply() fixtures.Event {
	event := with(b.reply(""), object{"last_assistant_message": nil})
	if b.harness == fixtures.Codex {
		event.Payload["last_assistant_message"] = nil
	}
	return event
}

// halfCharacter is what a harness in JavaScript sends when it has cut an emoji in two.
func (b builder) halfCharacter() Case {
	c := withText("input/half-character", "Handling a prompt that ends in half an emoji", "", func(text string) fixtures.Event {
		return with(b.prompt(text), object{"prompt": json.RawMessage(`"` + text + ` Ship the upload fix \ud83d"`)})
	})
	c.Malformed = true
	return c
}

// hardTranscripts end a turn, and a session, whose transcript is not the usual few lines.
func (b builder) hardTranscripts() []Case {
	turn := func(text string) string {
		return TranscriptLines(b.prompt(text+" Why does the upload worker drop jobs?")) +
			TranscriptLines(b.output("All 14 tests pass.")) + TranscriptLines(b.reply(text+" Its queue was full."))
	}
	const other = `{"type":"summary","summary":"Upload retries"}` + "\n\n" + `{"type":"system","content":"Compacted"}` + "\n"
	blocks := `{"type":"user","message":{"role":"user","content":[{"type":"image","source":{"type":"base64","data":"AA=="}},` +
		`{"type":"text","text":"%s See the screenshot."}]}}` + "\n" +
		`{"type":"assistant","message":{"role":"assistant","content":[{"type":"thinking","thinking":"Look."},` +
		`{"type":"text","text":"%[1]s Its queue was full."}]}}` + "\n"
	kinds := []struct {
		id, about string
		text      func(marker string) string
	}{
		{id: "missing", about: "no transcript"},
		{id: "empty", about: "an empty transcript", text: func(string) string { return "" }},
		{id: "torn", about: "a half-written line in its transcript",
			text: func(marker string) string { return other + turn(marker) + `{"type":"assistant","message":{"ro` }},
		{id: "blocks", about: "images and thinking in its transcript",
			text: func(marker string) string { return fmt.Sprintf(blocks, marker) }},
		{id: "tool-last", about: "a tool call last in its transcript",
			text: func(marker string) string { return turn(marker) + TranscriptLines(b.output("Done.")) }},
		{id: "large", about: "a transcript of 2 MB", text: func(marker string) string {
			return strings.Repeat(TranscriptLines(b.output(repeatTo("a line of the build log\n", 100<<10))), 20) + turn(marker)
		}},
	}
	var all []Case
	for _, kind := range kinds {
		stop := withText("input/stop-transcript-"+kind.id, "Ending a turn with "+kind.about, " Its queue was full.", b.reply)
		end := withText("input/end-transcript-"+kind.id, "Ending a session with "+kind.about, "",
			func(string) fixtures.Event { return b.End(b.harness) })
		for _, c := range []Case{stop, end} {
			path := strings.TrimSuffix(b.TranscriptPath(), ".jsonl") + "-" + kind.id + ".jsonl"
			c.Payload["transcript_path"] = path
			withTranscript := func() Case {
				full := c
				full.Files = map[string]string{path: kind.text(c.Marker)}
				return full
			}
			switch kind.id {
			case "missing":
				all = append(all, c)
			case "large":
				all = append(all, large(c, withTranscript))
			default:
				all = append(all, withTranscript())
			}
		}
	}
	return all
}
