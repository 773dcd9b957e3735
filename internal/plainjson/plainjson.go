// Package plainjson writes JSON as people and models read it, with <, > and & left as they are.
package plainjson

import (
	"bytes"
	"encoding/json"
)

// Marshal gives the value's JSON with no final line end. It is on one line if indent is empty.
func Marshal(value any, indent string) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(data.Bytes(), []byte("\n")), err
}

// Text gives the JSON of a value that is sure to have one, such as one that was read from JSON.
func Text(value any) string {
	data, _ := Marshal(value, "")
	return string(data)
}
