package output

import (
	"encoding/json"
	"fmt"
	"strings"
)

const (
	// noValue stands for an empty string, list or object under a key.
	noValue = "empty"
	// maxFalseStarts bounds the work on a text that is full of brackets.
	maxFalseStarts = 200
	maxNesting     = 64
)

// node is a JSON value whose keys keep their order.
type node struct {
	key      string
	scalar   any
	children []node
	nested   bool // an object or a list
	isList   bool
}

// flatten spells out each JSON value in a text, and leaves the rest as it is.
func flatten(text string) string {
	var flat strings.Builder
	for falseStarts := 0; falseStarts < maxFalseStarts; {
		at := jsonStart(text)
		if at < 0 {
			break
		}
		decoder := json.NewDecoder(strings.NewReader(text[at:]))
		decoder.UseNumber()
		value, err := decodeNode(decoder, 0)
		end := at + int(decoder.InputOffset())
		if err != nil || isInsideLine(text, at, end) {
			if err != nil {
				end = at + 1
			}
			flat.WriteString(text[:end])
			text = text[end:]
			falseStarts++
			continue
		}
		var spelled strings.Builder
		value.write(&spelled)
		flat.WriteString(text[:at] + strings.TrimSuffix(spelled.String(), "\n"))
		text = text[end:]
	}
	return flat.String() + text
}

// isInsideLine reports whether other text stands on both sides of a value. It is then a file's own, and no wrapper.
func isInsideLine(text string, start, end int) bool {
	after, _, _ := strings.Cut(text[end:], "\n")
	return strings.TrimSpace(lastRows(text[:start], 1)) != "" && strings.TrimSpace(after) != ""
}

// jsonStart finds a bracket that a string, or a row such as [12, "text"], follows. A gutter such as [12] is neither.
func jsonStart(text string) int {
	for from := 0; ; {
		at := strings.IndexAny(text[from:], "{[")
		if at < 0 {
			return -1
		}
		at += from
		inside := strings.TrimLeft(text[at:], "[{ \t\r\n")
		if strings.HasPrefix(strings.TrimLeft(inside, "0123456789, \n"), `"`) {
			return at
		}
		from = len(text) - len(inside)
	}
}

func decodeNode(decoder *json.Decoder, depth int) (node, error) {
	token, err := decoder.Token()
	delimiter, nested := token.(json.Delim)
	if err != nil || !nested {
		return node{scalar: token}, err
	}
	if depth > maxNesting {
		return node{}, fmt.Errorf("nested over %d deep", maxNesting)
	}
	n := node{nested: true, isList: delimiter == '['}
	for decoder.More() {
		var key json.Token
		if !n.isList {
			if key, err = decoder.Token(); err != nil {
				return n, err
			}
		}
		child, err := decodeNode(decoder, depth+1)
		if err != nil {
			return n, err
		}
		child.key, _ = key.(string)
		n.children = append(n.children, child)
	}
	_, err = decoder.Token()
	return n, err
}

// write puts a record's short fields on one line, so that a text stands beside its line number and under its path.
// Long texts and inner records follow. A list of texts gets a line for each.
func (n node) write(out *strings.Builder) {
	if n.key != "" {
		out.WriteString(n.key + ":\n")
	}
	if text, isText := n.scalar.(string); isText {
		out.WriteString(flatten(text) + "\n")
		return
	}
	var fields []string
	var below []node
	isRow := !n.isList || n.holdsNumber()
	for _, child := range n.children {
		if field, short := child.asField(); short && isRow {
			fields = append(fields, field)
		} else {
			below = append(below, child)
		}
	}
	if len(fields) > 0 {
		out.WriteString(strings.Join(fields, " | ") + "\n")
	}
	for _, child := range below {
		child.write(out)
	}
}

func (n node) holdsNumber() bool {
	for _, child := range n.children {
		if _, isNumber := child.scalar.(json.Number); isNumber {
			return true
		}
	}
	return false
}

// asField spells a value that fits on one line.
func (n node) asField() (field string, short bool) {
	text, isText := n.scalar.(string)
	switch {
	case n.nested && len(n.children) == 0 || isText && text == "":
		return n.key + "=" + noValue, true
	case n.nested:
		return "", false
	case isText:
		oneLine := strings.TrimSuffix(text, "\n")
		isJSON := jsonStart(text) == 0 && json.Valid([]byte(text))
		return n.key + ": " + oneLine, !strings.Contains(oneLine, "\n") && !isJSON
	case n.scalar == nil:
		return n.key + "=null", true
	}
	return fmt.Sprintf("%s=%v", n.key, n.scalar), true
}
