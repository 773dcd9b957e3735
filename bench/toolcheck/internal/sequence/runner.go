package sequence

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/surface"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/volatile"
	"github.com/benchbot/benchbot/internal/suite"
)

// Prefix and a script's id name its case.
const Prefix = "script/"

// Cases lists the cases of the section's scripts.
func Cases(section *toolcheckconfig.Section) (cases []files.Case) {
	for _, written := range section.Scripts {
		sentence := "Calling " + strings.Join(script(written).tools(), ", then ")
		cases = append(cases, files.Case{ID: Prefix + written.ID, Sentence: sentence})
	}
	return cases
}

// CalledTools names the tools of the scripts that the section does not skip.
func CalledTools(section *toolcheckconfig.Section) (tools []string) {
	for _, written := range section.Scripts {
		if !section.Skips(Prefix + written.ID) {
			tools = append(tools, script(written).tools()...)
		}
	}
	return tools
}

// Runner makes trials of the config's scripts.
type Runner struct {
	scripts  map[string]script // by case
	root     string            // of the checkout that has their workspaces
	patterns *volatile.Filter
	secrets  secrets.Set
	surface  *surface.Runner
	// learnt lasts from one repetition to the next, since a value that has few forms may take many runs to vary.
	learnt map[caseOnSide]*lessons
}

type caseOnSide struct {
	id   string
	side result.Side
}

// NewRunner returns a runner for the config's scripts.
func NewRunner(cfg *config.Config, setup subject.Setup, surveys *surface.Runner) (*Runner, error) {
	patterns, err := volatile.New(cfg.Volatile)
	if err != nil {
		return nil, err
	}
	r := &Runner{
		scripts: map[string]script{}, root: setup.ConfigRoot, patterns: patterns, secrets: setup.Host.TrialSecrets(cfg),
		surface: surveys, learnt: map[caseOnSide]*lessons{},
	}
	for _, written := range toolcheckconfig.Of(cfg).Scripts {
		r.scripts[Prefix+written.ID] = script(written)
	}
	return r, nil
}

// Validate refuses any of the cases that is a script whose workspace cannot be had.
func (r *Runner) Validate(ids []string) error {
	for _, id := range ids {
		if _, err := r.placeOf(id); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) placeOf(id string) (live.Place, error) {
	s := r.scripts[id]
	place := live.Place{Contained: s.Contained, Furnished: s.Contained, AsBase: Upgrades(s.Calls)}
	if s.Workspace == "" {
		return place, nil
	}
	template, err := subject.Template(r.root, s.Workspace)
	if err != nil {
		return live.Place{}, fmt.Errorf("script %s: %w", strings.TrimPrefix(id, Prefix), err)
	}
	place.Template = template
	return place, nil
}

// Run runs a script on the sides.
func (r *Runner) Run(ctx context.Context, id string, sides []*live.Side) ([]result.Trial, error) {
	if _, known := r.scripts[id]; !known {
		return nil, fmt.Errorf("there is no case %q", id)
	}
	if err := r.whyNotRun(id); err != nil {
		return live.NotRun(sides, err.Error()), nil
	}
	trials, err := live.OnEach(ctx, sides, live.UnlessKept(id, r.Case(id)))
	if err != nil {
		return nil, err
	}
	var runs []run
	for i := range trials {
		runs = append(runs, runOf(&trials[i]))
	}
	if !slices.ContainsFunc(runs, run.anyEndedAsExpected) {
		live.FlagAll(trials, result.Unseen, "no call of the script "+strings.TrimPrefix(id, Prefix)+" worked on either side")
	}
	if err := r.learnIfTheyDiffer(ctx, id, sides, runs); err != nil {
		return nil, err
	}
	for i, side := range sides {
		runs[i].Lessons = r.learnt[caseOnSide{id, side.Name}]
		if trials[i].Error == "" {
			trials[i].Stored = plainjson.Text(runs[i].record)
		}
	}
	return trials, nil
}

// whyNotRun refuses a script that asks for containment, where there is none.
func (r *Runner) whyNotRun(id string) error {
	if !r.scripts[id].Contained {
		return nil
	}
	if err := contain.Check(); err != nil {
		return fmt.Errorf("the script %s is to be contained, and was not run: %w", strings.TrimPrefix(id, Prefix), err)
	}
	return nil
}

// learnIfTheyDiffer runs each side again if their results differ, which shows whether that is only a time or an id.
func (r *Runner) learnIfTheyDiffer(ctx context.Context, id string, sides []*live.Side, runs []run) error {
	known := newVarying(r.patterns)
	for _, side := range sides {
		known.add(r.learnt[caseOnSide{id, side.Name}])
	}
	if len(runs) < 2 || !known.anyDiffers(runs[0], runs[1]) {
		return nil
	}
	again, err := live.OnEach(ctx, sides, r.Case(id))
	if err != nil {
		return err
	}
	for i, side := range sides {
		key, own := caseOnSide{id, side.Name}, newVarying(r.patterns)
		own.add(r.learnt[key])
		own.learn(runs[i], runOf(&again[i]))
		r.learnt[key] = own.lessons()
	}
	return nil
}

// Case returns what runs a script on one side, on a process of its own.
func (r *Runner) Case(id string) live.Run {
	return func(ctx context.Context, side *live.Side) (result.Trial, error) { return r.runOn(ctx, id, side) }
}

func (r *Runner) runOn(ctx context.Context, id string, side *live.Side) (result.Trial, error) {
	place, err := r.placeOf(id)
	if err != nil {
		return result.Trial{}, err
	}
	began := time.Now()
	session, err := side.OpenAlone(ctx, place)
	if err != nil {
		return result.Trial{}, err
	}
	side.Patience.BeginCase(id)
	s := r.scripts[id]
	outcome, err := s.run(ctx, target{Stage: session, Workspace: session.Vars["WORKSPACE"], Mask: session.Mask, Secrets: side.Secrets})
	session.Stop() // a survey may follow, in the same folders
	if err != nil {
		return result.Trial{}, err
	}
	objections, err := r.surface.Objections(ctx, side, session)
	if err != nil {
		return result.Trial{}, err
	}

	results := lists.Keys(outcome.Steps, func(step result.Step) string { return step.Text })
	paths := session.Mask.KeepingTimesIn(strings.Join(results, " "))
	stored := record{
		Worked:  len(outcome.Working) > 0,
		Lacking: s.lackingTools(session.Tools, outcome.Working), Digests: s.digests(outcome.Steps, paths, r.patterns),
	}
	trial := live.TrialOf(append(outcome.Checks, objections...), outcome.Steps, paths, s.storedSize)
	// A lesson names the words around what varies, so it must be learnt from the text that is stored.
	r.secrets.HideInTrial(&trial)
	trial.Ran, trial.Stored = result.Span(volatile.SpanSince(began)), plainjson.Text(stored)
	if err := requireTools(id, run{record: stored}); err != nil { // Decide knows whether the other side has the tool
		trial.Flags = append(trial.Flags, result.Flag{Code: result.Unseen, Message: err.Error(), Cause: lacksTool})
	}
	return trial, nil
}

// storedSize is how much of a step's result is stored.
func (s script) storedSize(step int) int {
	if s.Calls[step].Expect.Same {
		return live.LongText
	}
	return 2 * live.ShortText
}

// digests sums up each result that must be base's and will be cut, less its paths, ids and the config's patterns.
func (s script) digests(steps []result.Step, paths volatile.Mask, patterns *volatile.Filter) map[int]string {
	digests := map[int]string{}
	for i, step := range steps {
		if s.Calls[i].Expect.Same && len(step.Text) > live.LongText {
			text := patterns.Hide(paths.Scan().Hide(step.Text))
			digests[i] = fmt.Sprintf("digest sha256_%x", sha256.Sum256([]byte(text))) // one word, and never a number
		}
	}
	return digests
}

// lackingTools gives advice for each tool that is not listed. One that answered is spared, since a server
// may keep an old name, or list a tool only once another has turned it on.
func (s script) lackingTools(listed []result.Tool, answered []string) map[string]string {
	names := lists.Keys(listed, func(tool result.Tool) string { return tool.Name })
	lacking := map[string]string{}
	for _, tool := range s.tools() {
		if !slices.Contains(names, tool) && !slices.Contains(answered, tool) {
			lacking[tool] = suite.AdviseName(tool, names)
		}
	}
	return lacking
}
