package secrets

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// HideInTrial hides the secrets in all of a trial's text. It goes by reflection, so a new field is covered too.
//
// A suite may keep JSON in Stored and Observed, and read it back to compare labels. That stays valid, and keeps
// the suite's vocabulary, or a secret such as "8080" or "error" would make a difference go unseen.
func (s Set) HideInTrial(trial *result.Trial, vocabulary ...string) {
	if len(s.secrets) == 0 {
		return
	}
	s.hideIn(reflect.ValueOf(trial))
	trial.Stored = s.hideInRecord(trial.Stored, vocabulary)
	for _, texts := range trial.Observed { // whose keys are the suite's own names
		for i, text := range texts {
			texts[i] = s.hideInRecord(text, vocabulary)
		}
	}
}

var stringOrNumber = lazy.Pattern(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)

// hideInRecord hides the secrets in each string and number of a JSON object, and in any other text as it is.
func (s Set) hideInRecord(text string, vocabulary []string) string {
	hidden := s.Hide(text)
	if hidden == text || !strings.HasPrefix(text, "{") {
		return hidden
	}
	record := s.Distinct().Hide(text) // such a secret may itself be JSON, and span several strings
	if !json.Valid([]byte(record)) {
		return hidden
	}
	return stringOrNumber().ReplaceAllStringFunc(record, func(token string) string {
		value := token
		_ = json.Unmarshal([]byte(token), &value) // a number fails, and so stays as it is written
		hiddenValue := s.hideInRecord(value, vocabulary)
		if hiddenValue == value || slices.Contains(vocabulary, value) {
			return token
		}
		return plainjson.Text(hiddenValue)
	})
}

// HideInFlags hides the secrets in the flags' messages.
func (s Set) HideInFlags(flags []result.Flag) { s.hideIn(reflect.ValueOf(flags)) }

// ownWords are the fields that hold names from the results format, or a suite's record.
var ownWords = []string{"Trial.Values", "Trial.Stored", "Trial.Observed", "Own.Values", "Check.Name", "Flag.Code"}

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
	case reflect.Map: // whose keys are the subject's names for its tools or stages
		if value.Len() == 0 {
			return
		}
		hidden := reflect.MakeMap(value.Type())
		for key, member := range value.Seq2() {
			hidden.SetMapIndex(s.hiddenCopy(key), s.hiddenCopy(member))
		}
		value.Set(hidden)
	}
}

func (s Set) hiddenCopy(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	s.hideIn(copied)
	return copied
}
