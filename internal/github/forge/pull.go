package forge

import (
	"context"
	"errors"
	"strings"

	"github.com/google/go-github/v93/github"
)

// PullRequest is a pull request, from an event or from the API.
type PullRequest struct {
	Number int    `json:"number"`
	State  string `json:"state"`
	Author User   `json:"user"`
	Head   Branch `json:"head"`
	Base   Branch `json:"base"`
}

// Branch is one end of a pull request.
type Branch struct {
	Ref  string     `json:"ref"`
	SHA  string     `json:"sha"` // of the base, this may lag the branch
	Repo Repository `json:"repo"`
}

func pullRequestOf(pr *github.PullRequest) *PullRequest {
	branch := func(b *github.PullRequestBranch) Branch {
		return Branch{Ref: b.GetRef(), SHA: b.GetSHA(), Repo: Repository{FullName: b.GetRepo().GetFullName()}}
	}
	return &PullRequest{
		Number: pr.GetNumber(), State: pr.GetState(), Author: User{Login: pr.GetUser().GetLogin()},
		Head: branch(pr.GetHead()), Base: branch(pr.GetBase()),
	}
}

// PullRequest returns a pull request as it is now.
func (c *Client) PullRequest(ctx context.Context, number int) (*PullRequest, error) {
	pr, err := call(ctx, "read the pull request", "pull-requests: read", func() (*github.PullRequest, *response, error) {
		return c.api.PullRequests.Get(ctx, c.owner, c.repo, number)
	})
	return pullRequestOf(pr), err
}

// PullRequestOf returns the open pull request that started a run, or nil. The event lists none for a fork.
func (c *Client) PullRequestOf(ctx context.Context, run WorkflowRun) (*PullRequest, error) {
	owner, _, _ := strings.Cut(run.HeadRepository.FullName, "/")
	options := &github.PullRequestListOptions{State: "open", Head: owner + ":" + run.HeadBranch}
	options.PerPage = 100
	listed, err := call(ctx, "list pull requests", "pull-requests: read", func() ([]*github.PullRequest, *response, error) {
		return c.api.PullRequests.List(ctx, c.owner, c.repo, options)
	})
	for _, candidate := range listed {
		pr := pullRequestOf(candidate)
		if pr.Head.Ref == run.HeadBranch && pr.Head.Repo.FullName == run.HeadRepository.FullName {
			return pr, nil
		}
	}
	return nil, err
}

// CanWrite reports whether someone may push to the repository. An author's association does not tell.
func (c *Client) CanWrite(ctx context.Context, login string) (bool, error) {
	request := func() (*github.RepositoryPermissionLevel, *response, error) {
		return c.api.Repositories.GetPermissionLevel(ctx, c.owner, c.repo, login)
	}
	level, err := call(ctx, "read the commenter's permission", "contents: write", request)
	if errors.Is(err, errNotFound) {
		return false, nil
	}
	return err == nil && (level.GetPermission() == "admin" || level.GetPermission() == "write"), err
}
