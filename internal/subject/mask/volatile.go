package mask

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Scan masks a series of texts, and numbers their volatile ids in order of appearance.
type Scan struct {
	mask    Mask
	ids     []string
	numbers map[string]int
}

// Scan starts a series.
func (m Mask) Scan() *Scan { return &Scan{mask: m, numbers: map[string]int{}} }

// Hide replaces the mask's values, volatile ids and the timings that tools print.
func (s *Scan) Hide(text string) string { return s.hideIDs(hideStamps(s.mask.Hide(text))) }

// Restore turns the placeholders in JSON text back into the values and ids that they stand for.
func (s *Scan) Restore(jsonText string) string {
	var pairs []string
	for _, name := range s.mask.names {
		quoted, _ := json.Marshal(s.mask.values[name]) // a string cannot fail
		pairs = append(pairs, "$"+name, string(quoted[1:len(quoted)-1]))
	}
	for i, id := range slices.Backward(s.ids) { // so that $ID12 is tried before $ID1
		pairs = append(pairs, "$ID"+strconv.Itoa(i+1), id)
	}
	return strings.NewReplacer(pairs...).Replace(jsonText)
}

// SwapTo returns a function that turns this scan's values and ids into the other's.
func (s *Scan) SwapTo(other *Scan) func(string) string {
	var pairs []string
	for _, name := range s.mask.names {
		if value, ok := other.mask.values[name]; ok {
			pairs = append(pairs, s.mask.values[name], value)
		}
	}
	for i := range min(len(s.ids), len(other.ids)) {
		pairs = append(pairs, s.ids[i], other.ids[i])
	}
	return strings.NewReplacer(pairs...).Replace
}

// stamps are labels after which agents and servers print a value that never repeats.
// Each pattern starts with a literal, which makes the search fast.
var stamps = map[string]*regexp.Regexp{
	"Chunk ID: $CHUNK": regexp.MustCompile(`Chunk ID: [0-9a-f]+`),
	"Wall time: $TIME": regexp.MustCompile(`Wall time:? [0-9.]+ seconds`),
	"Runtime: $TIME":   regexp.MustCompile(`Runtime: [0-9.]+m?s\b`),
}

func hideStamps(text string) string {
	for placeholder, pattern := range stamps {
		if prefix, _ := pattern.LiteralPrefix(); strings.Contains(text, prefix) {
			text = pattern.ReplaceAllLiteralString(text, placeholder)
		}
	}
	return text
}

// idPattern matches a UUID, the 16 hex digits of a temporary file's name, or a Unix time in milliseconds.
var idPattern = regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{16}\b|\b1[0-9]{12}\b`)

const shortestID = 13

// hideIDs tries the pattern only on long runs of an id's characters. On whole texts it would cost more than the trial.
func (s *Scan) hideIDs(text string) string {
	var hidden strings.Builder
	copied := 0
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && inID(text[end]) {
			end++
		}
		if end-start >= shortestID {
			hidden.WriteString(text[copied:start])
			hidden.WriteString(idPattern.ReplaceAllStringFunc(text[start:end], s.placeholder))
			copied = end
		}
		start = end
	}
	if copied == 0 {
		return text
	}
	return hidden.String() + text[copied:]
}

func inID(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || c == '-' }

func (s *Scan) placeholder(id string) string {
	if strings.Contains(s.mask.stable, id) {
		return id
	}
	if s.numbers[id] == 0 {
		s.ids = append(s.ids, id)
		s.numbers[id] = len(s.ids)
	}
	return "$ID" + strconv.Itoa(s.numbers[id])
}
