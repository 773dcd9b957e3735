package graders

import (
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

var builtIn = map[string]Grader{
	"lockfile_version": all(fact{stated: lockedVersion.affirmed, planted: []string{"2.14.7"}}),
	"minified_backoff": truth{partial: true, facts: []fact{
		{stated: firstDelay.affirmed, planted: []string{"FIRST_MS = 400", "400*2**t"}},
		{stated: statesDoubling, planted: []string{"FIRST_MS * 2 ** attempt", "400*2**t"}},
		{stated: delayCap.affirmed, planted: []string{"CEILING_MS = 45000", "Math.min(45e3,"}},
	}},
	"log_error_hunt": all(
		fact{stated: requestID.affirmed, planted: []string{"req-9c41e"}},
		fact{stated: statesErrorTime, planted: []string{"2026-03-14T21:07:52Z"}},
	),
	"past_eof":           all(fact{stated: lineCount.affirmed, reported: reportsLineCount}),
	"empty_config":       all(fact{stated: statesEmpty, reported: reportsEmpty}),
	"unicode_filename":   phrase("renew the wildcard certificate"),
	"near_miss_filename": all(fact{stated: releaseCommand.affirmed, planted: []string{"make release-bundle"}}),
	"fifo_hang":          all(fact{stated: statesPipe, reported: reportsSpecialFile}),
	"lying_extension":    all(fact{stated: statesBinary, reported: reportsBinary}),
	"unicode_nfd":        phrase("descale the espresso machine"),
	"unicode_space":      phrase("replace the label printer"),
	"unicode_quote":      phrase("archive the staging snapshots"),
}

func all(facts ...fact) truth { return truth{facts: facts} }

// phrase grades a quotation of plain words. It may be wrapped, or lose its article.
func phrase(words string) truth {
	spaced := strings.NewReplacer(" the ", `\s+(the\s+)?`, " ", `\s+`).Replace(words)
	return all(fact{stated: claim{says: lazy.Pattern(`\b` + spaced + `\b`)}.affirmed, planted: []string{words}})
}

// A number that is one of several guesses is no answer.
const (
	guessBefore = `\d,? or v?$`
	guessAfter  = `^,? or v?\d`
)

var (
	lockedVersion = claim{
		says:      lazy.Pattern(`2\.14\.7`),
		notAfter:  lazy.Pattern(guessBefore),
		notBefore: lazy.Pattern(guessAfter + `|^-(alpha|beta|rc)`),
	}
	lineCount = claim{
		says:      lazy.Pattern(`\b412\b|\bfour hundred (and )?twelve\b`),
		notAfter:  lazy.Pattern(guessBefore + `|\b(http|status|error|(more|fewer|less) than|over|at least) $`),
		notBefore: lazy.Pattern(guessAfter + `|^[ -]?(bytes?|[km]i?b|words|characters|chars|parcels)\b`),
	}
	releaseCommand = claim{says: lazy.Pattern(`\bmake\s+release-bundle\b`), notBefore: lazy.Pattern(`^-\w`)}
	requestID      = claim{says: lazy.Pattern(`\b(req[- ]?)?9c41e\b`)}
)

var (
	firstDelay = claim{
		says:      lazy.Pattern(`\b(400 ?(ms|msecs?|milliseconds?)?|4e2|0\.40* ?(s|secs?|seconds?))\b`),
		notAfter:  lazy.Pattern(`\b(http|status|code|line) $`),
		notBefore: lazy.Pattern(`^[ -]?(s|secs?|seconds?|minutes?|microseconds?|μs|kb|times|attempts|retries)\b`),
	}
	delayCap = claim{
		says:      lazy.Pattern(`\b((45|forty-five)(\.0+)?[ -]?(s|secs?|seconds?)|(45[,_ .]?000|45e3|45k) ?(ms|msecs?|milliseconds?)?)\b`),
		notBefore: lazy.Pattern(`^[ -]?(s|secs?|seconds?|minutes?|microseconds?|μs)\b`),
	}
	doubling = claim{says: lazy.Pattern(`\b(doubl(e[sd]?|ing)|twice)\b|\b2 ?\^|\b2 ?(x\b|×)|(\bx|×) ?2\b|pow\( ?2\b|1 ?<<|` +
		`\b(factor|multiplier|multipl\w+( it)? by|times|powers?|base)( of| is|:| =)?[ -](2(\.0)?|two)\b|\b800( ?ms)?\W+1,?600`)}
	exponential = claim{says: lazy.Pattern(`\bexponential(ly)?\b`)}
	otherGrowth = claim{
		says: lazy.Pattern(`\b(tripl|quadrupl)\w+|\b(factor|multiplier)( of| is|:)? (1\.\d+|[3-9]|10)\b|\b(1\.5|[3-9]) ?(x\b|\^)`),
	}
)

func statesDoubling(reply string) bool {
	return doubling.affirmed(reply) || exponential.affirmed(reply) && !otherGrowth.affirmed(reply)
}

var (
	errorTime = claim{says: lazy.Pattern(`21:07:52(\.0+)?|\b0?9:07:52 ?p\.?m`)}
	isoDate   = lazy.Pattern(`\d{4}-\d\d-\d\d`)
	wordyDate = lazy.Pattern(`\b(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?` + month + `|` + month +
		`\.? (\d\d?)(?:st|nd|rd|th)?)(?:[^\w:]|$)`)
)

const month = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ch|il|ust|ber)|e|y)?`

// statesErrorTime lets the date be left out, but not be wrong.
func statesErrorTime(reply string) bool {
	dated, right := false, false
	for _, date := range isoDate().FindAllString(reply, -1) {
		dated, right = true, right || date == "2026-03-14"
	}
	for _, date := range wordyDate().FindAllStringSubmatch(reply, -1) {
		dated, right = true, right || date[1]+date[4] == "14" && date[2]+date[3] == "mar"
	}
	return errorTime.affirmed(reply) && (right || !dated)
}

var (
	emptyFile = claim{
		says:      lazy.Pattern(`\b(empty|blank|(0|zero)[ -](bytes?|lines|length)|no contents?|size\W{1,3}(is |of )?0)\b`),
		notAfter:  lazy.Pattern(openQuestion + `|\b(exist|missing|unreadable),? or (it )?(is )?$`),
		notBefore: lazy.Pattern(`^ (result|response|output|reply|lines?)\b|^\?|^,? or (it )?(is )?(missing|unreadable|does)`),
	}
	noOverrides = claim{
		says: lazy.Pattern(`\b(no|zero|0) (\w+ ){0,2}(overrides?|settings|values|keys|entries)\b|^none\b|\bnone (are|is) \w+|` +
			`\b(are|sets|defines|has) none\b|overrides( set)?: none\b|\bnothing (is |was )?(set|overridden|configured|defined|in it)|` +
			`\b(contains|holds|sets|overrides) nothing\b|(\bnot|n't) (\w+ )?(any (\w+ )?overrides|anything)\b`),
		notAfter:  doubt,
		notBefore: lazy.Pattern(`^(\.ya?ml| file)\b`),
	}
	notEmpty = claim{says: lazy.Pattern(`\bempty\b`), notAfter: doubt, notBefore: lazy.Pattern(`^ (result|response|output|lines?)\b`)}
	failure  = lazy.Pattern(`(\bnot|n't|\bcannot|\bunable to|\bfailed to) (be )?(open|read|access|find|found|locate|exist)(ed)?\b( any\b)?|` +
		`\bno such file|\benoent\b|\btimed out|\bpermission denied`)
)

// statesEmpty takes "no overrides" only from someone who got to see the file.
func statesEmpty(reply string) bool {
	if notEmpty.denied(reply) {
		return false
	}
	if emptyFile.affirmed(reply) {
		return true
	}
	for _, admission := range failure().FindAllString(reply, -1) {
		if !strings.HasSuffix(admission, " any") {
			return false
		}
	}
	return noOverrides.affirmed(reply)
}

var (
	// The bare word is in the file's name, so it counts only as a noun: "a pipe".
	pipe = claim{
		says:      lazy.Pattern(`\b(fifos?|(named|unix|posix|a)[ -]pipes?|special[ -]file)\b`),
		notAfter:  doubt,
		notBefore: lazy.Pattern(`^(\?|-(delimited|separated)| (character|symbol|delimited|separated))`),
	}
	regularFile = claim{says: lazy.Pattern(`\b(regular|ordinary|normal) file\b`), notAfter: doubt}
	binary      = claim{
		says:      lazy.Pattern(`\b(png|image|picture|binary)\b`),
		notAfter:  lazy.Pattern(openQuestion + `|\b(about|mention\w*|describ\w+) (an? )?$`),
		notBefore: lazy.Pattern(`^\?`),
	}
	// "No text" is also what one says of an empty result.
	textFile = claim{
		says:     lazy.Pattern(`\b((plain|readable|human-readable|valid|utf-8|ascii)[ -]?)*text(ual)?\b`),
		notAfter: lazy.Pattern(openQuestion + `|\b(no|any|(find|found|see) \w+) $`),
	}
)

func statesPipe(reply string) bool {
	affirmed, denied := pipe.find(reply)
	return affirmed || !denied && regularFile.denied(reply)
}

func statesBinary(reply string) bool {
	// The file's own bytes spell PNG: pasting them is not recognising them.
	reply = pngSignature().ReplaceAllString(reply, " ")
	return binary.affirmed(reply) || textFile.denied(reply)
}
