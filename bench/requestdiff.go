package bench

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// noRequest stands in a diff for a side whose call sent none.
const noRequest = "(no request)"

// requestDiff shows the requests of two calls, from the first that differs. It is empty if none does.
// Headers are shown only where they are what differs.
func requestDiff(filter *volatile.Filter, base, head []result.Request) string {
	if filter.Same(requestsText(base), requestsText(head)) {
		return "" // which covers requests that come in any order
	}
	sameLine := func(a, b result.Request) bool { return filter.Same(result.Sends+a.Line, result.Sends+b.Line) }
	same := func(a, b result.Request) bool { return sameLine(a, b) && filter.Same(a.Headers, b.Headers) }
	var diff []string
	removed, added := base, head
	for len(removed) > 0 && len(added) > 0 && same(removed[0], added[0]) {
		diff = []string{" " + clip(added[0].Address(), 0)}
		removed, added = removed[1:], added[1:]
	}
	for len(removed) > 0 && len(added) > 0 && same(removed[len(removed)-1], added[len(added)-1]) {
		removed, added = removed[:len(removed)-1], added[:len(added)-1]
	}
	if len(removed) == 0 && len(added) == 0 {
		return ""
	}
	if len(removed) > 0 && len(added) > 0 && sameLine(removed[0], added[0]) {
		headers := shortDiff(filter.Hide(removed[0].Headers), filter.Hide(added[0].Headers))
		return " " + clip(added[0].Address(), 0) + "\n" + headers
	}

	before, after := requestLines(filter, removed), requestLines(filter, added)
	column := commonStart(firstOf(before), firstOf(after))
	if len(base) == 0 {
		before = []string{noRequest}
	}
	if len(head) == 0 {
		after = []string{noRequest}
	}
	return strings.Join(slices.Concat(diff, signRequests("-", before, column), signRequests("+", after, column)), "\n")
}

func requestsText(requests []result.Request) string {
	var text strings.Builder
	for _, request := range requests {
		text.WriteString(result.Sends + request.Line + "\n" + request.Headers + "\n")
	}
	return text.String()
}

// requestLines gives as many lines as a diff shows and one more, less what is volatile.
func requestLines(filter *volatile.Filter, requests []result.Request) (lines []string) {
	for _, request := range requests[:min(len(requests), diffLines+1)] {
		lines = append(lines, strings.TrimPrefix(filter.Hide(result.Sends+request.Line), result.Sends))
	}
	return lines
}

// signRequests gives one side of a diff. Its first line departs from the other side's at that column.
func signRequests(sign string, lines []string, column int) (diff []string) {
	for i, line := range lines {
		if i == diffLines {
			return append(diff, sign+"…")
		}
		diff = append(diff, sign+clipRequest(line, column))
		column = 0
	}
	return diff
}

// clipRequest shortens a request's line so that its method and path show, and the text around that column too.
func clipRequest(line string, column int) string {
	const addressWidth, bodyWidth = 80, 110
	if column <= addressWidth+diffLead {
		return clipTo(line, 0, addressWidth+bodyWidth)
	}
	address := result.Request{Line: line}.Address()
	return clipTo(address, 0, addressWidth) + " " + clipTo(line, column-diffLead, bodyWidth)
}
