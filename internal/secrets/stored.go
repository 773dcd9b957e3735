package secrets

import (
	"reflect"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
)

// HideInTrial hides the secrets in all of a trial's text. It goes by reflection, so a new field is covered too.
func (s Set) HideInTrial(trial *result.Trial) {
	if len(s.secrets) == 0 {
		return
	}
	s.hideIn(reflect.ValueOf(trial))
	for _, texts := range trial.Observed { // whose keys are the suite's own names
		s.hideIn(reflect.ValueOf(texts))
	}
}

// HideInFlags hides the secrets in the flags' messages.
func (s Set) HideInFlags(flags []result.Flag) { s.hideIn(reflect.ValueOf(flags)) }

// ownWords are the fields that hold names from the results format.
var ownWords = []string{"Trial.Values", "Trial.Observed", "Own.Values", "Check.Name", "Flag.Code"}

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
