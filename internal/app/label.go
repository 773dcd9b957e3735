package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/benchbot/benchbot/bench"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/progress"
	"github.com/benchbot/benchbot/internal/archive"
	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/git"
)

var labelName = regexp.MustCompile(`^\w[\w.+@-]*$`)

// Label is one side, measured.
type Label struct {
	Dir   string
	Run   result.Run
	Pairs []result.Pair // each with its head trial alone
}

// RunLabel measures the working tree and saves it under results/<name>, skipping the reps already there.
func RunLabel(ctx context.Context, console Console, name string, cfg *config.Config, selection Selection) (Label, error) {
	if !labelName.MatchString(name) || name == reportsDir {
		return Label{}, usagef("label %q must be letters, digits and ._+@- and cannot be %q", name, reportsDir)
	}
	p, err := makePlan(cfg, selection, 0)
	if err != nil {
		return Label{}, err
	}
	repo, err := git.Open(ctx, console.Dir)
	if err != nil {
		return Label{}, usage(err)
	}
	sha, err := repo.Snapshot(ctx, filepath.Join(repo.Root, resultsDir, "SUMMARY.md"))
	if err != nil {
		return Label{}, err
	}
	folder := archive.Folder{Path: filepath.Join(repo.Root, resultsDir, name), Label: name}
	m := &measurement{
		host: console.Host, plan: p, run: newRun(p, selection), folder: folder, only: result.Head,
		staging: staging{repo, p.config, map[result.Side]string{result.Head: sha}, sha, folder.BuildLog},
	}
	m.run.Head = result.Revision{SHA: sha, Label: name}
	m.run.ConfigHash = measuredHash(cfg) // before the selection, since a later call may add models, tasks or reps
	if err := m.joinLabel(ctx); err != nil {
		return Label{}, usage(err)
	}
	err = m.carryOut(ctx, progress.New(console.Stderr))
	return Label{folder.Path, m.run, m.pairs}, err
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
	changed, err := m.staging.repo.ChangedFiles(ctx, earlier.Head.SHA, m.run.Head.SHA)
	if err == nil && len(changed) == 0 {
		if earlier.ConfigHash != m.run.ConfigHash {
			return fmt.Errorf("label %q holds trials made with another config; choose another label, or remove %s", m.folder.Label, m.folder.Path)
		}
		return nil
	}
	what := ""
	if len(changed) > 0 {
		what = fmt.Sprintf(" (%s has changed since)", changed[0])
	}
	return fmt.Errorf("label %q holds trials of another version, %.12s%s; choose another label, or remove %s", m.folder.Label, earlier.Head.SHA, what, m.folder.Path)
}

// resultsRoot is the repository's root, or the working directory outside one.
func resultsRoot(ctx context.Context, console Console) string {
	if repo, err := git.Open(ctx, console.Dir); err == nil {
		return repo.Root
	}
	return console.Dir
}

// CompareLabels judges two saved labels, each a name under results/ or a folder's path.
func CompareLabels(ctx context.Context, console Console, base, head, out string) (Outcome, error) {
	root := resultsRoot(ctx, console)
	run := result.Run{Format: result.Format, Started: time.Now().UTC().Truncate(time.Second),
		Command: "bot report --labels " + shellWord(base) + " " + shellWord(head)}
	var pairs []result.Pair
	samples := map[result.CellID]*result.Pair{}
	read := func(side result.Side, name string, revision *result.Revision) error {
		folder, err := findLabel(console, root, name)
		if err != nil {
			return err
		}
		*revision = result.Revision{Label: folder.Label}
		if saved, err := folder.ReadRun(); err == nil {
			revision.SHA = saved.Head.SHA
		}
		return folder.EachPair(func(saved result.Pair) error {
			pair := result.Pair{Cell: saved.Cell, Rep: saved.Rep, Phase: result.Screen}
			pair.SetTrial(side, saved.Head)
			pairs = append(pairs, pair)
			if samples[pair.Cell] == nil {
				samples[pair.Cell] = &result.Pair{Cell: pair.Cell, Rep: 1}
			}
			if sample := samples[pair.Cell]; sample.Trial(side) == nil && !pair.HasProviderFault() {
				sample.SetTrial(side, saved.Head)
			} else {
				pair.DropText()
			}
			return nil
		})
	}
	if err := errors.Join(read(result.Base, base, &run.Base), read(result.Head, head, &run.Head)); err != nil {
		return Outcome{}, usage(err)
	}

	report := bench.JudgeLabels(run, pairs)
	var shown []result.Pair
	for _, cell := range report.Cells {
		if sample := samples[cell.CellID]; cell.Suite == result.Readtool && cell.Pairs > 0 && len(shown) < maxSamples {
			sample.Difference = cell.Difference
			shown = append(shown, *sample)
		}
	}
	dir, err := console.Abs(out), error(nil)
	if out == "" {
		dir, err = newReportDir(root)
	} else if held, _ := (archive.Folder{Path: dir}).HasPairs(); held {
		err = usagef("%s holds the trials of a comparison; choose another --out", out)
	}
	if err != nil {
		return Outcome{}, err
	}
	return writeReportTo(dir, report, shown)
}

func findLabel(console Console, root, name string) (archive.Folder, error) {
	results := filepath.Join(root, resultsDir)
	for _, path := range []string{filepath.Join(results, name), console.Abs(name)} {
		folder := archive.Folder{Path: path, Label: filepath.Base(name)}
		if info, err := os.Stat(path); err != nil || !info.IsDir() || name == "" {
			continue
		}
		if isComparison(path) {
			return folder, fmt.Errorf("%s is a comparison, not a label; name its base or head folder", path)
		}
		if held, err := folder.HasPairs(); err != nil || held {
			return folder, err
		}
	}
	var saved []string
	entries, _ := os.ReadDir(results)
	for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() || e.Name() == reportsDir }) {
		saved = append(saved, entry.Name())
	}
	return archive.Folder{}, fmt.Errorf("label %q has no rep files under %s; the labels there are %v; save one with bot run --label", name, results, saved)
}

// isComparison reports whether the folder holds two sides.
func isComparison(dir string) bool {
	run, err := archive.Folder{Path: dir}.ReadRun()
	return err == nil && run.Head.Label == ""
}
