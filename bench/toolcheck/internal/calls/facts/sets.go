package facts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/internal/lists"
)

// This file judges limits, pages and orders.

// sets judges the records of a step as a whole. One fact stands for all, so that a race on both sides favours neither.
func (o *observer) sets(step scene.Step, got *reading) {
	written := slices.DeleteFunc(slices.Clone(step.Records), func(record int) bool {
		made := o.scene.Step(record)
		return made == nil || !o.take.Worked(*made)
	})
	if len(written) == 0 {
		return
	}
	shown := o.recordsIn(got, written)
	if step.Limit > 0 && len(written) > step.Limit {
		o.note(limited, "", len(shown) == step.Limit, written...)
	}
	if step.Order != nil && len(shown) > 2 {
		o.note(sorted, "", o.isSorted(shown, *step.Order), written...)
	}
	if len(step.Pages) == 0 || slices.ContainsFunc(step.Pages, func(page int) bool { return o.scene.Step(page) == nil }) {
		return
	}
	var onPages []int
	for _, page := range step.Pages {
		if read := o.readings[page]; read != nil {
			onPages = append(onPages, o.recordsIn(read, written)...)
		}
	}
	rests := slices.Concat(written, step.Pages)
	o.note(allKept, "", len(lists.Unique(onPages)) == len(written), rests...)
	if len(step.Pages) > 1 && len(lists.Unique(onPages)) == len(written) {
		o.note(once, "", len(onPages) == len(written), rests...)
	}
}

// recordsIn lists those of the records that a result shows, in its order.
func (o *observer) recordsIn(got *reading, records []int) (shown []int) {
	recordOf := map[string]int{}
	for _, mark := range o.marks {
		if slices.Contains(records, mark.Record) {
			recordOf[mark.Word] = mark.Record
		}
	}
	for _, word := range got.words {
		if recordOf[word] != 0 && !got.wasSent(word) {
			shown = append(shown, recordOf[word])
		}
	}
	return lists.Unique(shown)
}

// isSorted reports whether the records are in that order. With no name to go by, any value will do, or their age.
func (o *observer) isSorted(records []int, order scene.Order) bool {
	keys := map[string]map[int]any{"": {}}
	for _, mark := range o.marks {
		if keys[mark.Name] == nil {
			keys[mark.Name] = map[int]any{}
		}
		keys[mark.Name][mark.Record], keys[""][mark.Record] = mark.Value, float64(mark.Record)
		if rank := slices.Index(mark.Choices, mark.Value); rank >= 0 {
			keys[mark.Name][mark.Record] = float64(rank)
		}
	}
	for name, key := range keys {
		if order.By != "" && name != order.By {
			continue
		}
		for _, direction := range []int{1, -1} {
			compare := func(a, b int) int { return direction * compareValues(key[a], key[b]) }
			varies := compare(records[0], records[len(records)-1]) != 0
			if direction != -order.Direction && varies && slices.IsSortedFunc(records, compare) {
				return true
			}
		}
	}
	return false
}

func compareValues(a, b any) int {
	x, isNumber := a.(float64)
	y, _ := b.(float64)
	if isNumber {
		return cmp.Compare(x, y)
	}
	return strings.Compare(fmt.Sprint(a), fmt.Sprint(b))
}
