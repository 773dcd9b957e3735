package fileserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding"

	"github.com/benchbot/benchbot/internal/phrase"
)

const (
	// editBytes is the largest file that can be edited, since an edit holds it in memory.
	editBytes = 64 << 20
	diffBytes = 4 << 10
)

type editInput struct {
	Path       string        `json:"path"`
	OldText    string        `json:"old_text,omitempty" jsonschema:"Exact text, without line numbers"`
	NewText    *string       `json:"new_text,omitempty"`
	ReplaceAll bool          `json:"replace_all,omitempty" jsonschema:"Replace every occurrence"`
	Edits      []replacement `json:"edits,omitempty" jsonschema:"Several edits, applied in order. If one fails, none is made"`
	DryRun     bool          `json:"dry_run,omitempty" jsonschema:"Show the diff and change nothing"`
	Encoding   string        `json:"encoding,omitempty" jsonschema:"Default: UTF-8"`
}

// replacements returns the list of edits, or the single one as a list.
func (input editInput) replacements() ([]replacement, error) {
	// Some clients send every argument, with an empty value for those that are not meant.
	single := input.OldText != "" || input.NewText != nil && *input.NewText != ""
	switch {
	case single && len(input.Edits) > 0:
		return nil, errors.New("give old_text and new_text, or edits, but not both")
	case len(input.Edits) > 0:
		for i := range input.Edits {
			input.Edits[i].ReplaceAll = input.Edits[i].ReplaceAll || input.ReplaceAll
		}
		return input.Edits, nil
	case input.NewText == nil:
		return nil, errors.New("give old_text and new_text, or edits; an empty new_text deletes")
	}
	return []replacement{{OldText: input.OldText, NewText: *input.NewText, ReplaceAll: input.ReplaceAll}}, nil
}

func (w *workspace) edit(_ context.Context, input editInput) (string, error) {
	replacements, err := input.replacements()
	if err != nil {
		return "", err
	}
	named, err := namedEncoding(input.Encoding)
	if err != nil {
		return "", err
	}
	w.changing.Lock()
	defer w.changing.Unlock()
	file, err := w.resolve(input.Path)
	if err != nil {
		return "", err
	}
	info, err := w.statForWriting(file.name, file.real)
	if err != nil {
		return "", err
	}
	if info != nil && info.Size() > editBytes {
		return "", fmt.Errorf("%s has %d bytes, and at most %d can be edited", file.name, info.Size(), editBytes)
	}
	data, err := w.root.ReadFile(file.real)
	if err != nil {
		return "", plainError(file.name, err)
	}
	before, stored, err := decodeForEdit(file.name, data, named)
	if err != nil {
		return "", err
	}
	if !w.settings.Enabled("keep_line_ends") {
		before = withLF(before)
	}
	after, count, err := replaceEach(before, replacements)
	if err != nil {
		return "", fmt.Errorf("%s was not changed: %w", file.name, err)
	}
	data, err = stored.NewEncoder().Bytes([]byte(after))
	if err != nil {
		return "", fmt.Errorf("%s was not changed: its encoding, %s, cannot hold the new text", file.name, input.Encoding)
	}
	made, changes := phrase.Count(count, "replacement"), shortDiff(before, after)
	if input.DryRun {
		return fmt.Sprintf("Dry run: %s would get %s.\n%s", file.name, made, changes), nil
	}
	if err := w.save(file.real, data, info); err != nil {
		return "", plainError(file.name, err)
	}
	return fmt.Sprintf("Edited %s: %s.\n%s", file.name, made, changes), nil
}

// decodeForEdit returns a file's text, and the encoding that it is to be saved in.
func decodeForEdit(name string, data []byte, named encoding.Encoding) (string, encoding.Encoding, error) {
	reader := newTextReader(bytes.NewReader(data), named)
	if reader.binaryType != "" {
		return "", nil, binaryError(name, reader.binaryType, int64(len(data)))
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		return "", nil, fmt.Errorf("%s was not changed: %w", name, err)
	}
	stored := encodingOf(data, text, named)
	if stored == nil {
		return "", nil, fmt.Errorf("%s was not changed: some bytes are not valid in its encoding, and would change too", name)
	}
	return string(text), stored, nil
}

// shortDiff is a unified diff without its header, cut to a size that does not flood.
func shortDiff(before, after string) string {
	const headerLines = 2
	var text []byte
	lines := slices.Collect(bytes.Lines([]byte(udiff.Unified("", "", withLF(before), withLF(after)))))
	for i := headerLines; i < len(lines); i++ {
		if len(text) >= diffBytes {
			return fmt.Sprintf("%s[%d more lines of the diff are left out.]", text, len(lines)-i)
		}
		line := lines[i]
		if len(line) > 3*hitContext {
			line = fmt.Appendf(nil, "%s [line cut]\n", line[:runeStart(line, 2*hitContext)])
		}
		text = append(text, line...)
	}
	return string(text)
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
