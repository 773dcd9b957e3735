// Package lists groups slices, keeping their first order.
package lists

// GroupBy splits items by key.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// Keys returns each item's key once.
func Keys[T any, K comparable](items []T, key func(T) K) []K {
	var keys []K
	for _, group := range GroupBy(items, key) {
		keys = append(keys, key(group[0]))
	}
	return keys
}

// Unique returns each item once.
func Unique[T comparable](items []T) []T { return Keys(items, func(item T) T { return item }) }
