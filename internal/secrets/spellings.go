package secrets

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/benchbot/benchbot/internal/lazy"
)

// No format escapes these characters, so such a value can still be found in a finished trial.
var nameOrNumber = lazy.Pattern(`^([A-Za-z_.-]{1,24}|[0-9.-]+)$`)

var plainAddress = lazy.Pattern(`^[a-z0-9+]+://[\w.:/-]+$`)

// isOrdinary reports whether a value may be a word of a protocol, a tool's name, part of a trial's paths,
// or a public address that one call returns and the next is given.
func isOrdinary(value string) bool {
	if plainAddress().MatchString(value) && len(randomSeeds(value)) == 0 {
		return true
	}
	return nameOrNumber().MatchString(value) || strings.Contains(os.TempDir()+"/", value)
}

// mostNesting allows for JSON in an API's answer, in a tool's result, in an agent's account of it, in a request.
const mostNesting = 4

// spellingsOf lists the forms in which a value may be found.
func spellingsOf(value string) []string {
	forms := []string{value, strings.Join(strings.Fields(value), " "), url.QueryEscape(value)}
	for _, kept := range keptInURLs {
		forms = append(forms, percentEncoded(value, kept))
	}
	for range mostNesting {
		for _, form := range slices.Clone(forms) {
			forms = append(forms, escapesOf(form)...)
		}
		slices.Sort(forms)
		forms = slices.Compact(forms)
	}
	return append(forms, base64Of(value)...)
}

// keptInURLs has the marks that are left as they are: by most libraries, by Python's quote,
// by JavaScript's encodeURIComponent, and in the password of JavaScript's URL.
var keptInURLs = []string{"", "/", "!*'()", "!*'()$&+,%"}

func percentEncoded(value, kept string) string {
	pairs := []string{"+", "%20"}
	for _, mark := range kept {
		pairs = append(pairs, fmt.Sprintf("%%%02X", mark), string(mark))
	}
	return strings.NewReplacer(pairs...).Replace(url.QueryEscape(value))
}

var htmlAsItIs = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// escapesOf spells a text as the JSON of Go, JavaScript, Python and PHP does, and as Go's %q does.
func escapesOf(text string) []string {
	encoded, _ := json.Marshal(text) // a string cannot fail
	inGo := unquote(string(encoded))
	inJavaScript := htmlAsItIs.Replace(inGo)
	inPython := asciiOnly(inJavaScript)
	return []string{inGo, inJavaScript, inPython, strings.ReplaceAll(inPython, "/", `\/`), unquote(strconv.Quote(text))}
}

func unquote(quoted string) string { return quoted[1 : len(quoted)-1] }

func asciiOnly(text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			out = append(out, byte(unit))
		} else {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return string(out)
}

// base64Of gives what the value becomes at each of the three offsets in a longer text, as in a Basic header.
func base64Of(value string) []string {
	var forms []string
	for skipped := range 3 {
		whole := value[skipped:]
		whole = whole[:len(whole)/3*3]
		if form := base64.StdEncoding.EncodeToString([]byte(whole)); len(form) >= pieceLength {
			forms = append(forms, form)
		}
	}
	return forms
}
