package config

import (
	"reflect"
	"testing"
	"time"
)

// Labels and unfinished runs hold these hashes, which the first release gave.
func TestHashesAreThoseOfTheFirstRelease(t *testing.T) {
	for path, want := range map[string]string{
		"../archive/testdata/format1/resumable/benchbot.yml": "341ae9362714b93a2fbc1dc18f8f6f2c4d18d7c63d0034e644f6cd43b062b5c5",
		"testdata/released.yml":                              "0d5adb6261512ae9d768502138fee998ab261154bbfa1ba568cd9cccf4269049",
	} {
		cfg, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if got := cfg.Hash(); got != want {
			t.Errorf("%s now hashes to %s", path, got)
		}
	}
}

func TestALaterKeyCountsOnlyOnceItIsSet(t *testing.T) {
	released := string(canonical(reflect.ValueOf(Budget{Tokens: 7})))
	type Budget struct {
		Time    time.Duration `yaml:"time"`
		Retries int           `yaml:"retries" default:"3"`
		Tokens  int           `yaml:"tokens"`
		USD     float64       `yaml:"usd"`
		Skip    []string      `yaml:"skip"`
	}
	for _, c := range []struct {
		later Budget
		same  bool
	}{
		{later: Budget{Tokens: 7, Retries: 3}, same: true},
		{later: Budget{Tokens: 7, Retries: 0}},
		{later: Budget{Tokens: 7, Retries: 3, Skip: []string{"a"}}},
	} {
		if got := string(canonical(reflect.ValueOf(c.later))); (got == released) != c.same {
			t.Errorf("%+v gave %s, and the release %s", c.later, got, released)
		}
	}
}
