package probe

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/model/toolname"
)

// bytesPerLine turns lines into a position for a tool that seeks by byte.
const bytesPerLine = 64

// reader is the read tool, with the names of its arguments for part of a file.
type reader struct {
	*tool
	start, count, end string
	pair              string // an array of the first and last line
	tail              string
	origin            int  // the number that it gives the first line
	bytes             bool // start and count are not lines
	negativeStart     bool // counts from the end
}

func (r reader) seeks() bool      { return r.start != "" || r.pair != "" }
func (r reader) seeksLines() bool { return r.seeks() && !r.bytes }

var (
	readsFiles = pattern(`(?i)^\W*(read|return|get|show|view|display)s?\b.{0,40}\b(contents?|text|lines) of\b|^\W*(?i:reads?)\b.{0,30}\bfile`)
	zeroBased  = pattern(`(?i)\b(0|zero)[- ](based|indexed)|\bto skip\b`)
	oneBased   = pattern(`(?i)\b(1|one)[- ](based|indexed)`)
)

// readRank says how likely the offer is to be the read tool: 0 for not at all.
func readRank(o offer) int {
	if o.text(pathAliases) == "" || toolname.Has(o.Name, "media", "image", "binary", "pdf", "url", "info", "metadata", "stat",
		"size", "directory", "dir", "tree", "list", "search", "head", "tail") {
		return 0
	}
	rank := 0
	switch {
	case toolname.Has(o.Name, "read", "readfile"):
		rank = 6
	case toolname.OnlyLooks(o.Name) && toolname.Has(o.Name, "view", "cat", "file"):
		rank = 4
	case readsFiles().MatchString(o.Description):
		rank = 2
	default:
		return 0
	}
	if newReader(o).seeks() {
		rank++
	}
	return rank
}

func newReader(o offer) reader {
	r := reader{
		tool:  o.tool(),
		start: o.integer("startline linestart fromline firstline lineoffset startlineoneindexed offset start from line skip startoffset byteoffset"),
		count: o.integer("linecount maxlines numlines nlines lines limit length count maxbytes"),
		end:   o.integer("endline lineend toline lastline endlineoneindexedinclusive end to"),
		pair:  o.argument("viewrange linerange readrange range lines", "array"),
		tail:  o.integer("tail taillines lastlines last"),
	}
	if r.start == "" {
		return r
	}
	start := o.input.Properties[r.start]
	about := strings.ToLower(r.start + " " + start.Description)
	r.bytes = (strings.Contains(about, "byte") || strings.Contains(about, "character")) && !strings.Contains(about, "line")
	r.negativeStart = strings.Contains(about+strings.ToLower(o.Description), "negative") &&
		(start.Minimum == nil || *start.Minimum < 0)
	startsAtZero := zeroBased().MatchString(about) || start.Default == 0.0 || start.Minimum != nil && *start.Minimum == 0
	if oneBased().MatchString(about) || !startsAtZero && !r.bytes {
		r.origin = 1
	}
	// Where a range is required, a plain read asks for a long first page.
	for name, value := range r.lineArguments(span{first: 1, count: 5 * windowLines}) {
		if slices.Contains(o.input.Required, name) {
			r.fixed[name] = value
		}
	}
	return r
}

// lineArguments asks for the lines as nearly as the tool allows.
func (r reader) lineArguments(lines span) arguments {
	args := arguments{}
	if lines == (span{}) || !r.seeks() {
		return args
	}
	if r.start == "" {
		args[r.pair] = []int{lines.first, lines.first + lines.count - 1}
		return args
	}
	first, count := lines.first-1+r.origin, lines.count
	if r.bytes {
		first, count = first*bytesPerLine, count*bytesPerLine
	}
	args[r.start] = first
	if r.end != "" {
		args[r.end] = first + count - 1
	} else if r.count != "" {
		args[r.count] = count
	}
	return args
}
