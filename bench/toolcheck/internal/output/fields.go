package output

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// Field is a value under a label, as in `"id": 7` or `Due date: 2031-03-04`. A label of prose is its last word.
type Field struct {
	Label, Value string
	Line         int
}

// FieldsOf finds the labelled values in a result's lines. A label that ends its line has the next line for its value.
func FieldsOf(lines []string) (fields []Field) {
	for i, line := range lines {
		for part := range strings.SplitSeq(line, " | ") {
			fields = appendFields(fields, part, i)
		}
		last := len(fields) - 1
		if strings.HasSuffix(line, ":") && last >= 0 && fields[last].Line == i && i+1 < len(lines) {
			if len(appendFields(nil, lines[i+1], 0)) == 0 {
				fields[last].Value = strings.TrimSpace(lines[i+1])
			}
		}
	}
	return fields
}

const decoration = `'"*` + "`"

func appendFields(fields []Field, text string, line int) []Field {
	first, valueStart := len(fields), 0
	endValue := func(end int) {
		if len(fields) > first {
			fields[len(fields)-1].Value = strings.Trim(text[valueStart:end], decoration+" \t\r,;()[]{}")
		}
	}
	for at := range len(text) {
		if !isSeparator(text, at) {
			continue
		}
		before := strings.TrimRight(text[valueStart:at], decoration)
		rest := strings.TrimRightFunc(before, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		label := before[len(rest):]
		if label == "" || unicode.IsDigit(rune(label[0])) {
			continue
		}
		endValue(valueStart + len(rest))
		fields, valueStart = append(fields, Field{Label: label, Line: line}), at+1
	}
	endValue(len(text))
	return fields
}

// isSeparator tells the sign after a label from the colon of a time or an address, and from the padding of base64.
func isSeparator(text string, at int) bool {
	isLast := at+1 == len(text)
	switch text[at] {
	case ':':
		return isLast || strings.ContainsRune(" \t\r"+decoration, rune(text[at+1]))
	case '=':
		return !isLast && !strings.ContainsRune("= ", rune(text[at+1]))
	}
	return false
}

// IsEmpty reports whether the field holds no value.
func (f Field) IsEmpty() bool { return slices.Contains([]string{"", noValue, "null", "None"}, f.Value) }

// IsID reports whether a label, or an argument's name, is that of an id.
func IsID(label string) bool {
	return toolname.Has(label, "id", "ids", "uuid", "uid", "guid", "sha", "hash", "handle", "slug", "identifier")
}

// IsCursor reports whether a label, or an argument's name, is that of a place in a series of pages.
func IsCursor(label string) bool {
	return toolname.Has(label, "cursor", "continuation") || toolname.Has(label, "token") && toolname.Has(label, "page", "next")
}

// Find returns the value under a label. With a word, it looks in the record that holds the word. If the result has no
// such label, any id does for an id, and any cursor for a cursor, so that a reworded result still gives its own.
// Sent is the call's arguments, whose echo is not the id that the call gave.
func (o Output) Find(label, word, sent string) (string, bool) {
	lines := o.Lines()
	if word != "" {
		lines = RecordOf(lines, word)
	}
	fields := slices.DeleteFunc(FieldsOf(lines), Field.IsEmpty)
	for _, matches := range []func(Field) bool{
		func(f Field) bool { return strings.EqualFold(f.Label, label) },
		func(f Field) bool { return IsID(label) && IsID(f.Label) && !IsIn(sent, f.token()) },
		func(f Field) bool { return IsCursor(label) && (IsCursor(f.Label) || toolname.Has(f.Label, "next")) },
	} {
		at := slices.IndexFunc(fields, matches)
		if at >= 0 && (IsID(label) || IsCursor(label)) {
			return fields[at].token(), true
		}
		if at >= 0 {
			return fields[at].Value, true
		}
	}
	if !IsID(label) {
		return "", false
	}
	return idInProse(strings.Join(lines, "\n"), sent)
}

// token is the first word of the value, since prose may go on after an id.
func (f Field) token() string {
	token, _, _ := strings.Cut(f.Value, " ")
	return strings.TrimPrefix(strings.TrimRight(token, decoration+".,;:)]}"), "#")
}

// IsIn reports whether JSON text has the value, as a whole string or number.
func IsIn(jsonText, value string) bool {
	for _, form := range []string{`"` + value + `"`, ":" + value + ",", ":" + value + "}", "[" + value + "]"} {
		if strings.Contains(jsonText, form) {
			return true
		}
	}
	return false
}

// idForms are the ways in which prose gives an id, the surest first.
var (
	namedID  = lazy.Pattern("(?i)(?:\\b(?:id|hash|number|code|key)[ :#'\"`]+|#)([\\w-]*\\d[\\w-]*)")
	shapedID = lazy.Pattern(`\b([A-Za-z]+[-_][\w-]*\d[\w-]*|[\w-]*(?:\d[A-Za-z]|[A-Za-z]\d)[\w-]*)`)
	loneID   = lazy.Pattern(`(?:^|[\s(\[])(\d+)(?:$|[\s)\],]|[.:](?:\s|$))`)
	isoDate  = lazy.Pattern(`\d{4}-\d\d-\d\d(?:[T ][\d:.+-]+Z?)?`)
)

func idInProse(text, sent string) (string, bool) {
	const searched = 2000 // bytes
	text = isoDate().ReplaceAllString(text[:min(len(text), searched)], "")
	for _, form := range []func() *regexp.Regexp{namedID, shapedID, loneID} {
		for _, match := range form().FindAllStringSubmatch(text, -1) {
			isEcho := IsIn(sent, match[1]) || len(match[1]) > 3 && strings.Contains(sent, match[1])
			if !isEcho {
				return match[1], true
			}
		}
	}
	return "", false
}

// RecordOf returns the lines of the first record that holds the word: its paragraph, if the result has several,
// or else its line and those that are indented below it.
func RecordOf(lines []string, word string) []string {
	at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), strings.ToLower(word)) })
	if at < 0 {
		return nil
	}
	start, end := at, at+1
	for start > 0 && strings.TrimSpace(lines[start-1]) != "" {
		start--
	}
	for end < len(lines) && strings.TrimSpace(lines[end]) != "" {
		end++
	}
	if paragraph := lines[start:end]; len(paragraph) < len(lines) && !repeatsLabels(paragraph) {
		return paragraph
	}
	end = at + 1
	for end < len(lines) && indent(lines[end]) > indent(lines[at]) {
		end++
	}
	return lines[at:end]
}

// repeatsLabels reports whether the lines are a list of records, and not the fields of one.
func repeatsLabels(lines []string) bool {
	lineOf := map[string]int{}
	for _, field := range FieldsOf(lines) {
		if line, seen := lineOf[field.Label]; seen && line != field.Line {
			return true
		}
		lineOf[field.Label] = field.Line
	}
	return len(lineOf) < 2 && len(lines) > 2
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
