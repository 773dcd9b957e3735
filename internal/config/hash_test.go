package config

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestALaterKeyCountsInTheHashOnlyOnceItIsSet(t *testing.T) {
	type laterBudget struct {
		Retries int      `yaml:"retries" default:"3"`
		Tokens  int      `yaml:"tokens"`
		Skip    []string `yaml:"skip"`
	}
	today := withoutDefaults(reflect.ValueOf(Budget{Tokens: 7}))
	for _, c := range []struct {
		later laterBudget
		same  bool
	}{
		{later: laterBudget{Tokens: 7, Retries: 3}, same: true},
		{later: laterBudget{Tokens: 7, Retries: 0}},
		{later: laterBudget{Tokens: 7, Retries: 3, Skip: []string{"a"}}},
	} {
		if got := withoutDefaults(reflect.ValueOf(c.later)); cmp.Equal(got, today) != c.same {
			t.Errorf("%+v gave %v, and today's gives %v", c.later, got, today)
		}
	}
}
