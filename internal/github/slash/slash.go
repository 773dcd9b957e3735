// Package slash parses the /bench command of a pull request comment.
//
// It checks form only. Who may ask, and for which tasks and models, is package workflow's to decide.
package slash

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// Usage shows every option.
func Usage(suites []string) string {
	return "/bench [sha] [suite=" + strings.Join(suites, "|") + "] [tasks=a,b] [models=a,b] [reps=N]\n" + acceptUsage
}

const (
	maxReps      = 100
	maxLineBytes = 2000
)

// ErrNoCommand means that the comment is not addressed to the bot.
var ErrNoCommand = errors.New("the comment does not start with /bench")

// Command is a parsed /bench line.
type Command struct {
	Help                  bool
	SHA                   string // lower case, perhaps abbreviated
	Suites, Tasks, Models []string
	Reps                  int
	// Accept is nil unless the command accepts changes. It then has no other option.
	Accept []string
	Reason string
}

var (
	shaPattern  = lazy.Pattern(`^[0-9a-f]{7,64}$`)
	namePattern = lazy.Pattern(`^[\pL\pN_~*][\pL\pN_./:@+~*-]*$`)
	looseMarks  = lazy.Pattern(` ?([=,]) ?`)
)

// Parse reads the first line that is not blank. So a command that is quoted, fenced or only mentioned is none.
// The command may name any of the suites.
func Parse(comment string, suites []string) (Command, error) {
	line := strings.TrimSpace(strings.TrimPrefix(comment, "\ufeff"))
	laterLines := ""
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line, laterLines = line[:end], line[end:]
	}
	words := strings.Fields(line)
	if len(words) == 0 || !strings.EqualFold(words[0], "/bench") {
		return Command{}, ErrNoCommand
	}
	if len(words) > 1 && strings.EqualFold(words[1], "accept") {
		return parseAccept(words[2:], laterLines)
	}
	if len(line) > maxLineBytes {
		return Command{}, fmt.Errorf("the command is longer than %d bytes", maxLineBytes)
	}
	var command Command
	for word := range strings.FieldsSeq(looseMarks().ReplaceAllString(strings.Join(words[1:], " "), "$1")) {
		if err := command.take(word, suites); err != nil {
			return Command{}, err
		}
	}
	return command, nil
}

func (c *Command) take(word string, suites []string) error {
	key, value, _ := strings.Cut(word, "=")
	key = strings.ToLower(key)
	switch {
	case key == "help" || key == "--help":
		c.Help = true
		return nil
	case key == "suite":
		return c.takeSuites(strings.ToLower(value), suites)
	case key == "tasks":
		return takeNames(&c.Tasks, key, value)
	case key == "models":
		return takeNames(&c.Models, key, value)
	case key == "reps":
		return c.takeReps(value)
	case shaPattern().MatchString(strings.ToLower(word)):
		if c.SHA != "" {
			return errors.New("the command names two commits")
		}
		c.SHA = key
		return nil
	}
	return fmt.Errorf("unknown option %q; the options are suite, tasks, models and reps", word)
}

func (c *Command) takeSuites(value string, suites []string) error {
	if err := takeNames(&c.Suites, "suite", value); err != nil {
		return err
	}
	for _, suite := range c.Suites {
		if !slices.Contains(suites, suite) {
			return fmt.Errorf("unknown suite %q; the suites are %s", suite, strings.Join(suites, ", "))
		}
	}
	return nil
}

func (c *Command) takeReps(value string) error {
	if c.Reps != 0 {
		return errors.New("reps is given twice")
	}
	reps, err := strconv.Atoi(value)
	if err != nil || reps < 1 || reps > maxReps {
		return fmt.Errorf("reps is %q; it takes a whole number from 1 to %d", value, maxReps)
	}
	c.Reps = reps
	return nil
}

func takeNames(names *[]string, key, value string) error {
	for name := range strings.SplitSeq(value, ",") {
		if !namePattern().MatchString(name) {
			return fmt.Errorf("%s is %q; it takes names with commas between them", key, value)
		}
		if !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
	}
	return nil
}

// Filtered reports whether the command asks for anything but the standard run.
func (c Command) Filtered() bool {
	return len(c.Suites)+len(c.Tasks)+len(c.Models)+c.Reps > 0
}

// String returns a line that parses to the same command, less any reason. It holds no backtick, so it is safe in a code block.
func (c Command) String() string {
	if c.Accept != nil {
		return "/bench accept " + strings.Join(c.Accept, ",")
	}
	words := []string{"/bench"}
	if c.Help {
		words = append(words, "help")
	}
	if c.SHA != "" {
		words = append(words, c.SHA)
	}
	option := func(key string, names []string) {
		if len(names) > 0 {
			words = append(words, key+"="+strings.Join(names, ","))
		}
	}
	option("suite", c.Suites)
	option("tasks", c.Tasks)
	option("models", c.Models)
	if c.Reps > 0 {
		words = append(words, "reps="+strconv.Itoa(c.Reps))
	}
	return strings.Join(words, " ")
}
