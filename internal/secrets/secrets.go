// Package secrets keeps known values out of text. It finds exact text only, so an encoded secret passes.
package secrets

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// A shorter value is a placeholder, such as "none", and hiding it would garble other text.
const minLength = 8

var secretName = regexp.MustCompile(`(?i)(^|_)(TOKEN|SECRET|PASSWORD|PAT)(_|$)|(^|_)(API)?KEY$|_KEY_ID$`)

// IsSecretName reports whether a variable is named as credentials usually are.
func IsSecretName(name string) bool { return secretName.MatchString(name) }

type secret struct{ name, value string }

// Set holds secrets, the longest first, since one may hold another. An empty Set hides nothing.
type Set []secret

// New makes a set of values, by name. Each is also found as JSON spells it.
func New(values map[string]string) Set {
	var set Set
	for name, value := range values {
		value = strings.TrimSpace(value) // a pasted secret often ends in a newline
		if len(value) >= minLength {
			quoted, _ := json.Marshal(value) // a string cannot fail
			set = append(set, secret{name, value}, secret{name, string(quoted[1 : len(quoted)-1])})
		}
	}
	slices.SortFunc(set, func(a, b secret) int { return cmp.Or(len(b.value)-len(a.value), cmp.Compare(a.name, b.name)) })
	return slices.Compact(set)
}

// Has reports whether the value is one of the secrets.
func (s Set) Has(value string) bool {
	return slices.ContainsFunc(s, func(each secret) bool { return each.value == strings.TrimSpace(value) })
}

// Redact replaces each secret with stars, as logs do.
func (s Set) Redact(text string) string {
	for _, each := range s {
		text = strings.ReplaceAll(text, each.value, "***")
	}
	return text
}

// Hide replaces each secret with $NAME, which a transcript's reader can still follow.
func (s Set) Hide(text string) string {
	for _, each := range s {
		text = strings.ReplaceAll(text, each.value, "$"+each.name)
	}
	return text
}

// HideInError returns err itself unless its text holds a secret.
func (s Set) HideInError(err error) error {
	if err == nil || s.Hide(err.Error()) == err.Error() {
		return err
	}
	return errors.New(s.Hide(err.Error()))
}

// HideInTrial hides the secrets in all of a trial's text. It goes by reflection, so a new field is covered too.
func (s Set) HideInTrial(trial *result.Trial) {
	if len(s) == 0 {
		return
	}
	s.hideIn(reflect.ValueOf(trial))
	for name, ms := range maps.Clone(trial.Stages) { // whose names are the subject's text
		delete(trial.Stages, name)
		trial.Stages[s.Hide(name)] = ms
	}
}

// ownWords are the fields that hold names from the results format.
var ownWords = []string{"Check.Name", "Flag.Code"}

func (s Set) hideIn(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(s.Hide(value.String()))
	case reflect.Pointer:
		s.hideIn(value.Elem())
	case reflect.Struct:
		for field, member := range value.Fields() {
			if !slices.Contains(ownWords, value.Type().Name()+"."+field.Name) {
				s.hideIn(member)
			}
		}
	case reflect.Slice:
		for _, item := range value.Seq2() {
			s.hideIn(item)
		}
	}
}
