//go:build unix

package main

import (
	"errors"
	"fmt"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/app/progress"
	"github.com/benchbot/benchbot/internal/exit"
)

// `git bisect run` takes 0 as good, and any other code below 128 as bad, except for this first one.
const (
	bisectSkip  exitCode = 125
	bisectAbort exitCode = 128
)

// forBisect changes how a comparison ends, so that a commit that does not build
// is not blamed, one that was not seen is not cleared, and a mistake stops the search.
func forBisect(console app.Console, report *result.Report, err error) error {
	code, isCode := errors.AsType[exitCode](err)
	switch {
	case err == nil, code == exitInterrupted:
		return err
	case !isCode:
		fmt.Fprintln(console.Stderr, progress.Plain(err.Error()))
		return bisectAbort
	case report.Verdict == result.Error, report.Verdict == result.Inconclusive:
		return bisectSkip
	case code != exit.Failed && report.Doubt != "":
		return bisectSkip
	}
	return err
}
