package workspace

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

// chunkSize is a multiple of every page size, and small enough for two chunks to stay in the CPU's cache.
const chunkSize = 128 << 10

var chunks = sync.Pool{New: func() any { return new([2][chunkSize]byte) }}

// DiffPages calls visit for each page of wanted that other does not have as well.
// Past the end of other, its page is short or empty. Both pages are only valid during the call.
func DiffPages(wanted, other io.ReaderAt, pageSize int, visit func(offset int64, page, otherPage []byte) error) error {
	buffers := chunks.Get().(*[2][chunkSize]byte)
	defer chunks.Put(buffers)
	for offset := int64(0); ; offset += chunkSize {
		chunk, err := readChunk(wanted, buffers[0][:], offset)
		otherChunk, otherErr := readChunk(other, buffers[1][:], offset)
		if err = errors.Join(err, otherErr); err != nil {
			return err
		}
		for start := 0; start < len(chunk); start += pageSize {
			page, otherPage := pageAt(chunk, start, pageSize), pageAt(otherChunk, start, pageSize)
			if bytes.Equal(page, otherPage) {
				continue
			}
			if err := visit(offset+int64(start), page, otherPage); err != nil {
				return err
			}
		}
		if len(chunk) < chunkSize {
			return nil
		}
	}
}

func readChunk(file io.ReaderAt, buffer []byte, offset int64) ([]byte, error) {
	n, err := file.ReadAt(buffer, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffer[:n], err
}

func pageAt(chunk []byte, start, size int) []byte {
	return chunk[min(start, len(chunk)):min(start+size, len(chunk))]
}
