package secrets_test

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/secrets"
)

var set = secrets.New(map[string]string{
	"KEY": "8 bytes!\n", "LONGER": "8 bytes! and more", "QUOTED": `a "long" one`, "SHORT": "x7!", "MODE": "test",
	"URL": "postgres://app:p%40ss-word@localhost/app", "TOKEN": "ghp_Zq81xKw0Lm5Tt9Rb", "CI": "true",
	"LOCAL": "sk-no-key-required",
})

func TestWhatIsHidden(t *testing.T) {
	for text, want := range map[string]string{
		"is 8 bytes!.":                           "is $KEY.",
		"8 bytes! and more":                      "$LONGER",
		`{"k": "a \"long\" one"}`:                `{"k": "$QUOTED"}`,
		"x7! is true":                            "x7! is true",
		`{"required": []}`:                       `{"required": []}`,
		"sk-no-key-re… and …ey-required":         "$LOCAL… and …$LOCAL",
		"c2stbm8ta2V5LXJlcXVpcmVk":               "$LOCAL",
		"a test":                                 "a $MODE",
		"p@ss-word, or p%40ss-word":              "$URL, or $URL",
		"postgres on localhost":                  "postgres on localhost",
		"bad token ghp_Zq81xKw0…":                "bad token $TOKEN…",
		"ghp_Zq81xKw0L\nm5Tt9Rb":                 "$TOKEN\nm5Tt9Rb",
		"Basic eDpnaHBfWnE4MXhLdzBMbTVUdDlSYg==": "Basic eDpn$TOKENYg==",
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
		Parts:  map[string]float64{key: 1},
		Checks: []result.Check{{Detail: key}}, Flags: []result.Flag{{Message: key}},
		Transcript: &result.Transcript{System: key, Tools: []result.Tool{{Schema: key}}, Steps: []result.Step{{Arguments: key}}},
	}
	set.HideInTrial(&trial)
	stored, err := json.Marshal(trial)
	if text := string(stored) + trial.Error; err != nil || strings.Count(text, "$KEY") != 11 || trial.Stages["open"] != 1 {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestTheFormatsOwnNamesAreNeverHidden(t *testing.T) {
	const word = "truncated"
	trial := result.Trial{Checks: []result.Check{{Name: word, Detail: word}}, Flags: []result.Flag{{Code: word}}}
	trial.Observed = map[string][]string{word: {word}}
	secrets.New(map[string]string{"MODE": word}).HideInTrial(&trial)
	if trial.Checks[0] != (result.Check{Name: word, Detail: "$MODE"}) || trial.Flags[0].Code != word {
		t.Errorf("got %+v", trial)
	}
	if got := strings.Join(trial.Observed[word], ""); got != "$MODE" {
		t.Errorf("observed %v", trial.Observed)
	}
}

func TestNamesOfSecrets(t *testing.T) {
	for _, name := range strings.Fields(`PGPASSWORD NPMTOKEN npm_config__authToken npm_config__auth SSHKEY APP_SECRETS CLIENTSECRET
		AWS_ACCESS_KEY_ID key_file API_KEYS APIKEYPROD DB_PASS MYSQL_PWD GH_PAT GPG_PASSPHRASE GOOGLE_CREDENTIALS
		DOCKER_AUTH_CONFIG AUTHORIZATION DB_PW`) {
		if !secrets.IsSecretName(name) {
			t.Errorf("%s is not taken for a secret", name)
		}
	}
	for _, name := range strings.Fields("PATH GOPATH PWD OLDPWD KEYBOARD GIT_AUTHOR_NAME SSH_AUTH_SOCK GIT_CONFIG_KEY_0 BYPASS_CACHE") {
		if secrets.IsSecretName(name) {
			t.Errorf("%s is taken for a secret", name)
		}
	}
}

func TestOrdinaryValuesAreLeftForChecksToRead(t *testing.T) {
	const message = `{"type": "text", "limit": 8080, "chat": -1001234567890, "tool": "read_file", "next": "https://api.example/v2"}`
	ordinary := secrets.New(map[string]string{
		"A": "text", "B": "8080", "C": "read_file", "D": os.TempDir(),
		"E": "-1001234567890", "F": "https://api.example",
	})
	if text := message + os.TempDir(); ordinary.Distinct().Hide(text) != text {
		t.Errorf("got %s", ordinary.Distinct().Hide(text))
	}
}

func TestAPasswordInsideAValueIsHiddenAlone(t *testing.T) {
	for value, printed := range map[string]string{
		"postgres://app:Win#ter!24@db/x":                   "Win#ter!24",
		"mysql://app:p^ss(w)rd!9@db/x":                     "p%5Ess(w)rd!9",
		"app:a(b)!c*9#Q@tcp(db)/x":                         "a(b)!c*9%23Q",
		"https://a.example/x https://me:sw0rd@b.example/y": "sw0rd",
		"https://ghp_Zq81xKw0@host.example/repo":           "ghp_Zq81xKw0",
		"host=db password=blue-Fox_92! user=a":             "blue-Fox_92!",
		`{"user": "a", "password": "blue \"Fox\""}`:        `blue "Fox"`,
	} {
		if got := secrets.Passwords(map[string]string{"V": value}).Hide("at db: " + printed); got != "at db: $V" {
			t.Errorf("with %s, got %q", value, got)
		}
	}
	const harmless = `https://registry.example:8443/a ssh://git@host.example/b {"key": "toolcheck.skip"} -Dfile.encoding=UTF-8`
	if got := secrets.Passwords(map[string]string{"V": harmless}).Hide(harmless); got != harmless {
		t.Errorf("got %s", got)
	}
}

func TestAStoredRecordStaysJSONAndKeepsItsVocabulary(t *testing.T) {
	for _, test := range []struct{ secret, stored, want string }{
		{secret: "8080", stored: `{"port":8080,"took":18080.5}`, want: `{"port":"$KEPT","took":"1$KEPT.5"}`},
		{secret: "8080", stored: `{"fact":"{\"port\":8080}"}`, want: `{"fact":"{\"port\":\"$KEPT\"}"}`},
		{secret: "error", stored: `{"is_error":true,"errors":"an error"}`, want: `{"is_error":true,"$KEPTs":"an $KEPT"}`},
		{secret: "error", stored: `{"is_error": unfinished`, want: `{"is_$KEPT": unfinished`},
		{secret: `{"a":"b","c":1}`, stored: `{"login":{"a":"b","c":1}}`, want: `{"login":$KEPT}`},
	} {
		trial := result.Trial{Stored: test.stored, Observed: map[string][]string{"record": {test.stored}}}
		secrets.New(map[string]string{"KEPT": test.secret}).HideInTrial(&trial, "is_error")
		if trial.Stored != test.want || trial.Observed["record"][0] != test.want {
			t.Errorf("got %s and %s, want %s", trial.Stored, trial.Observed["record"][0], test.want)
		}
	}
}
