package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// OpenFolders opens and prepares a suite on two folders that are already built, and plans its usual cells.
func (d Definition) OpenFolders(ctx context.Context, text []byte, base, head string) (bench.SuiteCloser, result.Run, error) {
	cfg, err := d.Config.Parse("config", text)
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
	instance, err := d.Start(setup)
	if err != nil {
		return nil, result.Run{}, errors.Join(err, workspace.Remove(setup.Scratch))
	}
	if err := instance.Prepare(ctx, ids); err != nil {
		return nil, result.Run{}, errors.Join(err, instance.Close())
	}
	outlook := instance.Outlook()
	outlook.ApplyTo(&run, d.Name())
	run.Cells = Expand(run.Cells, d.Name(), "", outlook.Found, 0)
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
