package git_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/testing/fakegithub"
	_ "github.com/benchbot/benchbot/internal/testing/roomy"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func originOf(t *testing.T, server *fakegithub.Server, checkout *testbot.Repo) *git.Remote {
	return (&git.Repo{Root: checkout.Dir}).Origin(t.Context(), server.URL, fakegithub.Repository, fakegithub.ReadToken)
}

// growMain adds empty commits to the served main in one process.
func growMain(t *testing.T, server *fakegithub.Server, commits int) {
	t.Helper()
	script, from := "", "from refs/heads/main^0\n"
	for i := range commits {
		script += fmt.Sprintf("commit refs/heads/main\ncommitter t <t@example.com> %d +0000\ndata 0\n%s\n", 2_000_000_000+i, from)
		from = ""
	}
	cmd := exec.Command("git", "-C", server.Bare.Dir, "fast-import", "--quiet")
	cmd.Stdin = strings.NewReader(script)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func mergeBaseWithMain(t *testing.T, server *fakegithub.Server, head string) (string, error) {
	t.Helper()
	origin := originOf(t, server, server.Checkout())
	tip, err := origin.Branch(t.Context(), "main", head)
	if err != nil {
		t.Fatal(err)
	}
	return origin.MergeBase(t.Context(), tip, head)
}

func TestARecentForkPointTakesOneFetch(t *testing.T) {
	t.Parallel()
	server := fakegithub.New(t)
	want := server.Commit("main", nil)
	head := server.Commit("feature", nil)
	growMain(t, server, 10)
	origin := originOf(t, server, server.Checkout())
	tip, err := origin.Branch(t.Context(), "main", head)
	if err != nil {
		t.Fatal(err)
	}
	origin.Env = nil // so the server would refuse a second fetch
	if got, err := origin.MergeBase(t.Context(), tip, head); got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestShallowCheckoutFindsAForkPoint500CommitsBack(t *testing.T) {
	t.Parallel()
	server := fakegithub.New(t)
	server.Commit("main", nil)
	want := server.Commit("main", nil)
	head := server.Commit("feature", nil)
	growMain(t, server, 500)
	if got, err := mergeBaseWithMain(t, server, head); got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestANearerMergeBaseBeyondTheShallowCutIsFound(t *testing.T) {
	t.Parallel()
	server := fakegithub.New(t)
	root := server.Commit("main", nil)
	want := server.Commit("main", nil)
	head := server.Commit("feature", nil)
	growMain(t, server, 200)
	// Merging an old branch puts the root two steps from main's tip, and the true base 200.
	old := server.Bare.Git("commit-tree", "-m", "old", "-p", root, "main^{tree}")
	server.Bare.Git("update-ref", "refs/heads/main", server.Bare.Git("commit-tree", "-m", "merge", "-p", "main", "-p", old, "main^{tree}"))
	if got, err := mergeBaseWithMain(t, server, head); got != want {
		t.Errorf("got %s, %v; want %s, not the root %s", got, err, want, root)
	}
}

func TestUnrelatedHistoriesAreAnError(t *testing.T) {
	t.Parallel()
	server := fakegithub.New(t)
	server.Commit("main", nil)
	server.Work.Git("checkout", "--quiet", "--orphan", "other")
	if _, err := mergeBaseWithMain(t, server, server.Commit("other", nil)); err == nil || !strings.Contains(err.Error(), "unrelated") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyCommitsOnABranchOrTagArePublished(t *testing.T) {
	t.Parallel()
	server := fakegithub.New(t)
	first, second := server.Commit("main", nil), server.Commit("main", nil)
	server.Bare.Git("tag", "--message=v1", "v1", first)
	forked := server.Push(&fakegithub.Pull{Number: 1, HeadRepo: fakegithub.Fork}, nil)
	origin := originOf(t, server, server.Checkout())
	if err := origin.Everything(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := origin.Commits(t.Context(), forked); err != nil {
		t.Fatal(err)
	}
	for ref, want := range map[string]string{
		"main": second, "origin/main": second, "refs/heads/main": second, "main~1": first, "v1": first, first[:10]: first,
		forked: "", "refs/pull/1/head": "", "--all": "",
	} {
		if got, err := origin.Published(t.Context(), ref); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v; want %q", ref, got, err, want)
		}
	}
}

func TestFetchSurvivesKeptCredentialsAndAServerError(t *testing.T) {
	t.Parallel()
	server := fakegithub.New(t)
	want := server.Commit("main", nil)
	checkout := server.Checkout()
	checkout.Git("config", "http."+server.URL+"/.extraheader", "AUTHORIZATION: basic a2VwdA==")
	server.Inject(fakegithub.Fault{Method: "GET", PathSuffix: "/info/refs", Times: 1, Status: http.StatusBadGateway})
	if got, err := originOf(t, server, checkout).Branch(t.Context(), "main"); got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestTheTokenGoesOnlyToTheServer(t *testing.T) {
	t.Parallel()
	headers := make(chan string, 10)
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		headers <- r.Header.Get("Authorization")
		http.NotFound(w, r)
	}))
	defer mirror.Close()
	checkout := testbot.NewRepo(t)
	checkout.Git("remote", "add", "origin", mirror.URL+"/mirror")
	_, _ = originOf(t, fakegithub.New(t), checkout).Branch(t.Context(), "main")
	if len(headers) == 0 || <-headers != "" {
		t.Error("the mirror got no request, or one with the token")
	}
}
