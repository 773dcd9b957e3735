package facts

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/phrase"
	"github.com/benchbot/benchbot/internal/subject/volatile"
)

// This file compares two sides' snapshots of one call. No side can tell by itself which request an API wants, so a change
// is worse until someone accepts it.

// valuesFollow stands between what has changed and its values. Those are in the fact's name, so that a value which is
// random never shows the same break twice.
const valuesFollow = ": "

// changeOf quotes long values from just before they part.
func changeOf(rule, part, is, was string) Key {
	const lead = 40
	common := 0
	for common < min(len(is), len(was)) && is[common] == was[common] {
		common++
	}
	if common > 2*lead {
		is, was = "…"+strings.ToValidUTF8(is[common-lead:], ""), "…"+strings.ToValidUTF8(was[common-lead:], "")
	}
	return keyOf(rule, fmt.Sprintf("%s%s%s in place of %s", part, valuesFollow, clipValue(is), clipValue(was)))
}

func clipValue(value string) string { return phrase.Clip(value, 140) }

// mendsRequest are the rules whose mending is reason enough for a request to change.
var mendsRequest = []string{carries, intact, heeds, plainSent, allowed}

func (r Row) only(keys []Key) []Key {
	return slices.DeleteFunc(keys, func(key Key) bool { return r.Only != "" && key != r.Only })
}

func changedRequests(row, before Row) (changes []Key) {
	isMend := func(key Key) bool { return slices.Contains(mendsRequest, key.rule()) }
	isMended := slices.ContainsFunc(brokenIn(before, row), isMend) && !slices.ContainsFunc(brokenIn(row, before), isMend)
	if len(row.Sent) == 0 || len(before.Sent) == 0 || isMended {
		return nil
	}
	was, is := slices.Clone(before.Sent), slices.Clone(row.Sent)
	// Requests may come in any order, so the most alike are paired first.
	for _, isPair := range []func(a, b Sent) bool{
		func(a, b Sent) bool { return a.Address == b.Address && len(a.changesIn(b)) == 0 },
		func(a, b Sent) bool { return a.Address == b.Address },
		func(a, b Sent) bool { return a.IsAside == b.IsAside && a.Writes == b.Writes },
		func(a, b Sent) bool { return len(before.Sent) == len(row.Sent) },
	} {
		was = slices.DeleteFunc(was, func(old Sent) bool {
			at := slices.IndexFunc(is, func(now Sent) bool { return isPair(old, now) })
			if at >= 0 {
				changes, is = append(changes, old.changesIn(is[at])...), slices.Delete(is, at, at+1)
			}
			return at >= 0
		})
	}
	for _, old := range was {
		if old.Writes { // a read that is missed shows in the result
			changes = append(changes, keyOf(dropped, old.Address))
		}
	}
	for _, now := range is {
		isKnownHost := slices.ContainsFunc(before.Sent, func(old Sent) bool { return old.host() == now.host() })
		switch {
		case now.HasKey && !isKnownHost:
			changes = append(changes, keyOf(added, "the key to another host"+valuesFollow+now.Address))
		case now.Writes && (isKnownHost || !now.IsAside):
			changes = append(changes, keyOf(added, "a write"+valuesFollow+now.Address))
		}
	}
	return row.only(changes)
}

func (s Sent) host() string {
	_, address, _ := strings.Cut(s.Address, " ")
	host, _, _ := strings.Cut(address, "/")
	return host
}

// changesIn lists how a later request departs from this one, those in the call's own values first.
func (s Sent) changesIn(now Sent) (changes []Key) {
	if s.Address != now.Address {
		return []Key{changeOf(readdressed, "another request", now.Address, s.Address)}
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Fields)), func(name string) bool { return slices.Contains(s.Asked, name) })
	for _, name := range slices.Concat(s.Asked, others) {
		was, isAsked := s.Fields[name], slices.Contains(s.Asked, name)
		is, found := now.Fields[name]
		switch {
		case is == was, slices.Contains(s.Stale, name), !isAsked && now.stillLists(name, was):
		case !found && len(now.Fields) >= maxFields: // it may lie past the cut
		case !found && isEmptyValue(was) && (!isAsked || !s.Writes): // a write may have been asked to clear it
		case found && !isAsked && !s.Writes && isLargerPage(name, is, was):
		case found && (was == volatile.Placeholder || is == volatile.Placeholder && !isAsked):
		case found:
			changes = append(changes, changeOf(altered, name, is, was))
		default:
			changes = append(changes, keyOf(dropped, name+"="+clipValue(was)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now.Fields)) {
		_, wasSent := s.Fields[name]
		isSelection := strings.HasPrefix(name, "graphql.") && !strings.Contains(name, "(")
		isEmptied := isEmptyValue(now.Fields[name]) && slices.ContainsFunc(slices.Collect(maps.Keys(s.Fields)), func(old string) bool {
			return strings.HasPrefix(old, name+".")
		})
		isUnasked := now.Writes && !isEmptied && !slices.Contains(now.Asked, name) && !isSelection && !strings.HasPrefix(name, upstream.HeaderPrefix)
		if !wasSent && len(s.Fields) < maxFields && (slices.Contains(now.Stale, name) || isUnasked && now.Fields[name] != volatile.Placeholder) {
			changes = append(changes, keyOf(added, name+", which the call did not ask for"+valuesFollow+clipValue(now.Fields[name])))
		}
	}
	return changes
}

func isEmptyValue(value string) bool {
	return slices.Contains([]string{"null", `""`, "[]", "{}"}, value)
}

// isLargerPage reports whether a field now asks for more records at a time.
func isLargerPage(field, is, was string) bool {
	now, _ := strconv.Atoi(textOf(is)) // any other value counts as 0
	before, _ := strconv.Atoi(textOf(was))
	return upstream.IsPageSize(lastName(field)) && before > 0 && now > before
}

var listIndex = lazy.Pattern(`\.\d+\b`)

// stillLists reports whether a read has each item of a constant under that name, in any order and beside any others.
// That is how a tool asks for one more field.
func (s Sent) stillLists(name, value string) bool {
	var items []string
	for other, listed := range s.Fields {
		if listIndex().ReplaceAllString(other, "") == listIndex().ReplaceAllString(name, "") {
			items = append(items, strings.Split(textOf(listed), ",")...)
		}
	}
	isList := len(items) > 1 || listIndex().MatchString(name)
	lacks := func(item string) bool { return !slices.Contains(items, item) }
	return !s.Writes && isList && !slices.ContainsFunc(strings.Split(textOf(value), ","), lacks)
}
