package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/progress"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/git"
)

// WorkingTree stands for a snapshot of the working tree where a commit is expected. No ref has this name.
const WorkingTree = "working tree"

// Comparison says what to compare.
type Comparison struct {
	Base        string // default: the default branch
	Head        string // default: WorkingTree
	NoMergeBase bool
	Config      *config.Config
	ConfigRev   string // the commit that supplied the config; default: head
	ConfigFile  string // for the command that reproduces the run, when it is not the default
	Selection   Selection
	Seed        uint64
	Shard       result.Shard
	Out         string // default: a new folder under results/reports
	// Summary is the log that the caller appends to, which is no part of a snapshot.
	Summary string
	Flags   []result.Flag
	// Command replaces the one that would reproduce the run.
	Command string
}

// Compare builds and measures both sides, and writes the report. A run that cannot measure, or is
// cancelled, still gives a report. An error means that there is none.
func Compare(ctx context.Context, console Console, c Comparison) (Outcome, error) {
	m, err := c.prepare(ctx, console)
	if err != nil {
		return Outcome{}, err
	}
	if m.folder.Path = console.Abs(c.Out); c.Out == "" {
		if m.folder.Path, err = newReportDir(m.staging.repo.Root); err != nil {
			return Outcome{}, err
		}
	}
	m.staging.buildLog = m.folder.BuildLog
	if err := takeOver(m.folder, &m.run); err != nil {
		return Outcome{}, err
	}
	if err := m.carryOut(ctx, progress.New(console.Stderr)); err != nil {
		return Outcome{}, err
	}
	return writeReport(m.folder, bench.Judge(m.run, m.pairs))
}

// DryRun returns the run that Compare would carry out. It builds nothing.
func DryRun(ctx context.Context, console Console, c Comparison) (result.Run, error) {
	m, err := c.prepare(ctx, console)
	if err != nil {
		return result.Run{}, err
	}
	return m.run, nil
}

func (c Comparison) prepare(ctx context.Context, console Console) (*measurement, error) {
	if err := (result.Run{Format: result.Format, Shard: c.Shard}).Check(); err != nil {
		return nil, usage(err)
	}
	p, err := makePlan(c.Config, c.Selection, c.Shard.Count)
	if err != nil {
		return nil, err
	}
	repo, err := git.Open(ctx, console.Dir)
	if err != nil {
		return nil, usage(err)
	}
	resolve := func(ref string) (string, error) {
		if ref == WorkingTree {
			return repo.Snapshot(ctx, append(archive.Folder{Path: console.Abs(c.Out)}.OwnPaths(), console.Abs(c.Summary))...)
		}
		sha, err := repo.Resolve(ctx, ref)
		return sha, usage(err)
	}

	run := newRun(p, c.Selection)
	run.Seed, run.Shard, run.Flags = c.Seed, c.Shard, append(run.Flags, c.Flags...)
	run.Head.Ref = cmp.Or(c.Head, WorkingTree)
	if run.Head.SHA, err = resolve(run.Head.Ref); err != nil {
		return nil, err
	}
	if run.Base, err = c.findBase(ctx, repo, run.Head.SHA); err != nil {
		return nil, usage(err)
	}
	if run.Base.SHA == run.Head.SHA {
		run.Flags = append(run.Flags, result.Flag{Code: result.SameCommit, Message: "base and head are the same commit, so only the config or chance can differ"})
	}
	run.Command = cmp.Or(c.Command, c.command(run))

	configRev := run.Head.SHA
	if c.ConfigRev != "" && c.ConfigRev != run.Head.Ref {
		if configRev, err = resolve(c.ConfigRev); err != nil {
			return nil, err
		}
	}
	commits := map[result.Side]string{result.Base: run.Base.SHA, result.Head: run.Head.SHA}
	return &measurement{host: console.Host, plan: p, run: run, staging: staging{repo: repo, config: p.config, commits: commits, configRev: configRev}}, nil
}

// measuredHash leaves out the budget, which says when to stop and not what is measured, so a run may resume under another.
func measuredHash(cfg *config.Config) string {
	measured := cfg.Clone()
	measured.Budget = config.Budget{}
	return measured.Hash()
}

func newRun(p plan, selection Selection) result.Run {
	return result.Run{
		Format: result.Format, ConfigHash: measuredHash(p.config), Cells: p.cells, Filter: strings.Join(selection.flags(), " "),
		Started: time.Now().UTC().Truncate(time.Second), Flags: append([]result.Flag{}, p.flags...),
	}
}

func (c Comparison) findBase(ctx context.Context, repo *git.Repo, head string) (base result.Revision, err error) {
	if _, err := repo.Resolve(ctx, "HEAD"); err != nil && c.Base == "" {
		return base, err
	}
	if base.Ref = c.Base; c.Base == "" {
		if base.Ref, err = repo.DefaultBranch(ctx); err != nil {
			return base, err
		}
	}
	if base.SHA, err = repo.Resolve(ctx, base.Ref); err != nil || c.NoMergeBase {
		return base, err
	}
	base.SHA, err = repo.MergeBase(ctx, base.SHA, head)
	return base, err
}

func (c Comparison) command(run result.Run) string {
	words := []string{"bot compare --base", fmt.Sprintf("%.12s", run.Base.SHA), "--head", fmt.Sprintf("%.12s", run.Head.SHA)}
	if c.NoMergeBase {
		words = append(words, "--no-merge-base")
	}
	if c.ConfigFile != "" {
		words = append(words, "--config", shellWord(c.ConfigFile))
	}
	selection := c.Selection
	if result.HasFlag(run.Flags, result.ModelsSkipped) {
		selection.Models = []string{result.Probe}
	}
	words = append(words, selection.flags()...)
	if c.Seed != 0 {
		words = append(words, "--seed", fmt.Sprint(c.Seed))
	}
	return strings.Join(words, " ")
}

// takeOver lets run go on from the trials in the folder, and refuses a folder that holds those of another run.
func takeOver(folder archive.Folder, run *result.Run) error {
	held, err := folder.HasPairs()
	if err != nil || !held {
		return usage(err)
	}
	earlier, err := folder.ReadRun()
	if errors.Is(err, fs.ErrNotExist) {
		return usagef("%s holds trials but no run.json; choose another --out", folder.Path)
	} else if err != nil {
		return usage(err)
	}
	difference := howRunsDiffer(earlier, *run)
	if difference == "" && earlier.Shard != run.Shard {
		difference = "it is another shard"
	}
	if difference != "" {
		return usagef("%s holds the trials of another run: %s; choose another --out, or remove it", folder.Path, difference)
	}
	run.Started, run.Seconds, run.Seed = earlier.Started, earlier.Seconds, earlier.Seed
	if i := slices.IndexFunc(earlier.Flags, func(f result.Flag) bool { return f.Code == result.EventsSkipped }); i >= 0 {
		run.Cells, run.Flags = earlier.Cells, append(run.Flags, earlier.Flags[i])
	}
	return nil
}

// howRunsDiffer says why the trials of a cannot be judged together with those of b, or nothing when they can.
func howRunsDiffer(a, b result.Run) string {
	switch {
	case a.Base.SHA != b.Base.SHA:
		return fmt.Sprintf("its base commit is %.12s, not %.12s", a.Base.SHA, b.Base.SHA)
	case a.Head.SHA != b.Head.SHA:
		return fmt.Sprintf("its head commit is %.12s, not %.12s", a.Head.SHA, b.Head.SHA)
	case a.Filter != b.Filter:
		return fmt.Sprintf("its options are %q, not %q", a.Filter, b.Filter)
	case a.ConfigHash != b.ConfigHash:
		return "its config differs"
	default:
		return ""
	}
}
