package workflow

import (
	"context"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/github/forge"
)

// The names of commit statuses. Only the first is fit to be a required check.
const (
	standardCheck = "benchbot"
	manualCheck   = "benchbot/manual"
	sweepCheck    = "benchbot/sweep"
)

// statusPrefix says in a status who measured. It is also how a later run knows a maintainer's result.
var statusPrefix = map[source]string{fromCommand: "/bench: ", fromForkRun: "self-reported: "}

// configName is what tells a config from the others of a repository: its path, or nothing for the default one.
func configName(path string) string {
	if slices.Contains(config.Spellings(config.DefaultPath), path) {
		return ""
	}
	return path
}

// statusName gives each config a status of its own, such as "benchbot (.github/hooks.yml)".
func (p *jobPlan) statusName() string {
	if p.Config == "" {
		return p.Check
	}
	return p.Check + " (" + p.Config + ")"
}

func (j *job) setStatus(ctx context.Context, p *jobPlan, state, description string) error {
	if !p.Skipped {
		description = statusPrefix[p.Source] + description
	}
	status := forge.Status{Context: p.statusName(), State: state, Description: description, URL: j.runner.RunURL(p.RunID)}
	if err := j.github.SetStatus(ctx, p.Head, status); err != nil || p.Config == "" {
		return err
	}
	return j.settlePlainStatus(ctx, p, status)
}

// settlePlainStatus keeps the status with the plain name right after another config has set its own,
// since that is the name which a repository with one config requires, wherever the config is.
func (j *job) settlePlainStatus(ctx context.Context, p *jobPlan, own forge.Status) error {
	// Another workflow may write between our reading and our writing, so each write is checked.
	const mostWrites = 3
	for range mostWrites {
		statuses, err := j.github.Statuses(ctx, p.Head)
		if err != nil {
			j.log.Printf("Going by this config alone: %v", err)
			return j.github.SetStatus(ctx, p.Head, plainStatus(p.Check, []forge.Status{own}))
		}
		if !slices.ContainsFunc(statuses, func(s forge.Status) bool { return s.Context == own.Context }) {
			statuses = append(statuses, own)
		}
		want := plainStatus(p.Check, statuses)
		at := slices.IndexFunc(statuses, func(s forge.Status) bool { return s.Context == p.Check })
		if at >= 0 && statuses[at].State == want.State && statuses[at].Description == forge.FitDescription(want.Description) {
			return nil
		}
		if err := j.github.SetStatus(ctx, p.Head, want); err != nil {
			return err
		}
	}
	return nil
}

// plainStatus picks from a commit's statuses, newest first, what the plain name should
// show: the default config's own status, or if no workflow runs that, the worst of the others.
func plainStatus(check string, statuses []forge.Status) forge.Status {
	severity := []string{forge.Success, forge.Pending, forge.Error, forge.Failure}
	var worst forge.Status
	seen := map[string]bool{}
	for _, status := range statuses {
		if status.Context == check && !isCopy(status) {
			return status
		}
		name, isOther := strings.CutPrefix(status.Context, check+" (")
		if isOther && !seen[name] && slices.Index(severity, status.State) > slices.Index(severity, worst.State) {
			worst = status
			worst.Context, worst.Description = check, "("+name+" "+status.Description
		}
		seen[name] = true
	}
	return worst
}

// isCopy reports whether a status with the plain name repeats that of another config.
func isCopy(status forge.Status) bool { return strings.HasPrefix(status.Description, "(") }
