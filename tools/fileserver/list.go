package fileserver

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

type listInput struct {
	Path   string `json:"path,omitempty" jsonschema:"Default: the workspace"`
	Offset int    `json:"offset,omitempty" jsonschema:"First entry, 1-based"`
	Limit  int    `json:"limit,omitempty" jsonschema:"Number of entries"`
}

func (w *workspace) list(ctx context.Context, input listInput) (string, error) {
	if input.Limit < 0 {
		return "", fmt.Errorf("limit is %d, and must be positive", input.Limit)
	}
	dir, err := w.resolve(input.Path)
	if err != nil {
		return "", err
	}
	if !dir.mode.IsDir() {
		return "", fmt.Errorf("%s is not a folder", dir.name)
	}
	p := w.newPage(readInput{Offset: input.Offset, Limit: input.Limit})
	p.numbered = false
	return w.listPage(ctx, dir, p)
}

// listPage pages through a folder's entries as if they were the lines of a file.
func (w *workspace) listPage(ctx context.Context, dir entry, p page) (string, error) {
	entries, err := w.readDir(dir.real)
	if err != nil {
		return "", plainError(dir.name, err)
	}
	if len(entries) == 0 {
		return "[The folder is empty.]", nil
	}
	if p.first > len(entries) {
		return fmt.Sprintf("[Offset %d is past the end: the folder has %d entries.]", p.first, len(entries)), nil
	}
	var lines strings.Builder
	for _, each := range entries {
		lines.WriteString(shown(each.Name()) + w.kindSuffix(path.Join(dir.real, each.Name()), each.Type()) + "\n")
	}
	return w.readPage(ctx, p, func() (io.Reader, io.Closer, error) {
		return strings.NewReader(lines.String()), io.NopCloser(nil), nil
	})
}

// kindSuffix follows a name, and says what it is unless it is a regular file.
func (w *workspace) kindSuffix(name string, mode fs.FileMode) string {
	switch {
	case mode.IsDir():
		return "/"
	case mode.IsRegular():
		return ""
	case mode&fs.ModeSymlink == 0:
		return " [" + specialKind(mode) + "]"
	}
	target, err := w.stat(name)
	if err != nil {
		return " [a link that is broken or leaves the workspace]"
	}
	return w.kindSuffix(target.real, target.mode) + " [a link]"
}
