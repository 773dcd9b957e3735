package readtool

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/model/probe"
	"github.com/benchbot/benchbot/internal/model/toolname"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/mask"
	"github.com/benchbot/benchbot/internal/task"
)

var probeUpstream = gateway.Script(probe.Next)

// run is one trial in the making.
type run struct {
	suite   *Suite
	config  *config.Readtool // as this side sees it
	task    task.Task
	dirs    *subject.Folders
	launch  subject.Launch
	url     string // of a server that speaks HTTP
	serving gateway.Trial
}

func (s *Suite) newRun(side result.Side, chosen task.Task, model string, dirs *subject.Folders) *run {
	checkout := s.setup.Sides[side]
	cfg := checkout.Config.Readtool
	r := &run{
		suite: s, config: cfg, task: chosen, dirs: dirs,
		launch:  subject.Launch{Checkout: checkout, Vars: dirs.Vars(), Env: cfg.Env},
		serving: gateway.Trial{Model: model, Prompt: chosen.Prompt, Timeout: cfg.Timeout, MaxTurns: cfg.MaxTurns},
	}
	r.serving.Upstream = probeUpstream
	if model != result.Probe {
		r.serving.Upstream = s.provider
	}
	hidden := dirs.Vars()
	hidden["REV"] = checkout.Dir
	r.launch.Vars["PROMPT"], r.launch.Vars["MODEL"] = chosen.Prompt, model
	if r.isAgent() {
		r.serving.Key, r.serving.ToolTimeout = "bench-"+rand.Text(), cfg.ToolTimeout
		r.launch.Vars["BASE_URL"], r.launch.Vars["API_KEY"] = s.baseURL, r.serving.Key
		hidden["BASE_URL"], hidden["API_KEY"] = s.baseURL, r.serving.Key
	}
	// An id that the task itself names is part of the question or the answer.
	stable := chosen.Prompt
	for _, own := range cfg.Tasks {
		if own.ID == chosen.ID {
			stable += fmt.Sprint(own.Expect)
		}
	}
	r.serving.Mask = mask.New(hidden).Keeping(stable)
	return r
}

func (r *run) isAgent() bool { return r.config.Agent != "" }

// startLimit is how long a server may take to list its tools.
func (r *run) startLimit() time.Duration {
	return max(30*time.Second, r.config.ToolTimeout)
}

// perform runs the trial. The subject's failure is in the record; an error ends the whole run.
func (r *run) perform(ctx context.Context) (gateway.Record, error) {
	command, err := r.setUp()
	if err != nil {
		return gateway.Record{}, err
	}
	drive := r.driveServer
	if r.isAgent() {
		drive = r.driveAgent
	}
	session := r.suite.gateway.Begin(ctx, r.serving)
	record, failure := drive(session, command)
	switch {
	case ctx.Err() != nil:
		return record, ctx.Err()
	case kindOf(record.Err, gateway.Fatal, gateway.Unserved):
		return record, fmt.Errorf("model %s: %w", r.serving.Model, record.Err)
	case record.Protocol == "": // the subject's own failure says more than that the time ran out
		record.Err = cmp.Or(failure, record.Err)
	default:
		record.Err = cmp.Or(record.Err, failure)
	}
	return record, nil
}

// setUp resets the folders and returns the command to start in them.
func (r *run) setUp() (proc.Command, error) {
	host := r.suite.setup.Host
	err := r.dirs.Reset(r.suite.pool.templates[r.task.Workspace])
	if err != nil {
		return proc.Command{}, err
	}
	r.url, err = r.launch.OpenPort(r.config.URL)
	if err != nil {
		return proc.Command{}, err
	}
	if err := r.dirs.WriteFiles(r.config.Files, host.Scope(r.launch)); err != nil {
		return proc.Command{}, fmt.Errorf("readtool.files: %w", err)
	}
	return host.Command(r.launch, cmp.Or(r.config.Agent, r.config.MCP))
}

// readsFile is true of names such as read, read_text_file and get_file_contents, and not of read_process_output.
func readsFile(tool string) bool {
	reads := toolname.Has(tool, "read", "readfile", "view", "cat") ||
		toolname.Has(tool, "file") && toolname.Has(tool, "open", "content", "contents")
	return reads && !toolname.Has(tool, "process", "terminal", "output", "search", "directory", "resource", "write")
}

// score turns what the gateway saw into a trial.
func (r *run) score(record gateway.Record) result.Trial {
	trial := result.Trial{
		FinalResponse: record.Final, Served: record.Served, Usage: record.Usage, Values: map[result.Metric]float64{},
	}
	if record.Protocol != "" { // else nothing was measured, and zeros would look like a saving
		trial.Transcript = &record.Transcript
		trial.Values, trial.Flags = measure(record), r.flags(record)
	}
	if record.Err != nil {
		trial.Error = r.serving.Mask.Hide(record.Err.Error())
		trial.ProviderFault = kindOf(record.Err, gateway.Outage, gateway.Forbidden)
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
	add := func(code result.FlagCode, message string) {
		flags = append(flags, result.Flag{Code: code, Message: message})
	}
	if record.Estimated {
		add(result.EstimatedTokens, "the provider sent no usage, so tokens were counted with cl100k_base")
	}
	for _, step := range record.Transcript.Steps {
		if step.Truncated {
			add(result.TruncatedResult, fmt.Sprintf("a result of %s was cut at 100 KB", step.Tool))
			break
		}
	}
	if r.task.AnswerIn(record.Transcript.System + "\n" + record.Transcript.Prompt) {
		add(result.AnswerInPrompt, "the answer was in the first request, so the task needed no tool")
	}
	return flags
}
