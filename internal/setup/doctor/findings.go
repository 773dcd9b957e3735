package doctor

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/benchbot/benchbot/internal/app/progress"
)

// findings prints each result as it comes, since a build can take minutes.
type findings struct {
	ctx                context.Context
	out                io.Writer
	failures, warnings int
	checkout           string // shown as $REV, since the folder is gone by the time anyone looks
}

func (f *findings) pass(topic, seen string) { f.print("ok", topic, seen) }

// note is for what is worth knowing, but may well be meant.
func (f *findings) note(topic, text string) { f.print("note", topic, text) }

// warn is for what lets a comparison run, but probably not as meant.
func (f *findings) warn(topic, seen, remedy string) {
	f.warnings++
	f.print("warn", topic, seen+"\nTo mend: "+remedy)
}

func (f *findings) fail(topic, seen, remedy string) {
	f.failures++
	f.print("FAIL", topic, seen+"\nTo mend: "+remedy)
}

func (f *findings) print(status, topic, text string) {
	if f.ctx.Err() != nil {
		return // after Ctrl-C every step fails, and none says anything about the subject
	}
	if f.checkout != "" {
		text = strings.ReplaceAll(text, f.checkout, "$REV")
	}
	text = strings.TrimPrefix(text, "head: ") // there is no other side
	// Much of the text is the subject's, and must not drive the terminal.
	for line := range strings.SplitSeq(progress.Plain(text), "\n") {
		if strings.TrimSpace(line) != "" {
			fmt.Fprintf(f.out, "%-4s  %-9s  %s\n", status, topic, line)
			status, topic = "", ""
		}
	}
}

func (f *findings) conclude() (healthy bool, err error) {
	switch {
	case f.ctx.Err() != nil:
		return false, f.ctx.Err()
	case f.failures > 0:
		fmt.Fprintln(f.out, "\nNot ready. Mend what failed, then run `bot doctor` again.")
	case f.warnings > 0:
		fmt.Fprintln(f.out, "\nReady for `bot compare`, but see the warnings.")
	default:
		fmt.Fprintln(f.out, "\nReady for `bot compare`.")
	}
	return f.failures == 0, nil
}
