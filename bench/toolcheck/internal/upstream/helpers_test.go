package upstream_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/standin"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

// failer is a test, or a property's.
type failer interface {
	Helper()
	Fatal(...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var getThings = standin.Request{Method: "GET", Host: "api.example", Path: "/things"}

func bookOf(t failer, root string, own toolcheckconfig.Upstream) *upstream.Book {
	t.Helper()
	book, err := upstream.NewBook(&toolcheckconfig.Section{Upstream: own}, root, root)
	must(t, err)
	return book
}

// asking is a tool that sends one request, and makes that of the reply.
func asking(desk *upstream.Desk, study *upstream.Study, request standin.Request, arguments map[string]any, use func([]byte) upstream.Outcome) upstream.Caller {
	return func() upstream.Outcome {
		desk.Begin(nil)
		desk.Attend(study, "salt", arguments)
		return use(desk.Answer(request).Body)
	}
}

// routeOf returns the route that a study makes of one request.
func routeOf(book *upstream.Book, request standin.Request, arguments map[string]any) *upstream.Route {
	study := upstream.NewStudy()
	works := func([]byte) upstream.Outcome { return upstream.Outcome{Worked: true} }
	study.Glance(asking(upstream.NewDesk(book, nil), study, request, arguments, works), func() bool { return false })
	return study.Routes[0]
}

// loadedSpy returns a spy, and the file to which its script would write.
func loadedSpy(t *testing.T) (*upstream.Spy, *os.File) {
	t.Helper()
	dir := t.TempDir()
	spy, err := upstream.NewSpy(filepath.Join(dir, "spy"), dir)
	must(t, err)
	command := proc.Command{Box: new(contain.Box)}
	spy.Surround(&command)
	for _, entry := range command.Env {
		if path, found := strings.CutPrefix(entry, "BENCHBOT_CLUES="); found {
			clues, err := os.Create(path)
			must(t, err)
			t.Cleanup(func() { must(t, clues.Close()) })
			return spy, clues
		}
	}
	t.Fatalf("no variable names the file of clues: %q", command.Env)
	return nil, nil
}
