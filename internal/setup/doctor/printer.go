package doctor

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/benchbot/benchbot/internal/app/progress"
)

// printer prints each result as it comes, since a build can take minutes.
type printer struct {
	ctx                context.Context
	out                io.Writer
	failures, warnings int
	checkout           string // shown as $REV, since the folder is gone by the time anyone looks
}

func (p *printer) pass(topic, seen string) { p.print("ok", topic, seen) }

// note is for what is worth knowing, but may well be meant.
func (p *printer) note(topic, text string) { p.print("note", topic, text) }

// warn is for what lets a comparison run, but probably not as meant.
func (p *printer) warn(topic, seen, remedy string) { p.caution(topic, seen+"\nTo mend: "+remedy) }

// caution is warn for a text that holds its own remedy.
func (p *printer) caution(topic, text string) {
	p.warnings++
	p.print("warn", topic, text)
}

func (p *printer) fail(topic, seen, remedy string) {
	p.failures++
	p.print("FAIL", topic, seen+"\nTo mend: "+remedy)
}

func (p *printer) print(status, topic, text string) {
	if p.ctx.Err() != nil {
		return // after Ctrl-C every step fails, and none says anything about the subject
	}
	if p.checkout != "" {
		text = strings.ReplaceAll(text, p.checkout, "$REV")
	}
	text = strings.TrimPrefix(text, "head: ") // there is no other side
	// Much of the text is the subject's, and must not drive the terminal.
	for line := range strings.SplitSeq(progress.Plain(text), "\n") {
		if strings.TrimSpace(line) != "" {
			fmt.Fprintf(p.out, "%-4s  %-9s  %s\n", status, topic, line)
			status, topic = "", ""
		}
	}
}

func (p *printer) conclude() (healthy bool, err error) {
	switch {
	case p.ctx.Err() != nil:
		return false, p.ctx.Err()
	case p.failures > 0:
		fmt.Fprintln(p.out, "\nNot ready. Mend what failed, then run `bot doctor` again.")
	case p.warnings > 0:
		fmt.Fprintln(p.out, "\nReady for `bot compare`, but see the warnings.")
	default:
		fmt.Fprintln(p.out, "\nReady for `bot compare`.")
	}
	return p.failures == 0, nil
}
