package files

import (
	"fmt"
	"slices"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/internal/lazy"
)

// The patterns in this file find the figures that a result gives about itself. A tool need not give any,
// but one that it gives must be true.
var (
	lineTotalClaim = lazy.Pattern(`(?i)\b(?:of|has) \d[\d,]* (?:total )?lines|\b\d+(?:-|–|\.\.| to )\d+ of \d[\d,]*|\b\d[\d,]* (?:total lines|lines (?:in )?total)|` +
		`(?:total[_ ]?lines|lines[_ ]?total)\W{1,3}\d[\d,]*`)
	linesLeftClaim = lazy.Pattern(`(?i)\b\d[\d,]* (?:(?:more|remaining) lines|lines? (?:remain|left|more))|remaining[_ ]?(?:lines)?["']?[:=] ?\d+`)
	rangeClaim     = lazy.Pattern(`(?i)\blines? \d+ ?(?:-|–|\.\.|to) ?\d+`)
	linesClaim     = lazy.Pattern(`(?i)\b\d+ lines\b|\b(?:line_?count|lines(?:_written)?)["']?[:=] ?["']?\d+\b`)
	addedClaim     = lazy.Pattern(`(?i)\b\d+ (?:lines? )?(?:added|addition|insertion|inserted)|(?:added|additions|insertions)["']?[:=] ?\d+|\+\d+[ ,/]+[-−]\d`)
	removedClaim   = lazy.Pattern(`(?i)\b\d+ (?:lines? )?(?:removed|removal|deletion|deleted)|(?:removed|removals|deletions)["']?[:=] ?\d+`)
)

// misstatesPage checks what a page that ends at line last says of the file's length, of the rest and of its own range.
func misstatesPage(got answer, last, total int) problem {
	text := withoutIDs(got.edges())
	for _, claim := range lineTotalClaim().FindAllString(text, -1) {
		if numbers := output.NumbersIn(claim); !slices.Contains([]int{total, total + 1}, numbers[len(numbers)-1]) {
			return fmt.Sprintf("it says %q, and the file has %d lines", claim, total)
		}
	}
	if why := miscounts(text, linesLeftClaim, total-last); why != "" {
		return why
	}
	// A remark may name the range that was asked for, or the next one, beside the one that came back.
	claims := rangeClaim().FindAllString(text, -1)
	endsRight := func(claim string) bool { return output.NumbersIn(claim)[1] == last }
	if len(claims) > 0 && !slices.ContainsFunc(claims, endsRight) {
		return fmt.Sprintf("it says %q, and the last line shown is line %d", claims[0], last)
	}
	return ""
}

// claimsBackwardRange finds a range that ends before it starts, as a result with no lines may give.
func claimsBackwardRange(got answer) problem {
	for _, claim := range rangeClaim().FindAllString(got.Text(), -1) {
		if numbers := output.NumbersIn(claim); numbers[1] < numbers[0] && !got.reply.IsError {
			return fmt.Sprintf("it says %q", claim)
		}
	}
	return ""
}
