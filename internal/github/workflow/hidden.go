package workflow

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"io"
	"strings"
)

// hiddenLine names an HTML comment that holds JSON, on the last line of one of our comments.
type hiddenLine string

// write needs no further escaping, since JSON's own spells out the ">" that would end the HTML comment.
func (h hiddenLine) write(value any) string {
	return "<!-- " + string(h) + " " + encode(value) + " -->"
}

// read looks only at the last line, since a code block above it may quote a subject.
func (h hiddenLine) read(comment string, value any) bool {
	_, last := cutLastLine(comment)
	text, ok := strings.CutPrefix(last, "<!-- "+string(h)+" ")
	return ok && json.Unmarshal([]byte(strings.TrimSuffix(text, " -->")), value) == nil
}

func cutLastLine(text string) (before, last string) {
	text = strings.TrimSpace(text)
	at := strings.LastIndex(text, "\n") + 1
	return text[:at], text[at:]
}

// packed is compressed in JSON, so that thousands of changes fit in a comment.
type packed[T any] struct{ Value T }

const maxUnpackedBytes = 16 << 20

func (p packed[T]) MarshalJSON() ([]byte, error) {
	var compressed bytes.Buffer
	writer, _ := flate.NewWriter(&compressed, flate.BestCompression) // the level is valid
	if err := json.NewEncoder(writer).Encode(p.Value); err != nil {
		return nil, err
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	return json.Marshal(compressed.Bytes())
}

func (p *packed[T]) UnmarshalJSON(data []byte) error {
	var compressed []byte
	if err := json.Unmarshal(data, &compressed); err != nil {
		return err
	}
	return json.NewDecoder(io.LimitReader(flate.NewReader(bytes.NewReader(compressed)), maxUnpackedBytes)).Decode(&p.Value)
}
