// Package fakegithub is a GitHub for tests: the API calls that the bot makes, and git over HTTP, on loopback.
//
// It is laid out as an Enterprise Server and backed by a real bare
// repository. A request that it does not know fails the test.
package fakegithub

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// What the server knows.
const (
	Repository = "acme/widget"
	Fork       = "stranger/widget"
	Maintainer = "maintainer" // has write permission; everyone else has read
	APIPrefix  = "/api/v3"

	ActionRepository = "benchbot/benchbot"

	WriteToken    = "token-that-writes"
	ReadToken     = "token-that-reads"
	PersonalToken = "token-of-the-maintainer"
)

// Server is a running fake.
type Server struct {
	URL string
	// Work is a developer's clone. Bare is the repository that is served.
	Work, Bare *testbot.Repo
	// Inspect, if set, sees every API request and its reply.
	Inspect func(request *http.Request, reply *http.Response)
	// Action, if set, serves the paths of ActionRepository.
	Action http.Handler

	t        testing.TB
	api      *http.ServeMux
	mu       sync.Mutex
	pulls    map[int]*Pull
	comments []*Comment
	statuses []Status
	requests []string
	faults   []*Fault
	seconds  int
	lfs      map[string]string
	others   map[string]*testbot.Repo
	clones   map[string]fs.FS // by main's commit, since a copy costs less than a clone
}

// Fault makes the next Times requests of that method and path fail.
type Fault struct {
	Method, PathSuffix string
	Times, Status      int
	Header             map[string]string
	// Applied makes the request take effect all the same.
	Applied bool
}

// servedConfig makes a repository behave as one on GitHub does.
const servedConfig = `[core]
bare = true
[receive]
denyNonFastForwards = true
autogc = false
[uploadpack]
allowFilter = true
`

// New starts a server with an empty repository.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, Work: testbot.NewRepo(t), Bare: testbot.NewRepo(t), pulls: map[int]*Pull{}, others: map[string]*testbot.Repo{}}
	s.lfs, s.clones = map[string]string{}, map[string]fs.FS{}
	s.Bare.Write(".git/config", servedConfig)
	// Work keeps its objects in Bare, so that publishing a commit takes one git command and not the six of a push.
	objects := filepath.Join(s.Work.Dir, ".git", "objects")
	if err := errors.Join(os.RemoveAll(objects), os.Symlink(filepath.Join(s.gitDir(), "objects"), objects)); err != nil {
		t.Fatal(err)
	}
	s.api = s.routes()
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Inject adds a fault.
func (s *Server) Inject(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, &fault)
}

// Requests returns the API requests so far that start with prefix, each as "METHOD path".
func (s *Server) Requests(prefix string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(request string) bool { return !strings.HasPrefix(request, prefix) })
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	handler := s.serveGit
	if strings.HasPrefix(r.URL.Path, APIPrefix+"/") {
		handler = s.serveAPI
	} else if strings.HasPrefix(r.URL.Path, lfsPrefix) {
		handler = s.serveLFS
	} else if s.Action != nil && strings.HasPrefix(r.URL.Path, "/"+ActionRepository+"/") {
		handler = http.StripPrefix("/"+ActionRepository, s.Action).ServeHTTP
	}
	fault := s.takeFault(r)
	if fault == nil {
		handler(w, r)
		return
	}
	if fault.Applied {
		handler(httptest.NewRecorder(), r)
	}
	for name, value := range fault.Header {
		w.Header().Set(name, value)
	}
	refuse(w, fault.Status, http.StatusText(fault.Status))
}

func (s *Server) takeFault(r *http.Request) *Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, fault := range s.faults {
		if fault.Times > 0 && fault.Method == r.Method && strings.HasSuffix(r.URL.Path, fault.PathSuffix) {
			fault.Times--
			return fault
		}
	}
	return nil
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r.Method+" "+r.URL.Path)
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	reply := httptest.NewRecorder()
	switch token := bearer(r); {
	case !knownToken(token):
		refuse(reply, http.StatusUnauthorized, "Bad credentials")
	case token == ReadToken && r.Method != http.MethodGet:
		refuse(reply, http.StatusForbidden, "Resource not accessible by integration")
	default:
		s.api.ServeHTTP(reply, r)
	}
	if s.Inspect != nil {
		r.Body = io.NopCloser(bytes.NewReader(body))
		s.Inspect(r, reply.Result()) //nolint:bodyclose // it is in memory
	}
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes())
}

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func knownToken(token string) bool {
	return token == WriteToken || token == ReadToken || token == PersonalToken
}
