// Package graders scores the answers to readtool's tasks, from 0 to 1.
//
// Graders are loose about phrasing (case, Markdown, kinds of space, quote and
// dash) and strict about facts: 412 is not 4120, and "not empty" is not
// "empty". They do no I/O and call no model, so saved transcripts can be graded
// again. Package fixtures holds the questions.
package graders

import "strings"

// Grader scores the answers to one task.
type Grader interface {
	// Reply scores what a model said.
	Reply(text string) float64
	// Results scores what the tools returned, for a caller that says nothing itself.
	Results(results []string) float64
	// Leaked reports whether text, which a model is given before any call, holds the answer.
	Leaked(text string) bool
}

// ForTask returns the grader of a built-in task.
func ForTask(id string) (Grader, bool) {
	grader, ok := builtIn[id]
	return grader, ok
}

// WithControl returns a grader whose Results gives nothing for what the tool also says of an ordinary
// file, as in a footer on every read. Control is the tool's result for such a file.
// It changes only the graders of the built-in tasks in which a tool must say what is the case.
func WithControl(grader Grader, control string) Grader {
	if t, ok := grader.(truth); ok {
		t.control = control
		return t
	}
	return grader
}

// fact is one thing that an answer must get across.
type fact struct {
	// stated is given a reply that has been through fold.
	stated func(reply string) bool
	// planted lists the fact's spellings in the workspace's files.
	planted []string
	// reported is for a fact about a file, not in it. It returns the words in a tool's result that state it.
	reported func(result string) []string
}

func (f fact) plantedIn(text string) bool {
	for _, spelling := range f.planted {
		if strings.Contains(text, spelling) {
			return true
		}
	}
	return false
}

// truth grades a built-in task.
type truth struct {
	facts []fact
	// partial gives each fact its share of the score. Otherwise all are needed.
	partial bool
	control string
}

func (t truth) score(holds func(fact) bool) float64 {
	held := 0
	for _, f := range t.facts {
		if holds(f) {
			held++
		}
	}
	if held < len(t.facts) && !t.partial {
		return 0
	}
	return float64(held) / float64(len(t.facts))
}

func (t truth) Reply(text string) float64 {
	reply := fold(text)
	return t.score(func(f fact) bool { return f.stated(reply) })
}

func (t truth) Results(results []string) float64 {
	return t.score(func(f fact) bool {
		for _, result := range results {
			if f.plantedIn(result) || f.reportedIn(result, t.control) {
				return true
			}
		}
		return false
	})
}

func (t truth) Leaked(text string) bool {
	return t.score(func(f fact) bool { return f.plantedIn(text) }) > 0
}
