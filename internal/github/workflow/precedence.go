package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/benchbot/benchbot/internal/github/forge"
	"github.com/benchbot/benchbot/summary"
)

const stampStart, stampEnd = "<!-- benchbot-state ", " -->"

// stamp is the hidden last line of the comment. It says which run the comment shows.
type stamp struct {
	Head    string    `json:"head"`
	Source  source    `json:"source"`
	Check   string    `json:"check"`
	Started time.Time `json:"started"`
	Skipped bool      `json:"skipped,omitempty"`
	// Config is nil in the comments of earlier releases, which kept one for all configs.
	Config *string `json:"config"`
	Target string  `json:"target,omitempty"`
}

func stampOf(p *jobPlan) stamp {
	return stamp{
		Head: p.Head, Source: p.Source, Check: p.statusName(), Started: p.Started, Skipped: p.Skipped,
		Config: &p.Config, Target: p.Target,
	}
}

func (s stamp) line() string { return stampStart + encode(s) + stampEnd }

// stampIn reads only the last line, since a code block above it may quote a subject. Without one it gives the zero stamp.
func stampIn(comment string) (s stamp) {
	comment = strings.TrimSpace(comment)
	if text, ok := strings.CutPrefix(comment[strings.LastIndex(comment, "\n")+1:], stampStart); ok {
		_ = json.Unmarshal([]byte(strings.TrimSuffix(text, stampEnd)), &s)
	}
	return s
}

// resultComment returns our comment for the plan's config, or the zero Comment.
func (j *job) resultComment(ctx context.Context, p *jobPlan) (forge.Comment, error) {
	comments, err := j.github.OwnComments(ctx, p.PR, summary.Marker)
	var unclaimed forge.Comment
	for _, comment := range comments {
		config := stampIn(comment.Body).Config
		if config == nil {
			unclaimed = cmp.Or(unclaimed, comment)
		} else if *config == p.Config {
			return comment, nil
		}
	}
	return unclaimed, err
}

// retargets reports whether the pull request got another target branch after the other run. That run's verdict is then void.
func (s stamp) retargets(other stamp) bool {
	return other.Target != "" && s.Target != other.Target && s.Started.After(other.Started)
}

// weak results say less of a commit than a maintainer's /bench does.
func (s stamp) weak() bool { return s.Source == fromForkRun || s.Skipped }

// yieldsTo reports whether other is the better result for the same commit.
func (s stamp) yieldsTo(other stamp) bool {
	switch {
	case s.Head != other.Head || s.retargets(other):
		return false
	case other.retargets(s):
		return other.Check == s.Check
	case s.weak() && other.Source == fromCommand, s.Source == fromForkRun && other.Source == fromPush:
		return true
	case other.weak() && s.Source == fromCommand:
		return false
	}
	return other.Check == s.Check && other.Started.After(s.Started)
}

// yieldsToStatus is for weak results. A fork can also propose a commit that one of our branches has, and had measured.
func (s stamp) yieldsToStatus(status forge.Status, shown stamp) bool {
	if status.Context != s.Check || isCopy(status) || status.Description == skipReason ||
		strings.HasPrefix(status.Description, statusPrefix[fromForkRun]) {
		return false
	}
	if strings.HasPrefix(status.Description, statusPrefix[fromCommand]) {
		return !s.retargets(shown)
	}
	return s.Source == fromForkRun
}

func (j *job) ownsStatus(ctx context.Context, p *jobPlan, shown stamp) bool {
	ours := stampOf(p)
	yields := shown.Check == ours.Check && ours.yieldsTo(shown)
	if !yields && ours.weak() {
		// The comment may have gone on to a filtered run or another commit. The statuses remember.
		statuses, err := j.github.Statuses(ctx, p.Head)
		if err != nil {
			j.log.Printf("Going by the comment alone: %v", err)
		}
		yields = slices.ContainsFunc(statuses, func(status forge.Status) bool { return ours.yieldsToStatus(status, shown) })
	}
	if yields {
		j.log.Printf("The status stays as it is: a later or more trusted run set it.")
	}
	return !yields
}

func (j *job) ownsComment(ctx context.Context, p *jobPlan, shown stamp) bool {
	outdated := shown.Head != p.Head && shown.Started.After(p.Started)
	if pr, err := j.github.PullRequest(ctx, p.PR); err == nil {
		outdated = pr.Head.SHA != p.Head
	} else {
		j.log.Printf("Going by the comment alone: %v", err)
	}
	if outdated || stampOf(p).yieldsTo(shown) {
		j.log.Printf("The comment stays as it is: the pull request has a newer commit or a better result.")
		return false
	}
	return true
}
