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
	tokens := lexer.Tokenize(text)
	if at, deep := nestsTooDeep(tokens); deep {
		found.add(at, tooDeep, maxDepth)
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
	var body ast.Node
	for _, document := range file.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		if body != nil {
			found.add(positionOf(document.Start), "a second YAML document starts here; a config is one document, so remove the separator")
			return nil
		}
		body = document.Body
	}
	return body
}

// nestsTooDeep bounds the parser's recursion, which takes quadratic time on deep input.
func nestsTooDeep(tokens token.Tokens) (position, bool) {
	brackets, dashes := 0, 0
	for _, each := range tokens {
		switch each.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		}
		if each.Type == token.SequenceEntryType || each.Type == token.MappingKeyType {
			dashes++
		} else {
			dashes = 0
		}
		if brackets+dashes > maxDepth {
			return positionOf(each), true
		}
	}
	return position{}, false
}

// syntaxHint names the usual mistake behind a parser's complaint.
func syntaxHint(text string, at position) string {
	lines := strings.Split(text, "\n")
	line := lines[min(at.line, len(lines))-1]
	content := strings.TrimLeft(line, " \t")
	_, value, _ := strings.Cut(content, ": ")
	value = strings.TrimSpace(value)
	switch {
	case strings.Contains(line[:len(line)-len(content)], "\t"):
		return "; indent with spaces, not tabs"
	case strings.HasPrefix(content, "<<<<<<<"):
		return "; resolve the merge conflict"
	case strings.Contains(value, `\`) && strings.Contains(value, `"`):
		return "; a backslash is plain text only in single quotes"
	case strings.HasPrefix(value, `"`), strings.Contains(value, ": ") && !strings.HasPrefix(value, "{"):
		return "; put the whole value in single quotes"
	case strings.Contains(value, "*"), strings.Contains(value, "${"):
		return "; put a glob or a ${VARIABLE} in quotes"
	}
	return "; check the indentation, quotes and brackets here and on the line before"
}

func positionOf(t *token.Token) position {
	if t == nil || t.Position == nil {
		return fileStart
	}
	return position{max(1, t.Position.Line), max(1, t.Position.Column)}
}
