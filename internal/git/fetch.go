package git

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cenkalti/backoff/v5"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
)

// Fetched refs have a namespace of their own, so the checkout's branches and tags stay as they are.
const fetchedRefs = "refs/benchbot/"

// Remote is where a runner's checkout came from. It fills in what a shallow checkout lacks.
type Remote struct {
	URL string
	// Env authenticates git. It is never written to a config file.
	Env  []string
	repo *Repo
	// named is true when the repository has this as "origin". A fetch by that name keeps a partial clone's filter.
	named bool
}

// Origin returns the repository's origin, or server/repository if it has none. The token goes to server alone.
func (r *Repo) Origin(ctx context.Context, server, repository, token string) *Remote {
	url := r.originURL(ctx)
	return &Remote{URL: cmp.Or(url, server+"/"+repository), Env: Credentials(server, token), repo: r, named: url != ""}
}

// originURL is empty when there is no origin.
func (r *Repo) originURL(ctx context.Context) string {
	url, err := r.Git(ctx, nil, "remote", "get-url", "origin")
	if err == nil && !strings.Contains(url, ":") && !filepath.IsAbs(url) {
		return filepath.Join(r.Root, url)
	}
	return url
}

// Credentials returns the variables with which git sends the token to the server, and to no other host.
func Credentials(server, token string) []string {
	if server == "" || token == "" {
		return nil
	}
	header := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))
	_, host, _ := strings.Cut(server, "://")
	host, _, _ = strings.Cut(host, ":")
	settings := []struct{ key, value string }{
		// The empty value drops a header that the checkout kept. GitHub refuses a request with two.
		{key: "http." + server + "/.extraheader"},
		{key: "http." + server + "/.extraheader", value: header},
		// Submodules often have an SSH address, which a token is no use for.
		{key: "url." + server + "/.insteadOf", value: "git@" + host + ":"},
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	var env []string
	for _, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting.key),
			fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting.value))
		count++
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count))
}

// recentHistory is enough to hold the merge base of most pull requests.
const recentHistory = "--depth=64"

// Branch fetches a branch and returns the commit that it is at now. Any commits to be merged into it come
// along, with the recent history of both, so that MergeBase seldom needs a fetch of its own.
func (o *Remote) Branch(ctx context.Context, name string, toMerge ...string) (string, error) {
	local, depth := fetchedRefs+"heads/"+name, "--depth=1"
	if len(toMerge) > 0 {
		depth = recentHistory
	}
	if err := o.fetch(ctx, depth, append([]string{"+refs/heads/" + name + ":" + local}, toMerge...)...); err != nil {
		return "", fmt.Errorf("fetching branch %s: %w", name, err)
	}
	return o.repo.Resolve(ctx, local)
}

// Commits fetches those of the commits that are missing. Asking by id, not by ref, means a later push changes nothing.
func (o *Remote) Commits(ctx context.Context, shas ...string) error {
	missing := slices.DeleteFunc(lists.Unique(shas), func(sha string) bool { return o.repo.has(ctx, sha) })
	if len(missing) == 0 {
		return nil
	}
	return o.fetch(ctx, "--depth=1", missing...)
}

// MergeBase fetches as much of two commits' history as it takes to be sure of their merge base.
func (o *Remote) MergeBase(ctx context.Context, a, b string) (string, error) {
	hasBoth := o.repo.has(ctx, b) && o.repo.has(ctx, a)
	for _, depth := range []string{recentHistory, "--depth=1024", "--unshallow"} {
		if hasBoth {
			if base, err := o.repo.MergeBase(ctx, a, b); err == nil && o.completeSince(ctx, base, a, b) {
				return base, nil
			}
		}
		if err := o.fetch(ctx, depth, a, b); err != nil {
			return "", err
		}
		hasBoth = true
	}
	base, err := o.repo.MergeBase(ctx, a, b)
	if err != nil && ctx.Err() == nil {
		return "", fmt.Errorf("%.12s and %.12s have no merge base: their histories are unrelated", a, b)
	}
	return base, err
}

// completeSince reports whether no history is cut off between base and the tips, where a nearer merge base could hide.
func (o *Remote) completeSince(ctx context.Context, base, a, b string) bool {
	parentless, err := o.repo.Git(ctx, nil, "rev-list", "--max-parents=0", a, b, "^"+base)
	return err == nil && parentless == "" || !o.repo.isShallow(ctx)
}

// Everything fetches every branch and tag in full, for Published.
func (o *Remote) Everything(ctx context.Context) error {
	return o.fetch(ctx, "--unshallow", "+refs/heads/*:"+fetchedRefs+"heads/*", "+refs/tags/*:"+fetchedRefs+"tags/*")
}

// Published resolves a ref to a commit that is on a branch or tag. The server would also hand out any fork's commits.
func (o *Remote) Published(ctx context.Context, ref string) (string, error) {
	short := strings.TrimPrefix(ref, "origin/")
	for _, name := range []string{fetchedRefs + "heads/" + short, fetchedRefs + "tags/" + ref, fetchedRefs + strings.TrimPrefix(ref, "refs/"), ref} {
		sha, err := o.repo.Resolve(ctx, name)
		if err != nil {
			continue
		}
		holder, err := o.repo.Git(ctx, nil, "for-each-ref", "--count=1", "--contains", sha, fetchedRefs)
		if err != nil || holder != "" {
			return sha, err
		}
	}
	return "", fmt.Errorf("%q is on no branch or tag of this repository; for a fork's commit, comment /bench on its pull request",
		ref)
}

func (o *Remote) fetch(ctx context.Context, depth string, refspecs ...string) error {
	from := o.URL
	if o.named {
		from = "origin"
	}
	return o.repo.fetch(ctx, o.Env, from, depth, refspecs...)
}

// fetch changes only the refs that it names. It applies depth only to a shallow clone, since it would cut a full one short.
func (r *Repo) fetch(ctx context.Context, env []string, from, depth string, refspecs ...string) error {
	args := []string{
		"-c", "fetch.pruneTags=false", "fetch", "--quiet", "--no-tags", "--prune", "--refmap=",
		"--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head",
	}
	if r.isShallow(ctx) {
		args = append(args, depth)
	}
	return Retry(ctx, func() error {
		_, err := r.Git(ctx, env, slices.Concat(args, []string{"--", from}, refspecs)...)
		return err
	})
}

var passingFault = lazy.Pattern(`(?:returned error:|HTTP) (?:429|5\d\d)|Could not resolve host|Connection (?:reset|timed out)|early EOF`)

// Retry repeats a git command that talks to a server while it fails for a reason that may pass.
func Retry(ctx context.Context, command func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := command()
		if err != nil && !passingFault().MatchString(err.Error()) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithMaxTries(5))
	return err
}
