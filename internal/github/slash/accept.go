package slash

import (
	"errors"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/phrase"
)

// acceptUsage shows the command that accepts changes.
const acceptUsage = "/bench accept all|CASE,CASE [reason]"

const maxReasonRunes = 200

var (
	allCases = lazy.Pattern("(?i)^`?all`?(?:[,:.;]? |[,:.;!]?$)")
	caseList = lazy.Pattern(`^[^ ,]+(?: ?, ?[^ ,]+)*`)
)

// parseAccept reads the words after "/bench accept". The reason is the rest of the line, or else the later lines.
func parseAccept(words []string, laterLines string) (Command, error) {
	text := strings.Join(words, " ")
	command, list := Command{Accept: []string{"all"}}, allCases().FindString(text)
	if list == "" {
		command.Accept, list = nil, caseList().FindString(text)
		// Names are often copied with their backticks, and followed by a colon before the reason.
		names := strings.NewReplacer(" ", "", "`", "").Replace(strings.TrimRight(list, ":.;"))
		if takeNames(&command.Accept, "accept", names) != nil {
			return Command{}, errors.New("accept takes all, or cases with commas between them, and then any reason")
		}
	}
	reason := strings.TrimLeft(text[len(list):], " ,:-–—")
	if reason == "" {
		reason = strings.Join(strings.Fields(laterLines), " ")
	}
	command.Reason = phrase.Clip(reason, maxReasonRunes-1) // the mark of a cut is one more
	return command, nil
}
