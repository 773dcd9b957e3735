package probe

import (
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/benchbot/benchbot/internal/lazy"
)

var (
	listedFile = lazy.Pattern(`^[^\w$./]*(?:(?i:file|path)[^\w$./]+)?([\w$./-]*\w\.\w{1,5})(?:$|[:\s(,]|-\d)`)
	// hitLine matches "path:12:", "12:", "Line 12" and a JSON key "line" with its value.
	hitLine       = lazy.Pattern(`(?mi)^(?:[^\n:]{0,200}\.\w+:|\s*|\W*line(?:_?number|_?no)?[\s:]+)(\d{1,9})(?:[:|\t]| -)|^\W*line(?:_?number|_?no)?[\s:]+(\d{1,9})\b`)
	unicodeEscape = lazy.Pattern(`\\u[0-9a-fA-F]{4}`)
)

// lineStarts returns the start of each of the first lines, which is where a search puts names and numbers.
// It leaves out lines that are longer than that.
func (o outcome) lineStarts(longest int) []string {
	const maxLines, width = 400, 240
	var starts []string
	for line := range strings.Lines(o.unwrapped()) {
		if len(line) <= longest {
			starts = append(starts, strings.TrimRight(line[:min(len(line), width)], "\r\n"))
		}
		if len(starts) == maxLines {
			break
		}
	}
	return starts
}

// lastHitLine returns the highest line number in a search result, or 0.
func (o outcome) lastHitLine() int {
	last := 0
	for _, match := range hitLine().FindAllStringSubmatch(strings.Join(o.lineStarts(math.MaxInt), "\n"), -1) {
		last = max(last, number(match[1]+match[2]))
	}
	return last
}

// sourceFiles returns the files under dir that a search or a listing names. A hit on a huge line is
// in generated code, which is not worth opening.
func (o outcome) sourceFiles(dir string) []string {
	const longestSourceLine = 5000
	if o.failed() {
		return nil
	}
	var files []string
	for _, line := range o.lineStarts(longestSourceLine) {
		match := listedFile().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		if file := inWorkspace(match[1], dir); !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// inWorkspace turns a name from a result about dir into a path that stays in the workspace.
func inWorkspace(name, dir string) string {
	relative, rooted := strings.CutPrefix(name, workspace+"/")
	relative = path.Clean(relative)
	switch {
	case !filepath.IsLocal(relative):
		return path.Join(dir, path.Base(relative))
	case rooted || strings.HasPrefix(relative, dir+"/"):
		return relative
	}
	return path.Join(dir, relative)
}

// similarName returns the path in a message that is most like file, but is not file, or "".
// Messages quote names in every way and names hold spaces, so it works back from each extension.
func (o outcome) similarName(file string) string {
	base, extension := path.Base(file), path.Ext(file)
	if extension == "" || o.message() == "" {
		return ""
	}
	text := unicodeEscape().ReplaceAllStringFunc(o.unwrapped(), func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:], 16, 16)
		return string(rune(code))
	})
	text = strings.NewReplacer(" ‘", " '", " “", ` "`).Replace(text)
	dir := path.Dir(file)
	best, bestDistance := "", 1+max(2, utf8.RuneCountInString(base)/3)
	for end := 0; ; {
		offset := strings.Index(text[end:], extension)
		if offset < 0 {
			return best
		}
		end += offset + len(extension)
		start, distance := closestStart(text[:end], base)
		if !strings.HasSuffix(text[:start], dir+"/") {
			start = 1 + strings.LastIndexAny(text[:start], nameOpeners) // it may be in another folder
		}
		if name := inWorkspace(text[start:end], dir); distance < bestDistance && name != path.Clean(file) {
			best, bestDistance = name, distance
		}
	}
}

const nameOpeners = " \t\n\"'`([<*,:="

// closestStart finds where a name that ends with text must start, in order to be most like base.
func closestStart(text, base string) (start, distance int) {
	start, distance = len(text)-1, len(text)+len(base)
	for at := len(text) - 1; at >= max(0, len(text)-2*len(base)-8) && text[at] != '/' && text[at] != '\n'; at-- {
		if at > 0 && !strings.ContainsRune("/"+nameOpeners, rune(text[at-1])) {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(text[at:]), strings.ToLower(base)); d < distance {
			start, distance = at, d
		}
	}
	return start, distance
}
