package config

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/benchbot/benchbot/internal/lazy"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const noBreakSpace = "\u00a0"

// emptyFile stands for a value that was not written.
var emptyFile = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}

// readTree gives the file's one document, resolved. It is of no use if any problem is found.
func readTree(data []byte, found *problems) *yaml.Node {
	if len(data) > maxFileBytes {
		found.add(fileStart, "the file is over %d KiB, which is the limit; keep long texts in files of the repository",
			maxFileBytes>>10)
		return emptyFile
	}
	text := readText(data, found)
	r := resolver{found: found, extents: map[*yaml.Node]extent{}}
	for line := range strings.Lines(text) {
		r.lines = append(r.lines, []rune(line))
	}
	return r.resolve(parseDocument(maskSurrogates(text), found))
}

// readText gives the file as UTF-8 with Unix line ends, or "" if it is not text.
func readText(data []byte, found *problems) string {
	decoded, _, _ := transform.Bytes(utf.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
	text := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(strings.TrimLeft(string(decoded), "\ufeff"))
	isUTF8 := utf8.Valid(data)
	for offset, r := range text {
		switch {
		case r == 0:
			found.add(positionAfter(text[:offset]),
				"there is a zero byte here, as in UTF-32, or in UTF-16 with no byte order mark; save the file as UTF-8")
		case r == utf8.RuneError && !strings.HasPrefix(text[offset:], string(utf8.RuneError)):
			found.add(positionAfter(text[:offset]), "byte 0x%02X is not UTF-8; save the file as UTF-8", text[offset])
		case r == utf8.RuneError && !isUTF8:
			found.add(positionAfter(text[:offset]), "the file is damaged here; retype this character, and save it as UTF-8")
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			found.add(positionAfter(text[:offset]),
				"control character %U is not allowed; remove it, or write it as an escape in double quotes", r)
		default:
			continue
		}
		return ""
	}
	return text
}

// versionDirective is dropped, since the parser reads YAML 1.2 but refuses a file that says so.
var versionDirective = lazy.Pattern(`(?m)^%YAML .*`)

// parseDocument returns the body of the one document that is not empty.
func parseDocument(text string, found *problems) *yaml.Node {
	text = versionDirective().ReplaceAllString(text, "")
	var documents []yaml.Node
	limit := yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthFunc(checkDepth)))
	if err := yaml.Load([]byte(text), &documents, yaml.WithAllDocuments(), limit); err != nil {
		reportSyntax(err, text, found)
		return emptyFile
	}
	body := emptyFile
	for _, document := range documents {
		switch content := document.Content[0]; {
		case isNull(content):
		case body == emptyFile:
			body = content
		default:
			found.add(positionOf(&document), "a second YAML document starts here; a config is one document, so remove the separator")
			return emptyFile
		}
	}
	return body
}

func checkDepth(depth int, _ *yaml.DepthContext) error {
	if depth > maxDepth {
		return errTooDeep
	}
	return nil
}

// unfinished matches the complaints about a key, quote or bracket that the parser gives up on only lines later.
var unfinished = lazy.Pattern(`expected ':'|expected ','|unexpected end of stream`)

func reportSyntax(err error, text string, found *problems) {
	located, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		found.add(fileStart, "%v", err)
		return
	}
	mark := located.Mark
	if unfinished().MatchString(located.Message) && located.ContextMark.Line < mark.Line {
		mark = located.ContextMark
	}
	at := position{max(1, mark.Line), max(1, mark.Column)}
	if errors.Is(err, errTooDeep) {
		found.add(at, "%v", errTooDeep)
		return
	}
	if strings.Contains(located.Message, "comment without preceding whitespace") {
		found.add(at, "not valid YAML: there must be a space before the # of a comment")
		return
	}
	found.add(at, "not valid YAML: %s%s", located.Message, syntaxHint(text, at))
}

// tightPair matches a key in braces whose colon touches a quote or a bracket, as in {tags:[a]}.
var tightPair = lazy.Pattern(`[{,]\s*[\w.-]+:["'\[{]`)

// syntaxHint names the usual mistake behind a parser's complaint.
func syntaxHint(text string, at position) string {
	lines := strings.Split(text, "\n")
	at.line = min(at.line, len(lines))
	line := lines[at.line-1]
	content := strings.TrimLeft(line, " \t")
	_, value, _ := strings.Cut(content, ": ")
	value = strings.TrimSpace(value)
	switch {
	case strings.Contains(line[:len(line)-len(content)], "\t"):
		return "; indent with spaces, not tabs"
	case strings.Contains(strings.Join(lines[max(0, at.line-2):min(at.line+1, len(lines))], ""), noBreakSpace):
		return "; there is a no-break space (U+00A0) on this line or next to it, so retype it as a plain space"
	case strings.HasPrefix(content, "```"):
		return "; remove the Markdown fence"
	case strings.HasPrefix(content, "<<<<<<<"):
		return "; resolve the merge conflict"
	case strings.Contains(value, `\`) && strings.Contains(value, `"`):
		return "; a backslash is plain text only in single quotes"
	case strings.IndexAny(value, "\"%@`") == 0, strings.Contains(value, ": ") && !strings.HasPrefix(value, "{"):
		return "; put the whole value in single quotes"
	case strings.Contains(content, "*"), strings.Contains(value, "${"):
		return "; if this is a glob or holds a ${VARIABLE}, put it in quotes"
	case tightPair().MatchString(content):
		return "; put a space after each colon inside braces"
	}
	return "; check the indentation, quotes and brackets here and on the line before"
}
