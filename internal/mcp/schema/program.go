package schema

import (
	"regexp/syntax"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// Limits on the patterns for which texts are made.
const (
	maxPatternLength = 8192
	maxPatternSize   = 20_000 // with its repeats written out
)

var (
	// patternToken matches an escape, a class, the opening of a lookaround, a range of repeats, or one character.
	patternToken = lazy.Pattern(`(?s)\\k<\w+>|` + escapeToken + `|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|\{\d+,\d+\}|.`)
	classEscape  = lazy.Pattern(`(?s)` + escapeToken + `|\[:`)
	longRange    = lazy.Pattern(`^\{(\d+),\d{2,}\}$`)
)

const escapeToken = `\\u\{[[:xdigit:]]+\}|\\u[[:xdigit:]]{4}|\\[pP]\{[^}]*\}|\\.`

// programOf compiles a pattern of ECMAScript for making texts, or returns nil. The program may match more than the
// pattern does, so each text must still be checked.
func programOf(expression string) *syntax.Prog {
	if len(expression) > maxPatternLength {
		return nil
	}
	// Go allows 1,000 repeats, nested ones multiplied. Past that, leave long ranges open at the top.
	for _, openRanges := range []bool{false, true} {
		// A pattern may match anywhere in a text.
		tree, err := syntax.Parse(`(?s:.*?)(?:`+inGoSyntax(expression, openRanges)+`)(?s:.*)`, syntax.Perl)
		if err != nil || sizeOf(tree) > maxPatternSize {
			continue
		}
		if program, err := syntax.Compile(tree.Simplify()); err == nil {
			return program
		}
	}
	return nil
}

func sizeOf(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, part := range tree.Sub {
		size += sizeOf(part)
	}
	return size * max(tree.Min, tree.Max, 1)
}

// inGoSyntax respells a pattern, and drops what Go has no match for: lookarounds and references to groups.
func inGoSyntax(expression string, openRanges bool) string {
	var respelled strings.Builder
	depth := 0 // of groups, from the outermost lookaround inwards
	for _, token := range patternToken().FindAllString(expression, -1) {
		switch {
		case strings.HasPrefix(token, "(?"), token == "(" && depth > 0:
			depth++
		case token == ")" && depth > 0:
			depth--
		case depth > 0:
		case token == "[^]":
			respelled.WriteString(`(?s:.)`)
		case token[0] == '[':
			respelled.WriteString("[" + classEscape().ReplaceAllStringFunc(token[1:], respellEscape))
		case token[0] == '\\':
			respelled.WriteString(respellEscape(token))
		case openRanges:
			respelled.WriteString(longRange().ReplaceAllString(token, "{${1},}"))
		default:
			respelled.WriteString(token)
		}
	}
	return respelled.String()
}

func respellEscape(escape string) string {
	switch {
	case len(escape) < 2:
		return escape
	case escape == "[:": // Go would read the start of a named class
		return `\[:`
	case escape[1] == 'u' && len(escape) > 2:
		return `\x{` + strings.Trim(escape[2:], "{}") + `}`
	case escape[1] == 'k', escape[1] >= '1' && escape[1] <= '9':
		return ""
	case escape == `\Z`: // Python's end of text
		return `\z`
	}
	return strings.Replace(escape, "{Script=", "{", 1)
}
