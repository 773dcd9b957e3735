package standin

import (
	"bytes"
	"cmp"
	"io"
	"mime/multipart"
	"strconv"
	"strings"
)

const (
	// maxMultipartDepth bounds multipart bodies within one another, each of which is read anew.
	maxMultipartDepth = 3
	// maxBoundary is the longest boundary that the standard allows.
	maxBoundary = 70
)

// decodeMultipart gives the parts by name, or by position where they have none. A broken body is given as text.
func decodeMultipart(contentType string, body []byte, depth int) any {
	boundary, _ := headerParameter(contentType, "boundary")
	if depth < maxMultipartDepth {
		if parts, err := readParts(multipart.NewReader(bytes.NewReader(body), boundary), depth); err == nil && len(parts) > 0 {
			return parts
		}
	}
	return clip(withoutBoundary(string(body)))
}

// readParts stops once it has more than can become fields.
func readParts(reader *multipart.Reader, depth int) (named, error) {
	lists := map[string][]any{}
	for i := range MaxFields + 1 {
		part, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the body was cut short
			break
		}
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		name := cmp.Or(part.FormName(), strconv.Itoa(i))
		lists[name] = append(lists[name], decodePart(part, content, depth))
	}
	return collapse(lists), nil
}

func decodePart(part *multipart.Part, content []byte, depth int) any {
	contentType := part.Header.Get("Content-Type")
	// Part.FileName would drop the folders from a name, and sending those may be the mistake.
	filename, isFile := headerParameter(part.Header.Get("Content-Disposition"), "filename")
	switch {
	case isFile:
		return named{"filename": filename, "type": contentType, "content": clip(string(content))}
	case part.FormName() == "" || strings.HasPrefix(mediaType(contentType), "multipart/"):
		return decodeBody(contentType, content, depth+1)
	}
	return decodeParameter(string(content))
}

// withoutBoundary hides the random boundary of a multipart body that is broken or was sent under a wrong type.
func withoutBoundary(body string) string {
	first, rest, _ := strings.Cut(strings.TrimLeft(body, "\r\n"), "\n")
	boundary, isMarked := strings.CutPrefix(strings.TrimSpace(first), "--")
	if !isMarked || strings.Trim(boundary, "-") == "" || len(boundary) > maxBoundary {
		return body
	}
	// A part starts with its headers. Other texts start with two hyphens too, such as SQL with a comment.
	const header = "content-"
	if rest != "" && !strings.EqualFold(rest[:min(len(rest), len(header))], header) {
		return body
	}
	if rest == "" && !strings.HasSuffix(boundary, "--") { // as the only line of a body with no parts does
		return body
	}
	return strings.ReplaceAll(body, "--"+strings.TrimSuffix(boundary, "--"), "--boundary")
}
