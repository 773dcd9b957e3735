package secrets_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/secrets"
)

var set = secrets.New(map[string]string{
	"KEY": "8 bytes!\n", "LONGER": "8 bytes! and more", "QUOTED": `a "long" one`, "SHORT": "7 bytes",
})

func TestWhatIsHidden(t *testing.T) {
	for text, want := range map[string]string{
		"is 8 bytes!.":            "is $KEY.",
		"8 bytes! and more":       "$LONGER",
		`{"k": "a \"long\" one"}`: `{"k": "$QUOTED"}`,
		"7 bytes":                 "7 bytes",
	} {
		if got := set.Hide(text); got != want {
			t.Errorf("Hide(%q) = %q, want %q", text, got, want)
		}
	}
	if got := set.Redact(`a "long" one, 8 bytes!`); got != "***, ***" {
		t.Errorf("Redact gave %q", got)
	}
}

func TestAnErrorWithNoSecretKeepsItsIdentity(t *testing.T) {
	if !errors.Is(set.HideInError(errors.ErrUnsupported), errors.ErrUnsupported) || set.HideInError(nil) != nil {
		t.Error("the error was replaced")
	}
	if got := set.HideInError(errors.New("bad 8 bytes!")).Error(); got != "bad $KEY" {
		t.Errorf("got %q", got)
	}
}

func TestNoTextOfATrialKeepsASecret(t *testing.T) {
	const key = "8 bytes!"
	trial := result.Trial{
		Error: key, FinalResponse: key, Stored: key, Served: []string{key}, Stages: map[string]float64{key: 2, "open": 1},
		Checks: []result.Check{{Detail: key}}, Flags: []result.Flag{{Message: key}},
		Transcript: &result.Transcript{System: key, Tools: []result.Tool{{Schema: key}}, Steps: []result.Step{{Arguments: key}}},
	}
	set.HideInTrial(&trial)
	stored, err := json.Marshal(trial)
	if text := string(stored) + trial.Error; err != nil || strings.Count(text, "$KEY") != 10 || trial.Stages["open"] != 1 {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestTheFormatsOwnNamesAreNeverHidden(t *testing.T) {
	const word = "truncated"
	trial := result.Trial{Checks: []result.Check{{Name: word, Detail: word}}, Flags: []result.Flag{{Code: word}}}
	secrets.New(map[string]string{"MODE": word}).HideInTrial(&trial)
	if trial.Checks[0] != (result.Check{Name: word, Detail: "$MODE"}) || trial.Flags[0].Code != word {
		t.Errorf("got %+v", trial)
	}
}
