package subject_test

import (
	"os"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/subject"
)

func TestWhatACommandSees(t *testing.T) {
	host := subject.Host{Environ: []string{"PATH=" + os.Getenv("PATH"), "KEPT=yes", "GITHUB_TOKEN=secret"}}
	launch := subject.Launch{
		Checkout: subject.Checkout{Dir: "/a checkout", Config: &config.Config{KeepEnv: []string{"KEPT"}}},
		Vars:     subject.Vars{"WORKSPACE": t.TempDir(), "HOME": "/home", "PROMPT": "it's $HOME; `true`"},
		Env:      map[string]string{"STORE": "$HOME/db"},
	}
	for command, want := range map[string]string{
		`printf %s. "$REV" "$PROMPT"`:                 "/a checkout.it's $HOME; `true`.",
		`sh -c 'printf %s. "$REV" "${PROMPT}" | cat'`: "/a checkout.it's $HOME; `true`.",
		`sh -c 'echo $KEPT,$STORE,$GITHUB_TOKEN'`:     "yes,/home/db,",
		`printenv REV PROMPT`:                         "",
	} {
		prepared, err := host.Command(launch, command)
		if err != nil {
			t.Fatal(err)
		}
		outcome, err := proc.Run(t.Context(), prepared, nil, proc.Limits{MaxStdout: 1000})
		if got := strings.TrimSpace(string(outcome.Stdout)); err != nil || got != want {
			t.Errorf("%s printed %q, %v; want %q", command, got, err, want)
		}
	}
}
