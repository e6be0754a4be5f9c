package compare

import (
	"maps"
	"slices"

	"github.com/jmhgate/jmhgate/jmh"
)

// A benchmark is all that head and the baseline hold under one identity.
type benchmark struct {
	id jmh.ID
	// head is nil when the benchmark failed outright, was not measured, or is missing.
	head    *jmh.Result
	failure *jmh.Failure
	planned *jmh.Planned
	// baseFailure is set when the newest baseline failed on it.
	baseFailure *jmh.Failure
	// past is oldest first.
	past []stored
}

// stored is a result of the baseline, with the index of its run.
type stored struct {
	result *jmh.Result
	run    int
}

// match lists head's benchmarks with their past, then those that head lacks.
func match(runs []jmh.Run, head *jmh.Run, planned []jmh.Planned, w *warnings) []benchmark {
	benchmarks := make([]benchmark, len(head.Results))
	for i := range head.Results {
		benchmarks[i] = benchmark{id: head.Results[i].ID, head: &head.Results[i]}
	}
	benchmarks = addPlan(benchmarks, head, planned)
	ids := idsOf(benchmarks)
	expected := newestRuns(runs)
	var (
		missing   []benchmark
		among     []jmh.ID
		partners  []int
		ambiguous []string
	)
	for r := range runs {
		results := runs[r].Results
		// Most runs list the same benchmarks as the one before.
		if r == 0 || !slices.EqualFunc(results, among, sameID) {
			among = resultIDs(results)
			partners, ambiguous = jmh.Match(ids, among)
		}
		taken := make([]bool, len(results))
		for i, partner := range partners {
			if partner >= 0 {
				benchmarks[i].past = append(benchmarks[i].past, stored{&results[partner], r})
				taken[partner] = true
			}
		}
		if !slices.Contains(expected, r) {
			continue
		}
		w.sentences = append(w.sentences, ambiguous...)
		for k := range runs[r].Failures {
			if found, _ := jmh.Match([]jmh.ID{runs[r].Failures[k].ID}, ids); found[0] >= 0 {
				benchmarks[found[0]].baseFailure = &runs[r].Failures[k]
			}
		}
		for i := range results {
			if !taken[i] {
				missing = append(missing, benchmark{id: results[i].ID, past: []stored{{&results[i], r}}})
			}
		}
	}
	return append(benchmarks, missing...)
}

// newestRuns returns the indexes of the runs whose benchmarks head must have:
// the newest, and the other shards of its commit. A run that overlaps a newer
// one is no shard but an earlier attempt, or a run with another filter.
func newestRuns(runs []jmh.Run) []int {
	last := len(runs) - 1
	if last < 1 || runs[last].Commit == "" {
		return []int{last}
	}
	var shards []int
	listed := map[string]bool{}
	for r := last; r >= 0 && runs[r].Commit == runs[last].Commit; r-- {
		keys := map[string]bool{}
		overlaps := false
		for _, result := range runs[r].Results {
			key := result.Key()
			keys[key], overlaps = true, overlaps || listed[key]
		}
		if !overlaps {
			shards = append(shards, r)
			maps.Copy(listed, keys)
		}
	}
	return shards
}

func idsOf(benchmarks []benchmark) []jmh.ID {
	ids := make([]jmh.ID, len(benchmarks))
	for i := range benchmarks {
		ids[i] = benchmarks[i].id
	}
	return ids
}

func resultIDs(results []jmh.Result) []jmh.ID {
	ids := make([]jmh.ID, len(results))
	for i := range results {
		ids[i] = results[i].ID
	}
	return ids
}

func sameID(r jmh.Result, id jmh.ID) bool {
	return r.Name == id.Name && r.Mode == id.Mode && r.Threads == id.Threads && maps.Equal(r.Params, id.Params)
}
