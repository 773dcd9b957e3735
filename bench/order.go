package bench

import (
	"cmp"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
)

// draw is a random number that depends on nothing but its arguments, so a resumed run keeps its order.
func draw(seed uint64, purpose string, a, b int) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(purpose))
	return rand.NewPCG(seed^hash.Sum64(), uint64(a)<<32|uint64(b)).Uint64()
}

// leader tosses one coin for each block of two pairs in two neighbouring cells and alternates within
// it. Each side then leads equally often in every cell and every round, in no pattern that a load could share.
func (j job) leader(seed uint64) result.Side {
	coin := draw(seed, string(j.phase), j.cell.index/2, j.position/2)
	return bothSides[(coin+uint64(j.cell.index+j.position))%2]
}

// inRounds lists the wanted jobs so that every cell gets a pair before any gets its next.
// Within a round the variants keep the plan's order and their cases are shuffled.
func inRounds(cells []*cell, seed uint64) []job {
	type placed struct {
		job
		group   int
		shuffle uint64
	}
	var all []placed
	for group, members := range lists.GroupBy(cells, (*cell).Total) {
		for _, c := range members {
			for _, j := range c.wanted {
				all = append(all, placed{j, group, draw(seed, "order", c.index, j.rep)})
			}
		}
	}
	slices.SortFunc(all, func(a, b placed) int {
		return cmp.Or(a.position-b.position, a.group-b.group, cmp.Compare(a.shuffle, b.shuffle))
	})
	jobs := make([]job, len(all))
	for i, p := range all {
		jobs[i] = p.job
	}
	return jobs
}
