package fileserver

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	maxHits = 100
	// hitContext is how many bytes of a long line are shown on each side of the match.
	hitContext = 150
	// searchLineBytes is the longest line that can be searched.
	searchLineBytes = 64 << 20
)

type searchInput struct {
	Pattern string `json:"pattern" jsonschema:"RE2 syntax. Start with (?i) to ignore case"`
	Path    string `json:"path,omitempty" jsonschema:"File or folder. Default: the workspace"`
	Include string `json:"include,omitempty" jsonschema:"Only files that match this glob, such as *.js"`
}

// hunt is one search.
type hunt struct {
	pattern *regexp.Regexp
	clamp   bool
	out     []byte
	hits    int
}

func (h *hunt) full() bool { return h.hits >= maxHits || len(h.out) >= resultBytes }

func (w *workspace) search(ctx context.Context, input searchInput) (string, error) {
	if _, err := regexp.Compile(input.Pattern); err != nil {
		return "", err
	}
	if !doublestar.ValidatePattern(input.Include) {
		return "", fmt.Errorf("include %q is not a valid glob", input.Include)
	}
	start, info, err := w.resolve(input.Path)
	if err != nil {
		return "", err
	}
	if kind := specialKind(info.Mode()); kind != "" {
		return "", fmt.Errorf("%s is %s, not a regular file", start, kind)
	}
	h := &hunt{pattern: regexp.MustCompile("(?m)" + input.Pattern), clamp: w.settings.Enabled("clamp_long_lines")}
	err = fs.WalkDir(w.root.FS(), start, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case h.full():
			return fs.SkipAll
		case err != nil:
		case entry.IsDir() && name != start && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && included(input.Include, start, name):
			err = h.searchFile(ctx, w.root.FS(), name)
		}
		if err != nil {
			h.out = fmt.Appendf(h.out, "[Skipped %s: %v]\n", name, err)
		}
		return ctx.Err()
	})
	if h.full() {
		h.out = fmt.Appendf(h.out, "[Stopped after %d matches. Narrow the search for more.]", h.hits)
	} else if h.hits == 0 {
		h.out = append(h.out, "[No matches.]"...)
	}
	return strings.ToValidUTF8(string(h.out), "\ufffd"), err
}

// included tries the glob on the file's name, and on its path from the workspace and from where the search started.
func included(glob, start, name string) bool {
	glob = cmp.Or(glob, "*")
	return doublestar.MatchUnvalidated(glob, path.Base(name)) || doublestar.MatchUnvalidated(glob, name) ||
		doublestar.MatchUnvalidated(glob, strings.TrimPrefix(name, start+"/"))
}

// searchFile scans blocks of whole lines: one pass of the pattern over a block is far faster than one for each line.
func (h *hunt) searchFile(ctx context.Context, files fs.FS, name string) error {
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	text, binaryType := decode(file)
	if binaryType != "" {
		return nil
	}
	blocks := bufio.NewScanner(text)
	blocks.Buffer(make([]byte, bufferBytes), searchLineBytes)
	blocks.Split(wholeLines)
	for number := 1; !h.full() && ctx.Err() == nil && blocks.Scan(); {
		h.searchBlock(name, number, blocks.Bytes())
		number += bytes.Count(blocks.Bytes(), []byte("\n"))
	}
	return blocks.Err()
}

func wholeLines(data []byte, atEOF bool) (advance int, block []byte, err error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// searchBlock adds the hits in a block whose first line has that number.
func (h *hunt) searchBlock(name string, number int, block []byte) {
	if bytes.IndexByte(block, '\r') >= 0 {
		block = bytes.ReplaceAll(block, []byte("\r\n"), []byte("\n")) // so that $ matches
	}
	for len(block) > 0 && !h.full() {
		match := h.pattern.FindIndex(block)
		if match == nil {
			return
		}
		start := bytes.LastIndexByte(block[:match[0]], '\n') + 1
		if start == len(block) {
			return // an empty match after the last newline
		}
		number += bytes.Count(block[:start], []byte("\n"))
		var line []byte
		line, block, _ = bytes.Cut(block[start:], []byte("\n"))
		// The match may have run over several lines, which does not count.
		match = h.pattern.FindIndex(line)
		if match != nil {
			h.hits++
			h.out = fmt.Appendf(h.out, "%s:%d: %s\n", name, number, h.excerpt(line, match[0]))
		}
		number++
	}
}

func (h *hunt) excerpt(line []byte, at int) []byte {
	if !h.clamp || len(line) <= 3*hitContext {
		return line
	}
	from, to := runeStart(line, max(0, at-hitContext)), runeStart(line, min(len(line), at+hitContext))
	return fmt.Appendf(nil, "%s [line cut: it has %d bytes]", line[from:to], len(line))
}
