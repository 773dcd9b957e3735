package config

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// parseDocument returns the body of the file's one document, or nil if it has none.
func parseDocument(text string, found *problems) ast.Node {
	tokens := onlyDocument(lexer.Tokenize(text), found)
	checkTokenLimits(tokens, found)
	if len(*found) > 0 {
		return nil
	}
	// Duplicates are left to the tree, which words them better.
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		at, message := fileStart, err.Error()
		if located, ok := errors.AsType[yaml.Error](err); ok {
			at, message = positionOf(located.GetToken()), located.GetMessage()
		}
		found.add(at, "not valid YAML: %s%s", message, syntaxHint(text, at))
		return nil
	}
	if len(file.Docs) == 0 {
		return nil
	}
	return file.Docs[0].Body
}

// onlyDocument drops comments, directives and document markers. Left to itself, the parser
// silently loses whatever follows an empty document.
func onlyDocument(tokens token.Tokens, found *problems) token.Tokens {
	var content token.Tokens
	var end *token.Token
	directiveLine := 0
	for _, each := range tokens {
		switch {
		case each.Type == token.CommentType || positionOf(each).line == directiveLine:
		case each.Type == token.DirectiveType && len(content) == 0:
			directiveLine = positionOf(each).line
		case each.Type == token.DocumentHeaderType || each.Type == token.DocumentEndType:
			if len(content) > 0 {
				end = each
			}
		case end != nil:
			found.add(positionOf(end), "a second YAML document starts here; a config is one document, so remove the separator")
			return nil
		default:
			content = append(content, each)
		}
	}
	return content
}

// checkTokenLimits bounds the parser, which takes quadratic time on long or deep input.
func checkTokenLimits(tokens token.Tokens, found *problems) {
	if len(tokens) > maxTokens {
		found.add(positionOf(tokens[maxTokens]),
			"the file has more than %d keys, values and punctuation marks, which is the limit", maxTokens)
		return
	}
	brackets, openers, line := 0, 0, 0
	for _, each := range tokens {
		at := positionOf(each)
		if at.line != line {
			openers, line = 0, at.line
		}
		switch each.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType, token.AnchorType, token.TagType:
			if brackets == 0 {
				openers++
			}
		}
		if brackets+openers > maxDepth {
			found.add(at, tooDeep, maxDepth)
			return
		}
	}
}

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
	case strings.HasPrefix(value, `"`), strings.Contains(value, ": ") && !strings.HasPrefix(value, "{"):
		return "; put the whole value in single quotes"
	case strings.Contains(content, "*"), strings.Contains(value, "${"):
		return "; if this is a glob or holds a ${VARIABLE}, put it in quotes"
	}
	return "; check the indentation, quotes and brackets here and on the line before"
}

func positionOf(t *token.Token) position {
	if t == nil || t.Position == nil {
		return fileStart
	}
	return position{max(1, t.Position.Line), max(1, t.Position.Column)}
}
