package suite

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// Expand replaces each family of one suite and setting by its members among the found cases, in the order of their names.
// With shards, a member's name alone chooses its shard, so that all shards deal alike whatever else they find.
func Expand(cells []result.PlannedCell, suite, setting string, found []string, shards int) (expanded []result.PlannedCell) {
	found = slices.Compact(slices.Sorted(slices.Values(found)))
	for _, cell := range cells {
		if !cell.Family || cell.Suite != suite || cell.Setting != setting {
			expanded = append(expanded, cell)
			continue
		}
		for _, name := range found {
			if strings.Contains(name, "/") && result.FamilyOf(name) == cell.Case {
				member := cell
				member.Case, member.Family, member.Found, member.Shard = name, false, true, shardOf(name, shards)
				expanded = append(expanded, member)
			}
		}
	}
	return expanded
}

func shardOf(name string, shards int) int {
	if shards == 0 {
		return 0
	}
	sum := sha256.Sum256([]byte(name))
	return int(binary.BigEndian.Uint16(sum[:]))%shards + 1
}
