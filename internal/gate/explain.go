package gate

import (
	"fmt"
	"math"
	"slices"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/explain"
	"github.com/jmhgate/jmhgate/internal/store"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/profile"
	"github.com/jmhgate/jmhgate/report"
)

// maxProfiledBases bounds how many stored runs are read whole.
const maxProfiledBases = 8

func (j Judgement) explain(benchmarks []report.Benchmark) (warnings []string) {
	rows, ids := timeRows(benchmarks)
	heads, shown := sides(j.head, ids), sides(explain.Condense(j.head), ids)
	bases := make([]explain.Side, len(ids))
	for _, run := range j.bases {
		for i, side := range sides(run, ids) {
			if suits(side, heads[i]) > suits(bases[i], heads[i]) {
				bases[i] = side
			}
		}
	}
	addPlanned(heads, ids, j.head.Plan)
	var starved []string
	for i, row := range rows {
		row.Profiles = shown[i].Profiles
		if bases[i].Starved() || heads[i].Starved() {
			starved = append(starved, row.Name)
		}
		changed := row.Verdict == compare.Regression || row.Verdict == compare.Improvement
		if len(bases[i].Profiles) == 0 || len(heads[i].Profiles) == 0 {
			if changed && heads[i].Planned.Edited {
				row.Causes, _ = explain.Change(explain.Side{}, explain.Side{Result: heads[i].Result, Planned: heads[i].Planned}, math.NaN())
			}
			continue
		}
		ratio := jmh.Unknown()
		if row.Change != nil {
			ratio = row.Change.Ratio
		}
		explanation := explain.Change
		if row.Verdict == compare.Improvement {
			explanation = explain.Speedup
		}
		row.Causes, row.Evidence = explanation(bases[i], heads[i], float64(ratio))
	}
	if starved == nil {
		return nil
	}
	others := ""
	if len(starved) > 1 {
		others = fmt.Sprintf(" and %d more", len(starved)-1)
	}
	return []string{fmt.Sprintf("The profiler took too few samples of %s%s to explain a change. Profile for longer, or on a quieter machine.", starved[0], others)}
}

func addPlanned(heads []explain.Side, ids []jmh.ID, plan *jmh.Plan) {
	if plan == nil {
		return
	}
	planned := make([]jmh.ID, len(plan.Benchmarks))
	for i, entry := range plan.Benchmarks {
		planned[i] = entry.ID
	}
	partners, _ := jmh.Match(ids, planned)
	for i, partner := range partners {
		if partner >= 0 {
			heads[i].Planned = plan.Benchmarks[partner]
		}
	}
}

// suits ranks base as the side to explain head against. The JIT compiles for
// the CPU at hand, so a profile from head's machine is best.
func suits(base, head explain.Side) int {
	switch {
	case len(base.Profiles) == 0:
		return 0
	case base.Result.Machine != head.Result.Machine:
		return 1
	}
	return 2
}

// sides returns what run holds about each of the benchmarks.
func sides(run jmh.Run, ids []jmh.ID) []explain.Side {
	found := make([]explain.Side, len(ids))
	if len(run.Profiles) == 0 && run.Plan == nil {
		return found
	}
	byName := map[string][]profile.Profile{}
	for _, p := range run.Profiles {
		byName[p.Benchmark] = append(byName[p.Benchmark], p)
	}
	code := explain.NewLibrary(run.Code)
	partners, _ := jmh.Match(ids, idsOf(run))
	for i, partner := range partners {
		if partner < 0 {
			continue
		}
		result := run.Results[partner]
		found[i] = explain.Side{Result: result, Code: code}
		for _, p := range byName[result.Name] {
			if result.Describes(p) {
				found[i].Profiles = append(found[i].Profiles, p)
			}
		}
	}
	return found
}

func idsOf(run jmh.Run) []jmh.ID {
	ids := make([]jmh.ID, len(run.Results))
	for i, result := range run.Results {
		ids[i] = result.ID
	}
	return ids
}

// profiledBases picks, for each benchmark that head profiled, the newest stored
// run that suits it best. It returns them newest first.
func profiledBases(stored []store.Stored, head jmh.Run) []store.Entry {
	if len(head.Profiles) == 0 {
		return nil
	}
	ids := idsOf(head)
	heads, best, chosen := sides(head, ids), make([]int, len(ids)), make([]int, len(ids))
	for at, s := range slices.Backward(stored) {
		for i, side := range sides(s.Run, ids) {
			if rank := suits(side, heads[i]); rank > best[i] && len(heads[i].Profiles) > 0 {
				best[i], chosen[i] = rank, at+1
			}
		}
	}
	var entries []store.Entry
	for at, s := range slices.Backward(stored) {
		if len(entries) < maxProfiledBases && slices.Contains(chosen, at+1) {
			entries = append(entries, s.Entry)
		}
	}
	return entries
}
