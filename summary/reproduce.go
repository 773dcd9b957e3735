package summary

import (
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/summary/internal/page"
)

// This file words how a reader can see a generated case's failure again.

// script folds the cell's script. It is shown whole or not at all, since a part of one would not run.
func (v view) script(c *cell) []page.Block {
	if c.Script == "" {
		return nil
	}
	if len(c.Script) > v.scriptBytes {
		return list(page.List{page.Texts("A script that shows it is too long for this report; metrics.json has it.")})
	}
	advice := page.Line{page.Text("To keep it as a test, paste this under "), page.Code(name(c.Suite) + ".scripts"), page.Text(":")}
	return fold("A script that shows it", advice, page.Listing{Text: c.Script})
}

var unsafeInCommand = lazy.Pattern(`[^A-Za-z0-9_./:@+-]`)

// runIt gives the command that runs one member of a family. The subject chose its name, so a "?" stands for each
// character that a shell, a glob or the list of --tasks would read as more than text.
func (c *cell) runIt() page.List {
	const longest = 200
	if !c.suite.IsMember(c.Case) || len(c.Case) > longest {
		return nil
	}
	pattern := unsafeInCommand().ReplaceAllString(c.Case, "?")
	if strings.Contains(pattern, "?") {
		pattern = "'" + pattern + "'"
	}
	return page.List{{page.Text("Run it: "), page.Code("bot compare --tasks " + pattern)}}
}
