package gateway

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// These limits bound a trial's memory, and the size of its record on disk.
const (
	// maxResult is how many bytes of a tool result reach a model or a transcript.
	maxResult = 100_000
	// maxCalls bounds the tool calls in one reply.
	maxCalls = 100
	// maxConversation bounds a trial's prompt, tools, calls and results together. It is about a million tokens.
	maxConversation = 4_000_000
	// maxRequest bounds a request from an agent, which may hold images.
	maxRequest = 64 << 20
	// maxReply bounds a provider's reply. A stream spends some hundreds of bytes on each token.
	maxReply = 16 << 20
)

var (
	errReplyTooLong        = fmt.Errorf("a reply of over %d MiB", maxReply>>20)
	errConversationTooLong = fmt.Errorf("the prompt, tools, calls and results came to over %d MB", maxConversation/1_000_000)
)

// Cut shortens a text to maxResult, at a character's edge, and says so in the text.
func Cut(text string) (_ string, cut bool) {
	if len(text) <= maxResult {
		return text, false
	}
	return strings.ToValidUTF8(text[:maxResult], "") + "\n[truncated: the result was cut at 100 KB]", true
}

// readReply reads in blocks and joins them last, so that an endless stream costs maxReply and no copy of it.
func readReply(body io.Reader) (string, error) {
	var blocks [][]byte
	block := make([]byte, 0, 32<<10)
	for size := 0; size <= maxReply; {
		if len(block) == cap(block) {
			blocks, block = append(blocks, block), make([]byte, 0, cap(block))
		}
		n, err := body.Read(block[len(block):cap(block)])
		block, size = block[:len(block)+n], size+n
		if err == nil {
			continue
		}
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return string(slices.Concat(append(blocks, block)...)), err
	}
	return "", errReplyTooLong
}

// checkSize ends a trial that has outgrown maxConversation. The caller holds the lock.
func (s *Session) checkSize() {
	if max(s.task.size, s.auxiliary.size) > maxConversation {
		s.stop(errConversationTooLong)
	}
}

func sizeOf(opening result.Transcript) int {
	size := len(opening.System) + len(opening.Prompt)
	for _, tool := range opening.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	return size
}

// abridge keeps the start of each part of a transcript that outgrew maxConversation.
func abridge(t result.Transcript) result.Transcript {
	const keptBytes, keptItems = 1000, 100
	start := func(text string) string {
		if len(text) <= keptBytes {
			return text
		}
		return strings.ToValidUTF8(text[:keptBytes], "") + "…"
	}
	short := result.Transcript{System: start(t.System), Prompt: start(t.Prompt)}
	for _, tool := range t.Tools[:min(len(t.Tools), keptItems)] {
		short.Tools = append(short.Tools, result.Tool{Name: start(tool.Name), Description: start(tool.Description)})
	}
	for _, step := range t.Steps[:min(len(t.Steps), keptItems)] {
		step.Tool, step.Arguments, step.Text = start(step.Tool), start(step.Arguments), start(step.Text)
		short.Steps = append(short.Steps, step)
	}
	return short
}
