package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/internal/series"
	"github.com/jmhgate/jmhgate/jmh"
)

// Noise can let a file that is left over from an earlier run be pooled with the
// new one. So pools are judged again as their least favourable runs.

// An extreme chooses one run of a pool.
type extreme float64

const (
	costliest extreme = 1
	cheapest  extreme = -1
)

// judgeRuns is judge against a single base run.
func judgeRuns(base, head jmh.Run, p Policy, m method) Comparison {
	c := judge(series.Of([]jmh.Run{base}, p), &head, p, m)
	if hasPools(base) || hasPools(head) {
		c.doubtPools(judge(series.Of([]jmh.Run{unpooled(base, cheapest)}, p), new(unpooled(head, costliest)), p, m))
	}
	return c
}

// isPool leaves out profiled runs, because profilers slow a benchmark by different amounts.
func isPool(r jmh.Result) bool { return len(r.Pooled) > 0 && !r.Profiled }

func hasPools(run jmh.Run) bool { return slices.ContainsFunc(run.Results, isPool) }

// unpooled gives each pool the time of one of its runs, and the allocation of one.
func unpooled(run jmh.Run, e extreme) jmh.Run {
	run.Results = slices.Clone(run.Results)
	for i := range run.Results {
		r := &run.Results[i]
		if !isPool(*r) {
			continue
		}
		var times, bytes []jmh.Metric
		for _, part := range r.Pooled {
			times = append(times, part.Primary)
			if m, ok := part.Secondary[series.Allocation]; ok {
				bytes = append(bytes, m)
			}
		}
		r.Primary = (e * extreme(noise.DirectionOf(r))).of(times)
		if len(bytes) > 0 {
			r.Secondary = maps.Clone(r.Secondary)
			r.Secondary[series.Allocation] = e.of(bytes)
		}
	}
	return run
}

func (e extreme) of(metrics []jmh.Metric) jmh.Metric {
	return slices.MaxFunc(metrics, func(a, b jmh.Metric) int { return cmp.Compare(e*extreme(a.Score), e*extreme(b.Score)) })
}

// doubtPools keeps the run from passing if a regression blocks only when the pools are taken apart.
func (c *Comparison) doubtPools(apart Comparison) {
	blocking := map[[2]string]bool{}
	for i := range c.Rows {
		blocking[[2]string{c.Rows[i].Key(), c.Rows[i].Metric}] = c.Rows[i].Blocks
	}
	var hidden warnings
	for i := range apart.Rows {
		if row := &apart.Rows[i]; row.Blocks && !blocking[[2]string{row.Key(), row.Metric}] {
			hidden.add(row.ID, "One of the pooled runs alone shows a regression in ", ". Remove the files of earlier runs.")
			c.Doubt.Code = cmp.Or(c.Doubt.Code, Diluted)
		}
	}
	c.Warnings = append(c.Warnings, hidden.list()...)
	c.setOutcome()
}
