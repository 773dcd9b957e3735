package schema

import (
	"iter"
	"slices"
)

// maxMadeItems limits the items or members that are made up to reach a minimum.
const maxMadeItems = 4096

// arrays yields the wanted list fitted item by item, and then that list with one change. A wanted value that is
// no list becomes the first item.
func (s *search) arrays(b branch, wanted any, above []string) iter.Seq[any] {
	return func(yield func(any) bool) {
		list, isList := wanted.([]any)
		if !isList && wanted != nil {
			list = []any{wanted}
		}
		items, whole := s.fitItems(b, list, above)
		if !yield(items) || !whole {
			return
		}
		if len(items) > 0 && !yield(slices.Clone(items[:len(items)-1])) {
			return
		}
		_, most := b.counts("minItems", "maxItems")
		for _, at := range []int{len(items), len(items) - 1} {
			if at < 0 || at >= most {
				continue
			}
			for item := range s.validValues(b.itemSchemas(at), nil, above) {
				if !yield(append(slices.Clone(items[:at]), item)) {
					return
				}
			}
		}
	}
}

// fitItems reports false if it could not make as many valid items as the branch needs.
func (s *search) fitItems(b branch, wanted []any, above []string) ([]any, bool) {
	least, most := b.counts("minItems", "maxItems")
	least = min(least, maxMadeItems)
	list := itemList{items: []any{}}
	if slices.Contains(b.all("uniqueItems"), any(true)) {
		list.used = map[string]bool{}
	}
	owed := s.owedItems(b, wanted)
	length := min(max(len(wanted)+len(owed), least), most)
	for at := range length {
		schemas := b.itemSchemas(at)
		var want any
		if at < len(wanted) {
			want = wanted[at]
		}
		// The last places go to the items that "contains" asks for.
		if left := length - at; left <= len(owed) {
			schemas = append(schemas, owed[left-1])
		} else if at >= len(wanted) && at >= b.tupleLength() && len(owed) == 0 {
			s.pad(&list, schemas, length, above)
			break
		}
		if !s.addItem(&list, schemas, want, at < len(wanted), above) {
			break
		}
	}
	return list.items, len(list.items) >= least
}

// owedItems returns a "contains" schema for each item that it asks for beyond the wanted ones.
func (s *search) owedItems(b branch, wanted []any) (owed []any) {
	for _, part := range b.parts {
		schema, has := part["contains"]
		if !has {
			continue
		}
		count, counted := part["minContains"].(float64)
		if !counted {
			count = 1
		}
		for at, item := range wanted {
			if s.meets(schema, item) && s.meetsAll(b.itemSchemas(at), item) {
				count--
			}
		}
		for ; count > 0 && len(owed) < maxMadeItems; count-- {
			owed = append(owed, schema)
		}
	}
	return owed
}

type itemList struct {
	items []any
	used  map[string]bool // by JSON, or nil if items may repeat
}

// add reports false for an item that may not be there twice.
func (l *itemList) add(item any) bool {
	if l.used != nil {
		key := encode(item)
		if l.used[key] {
			return false
		}
		l.used[key] = true
	}
	l.items = append(l.items, item)
	return true
}

func (s *search) addItem(list *itemList, schemas []any, wanted any, given bool, above []string) bool {
	item, found := s.fitPart(schemas, wanted, given, above)
	if !found || list.add(item) {
		return found
	}
	for other := range s.validValues(schemas, wanted, above) {
		if list.add(other) {
			return true
		}
	}
	return false
}

// pad adds plain items up to a length. Distinct ones come from a single pass, which keeps the time linear.
func (s *search) pad(list *itemList, schemas []any, length int, above []string) {
	if list.used == nil {
		for len(list.items) < length && s.addItem(list, schemas, nil, false, above) {
		}
		return
	}
	for item := range s.validValues(schemas, nil, above) {
		if list.add(item) && len(list.items) == length {
			return
		}
	}
}
