package scaffold

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
)

// Parts of the patterns below.
const (
	upperName  = `([A-Z][A-Z0-9_]+)`
	quote      = "[\"'`]"
	quotedName = quote + upperName + quote
	// getter matches the start of a call such as os.Getenv, environ.get, requireEnv or config.get.
	getter = `\b\w*(?i:env|environ|env_?var|config|setting|secret)(?:\w*|\.get\w*)\(\s*`
)

// lookBehind and lookAhead are how much code around a read is searched for what becomes of its value.
const lookBehind, lookAhead = 100, 300

var (
	commentLine = lazy.Pattern(`^\s*(//|#|/?\*)`)
	// A read is env.NAME, env["NAME"], or a getter's call, where the name may follow that of a flag.
	memberRead = lazy.Pattern(`\benv\??\.` + upperName + `\b|\b(?:env|environ)\[` + quotedName + `\]`)
	callRead   = lazy.Pattern(getter + `(?:["'][a-z-]+["'],\s*)?` + quotedName)
	// The name may be a constant that is declared elsewhere.
	constantRead = lazy.Pattern(`(?:` + getter + `|\b(?:env|environ)\[)(?:\w+\.)?(\w+)`)
	nameConstant = lazy.Pattern(`\b(\w+)(?:: \w+)?\s*=\s*` + quotedName)

	isInsistent = lazy.Pattern(`^\w*(?i:require|must)`)
	isWritten   = lazy.Pattern(`^\s*=[^=]`)
	// fallback matches a further argument, or an "or", and gives the text or the name that follows.
	fallback = lazy.Pattern(`^(?:\s*,\s*(?:default\s*=\s*)?|\)?(?:\??\.\w+\(\))*\s*(?:\|\||\?\?|\bor\b)\s*)` + operand)
	// overridden matches Go's way to return the value if there is one, and a default after that.
	overridden = lazy.Pattern(`^\); \w+ != "" \{\s*return \w+\s*\}\s*return (?:"([^"]*)"|([\w.]*[dD]efault\w*))`)
	isNoValue  = lazy.Pattern(`^(|None|null|undefined|nil|true|True|(?i:your|<).*|(process|os|env|config)\..*|(?i:get|require)\w*)$`)
	holder     = lazy.Pattern(`(\w+)(?:, \w+)?(?:: [\w |]+)?\s*:?=\s*(?:[\w.]+\()*[\w.]*$`)
	// emptyTest matches the start of a branch for an empty value, and gives the name that is tested.
	emptyTest  = lazy.Pattern(`\bif\s*\(?(?:!|not )(\w+)\)?\s*[:{]?\s*|\b(\w+) (?:== ""|is None)\s*[:{]\s*`)
	assignment = lazy.Pattern(`^(?:(\w+)\s*=|return)\s*` + operand + `(.?)`)
	isStop     = lazy.Pattern(`^(throw|raise|panic|log\.Fatal|(?s:[^}]{0,200}?)\b(process\.exit|os\.Exit)\(1)`)
	// demand matches a complaint such as "X environment variable is required".
	demand = lazy.Pattern(`\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)(?: env\w*(?: var\w*)?)? (?:is required|must be set)\.?` + quote)
)

const operand = `(?:f?` + quote + "([^\"'`\n]*)" + quote + `|([\w.]+))`

// findInSources looks for variables in the text of Node, Python and Go files. Their idioms do not clash, so one
// set of patterns serves all three.
func (all variables) findInSources(sources []string) {
	code := strings.Join(lists.Keys(sources, excerpts), "\n")
	constants := map[string]string{}
	for _, match := range nameConstant().FindAllStringSubmatch(code, -1) {
		constants[match[1]] = match[2]
	}
	itself := func(name string) string { return name }
	all.findReads(code, memberRead(), itself)
	all.findReads(code, callRead(), itself)
	all.findReads(code, constantRead(), func(name string) string { return constants[name] })
	all.findInSettings(code)
	for _, match := range demand().FindAllStringSubmatch(code, -1) {
		// A complaint may hold for one mode only, so it does not count for a variable of such a mode.
		if found := all[match[1]]; found != nil && !isForExtra(match[1]) && !isForSignIn(match[1]) {
			found.required = true
		}
	}
}

// excerpts keeps the lines of a file that lie near a sign of a variable, less comments. The patterns would take
// seconds on the whole of a large server.
func excerpts(source string) string {
	const linesBefore, linesAfter = 3, 8
	lines := slices.DeleteFunc(strings.Split(source, "\n"), commentLine().MatchString)
	// A class of settings may be long, and have no other sign.
	if strings.Contains(source, "BaseSettings") {
		return strings.Join(lines, "\n") + "\n"
	}
	var kept []string
	next := 0
	for i, line := range lines {
		if hasSignOfVariable(line) {
			end := min(i+1+linesAfter, len(lines))
			kept, next = append(kept, lines[max(next, i-linesBefore):end]...), end
		}
	}
	return strings.Join(kept, "\n")
}

var nameInCapitals = lazy.Pattern(`[A-Z]_[A-Z]`)

func hasSignOfVariable(line string) bool {
	lower := strings.ToLower(line)
	if strings.Contains(lower, "env") || strings.Contains(lower, "viper") {
		return true
	}
	if strings.Contains(lower, "default") && strings.Contains(lower, "http") { // the constant for a default address
		return true
	}
	return strings.Contains(line, "_") && nameInCapitals().MatchString(line)
}

// findReads notes each read that the pattern matches. The name that the pattern captures goes through nameOf.
func (all variables) findReads(code string, pattern *regexp.Regexp, nameOf func(string) string) {
	for _, at := range pattern.FindAllStringIndex(code, -1) {
		read := code[at[0]:at[1]]
		name := nameOf(cmp.Or(pattern.FindStringSubmatch(read)[1:]...))
		before, after := code[max(0, at[0]-lookBehind):at[0]], code[at[1]:min(len(code), at[1]+lookAhead)]
		if strings.Contains(read, "[") {
			after = strings.TrimPrefix(after, "]")
		}
		if name == "" || isWritten().MatchString(after) || strings.Contains(strings.ToLower(read), "setenv") {
			continue
		}
		found := all.named(name)
		// After env.NAME, a comma starts the next member or argument and not a default.
		if strings.Contains(read, "(") || !strings.HasPrefix(strings.TrimSpace(after), ",") {
			found.takeFallback(code, fallback().FindStringSubmatch(after))
		}
		found.takeFallback(code, overridden().FindStringSubmatch(after))
		if !isForExtra(name) && !isForSignIn(name) {
			found.takeEmptyBranch(code, submatch(holder(), before), after)
		}
		// Python's environ["NAME"] raises an error, unless the code has looked first.
		raises := strings.HasPrefix(read, "environ[") && !strings.Contains(before, name)
		found.required = found.required || raises || isInsistent().MatchString(read)
	}
}

// takeFallback notes a default. The match ends in a text and a name, one of which is the value.
func (v *variable) takeFallback(code string, match []string) {
	if match == nil {
		return
	}
	text, name := match[len(match)-2], match[len(match)-1]
	if isNoValue().MatchString(text + name) {
		return
	}
	if name != "" && strings.Contains(strings.ToLower(name), "url") { // only the value of an address matters
		text = submatch(regexp.MustCompile(regexp.QuoteMeta(name)+`\s*=\s*["']([^"'\n]*)`), code)
	}
	v.takeDefault(text)
}

// takeEmptyBranch notes what the code just after a read does when the name that holds the value is empty:
// it stops, or it puts in a default.
func (v *variable) takeEmptyBranch(code, held, after string) {
	for _, at := range emptyTest().FindAllStringIndex(after, -1) {
		if cmp.Or(emptyTest().FindStringSubmatch(after[at[0]:at[1]])[1:]...) != held {
			continue
		}
		branch := after[at[1]:]
		v.required = v.required || isStop().MatchString(branch)
		// What is returned with an error, or comes from a call, is no default.
		match := assignment().FindStringSubmatch(branch)
		if match != nil && (match[1] == "" || match[1] == held) && match[4] != "," && match[4] != "(" {
			v.takeFallback(code, match[:4])
		}
	}
}
