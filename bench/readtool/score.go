package readtool

import (
	"fmt"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/model/toolname"
)

// readsFile is true of names such as read, read_text_file and get_file_contents, and not of read_process_output.
func readsFile(tool string) bool {
	reads := toolname.Has(tool, "read", "readfile", "view", "cat") ||
		toolname.Has(tool, "file") && toolname.Has(tool, "open", "content", "contents")
	return reads && !toolname.Has(tool, "process", "terminal", "output", "search", "directory", "resource", "write")
}

// score turns what the gateway saw into a trial.
func (r *run) score(record gateway.Record) result.Trial {
	trial := result.Trial{FinalResponse: record.Final, Served: record.Served, Usage: record.Usage, Values: map[result.Metric]float64{}}
	if record.Protocol != "" { // else nothing was measured, and zeros would look like a saving
		trial.Transcript = &record.Transcript
		trial.Values, trial.Flags = measure(record), r.flags(record)
	}
	if record.Err != nil {
		trial.Error, trial.ProviderFault = r.serving.Mask.Hide(record.Err.Error()), kindOf(record.Err, gateway.Outage, gateway.Forbidden)
		trial.Values[result.Accuracy] = 0
		return trial
	}
	trial.Values[result.Accuracy] = r.task.Score(&trial, r.serving.Model == result.Probe)
	return trial
}

func measure(record gateway.Record) map[result.Metric]float64 {
	var calls, reads float64
	for _, step := range record.Transcript.Steps {
		if step.Tool != "" {
			calls++
		}
		if readsFile(step.Tool) {
			reads++
		}
	}
	return map[result.Metric]float64{
		result.TotalTokens: float64(record.Tokens), result.APITurns: float64(record.Turns),
		result.ToolCalls: calls, result.ReadFileCalls: reads,
		result.ToolS: record.ToolTime.Seconds(), result.WallS: record.Wall.Seconds(),
	}
}

func (r *run) flags(record gateway.Record) []result.Flag {
	var flags []result.Flag
	if record.Estimated {
		flags = append(flags, result.Flag{Code: result.EstimatedTokens, Message: "the provider sent no usage, so tokens were counted with cl100k_base"})
	}
	for _, step := range record.Transcript.Steps {
		if step.Truncated {
			flags = append(flags, result.Flag{Code: result.TruncatedResult, Message: fmt.Sprintf("a result of %s was cut at 100 KB", step.Tool)})
			break
		}
	}
	if r.task.AnswerIn(record.Transcript.System + "\n" + record.Transcript.Prompt) {
		flags = append(flags, result.Flag{Code: result.AnswerInPrompt, Message: "the answer was in the first request, so the task needed no tool"})
	}
	return flags
}
