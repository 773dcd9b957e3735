package fileserver

import (
	"bytes"
	"context"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// imageBytes is the largest image that is returned. In base64 it stays under the 5 MB that providers take.
const imageBytes = 3 << 20

// imageTypes gives the media type of each kind of image that models can see.
var imageTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
}

// readAny returns an image as an image, and reads anything else as text.
func (w *workspace) readAny(ctx context.Context, input readInput) (mcp.Content, error) {
	if image := w.image(input.Path); image != nil {
		return image, nil
	}
	return asText(w.read)(ctx, input)
}

// image returns nil unless both a file's name and its bytes say that it is an image.
// A read as text then gives the reason: a missing file, say, or the type of one that is misnamed.
func (w *workspace) image(given string) *mcp.ImageContent {
	if imageTypes[strings.ToLower(path.Ext(given))] == "" {
		return nil
	}
	file, err := w.resolve(given)
	if err != nil {
		return nil
	}
	info, err := w.root.Stat(file.real)
	if err != nil || !info.Mode().IsRegular() || info.Size() > imageBytes {
		return nil
	}
	data, err := w.root.ReadFile(file.real)
	mediaType := http.DetectContentType(data)
	if err != nil || !slices.Contains(slices.Collect(maps.Values(imageTypes)), mediaType) {
		return nil
	}
	if mediaType == "image/png" && !bytes.Contains(data, []byte("IEND")) { // it is cut short, and a provider would refuse it
		return nil
	}
	return &mcp.ImageContent{Data: data, MIMEType: mediaType}
}
