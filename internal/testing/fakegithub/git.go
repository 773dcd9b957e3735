package fakegithub

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// httpBackend is started by its own path, which saves each request a start of git.
var httpBackend = sync.OnceValue(func() string {
	dir, _ := exec.Command("git", "--exec-path").Output() // without git, no server got this far
	return filepath.Join(strings.TrimSpace(string(dir)), "git-http-backend")
})

// serveGit serves the repositories as private ones.
func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) {
	name, repo := s.repositoryAt(r.URL.Path)
	if repo == nil {
		s.unexpected(w, r)
		return
	}
	_, token, _ := r.BasicAuth()
	switch {
	case len(r.Header.Values("Authorization")) > 1:
		http.Error(w, "Duplicate header", http.StatusBadRequest)
	case !knownToken(token):
		http.Error(w, "Bad credentials", http.StatusUnauthorized)
	case token == ReadToken && strings.Contains(r.URL.String(), "git-receive-pack"):
		http.Error(w, "Write access to repository not granted.", http.StatusForbidden)
	default:
		// CGI cannot take a chunked request, which is how git sends a large push.
		body, _ := io.ReadAll(r.Body)
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		backend := cgi.Handler{
			Path: httpBackend(), Root: "/" + name, Stderr: io.Discard,
			Env: []string{"GIT_PROJECT_ROOT=" + filepath.Join(repo.Dir, ".git"), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=token"},
		}
		backend.ServeHTTP(w, r)
	}
}

func (s *Server) repositoryAt(path string) (string, *testbot.Repo) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, repo := range s.others {
		if strings.HasPrefix(path, "/"+name+"/") {
			return name, repo
		}
	}
	if strings.HasPrefix(path, "/"+Repository+"/") {
		return Repository, s.Bare
	}
	return "", nil
}

// AddRepository serves another repository, such as a submodule's, as "owner/name".
func (s *Server) AddRepository(name string) *testbot.Repo {
	s.t.Helper()
	repo := testbot.NewRepo(s.t)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.others[name] = repo
	return repo
}

// RefusePushes declines every push with that message, as a ruleset does.
func (s *Server) RefusePushes(message string) {
	s.t.Helper()
	s.Bare.Write(".git/hooks/pre-receive", "#!/bin/sh\necho '"+message+"' >&2\nexit 1\n")
}

func (s *Server) gitDir() string { return filepath.Join(s.Bare.Dir, ".git") }

// Commit writes files in Work, commits them and puts a branch of the server at that commit.
func (s *Server) Commit(branch string, files map[string]string) string {
	s.t.Helper()
	return s.commit("refs/heads/"+branch, files)
}

func (s *Server) commit(ref string, files map[string]string) string {
	s.t.Helper()
	for path, text := range files {
		s.Work.Write(path, text)
	}
	sha := s.Work.Commit("Change " + ref)
	s.Bare.Git("update-ref", ref, sha)
	return sha
}

// Push adds a commit to a pull request. A fork's is on no branch of the repository.
func (s *Server) Push(pull *Pull, files map[string]string) string {
	s.t.Helper()
	ref := "refs/heads/" + pull.HeadRef
	if pull.HeadRepo != Repository {
		ref = fmt.Sprintf("refs/pull/%d/head", pull.Number)
	}
	sha := s.commit(ref, files)
	s.mu.Lock()
	defer s.mu.Unlock()
	pull.HeadSHA, s.pulls[pull.Number] = sha, pull
	return sha
}

// Checkout returns a clone of one commit of main, as actions/checkout leaves it.
func (s *Server) Checkout() *testbot.Repo {
	s.t.Helper()
	tip := s.Bare.Git("rev-parse", "main")
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.clones[tip] == nil {
		clone := testbot.NewRepo(s.t)
		clone.Git("pull", "--quiet", "--depth=1", "file://"+s.gitDir(), "main")
		clone.Git("remote", "add", "origin", s.URL+"/"+Repository)
		s.clones[tip] = os.DirFS(clone.Dir)
	}
	return testbot.OpenRepo(s.t, s.clones[tip])
}

// SparseCheckout returns a clone of main with only those folders, and with no other file's content.
// That is what actions/checkout leaves when it is given sparse-checkout.
func (s *Server) SparseCheckout(folders ...string) *testbot.Repo {
	s.t.Helper()
	clone := testbot.NewRepo(s.t)
	clone.Git("remote", "add", "origin", "file://"+s.gitDir())
	clone.Git("fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", "main")
	clone.Git(append([]string{"sparse-checkout", "set"}, folders...)...)
	clone.Git("checkout", "--quiet", "--detach", "origin/main")
	clone.Git("remote", "set-url", "origin", s.URL+"/"+Repository)
	return clone
}

// File returns a file of a branch, byte for byte, or "" when there is none.
func (s *Server) File(branch, path string) string {
	data, _ := exec.Command("git", "--git-dir", s.gitDir(), "cat-file", "blob", "refs/heads/"+branch+":"+path).Output()
	return string(data)
}
