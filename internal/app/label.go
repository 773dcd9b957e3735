package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/build"
	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/app/progress"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/archive/runlog"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/subject"
	"github.com/benchbot/benchbot/internal/suite"
)

// Label is one side, measured.
type Label struct {
	Dir   string
	Run   result.Run
	Pairs []result.Pair // each with its head trial alone
}

// RunLabel measures the working tree and saves it under results/<name>, skipping the reps already there.
func RunLabel(ctx context.Context, console Console, name string, cfg *config.Config, selection suite.Selection) (Label, error) {
	folder, err := archive.LabelFolder(console.root(ctx), name)
	if err != nil {
		return Label{}, err
	}
	p, err := plan.Make(cfg, selection, 0)
	if err != nil {
		return Label{}, err
	}
	p.HideNames(console.Host.TrialSecrets(p.Config))
	request, err := workingTree(ctx, console, p.Config, runlog.Paths(filepath.Join(folder.Path, "..", "SUMMARY.md"))...)
	if err != nil {
		return Label{}, err
	}
	m := &measurement{host: console.Host, plan: p, run: p.Run, build: request, folder: folder, only: result.Head}
	m.run.Head = result.Revision{SHA: request.Commits[result.Head], Label: name}
	m.run.ConfigHash = plan.MeasuredHash(cfg) // before the selection, since a later call may add models, tasks or reps
	if m.run.Inputs, err = variableDigests(ctx, request.Repo, console.Host, cfg); err != nil {
		return Label{}, err
	}
	if err := m.joinLabel(ctx); err != nil {
		return Label{}, exit.Usage(err)
	}
	folder.AddSuites(&m.run)
	err = m.complete(ctx, progress.New(console.Stderr))
	return Label{folder.Path, m.run, m.pairs}, err
}

// workingTree asks for a snapshot of the working tree, less the paths in except, as head alone.
func workingTree(ctx context.Context, console Console, cfg *config.Config, except ...string) (build.Request, error) {
	repo, err := console.Git.Open(ctx, console.Dir)
	if err != nil {
		return build.Request{}, exit.Usage(err)
	}
	sha, err := repo.Snapshot(ctx, git.Scope{Except: except})
	return build.Request{Repo: repo, Config: cfg, Commits: map[result.Side]string{result.Head: sha}, ConfigRev: sha}, err
}

// BuildWorkingTree builds the working tree as head alone. cleanup is never nil.
func BuildWorkingTree(ctx context.Context, console Console, cfg *config.Config) (_ subject.Setup, cleanup func(), _ error) {
	request, err := workingTree(ctx, console, cfg)
	if err != nil {
		return subject.Setup{}, func() {}, err
	}
	reporter := progress.New(console.Stderr)
	defer reporter.End()
	return request.Run(ctx, console.Host, reporter)
}

// joinLabel keeps two versions of the subject, or two configs, from ending up under one label.
func (m *measurement) joinLabel(ctx context.Context) error {
	earlier, err := m.folder.ReadRun()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if held, err := m.folder.HasPairs(); err != nil || !held {
		return err
	}
	changed, err := m.build.Repo.ChangedFiles(ctx, earlier.Head.SHA, m.run.Head.SHA)
	var origin string
	switch {
	case len(changed) > 0:
		origin = fmt.Sprintf("of another version, %.12s (%s has changed since)", earlier.Head.SHA, changed[0])
	case err != nil:
		origin = fmt.Sprintf("of another version, %.12s", earlier.Head.SHA)
	case !config.HashedAlike(earlier.ConfigHash, m.run.ConfigHash):
		origin = "made by an earlier benchbot, whose record of the config this one cannot check (they can still be compared)"
	case earlier.ConfigHash != m.run.ConfigHash:
		origin = "made with another config"
	case archive.ChangedInput(earlier, m.run) != "":
		origin = "made with another environment (" + archive.ChangedInput(earlier, m.run) + ")"
	default:
		for _, flag := range earlier.Flags {
			if flag.Code == result.Uncontained { // the trials that are kept were made so
				m.flag(flag.Code, flag.Message)
			}
		}
		return nil
	}
	return fmt.Errorf("label %q holds trials %s; choose another label, or remove %s", m.folder.Label, origin, m.folder.Path)
}

// CompareLabels judges two saved labels, each a name under results/ or a folder's path.
func CompareLabels(ctx context.Context, console Console, base, head, out string, accept Acceptor) (Outcome, error) {
	root := console.root(ctx)
	labels := archive.Labels{Samples: map[result.CellID]*result.Pair{}, Run: result.Run{
		Format: result.Format, Started: time.Now().UTC().Truncate(time.Second),
		Command: "bot report --labels " + plan.ShellWord(base) + " " + plan.ShellWord(head),
	}}
	read := func(side result.Side, name string) error {
		folder, err := archive.FindLabel(root, name, console.Abs(name))
		if err != nil {
			return err
		}
		return labels.Read(side, folder)
	}
	if err := errors.Join(read(result.Base, base), read(result.Head, head)); err != nil {
		return Outcome{}, exit.Usage(err)
	}
	dir, err := console.ReportDir(out, root)
	if err != nil {
		return Outcome{}, err
	}
	if held, _ := (archive.Folder{Path: dir}).HasPairs(); held {
		return Outcome{}, exit.Usagef("%s holds the trials of a comparison; choose another --out", out)
	}
	// A report may go beside a label's trials.
	if err := (archive.Folder{Path: dir, Label: head}).CheckFree(); err != nil {
		return Outcome{}, err
	}

	if err := plan.CompareLabels(labels.Run, labels.Pairs); err != nil {
		return Outcome{}, exit.Usage(err)
	}
	report := bench.JudgeLabels(labels.Run, labels.Pairs)
	accept.mark(report)
	var shown []result.Pair
	for _, cell := range withTranscripts(report) {
		if cell.Pairs > 0 && len(shown) < maxSamples {
			sample := labels.Samples[cell.CellID]
			sample.Difference = cell.Difference
			shown = append(shown, *sample)
		}
	}
	return writeReport(dir, report, shown)
}
