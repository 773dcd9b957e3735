package probe

import (
	"slices"

	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// bytesPerLine turns lines into a position for a tool that seeks by byte.
const bytesPerLine = 64

// toolbox is the subject's tools that only look. Only the reader is sure to be there.
type toolbox struct {
	reader          reader
	contents, names *roles.Tool // searches
	poller          *roles.Tool // fetches the results of a search that runs in the background
	lister          *roles.Tool
}

func toolboxOf(set *roles.Set, withheld []roles.Role) toolbox {
	unlessWithheld := func(role roles.Role) *roles.Tool {
		if slices.Contains(withheld, role) {
			return nil
		}
		return set.Tool(role)
	}
	return toolbox{
		reader: reader{set.Tool(roles.Read)}, contents: unlessWithheld(roles.Search), names: unlessWithheld(roles.Find),
		poller: set.Tool(roles.Results), lister: unlessWithheld(roles.List),
	}
}

// reader is the read tool.
type reader struct{ *roles.Tool }

func (r reader) seeks() bool      { return r.Has(roles.Start, roles.Range) }
func (r reader) seeksLines() bool { return r.seeks() && !r.Lines.Bytes }

// lineValues asks for the lines as nearly as the tool allows.
func (r reader) lineValues(lines span) roles.Values {
	if lines == (span{}) || !r.seeks() {
		return roles.Values{}
	}
	if !r.Has(roles.Start) {
		return roles.Values{roles.Range: []int{lines.first, lines.first + lines.count - 1}}
	}
	first, count := lines.first-1+r.Lines.Origin, lines.count
	if r.Lines.Bytes {
		first, count = first*bytesPerLine, count*bytesPerLine
	}
	if r.Has(roles.End) {
		return roles.Values{roles.Start: first, roles.End: first + count - 1}
	}
	return roles.Values{roles.Start: first, roles.Count: count}
}
