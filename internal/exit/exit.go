// Package exit says which exit code an error or a verdict gives.
package exit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// The exit codes besides 0.
const (
	Failed   = 1 // a verdict among those to fail on
	BadUsage = 2 // a mistake in the options or the config
	Error    = 3 // could not measure
)

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usage marks err, if there is one, as the user's mistake.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// Usagef describes a mistake of the user's.
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

// ForError gives BadUsage or Error.
func ForError(err error) int {
	if _, ok := errors.AsType[usageError](err); ok {
		return BadUsage
	}
	return Error
}

// ParseFailOn reads a list of verdicts, or "none". An empty list gives the default.
func ParseFailOn(names []string) ([]result.Verdict, error) {
	names = strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(names, " "), ",", " ")))
	if len(names) == 0 {
		return []result.Verdict{result.Regressed, result.Mixed}, nil
	}
	verdicts := []result.Verdict{}
	for _, name := range names {
		if verdict := result.Verdict(name); slices.Contains(result.Verdicts(), verdict) {
			verdicts = append(verdicts, verdict)
		} else if name != "none" {
			return nil, Usagef("unknown verdict %q to fail on; choose from %v, or none", name, result.Verdicts())
		}
	}
	return verdicts, nil
}

// ForReport gives a report's code. A run that could not measure never passes, whatever failOn says.
// One whose changes for the worse are all accepted counts as it would without them.
func ForReport(report *result.Report, failOn []result.Verdict) int {
	switch {
	case report.Verdict == result.Error:
		return Error
	case report.Doubt != "" && slices.Contains(failOn, result.Inconclusive):
		return Failed
	case slices.Contains(failOn, report.Verdict) && !report.AllAccepted():
		return Failed
	default:
		return 0
	}
}
