// Package suite says what a built-in suite provides. Package plan has the list of them.
package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Definition is a suite before it has a subject.
type Definition struct {
	// Description is its result.SuiteSpec, as JSON. The name there is also its key in the config.
	Description []byte
	// Plan applies the selection to the suite's own section of cfg, and says what that would measure.
	Plan func(cfg *config.Config, selection Selection) (Plan, error)
	// Open starts nothing.
	Open func(subject.Setup) (Instance, error)
	// CompareLabels is for a suite with checks that need both sides. It decides them in the trials of one
	// case, from what those have stored, when the sides were measured apart. A side that had no handler for
	// the case comes as blank trials with the flag result.EventsSkipped.
	CompareLabels func(run result.Run, cell result.CellID, base, head []*result.Trial) error
}

// Spec returns the suite's description, with the cases and checks that a plan adds.
func (d Definition) Spec(plan Plan) result.SuiteSpec {
	spec := result.SuiteSpec{Cases: map[string]string{}, Checks: map[string]string{}}
	if err := json.Unmarshal(d.Description, &spec); err != nil {
		panic(err) // the text is fixed at build time
	}
	maps.Copy(spec.Cases, plan.OwnCases)
	maps.Copy(spec.Checks, plan.OwnChecks)
	if len(spec.Checks) == 0 {
		spec.Checks = nil // as it reads back from run.json
	}
	return spec
}

// Name returns the suite's name.
func (d Definition) Name() string { return d.Spec(Plan{}).Name }

// Instance is a suite that is open on two built sides, or on one.
type Instance interface {
	Prepare(ctx context.Context, cells []result.CellID) error
	bench.Suite
	Close() error
}

// Resting is an Instance that keeps processes from one pair to the next.
type Resting interface {
	// Rest stops them. The next pair starts them again.
	Rest()
}

// Paced is an Instance that can tell, once it is prepared, how long it will take.
type Paced interface {
	// PairTime is a rough time for one pair in which nothing differs or hangs. A model's own time is not in it.
	PairTime(cell result.CellID) time.Duration
	// Shortcut says how a user can make the suite shorter, as in "use fewer hook.scales".
	Shortcut() string
}

// Plan is one suite's part of a run.
type Plan struct {
	Cells []result.PlannedCell
	// Optional cells run only when a selection names their case.
	Optional map[result.CellID]bool
	// OwnCases and OwnChecks have a sentence for each that is the user's own, or is generated.
	OwnCases, OwnChecks map[string]string
	Flags               []result.Flag
	// Provider and Parallel are for a suite that calls models.
	Provider string
	Parallel int
}

// Selection narrows or alters what the config would measure. The zero value is a full run.
type Selection struct {
	Suites   []string
	Tasks    []string // cases of any suite, by name or glob
	Models   []string
	Provider string
	Reps     int
	Scales   []int
	Grid     []string // each like "TOKENIZER=dict,chars"
	NoShare  bool
	// SkipModels runs the probe in place of the models, for a run that has no keys. It is no filter.
	SkipModels bool
}

// DropUnhandled takes the cases that neither side handles out of the run, if the instance names any.
func DropUnhandled(run *result.Run, name string, instance Instance) {
	partial, ok := instance.(interface{ Unhandled() []string })
	if !ok {
		return
	}
	if run.Base == (result.Revision{}) { // a label, which may be compared with one that handles them
		if run.Unhandled == nil {
			run.Unhandled = map[string][]string{}
		}
		run.Unhandled[name] = partial.Unhandled()
	}
	planned := map[string]bool{}
	for _, cell := range run.Cells {
		if cell.Suite == name {
			planned[cell.Case] = true
		}
	}
	cases := slices.DeleteFunc(partial.Unhandled(), func(id string) bool { return !planned[id] })
	if len(cases) == 0 {
		return
	}
	flag := result.Flag{Code: result.EventsSkipped, Message: "no handler is registered for " + byGroup(cases)}
	run.Cells = slices.DeleteFunc(slices.Clone(run.Cells), func(cell result.PlannedCell) bool {
		return cell.Suite == name && slices.Contains(cases, cell.Case)
	})
	if !slices.Contains(run.Flags, flag) {
		run.Flags = append(run.Flags, flag)
	}
}

// AddFlags gives the run the flags that a prepared instance has raised, if it raises any.
func AddFlags(run *result.Run, instance Instance) {
	flagger, ok := instance.(interface{ Flags() []result.Flag })
	if !ok {
		return
	}
	for _, flag := range flagger.Flags() {
		if !result.HasFlag(run.Flags, flag.Code) {
			run.Flags = append(run.Flags, flag)
		}
	}
}

// byGroup lists cases, and gives only a count where many share the name before the slash.
func byGroup(cases []string) string {
	const mostNamed = 5
	var names []string
	groupOf := func(name string) string { return name[:strings.Index(name, "/")+1] }
	for _, members := range lists.GroupBy(cases, groupOf) {
		if group := groupOf(members[0]); group != "" && len(members) > mostNamed {
			members = []string{fmt.Sprintf("%d cases under %s", len(members), group)}
		}
		names = append(names, members...)
	}
	return strings.Join(names, ", ")
}

// OpenFolders opens and prepares a suite on two folders that are already built, and plans its usual cells.
func (d Definition) OpenFolders(ctx context.Context, text []byte, base, head string) (Instance, result.Run, error) {
	cfg, err := config.Parse("config", text)
	if err != nil {
		return nil, result.Run{}, err
	}
	if !cfg.HasSuite(d.Name()) {
		return nil, result.Run{}, fmt.Errorf("the config has no %s suite", d.Name())
	}
	plan, err := d.Plan(cfg, Selection{})
	if err != nil {
		return nil, result.Run{}, err
	}
	run := result.Run{
		Format: result.Format, Suites: result.Suites{d.Spec(plan)}, Started: time.Now().UTC(),
		Base: result.Revision{Label: base}, Head: result.Revision{Label: head}, Flags: plan.Flags,
	}
	var ids []result.CellID
	for _, cell := range plan.Cells {
		if !plan.Optional[cell.CellID] {
			run.Cells, ids = append(run.Cells, cell), append(ids, cell.CellID)
		}
	}
	setup, err := setUp(cfg, map[result.Side]string{result.Base: base, result.Head: head})
	if err != nil {
		return nil, result.Run{}, err
	}
	instance, err := d.Open(setup)
	if err != nil {
		return nil, result.Run{}, errors.Join(err, workspace.Remove(setup.Scratch))
	}
	if err := instance.Prepare(ctx, ids); err != nil {
		return nil, result.Run{}, errors.Join(err, instance.Close())
	}
	DropUnhandled(&run, d.Name(), instance)
	AddFlags(&run, instance)
	return instance, run, nil
}

func setUp(cfg *config.Config, folders map[result.Side]string) (subject.Setup, error) {
	// This program is not the bot, so $BOT is whichever is on PATH.
	setup := subject.Setup{Host: subject.Host{Bot: "bot", Environ: os.Environ()}, Sides: map[result.Side]subject.Checkout{}}
	setup.Logf = func(string, ...any) {}
	for side, folder := range folders {
		if _, err := os.ReadDir(folder); err != nil {
			return setup, fmt.Errorf("%s: %w", side, err)
		}
		dir, err := filepath.Abs(folder)
		if err != nil {
			return setup, err
		}
		setup.Sides[side] = subject.Checkout{Dir: dir, Config: cfg.ForSide(side)}
	}
	var err error
	setup.ConfigRoot = setup.Sides[result.Head].Dir
	setup.Scratch, err = workspace.NewTemp()
	return setup, err
}
