package history

import (
	"context"
	"math"
	"slices"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/series"
	"github.com/jmhgate/jmhgate/internal/store"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/report"
)

const (
	// stride is how many older runs of a series one kept run stands for.
	stride = 10
	// firstRadius is how many runs are first kept on each side of a change.
	firstRadius = 4
)

// Keep returns those of a branch's runs, given oldest first, that must survive
// pruning: all that a check of its newest commit uses, and enough of the others
// for Build to show the same levels and change points. Damaged runs are kept too.
func Keep(ctx context.Context, st *store.Store, entries []store.Entry, policy compare.Policy) ([]store.Entry, error) {
	var window series.Window
	var kept []bool
	s, err := readSuite(ctx, st, entries, allocationOnly{policy}, func(run *jmh.Run) { kept = append(kept, window.Takes(run)) })
	if err != nil {
		return nil, err
	}
	slices.Reverse(kept)
	whole, err := s.trends(ctx, policy, everyRun)
	if err != nil {
		return nil, err
	}
	for _, b := range whole {
		keepLevels(kept, b.Series)
	}
	// Keep ever more runs around each change that the kept ones lose or invent.
	differing := slices.Concat(changesNotIn(whole, nil)...)
	for radius := firstRadius; ; radius *= 2 {
		for _, c := range differing {
			for i := max(c.From.Index-radius, 0); i < min(c.To.Index+radius, len(kept)); i++ {
				kept[i] = true
			}
		}
		thinned, err := s.trends(ctx, policy, func(run *series.Run) bool { return kept[run.Index] })
		if err != nil {
			return nil, err
		}
		differing = slices.Concat(slices.Concat(changesNotIn(whole, thinned), changesNotIn(thinned, whole))...)
		if len(differing) == 0 || radius > len(kept) {
			break
		}
	}
	dropped := map[store.Entry]bool{}
	for i, entry := range s.entries {
		dropped[entry] = !kept[i]
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e store.Entry) bool { return dropped[e] }), nil
}

// keepLevels keeps both ends of each series, and a run in every stride between.
// A run that is kept already serves, so that pruning again removes little more.
func keepLevels(kept []bool, all []report.HistorySeries) {
	for _, s := range all {
		for chunk := range slices.Chunk(s.Runs, stride) {
			if !slices.ContainsFunc(chunk, func(run int) bool { return kept[run] }) {
				kept[chunk[0]] = true
			}
		}
		kept[s.Runs[0]], kept[s.Runs[len(s.Runs)-1]] = true, true
	}
}

// changesNotIn returns, for each benchmark, the change points that others lacks.
func changesNotIn(benchmarks, others []report.HistoryBenchmark) (lacking [][]report.HistoryChange) {
	known := byMetric(others)
	for _, b := range benchmarks {
		other := known[metricKey(b.ID, b.Metric)]
		lacking = append(lacking, slices.DeleteFunc(slices.Clone(b.ChangePoints), func(c report.HistoryChange) bool {
			return other != nil && slices.ContainsFunc(other.ChangePoints, func(o report.HistoryChange) bool { return alike(c, o) })
		}))
	}
	return lacking
}

// alike reports whether two changes are at one run, with sizes within a fifth of each other.
func alike(a, b report.HistoryChange) bool {
	x, y := a.Bytes, b.Bytes
	if x == 0 {
		x, y = math.Log(float64(a.Ratio)), math.Log(float64(b.Ratio))
	}
	return a.At.Index == b.At.Index && math.Abs(x-y) <= max(math.Abs(x), math.Abs(y))/5
}
