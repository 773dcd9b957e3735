// Package app wires the stages together: plan, build both sides, measure, judge, write the report.
//
// The command line and the action both come through here. Parsing flags is
// cmd/bot's job, and talking to GitHub is package workflow's.
package app

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/subject"
)

// Console is the caller's surroundings. Results go to Stdout, progress to Stderr.
type Console struct {
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Host           subject.Host
}

// Abs resolves a path that the user typed. An empty one stays empty.
func (c Console) Abs(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}

// Outcome is a report and the folder that holds it.
type Outcome struct {
	Report *result.Report
	Dir    string
}

// UsageError is a mistake in the options or the config.
type UsageError struct{ Err error }

func (e UsageError) Error() string { return e.Err.Error() }
func (e UsageError) Unwrap() error { return e.Err }

func usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// usage blames the user for err, if there is one.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return UsageError{err}
}

// The exit codes besides 0.
const (
	ExitFailed = 1 // a verdict among those to fail on
	ExitUsage  = 2
	ExitError  = 3 // could not measure
)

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
			return nil, usagef("unknown verdict %q to fail on; choose from %v, or none", name, result.Verdicts())
		}
	}
	return verdicts, nil
}

// ExitCode gives the code for a report. A run that could not measure never passes, whatever failOn says.
func ExitCode(report *result.Report, failOn []result.Verdict) int {
	switch {
	case report.Verdict == result.Error:
		return ExitError
	case slices.Contains(failOn, report.Verdict):
		return ExitFailed
	default:
		return 0
	}
}
