package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/readtool"
	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/probe"
	"github.com/benchbot/benchbot/internal/phrase"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
)

// Both tasks read a small ordinary file. A tool may refuse one of them by design, but hardly both.
var smallTasks = []string{"empty_config", "past_eof"}

func taskCell(task, model string) result.CellID {
	return result.CellID{Suite: result.Readtool, Case: task, Variant: model}
}

func (e *examination) paidModels() []string {
	return slices.DeleteFunc(slices.Clone(readtoolconfig.Of(e.config).Models), func(model string) bool { return model == result.Probe })
}

func (e *examination) usesProbe() bool {
	return slices.Contains(readtoolconfig.Of(e.config).Models, result.Probe)
}

// checkKey reports whether the configured models could be called.
func (e *examination) checkKey(host subject.Host) bool {
	name := readtoolconfig.Of(e.config).Provider
	provider, err := e.config.ResolveProvider(name)
	switch {
	case len(e.paidModels()) == 0:
		e.pass("key", "none is needed for the probe")
	case err != nil:
		e.fail("key", err.Error(), "Correct readtool.provider.")
		return false
	case provider.KeyEnv == "":
		e.pass("key", name+" takes none")
	case strings.TrimSpace(host.Getenv(provider.KeyEnv)) == "":
		e.fail("key",
			fmt.Sprintf("%s is not set, and %s needs it for %s", provider.KeyEnv, name, strings.Join(e.paidModels(), ", ")),
			"Export it here and add it to the repository's secrets, or set models to [probe].")
		return false
	case e.options.CallModels:
		e.pass("key", provider.KeyEnv+" is set")
	default:
		e.pass("key", provider.KeyEnv+" is set; --call-models would try it")
	}
	return true
}

func (e *examination) checkReadtool(ctx context.Context, hasKey bool) {
	setup := e.setup
	if provider, err := e.config.ResolveProvider(readtoolconfig.Of(e.config).Provider); err == nil && !hasKey {
		// The suite starts nothing without a key. With none, no model is called, so this is never sent.
		setup.Host.Environ = append(slices.Clone(setup.Host.Environ), provider.KeyEnv+"=no-key-is-set")
	}
	opened, err := readtool.Definition.Start(setup)
	if err != nil {
		e.fail("readtool", err.Error(), "Correct the readtool section.")
		return
	}
	defer opened.Close()
	e.checkWorkspaces()
	if !e.checkStart(ctx, opened) {
		return
	}
	if e.usesProbe() {
		e.checkProbeReads(ctx, opened)
	}
	if hasKey && e.options.CallModels {
		for _, model := range e.paidModels() {
			e.checkModel(ctx, opened, model)
		}
	}
}

func (e *examination) checkWorkspaces() {
	for _, task := range readtoolconfig.Of(e.config).Tasks {
		if task.Workspace == "" {
			continue
		}
		folder, err := os.OpenInRoot(e.setup.ConfigRoot, task.Workspace+"/.")
		if err != nil {
			e.fail("task", fmt.Sprintf("%s: workspace %q is not a folder of the repository", task.ID, task.Workspace),
				"Create it, with at least one file that git does not ignore, or correct the path.")
			continue
		}
		_ = folder.Close()
	}
}

// checkStart starts the subject, lists its tools and maps them.
func (e *examination) checkStart(ctx context.Context, opened *suite.Running) bool {
	var cells []result.CellID
	for _, model := range readtoolconfig.Of(e.config).Models {
		for _, task := range smallTasks {
			cells = append(cells, taskCell(task, model))
		}
	}
	prepareErr := opened.Prepare(ctx, cells)
	tools := opened.Outlook().Tools
	if prepareErr != nil && tools == nil {
		e.fail("start", prepareErr.Error(), startRemedy("readtool", readtoolconfig.Of(e.config).Subject))
		e.shown.failedStart = true
		return false
	}
	e.showTools(tools)
	if !e.usesProbe() && prepareErr == nil {
		return true
	}
	set, err := (&probe.Probe{Overrides: e.config.Roles}).Roles(tools)
	if err = cmp.Or(prepareErr, err); err != nil {
		e.fail("probe", err.Error(), "The probe needs a tool that reads a file by its path. If there is one, name it, as in\n"+
			"  roles: {read: {tool: TOOL, path: ARGUMENT}}\n"+
			"If reading files is not this software's job, rename the readtool section to toolcheck.\n"+
			"If it reads them in some other way, list real models under readtool.models.")
		return false
	}
	e.showRoles(set)
	return true
}

// checkProbeReads catches a subject that starts but serves the wrong folder, which would tie every comparison.
func (e *examination) checkProbeReads(ctx context.Context, opened *suite.Running) {
	var firstErr error
	for _, task := range smallTasks {
		trial, err := runOnce(ctx, opened, taskCell(task, result.Probe))
		var read result.Step
		if err == nil {
			read, err = firstCall(trial)
		}
		if err == nil {
			e.pass("read", read.Tool+" "+read.Arguments)
			return
		}
		firstErr = cmp.Or(firstErr, err)
	}
	e.fail("read", firstErr.Error(),
		`It must serve the files in "$WORKSPACE". Pass that in the argument or variable that names its root folder.`)
}

func firstCall(trial result.Trial) (result.Step, error) {
	if trial.Error != "" {
		return result.Step{}, errors.New(trial.Error)
	}
	for _, step := range trial.Transcript.Steps {
		switch {
		case step.Tool == "":
		case step.IsError || step.TimedOut:
			return step, fmt.Errorf("%s %s failed: %s", step.Tool, step.Arguments, phrase.Clip(step.Text, 300))
		default:
			return step, nil
		}
	}
	return result.Step{}, errors.New("no tool was called")
}

func (e *examination) checkModel(ctx context.Context, opened *suite.Running, model string) {
	trial, err := runOnce(ctx, opened, taskCell(smallTasks[0], model))
	if err == nil && trial.Error != "" {
		err = errors.New(trial.Error)
	}
	if err != nil {
		e.fail("model", model+": "+err.Error(), "Check the key, its credit, the model's name and the provider's base_url.")
		return
	}
	e.pass("model", fmt.Sprintf("%s answered, for %d tokens", model, trial.Usage.Tokens))
}
