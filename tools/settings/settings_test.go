package settings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/tools/settings"
)

func load(t *testing.T, text string) (settings.Settings, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return settings.Load(path)
}

func TestOnlyWhatIsTurnedOffIsOff(t *testing.T) {
	s, err := load(t, "\ufeff"+`{"paging": false, "lazy_store": true}`)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"paging": false, "lazy_store": true, "sniff_binary": true} {
		if got := s.Enabled(name); got != want {
			t.Errorf("Enabled(%q) = %v, want %v", name, got, want)
		}
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"pageing": false}`:  `unknown behaviour "pageing"; choose from paging`,
		`{"paging": "false"}`: "must be true or false",
		`{"paging": null}`:    "must be true or false",
		`paging: false`:       "want a JSON object",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	if _, err := settings.Load(filepath.Join(t.TempDir(), "absent.json")); err == nil {
		t.Error("a missing file was accepted")
	}
}
