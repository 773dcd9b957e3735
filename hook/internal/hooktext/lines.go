package hooktext

import (
	"bufio"
	"bytes"
	"io"
)

// maxLineLength is far more than the largest event, in any escaping.
const maxLineLength = 16 << 20

// EachLine visits each line with its ending, and a line that is longer than 16 MiB in pieces.
// The bytes are valid only during the call.
func EachLine(text io.Reader, visit func(line []byte)) error {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, 64<<10), maxLineLength)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		length := bytes.IndexByte(data, '\n') + 1
		if length == 0 && (atEOF || len(data) == maxLineLength) {
			length = len(data)
		}
		if length == 0 {
			return 0, nil, nil
		}
		return length, data[:length], nil
	})
	for scanner.Scan() {
		visit(scanner.Bytes())
	}
	return scanner.Err()
}
