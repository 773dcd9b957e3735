package subject_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/subject"
)

func TestAContainedSubjectGetsNoSecret(t *testing.T) {
	const secret = "planted-walrus"
	caller := t.TempDir()
	files := []string{"home/.ssh/id", "home/.netrc", "temp/step.sh", "temp/_runner_file_commands/set_env", "work/.git/config"}
	for _, name := range files {
		path := filepath.Join(caller, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(secret), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	host := subject.Host{Environ: []string{
		"PATH=" + os.Getenv("PATH"), "SHOP_KEY=" + secret,
		"HOME=" + caller + "/home", "RUNNER_TEMP=" + caller + "/temp", "GITHUB_WORKSPACE=" + caller + "/work",
	}}
	folders := subject.NewFolders(t.TempDir())
	if err := folders.Reset(""); err != nil {
		t.Fatal(err)
	}
	printed := func(box *contain.Box) string {
		launch := subject.Launch{
			Checkout: subject.Checkout{Dir: caller, Config: &config.Config{KeepEnv: []string{"SHOP_KEY"}}},
			Vars:     folders.Vars(), Env: map[string]string{"HEADER": "Bearer $SHOP_KEY"}, Box: box,
		}
		command, err := host.Shell(launch, `echo "$SHOP_KEY,$HEADER"; cd "$REV"; cat `+strings.Join(files, " "))
		if err != nil {
			t.Fatal(err)
		}
		command.Secrets = secrets.Set{} // so that we see what the subject does
		outcome, err := proc.Run(t.Context(), command, nil, proc.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		return string(outcome.Stdout)
	}
	if got := printed(nil); strings.Count(got, secret) != 2+len(files) {
		t.Errorf("uncontained, it printed %q", got)
	}
	if got := printed(folders.Box()); got != "made-up-shop-key,Bearer made-up-shop-key\n" {
		t.Errorf("contained, it printed %q", got)
	}
}

func TestAMadeUpValueIsOfTheSameKind(t *testing.T) {
	for value, want := range map[string]string{
		"":                                  "",
		"true":                              "true",
		"90210":                             "4242",
		"postgres://ann:walrus@db.test/app": "postgres://made-up.example",
		`{"key": "walrus"}`:                 "{}",
		"ann:walrus":                        "made-up-shop-key",
	} {
		if got := subject.MadeUp("SHOP_KEY", value); got != want {
			t.Errorf("%q became %q, want %q", value, got, want)
		}
	}
}
