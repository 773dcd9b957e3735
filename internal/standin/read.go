package standin

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
)

// maxEncodings bounds how many layers of compression are undone.
const maxEncodings = 4

var errTooLarge = fmt.Errorf("the body is over %d MiB", MaxBody>>20)

// readBody reads a request's body and undoes its compression.
func readBody(incoming *http.Request) ([]byte, *refusal) {
	if incoming.ContentLength > MaxBody {
		return nil, &refusal{http.StatusRequestEntityTooLarge, errTooLarge.Error()}
	}
	body, err := readBounded(incoming.Body)
	if err == nil && len(body) > 0 {
		body, err = decompress(body, incoming.Header.Values("Content-Encoding"))
	}
	switch {
	case err == nil:
		return body, nil
	case errors.Is(err, errTooLarge):
		return nil, &refusal{http.StatusRequestEntityTooLarge, errTooLarge.Error()}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, &refusal{http.StatusRequestTimeout, fmt.Sprintf("the body did not end within %s", ReadLimit)}
	}
	// The error's own text may hold a port, which differs from run to run.
	return nil, &refusal{http.StatusBadRequest, "the body is cut short, or is not encoded as its headers say"}
}

func readBounded(reader io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(reader, MaxBody+1))
	if len(body) > MaxBody {
		return nil, errTooLarge
	}
	return body, err
}

// decompress undoes the encodings, last first. It stops at one that it does not know.
func decompress(body []byte, headers []string) ([]byte, error) {
	encodings := strings.Split(strings.ToLower(strings.Join(headers, ",")), ",")
	if len(encodings) > maxEncodings {
		return nil, errors.New("too many encodings")
	}
	for _, encoding := range slices.Backward(encodings) {
		var reader io.Reader
		var err error
		switch strings.TrimSpace(encoding) {
		case "identity":
			continue
		case "gzip", "x-gzip":
			reader, err = gzip.NewReader(bytes.NewReader(body))
		case "deflate":
			reader = inflater(body)
		default:
			return body, nil
		}
		if err != nil {
			return nil, err
		}
		body, err = readBounded(reader)
		if err != nil {
			return nil, err
		}
	}
	return body, nil
}

// inflater reads deflate with zlib's wrapping or without it, since clients send both.
func inflater(body []byte) io.Reader {
	if reader, err := zlib.NewReader(bytes.NewReader(body)); err == nil {
		return reader
	}
	return flate.NewReader(bytes.NewReader(body))
}
