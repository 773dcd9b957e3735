package fileserver

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// replacement is one edit. Both texts are plain: nothing in them is a pattern or a reference.
type replacement struct {
	OldText    string `json:"old_text"`
	NewText    string `json:"new_text"`
	ReplaceAll bool   `json:"replace_all,omitempty"`
}

// replaceEach applies each replacement to the result of the one before.
func replaceEach(text string, replacements []replacement) (string, int, error) {
	total := 0
	for i, r := range replacements {
		spans, err := r.locate(text)
		if err != nil && len(replacements) > 1 {
			err = fmt.Errorf("edit %d of %d: %w", i+1, len(replacements), err)
		}
		if err != nil {
			return "", 0, err
		}
		text = r.apply(text, spans)
		total += len(spans)
	}
	return text, total, nil
}

// span is a range of bytes in a text.
type span struct{ start, end int }

// namesLineEnds reports whether the old text spells out CRLF as the file has it. Both texts are then taken as they
// are, which is how an edit can change line ends. Otherwise LF and CRLF match each other: a read does not show them.
func (r replacement) namesLineEnds(text string) bool {
	return strings.Contains(r.OldText, "\r") && strings.Contains(text, r.OldText)
}

// locate finds what to replace, in order and without overlap.
func (r replacement) locate(text string) ([]span, error) {
	if r.OldText == "" {
		return nil, errors.New("old_text is empty; to write a whole file, use write_file")
	}
	if r.OldText == r.NewText {
		return nil, errors.New("old_text and new_text are the same")
	}
	searched, old := text, r.OldText
	var dropped []int // where searched has an LF that stands for CRLF
	if !r.namesLineEnds(text) {
		searched, old = withLF(text), withLF(old)
		for i, at := range indexes(text, "\r\n", 2) {
			dropped = append(dropped, at-i)
		}
	}
	step := 1 // "aa" is ambiguous in "aaa"
	if r.ReplaceAll {
		step = len(old)
	}
	starts := indexes(searched, old, step)
	if len(starts) == 0 {
		return nil, notInText(searched, old)
	}
	if len(starts) > 1 && !r.ReplaceAll {
		return nil, fmt.Errorf("old_text occurs %d times, first on lines %d and %d; "+
			"add the text around it, or set replace_all", len(starts), lineAt(searched, starts[0]), lineAt(searched, starts[1]))
	}
	inText := func(at int) int {
		earlier, _ := slices.BinarySearch(dropped, at)
		return at + earlier
	}
	var spans []span
	for _, start := range starts {
		spans = append(spans, span{inText(start), inText(start + len(old))})
	}
	return spans, nil
}

// indexes returns where part occurs in text. After each find it moves on by step bytes.
func indexes(text, part string, step int) []int {
	var found []int
	for from := 0; ; {
		at := strings.Index(text[from:], part)
		if at < 0 {
			return found
		}
		found = append(found, from+at)
		from += at + step
	}
}

func lineAt(text string, at int) int { return 1 + strings.Count(text[:at], "\n") }

// notInText points to the likeliest cause: the old text starts rightly, or differs only in spacing or quotes.
func notInText(text, old string) error {
	loosely := func(line string) string { return strings.Join(strings.Fields(asTyped(line)), " ") }
	first, _, _ := strings.Cut(strings.TrimSpace(old), "\n")
	first = loosely(first)
	number := 0
	for line := range strings.Lines(text) {
		number++
		if first != "" && strings.Contains(loosely(line), first) {
			return fmt.Errorf("old_text was not found. Line %d is like its start; read from there and copy the text exactly", number)
		}
	}
	return errors.New("old_text was not found")
}

func (r replacement) apply(text string, spans []span) string {
	exact := r.namesLineEnds(text)
	var result strings.Builder
	done := 0
	for _, s := range spans {
		result.WriteString(text[done:s.start])
		if exact || !strings.Contains(r.NewText, "\n") {
			result.WriteString(r.NewText)
		} else {
			result.WriteString(r.newTextFor(text[s.start:s.end], lineEndNear(text, s.start)))
		}
		done = s.end
	}
	return result.String() + text[done:]
}

// newTextFor gives the new text the line ends of the text that it replaces, so that a file with mixed ones keeps them.
// The lines that both texts end with keep theirs, the others take them in order, and added lines take the last used.
func (r replacement) newTextFor(replaced, lineEnd string) string {
	newText := r.NewText
	if strings.Contains(r.OldText, "\r\n") { // the model took the file for CRLF, and it is not
		newText = withLF(newText)
	}
	oldLines, newLines := strings.SplitAfter(replaced, "\n"), strings.SplitAfter(newText, "\n")
	kept := ""
	for len(oldLines) > 0 && len(newLines) > 0 && withLF(oldLines[len(oldLines)-1]) == newLines[len(newLines)-1] {
		kept = oldLines[len(oldLines)-1] + kept
		oldLines, newLines = oldLines[:len(oldLines)-1], newLines[:len(newLines)-1]
	}
	for i, line := range newLines {
		if i < len(oldLines) && strings.HasSuffix(oldLines[i], "\n") {
			lineEnd = lineEndNear(oldLines[i], 0)
		}
		if bare, ended := strings.CutSuffix(line, "\n"); ended && !strings.HasSuffix(bare, "\r") {
			newLines[i] = bare + lineEnd
		}
	}
	return strings.Join(newLines, "") + kept
}

// lineEndNear returns the line end of the line that holds an index, or else that of the line before.
func lineEndNear(text string, at int) string {
	end := strings.LastIndexByte(text, '\n')
	if next := strings.IndexByte(text[at:], '\n'); next >= 0 {
		end = at + next
	}
	if end > 0 && text[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}
