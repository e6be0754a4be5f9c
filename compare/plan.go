package compare

import (
	"slices"

	"github.com/jmhgate/jmhgate/jmh"
)

// A plan is what a run was meant to measure.
type plan struct {
	jmh.Plan
	// unnamed counts the benchmarks of lacking shards that an older run file cannot name.
	unnamed int
	// renamedTo has the present names of renamed benchmarks that were not paired.
	renamedTo map[string]bool
}

// planOf returns the run's plan. For an older run file it derives one, and for
// plain JMH files it is empty.
func planOf(run *jmh.Run, p Policy) plan {
	if run.Plan != nil {
		return plan{Plan: *run.Plan}
	}
	var derived plan
	if run.Base == nil && len(run.Unmeasured) == 0 {
		return derived
	}
	listed, accounted := map[string]bool{}, 0
	add := func(id jmh.ID, omitted jmh.Omission) {
		if listed[plannedKey(id)] {
			return
		}
		listed[plannedKey(id)], id.Threads = true, 0
		derived.Benchmarks = append(derived.Benchmarks, jmh.Planned{ID: id, Omitted: omitted})
		// Pairing.Suite does not count the benchmarks that the policy ignored.
		if omitted == "" || !p.For(id).Ignore {
			accounted++
		}
	}
	suite := 0
	for _, result := range run.Results {
		add(result.ID, "")
		if result.Pairing != nil {
			suite = max(suite, result.Pairing.Suite)
		}
	}
	for _, failure := range run.Failures {
		add(failure.ID, "")
	}
	for _, id := range run.Unmeasured {
		add(id, jmh.OutOfBudget)
	}
	if run.Base != nil {
		for _, id := range run.Base.Unmeasured {
			add(id, jmh.OnlyInBase)
		}
	}
	if !run.LoneShard {
		derived.unnamed = max(suite-accounted, 0)
	}
	return derived
}

// plannedKey leaves out the threads, which are unknown until a fork has run.
func plannedKey(id jmh.ID) string {
	id.Threads = 0
	return id.Key()
}

// addPlan adds to benchmarks those of head's failures and plan that have no result.
func (j *judgement) addPlan(benchmarks []benchmark, head *jmh.Run) []benchmark {
	place := func(ids []jmh.ID) []int {
		if len(ids) == 0 {
			return nil
		}
		places, _ := jmh.Match(ids, idsOf(benchmarks))
		for i := range places {
			if places[i] < 0 {
				places[i], benchmarks = len(benchmarks), append(benchmarks, benchmark{id: ids[i]})
			}
		}
		return places
	}
	seen := map[string]bool{}
	failures := slices.DeleteFunc(slices.Clone(head.Failures), func(f jmh.Failure) bool {
		repeated := seen[f.Key()]
		seen[f.Key()] = true
		return repeated
	})
	var ids []jmh.ID
	for _, failure := range failures {
		ids = append(ids, failure.ID)
	}
	for i, at := range place(ids) {
		benchmarks[at].failure = &failures[i]
	}
	planned := j.withoutRenamed(j.plan.Benchmarks)
	ids = ids[:0]
	for _, entry := range planned {
		ids = append(ids, entry.ID)
	}
	for i, at := range place(ids) {
		benchmarks[at].planned = &planned[i]
	}
	return benchmarks
}

// withoutRenamed leaves out the benchmarks of base that head has under a new name.
func (j *judgement) withoutRenamed(planned []jmh.Planned) []jmh.Planned {
	if len(j.policy.Renamed) == 0 {
		return planned
	}
	inHead := map[string]bool{}
	for _, entry := range planned {
		inHead[plannedKey(entry.ID)] = entry.Omitted != jmh.OnlyInBase
	}
	j.plan.renamedTo = map[string]bool{}
	return slices.DeleteFunc(slices.Clone(planned), func(entry jmh.Planned) bool {
		key := plannedKey(j.policy.Rename(entry.ID))
		renamed := entry.Omitted == jmh.OnlyInBase && inHead[key]
		j.plan.renamedTo[key] = j.plan.renamedTo[key] || renamed
		return renamed
	})
}
