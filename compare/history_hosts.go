package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/internal/series"
	"github.com/jmhgate/jmhgate/stats"
)

// leastHostRuns is what it takes to tell a runner's speed from a benchmark's own.
const leastHostRuns = 3

// A job is one run on one host. Head's has no run.
type job struct {
	series.Host
	run *series.Run
}

// hosts is the speed that all benchmarks of a job share. Runners with one CPU
// model differ, now and then by a quarter. A change to code that every benchmark
// runs looks the same, so this speed is tested too, against its own noise.
type hosts struct {
	// shift is the median of how far a job's benchmarks lie from their usual cost.
	shift map[job]float64
	// expected has the hosts on which head has a shift.
	expected map[series.Host]expectedHost
}

type expectedHost struct {
	noise.Forecast
	// head is head's shift, and variance the noise of its distance from the forecast.
	head     float64
	variance stats.Variance
}

func findHosts(records []record) hosts {
	h := hosts{shift: jobShifts(records), expected: map[series.Host]expectedHost{}}
	stored := slices.DeleteFunc(slices.Collect(maps.Keys(h.shift)), func(j job) bool { return j.run == nil })
	slices.SortFunc(stored, func(a, b job) int { return cmp.Or(a.run.Index-b.run.Index, cmp.Compare(a.Machine, b.Machine)) })
	var lanes []lane
	for _, j := range stored {
		i := slices.IndexFunc(lanes, func(l lane) bool { return l.Host == j.Host })
		if i < 0 {
			i, lanes = len(lanes), append(lanes, lane{Host: j.Host})
		}
		lanes[i].add(j.run, noise.Point{Cost: h.shift[j]})
	}
	shared := noise.Constants.Job
	shared.Value -= noise.Constants.Own.Value
	for i, l := range lanes {
		if head, ok := h.shift[job{Host: l.Host}]; ok && l.Machine != "" {
			f := expect(lanes, i, shared)
			h.expected[l.Host] = expectedHost{f, head, stats.Variance{Value: f.Run.Value + f.LevelVariance, DF: f.Run.DF}}
		}
	}
	return h
}

func jobShifts(records []record) map[job]float64 {
	offsets := map[job][]float64{}
	var costs []float64
	for _, r := range records {
		for i, l := range r.lanes {
			costs = costs[:0]
			for _, p := range l.points[max(len(l.points)-noise.Window, 0):] {
				costs = append(costs, p.Cost)
			}
			usual := stats.Median(costs)
			for k, p := range l.points {
				j := job{l.Host, l.readings[k].Run}
				offsets[j] = append(offsets[j], p.Cost-usual)
			}
			if j := (job{Host: l.Host}); i == r.own {
				offsets[j] = append(offsets[j], r.sample(r.head).Cost-usual)
			}
		}
	}
	shifts := map[job]float64{}
	for j, values := range offsets {
		if len(values) >= noise.Constants.SuiteSize {
			shifts[j] = stats.Median(values)
		}
	}
	return shifts
}

// without returns lanes with each job's shift taken out.
func (h hosts) without(lanes []lane) []lane {
	lanes = slices.Clone(lanes)
	for i := range lanes {
		l := &lanes[i]
		l.points = slices.Clone(l.points)
		for k := range l.points {
			l.points[k].Cost -= h.shift[job{l.Host, l.readings[k].Run}]
		}
	}
	return lanes
}
