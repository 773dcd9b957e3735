//go:build unix

package main

import (
	"fmt"
	"io"
	"os/signal"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/app"
	"github.com/benchbot/benchbot/internal/exit"
)

const maxReplyBytes = 16 << 20

func newGradeCommand(console app.Console) *cobra.Command {
	var id, configFile string
	command := &cobra.Command{
		Use:     "grade --task ID",
		Short:   "Score a reply on stdin, from 0 to 1",
		Example: "  echo 'It is a named pipe.' | bot grade --task fifo_hang",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			tasks, err := app.LoadTasks(command.Context(), console, configFile)
			if err != nil {
				return err
			}
			var ids []string
			for _, t := range tasks {
				ids = append(ids, t.ID)
			}
			i := slices.Index(ids, id)
			if i < 0 {
				return exit.Usagef("unknown task %q; choose from %s", id, strings.Join(ids, ", "))
			}
			// Nothing here needs cleaning up, and Ctrl-C must end a wait for typed input.
			signal.Reset()
			decoded := transform.NewReader(console.Stdin, unicode.BOMOverride(transform.Nop))
			reply, err := io.ReadAll(io.LimitReader(decoded, maxReplyBytes+1))
			if err != nil {
				return err
			} else if len(reply) > maxReplyBytes {
				return exit.Usagef("the reply is over the limit of %d MiB", maxReplyBytes>>20)
			}
			fmt.Fprintln(console.Stdout, formatScore(tasks[i].ScoreReply(string(reply))))
			return nil
		},
	}
	command.Flags().StringVar(&id, "task", "", "the task's `id` (required)")
	_ = command.MarkFlagRequired("task")
	completeWith(command, "task", builtInTasks()...)
	addConfigFlag(command, &configFile)
	return command
}

func formatScore(score float64) string { return strconv.FormatFloat(score, 'g', 4, 64) }

func newFixturesCommand(console app.Console) *cobra.Command {
	return &cobra.Command{
		Use:     "fixtures DIR",
		Short:   "Write the hostile workspace",
		Long:    "The workspace holds a FIFO with no writer, so tools such as grep -r may hang in it.",
		Example: "  bot fixtures /tmp/workspace",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := fixtures.WriteWorkspace(console.Abs(args[0])); err != nil {
				return exit.Usage(err)
			}
			return nil
		},
	}
}
