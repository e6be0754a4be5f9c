package paired

import (
	"cmp"
	"slices"
	"time"
)

// likeliestFirst orders benchmarks by how likely they are to have changed. Among
// equals it takes one of each method before a second, so that the params of one
// method cannot use up the budget.
func likeliestFirst(benchmarks []*benchmark) []*benchmark {
	turn, seen := map[*benchmark]int{}, map[string]int{}
	for _, b := range benchmarks {
		turn[b] = seen[b.Name]
		seen[b.Name]++
	}
	return slices.SortedStableFunc(slices.Values(benchmarks), func(a, b *benchmark) int {
		return cmp.Or(cmp.Compare(b.likelihood, a.likelihood), cmp.Compare(turn[a], turn[b]))
	})
}

// timeToSettle guesses that a benchmark which is still in doubt needs half as many pairs again.
func timeToSettle(benchmarks []*benchmark) (total time.Duration) {
	for _, b := range benchmarks {
		if done := len(b.sides[head].forks); !b.settled {
			total += time.Duration(min(b.maxForks, max(usualPairs, done+done/2))-done) * 2 * b.forkTime
		}
	}
	return total
}

// fitting returns how many of the benchmarks, from the first on, can be settled in the time.
func fitting(benchmarks []*benchmark, left time.Duration) int {
	for i := range benchmarks {
		if left -= timeToSettle(benchmarks[i : i+1]); left < 0 {
			return i
		}
	}
	return len(benchmarks)
}
