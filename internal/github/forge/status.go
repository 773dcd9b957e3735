package forge

import (
	"context"

	"github.com/google/go-github/v93/github"
)

// The states of a commit status.
const (
	Pending = "pending"
	Success = "success"
	Failure = "failure"
	Error   = "error"
)

const maxDescription = 140

// Status is a commit status.
type Status struct {
	Context, State, Description, URL string
}

// SetStatus sets a status on a commit. It shortens the description as GitHub demands.
func (c *Client) SetStatus(ctx context.Context, sha string, status Status) error {
	request := github.RepoStatus{Context: &status.Context, State: &status.State, Description: new(fitDescription(status.Description))}
	if status.URL != "" {
		request.TargetURL = &status.URL
	}
	return call(ctx, "set the commit status", "statuses: write", func() (*github.Response, error) {
		_, response, err := c.api.Repositories.CreateStatus(ctx, c.owner, c.repo, sha, request)
		return response, err
	})
}

// fitDescription also replaces characters of four bytes, which a subject's text may hold and GitHub may refuse.
func fitDescription(text string) string {
	runes := []rune(text)
	for i, r := range runes {
		if r > 0xffff {
			runes[i] = '?'
		}
	}
	if len(runes) > maxDescription {
		runes = append(runes[:maxDescription-1], '…')
	}
	return string(runes)
}

// Statuses returns the last hundred statuses that were set on a commit, newest first.
func (c *Client) Statuses(ctx context.Context, sha string) ([]Status, error) {
	var statuses []Status
	err := call(ctx, "read the commit's statuses", "statuses: write", func() (*github.Response, error) {
		listed, response, err := c.api.Repositories.ListStatuses(ctx, c.owner, c.repo, sha, &github.ListOptions{PerPage: 100})
		for _, s := range listed {
			statuses = append(statuses, Status{Context: s.GetContext(), State: s.GetState(), Description: s.GetDescription(), URL: s.GetTargetURL()})
		}
		return response, err
	})
	return statuses, err
}
