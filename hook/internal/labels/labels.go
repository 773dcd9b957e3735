// Package labels finds what a hook has put beside a text that it stored, such as a status, a flag or a sign.
//
// It knows no store's layout. Package scenario compares the labels of calls that worked and that failed.
package labels

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/hook/internal/store"
)

// Set is the labels of one text.
type Set map[label]bool

// label is a word in a field. With no word, it says that the field holds something.
type label struct{ field, word string }

var (
	// A number is a label only if it may be a flag. Any other is a size, a time or an id.
	flagValue = regexp.MustCompile(`^(0|-?1)$`)
	token     = regexp.MustCompile(`[\pL\pN]+|\p{So}`)
	ofFailure = regexp.MustCompile(`(?i)fail|error|\berr\b|[❌✗✘⚠]`)
	ofSuccess = regexp.MustCompile(`(?i)^(ok|succe|pass|done|work|complete|[✅✓✔])`)
)

// Add takes the labels of a record that holds the texts, each of which holds the marker.
func (s Set) Add(record store.Record, marker string, texts []string) {
	s[label{}] = true // being stored at all sets a call apart, for a hook that keeps only failures
	s.addField("the file's name", strings.TrimSuffix(filepath.Base(record.File), filepath.Ext(record.File)), marker, nil)
	for _, field := range record.Fields {
		s.addField(field.Name, field.Value, marker, texts)
	}
}

func (s Set) addField(name, value, marker string, texts []string) {
	if nested := gjson.Parse(value); nested.Type == gjson.JSON && gjson.Valid(value) {
		nested.ForEach(func(key, item gjson.Result) bool {
			s.addField(name+"."+key.Str, item.String(), marker, texts)
			return true
		})
		return
	}
	if flagValue.MatchString(value) {
		s[label{name, value}] = true
		return
	}
	if value != "" && value != "false" && ofFailure.MatchString(name) {
		s[label{field: name}] = true
	}
	for _, text := range texts {
		value = strings.ReplaceAll(value, text, " ")
	}
	if strings.Contains(value, marker) {
		return // the text is here in another form, such as cut short, and cannot be told from labels
	}
	for _, word := range token.FindAllString(value, -1) {
		if !strings.ContainsAny(word, "0123456789") {
			s[label{name, word}] = true
		}
	}
}

// FieldsWith lists the fields in which the word is a label.
func (s Set) FieldsWith(word string) []string {
	var fields []string
	for l := range s {
		if strings.EqualFold(l.word, word) {
			fields = append(fields, l.field)
		}
	}
	return fields
}

// DropFields removes the labels in those fields.
func (s Set) DropFields(fields []string) {
	maps.DeleteFunc(s, func(l label, _ bool) bool { return slices.Contains(fields, l.field) })
}

// SaysFailed reports whether a call that worked has a label which its like lacks, and which tells of a failure.
// One does so if failed calls have it whatever their words, or if it reads that way and no failed call lacks it.
func (s Set) SaysFailed(like, failed, calmlyFailed Set) bool {
	for l := range s {
		if like[l] {
			continue
		}
		if failed[l] && calmlyFailed[l] {
			return true
		}
		readsSo := ofFailure.MatchString(cmp.Or(l.word, l.field)) || like.hasOpposite(l)
		if readsSo && (failed[l] || len(failed) == 0) {
			return true
		}
	}
	return false
}

// SaysWorked reports whether a failed call has a label which its like lacks, and which tells of a call that worked.
func (s Set) SaysWorked(like, worked Set) bool {
	for l := range s {
		if !like[l] && worked[l] && (ofSuccess.MatchString(l.word) || like.hasOpposite(l)) {
			return true
		}
	}
	return false
}

// IsApartFrom reports whether the labels of a call that worked tell it from two that failed.
// Both failures must share a label, so that an id cannot pass for one. A label that only they lack must read as success.
func (s Set) IsApartFrom(failed, calmlyFailed Set) bool {
	for l := range failed {
		if calmlyFailed[l] && !s[l] {
			return true
		}
	}
	for l := range s {
		key := l.field[strings.LastIndex(l.field, ".")+1:]
		readsSo := ofSuccess.MatchString(l.word) || ofSuccess.MatchString(key) && flagWord(l.word)
		if readsSo && !failed[l] && !calmlyFailed[l] {
			return true
		}
	}
	return false
}

func flagWord(word string) bool { return opposites[word] != "" }

var opposites = map[string]string{"true": "false", "false": "true", "0": "1", "1": "0"}

func (s Set) hasOpposite(flag label) bool {
	opposite, isFlag := opposites[flag.word]
	return isFlag && s[label{flag.field, opposite}]
}
