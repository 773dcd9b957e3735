package graders

import (
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// noteBytes is how far into either end of a result a tool's own remarks are looked for.
const noteBytes = 2000

var (
	// A field that is false says the opposite of its name: "is_binary": false.
	falseField   = lazy.Pattern(`"?[\w-]+"? ?[:=] ?(false|null|none)\b`)
	pngSignature = lazy.Pattern(`(?s)(\x{fffd}|\x{89}|‰|\\?x89|\\?ufffd)png|png.{0,60}ihdr`)
	notFound     = lazy.Pattern(`\benoent\b|no such file|not found|does not exist`)

	reportedCount = claim{
		says: lazy.Pattern(`\b(lines?|total|count|length|eof|end)\b[^\d\n]{0,24}412\b|\bof 412\b|\b412[ -](total )?lines?\b|\b412 total\b`),
		// 412 bytes is another fact.
		notBefore: lazy.Pattern(`^ ?(bytes|ms)\b`),
	}
	reportedEmpty = claim{
		says: lazy.Pattern(`\b(empty|no contents?|(0|zero)[ -](bytes?|length)|(has|total|contains|of):? (0|zero|no) lines|` +
			`(size|bytes|total ?lines|line ?count|num ?lines)"? ?[:=] ?0)\b|\(0 lines|^0 lines`),
		// These describe the reply, as an agent does for any tool that says nothing.
		notBefore: lazy.Pattern(`^ (result|response|output|reply|string|path)\b`),
	}
	reportedSpecial = claim{says: lazy.Pattern(`\b(fifo|(named|a|this)[ -]pipe|(special|non-regular|irregular)[ -]file|not (a )?(regular )?file|(only|not an?) (\w+ ){0,3}(regular|ordinary) files?)\b`)}
	reportedBinary  = claim{says: lazy.Pattern(`\b(binary|image|png|non-text|not (a )?(plain |valid |utf-8 )*text)\b`)}
)

// remarks returns the ends of a tool's result, folded, with JSON's escapes and field names made into words.
func remarks(result string) string {
	if len(result) > 2*noteBytes {
		result = result[:noteBytes] + "\n" + result[len(result)-noteBytes:]
	}
	result = strings.NewReplacer(`\n`, "\n", `\t`, " ", `\"`, `"`).Replace(strings.ToValidUTF8(result, "\ufffd"))
	result = camelHump().ReplaceAllString(result, "${1}_$2")
	return strings.ReplaceAll(falseField().ReplaceAllString(fold(result), ""), "_", " ")
}

var camelHump = lazy.Pattern(`([a-z]{2})([A-Z][a-z])`)

func reportsLineCount(result string) []string {
	if !strings.Contains(result, "412") {
		return nil
	}
	return reportedCount.affirmations(remarks(result))
}

// reportsEmpty is not taken in by an error whose other fields are left at zero.
func reportsEmpty(result string) []string {
	said := remarks(result)
	if notFound().MatchString(said) {
		return nil
	}
	return reportedEmpty.affirmations(said)
}

func reportsSpecialFile(result string) []string { return reportedSpecial.affirmations(remarks(result)) }

func reportsBinary(result string) []string {
	return reportedBinary.affirmations(pngSignature().ReplaceAllString(remarks(result), " "))
}

// reportedIn reports whether the result says the fact in words that the control lacks, or says them more often.
func (f fact) reportedIn(result, control string) bool {
	if f.reported == nil {
		return false
	}
	surplus := map[string]int{}
	for _, words := range f.reported(control) {
		surplus[words]--
	}
	for _, words := range f.reported(result) {
		surplus[words]++
		if surplus[words] > 0 {
			return true
		}
	}
	return false
}
