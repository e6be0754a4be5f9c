package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/report"
	"github.com/jmhgate/jmhgate/stats"
)

const (
	// bandDeviations is the half-width of a noise band.
	bandDeviations = 2
	// objectBytes is added to bytes per operation, so that none has a log and
	// fractions of a byte look as small as they are.
	objectBytes = 8
	// fewestForNoise is the fewest moves from run to run that say anything of noise.
	fewestForNoise = 2
	// pointsAtAnEnd is how many points stand for each end of a creep in allocation.
	pointsAtAnEnd = 3
)

func (m *metric) isAllocation() bool { return m.Metric == compare.Allocation }

// cost puts a score on the scale of the statistics: logs, where higher is worse.
func (m *metric) cost(score float64) float64 {
	switch {
	case m.isAllocation():
		return math.Log(score + objectBytes)
	case m.HigherIsBetter:
		return -math.Log(score)
	}
	return math.Log(score)
}

// score is the inverse of cost.
func (m *metric) score(cost float64) float64 {
	if m.HigherIsBetter {
		cost = -cost
	}
	score := min(math.Exp(cost), math.MaxFloat64)
	if m.isAllocation() {
		return max(0, score-objectBytes)
	}
	return score
}

// A course is a metric's costs with the changes found in them.
type course struct {
	*metric
	readings []stats.Reading
	steps    []stats.Step
	creep    *stats.Creep
}

// trend finds the metric's changes, and draws each series around them.
func (m *metric) trend(runs []report.HistoryRun, alpha float64) report.HistoryBenchmark {
	c := course{metric: m, readings: make([]stats.Reading, len(m.points))}
	for i, p := range m.points {
		c.readings[i] = stats.Reading{Series: p.series, Value: m.cost(p.score)}
	}
	c.steps, c.creep = stats.FindChanges(c.readings, math.Log1p(m.threshold), alpha)

	b := m.HistoryBenchmark
	runOf := func(point int) report.HistoryRun { return runs[m.points[point].run] }
	for i, step := range c.steps {
		change := report.HistoryChange{From: runOf(step.Earliest - 1), At: runOf(step.At), To: runOf(step.Latest)}
		if c.measure(&change, step.Size, c.segment(i), c.segment(i+1)) {
			b.ChangePoints = append(b.ChangePoints, change)
		}
	}
	if creep := c.creep; creep != nil {
		change := report.HistoryChange{From: runOf(creep.From), At: runOf(creep.To), To: runOf(creep.To)}
		if c.measure(&change, creep.Size, m.points[creep.From:][:pointsAtAnEnd], m.points[creep.To+1-pointsAtAnEnd:creep.To+1]) {
			b.Creep = &change
		}
	}
	b.Noise = c.draw(b.Series)
	return b
}

// segment returns the points after i steps and before the next.
func (c course) segment(i int) []point {
	from, to := 0, len(c.points)
	if i > 0 {
		from = c.steps[i-1].At
	}
	if i < len(c.steps) {
		to = c.steps[i].At
	}
	return c.points[from:to]
}

// measure gives a change its size, and reports whether it counts.
func (c course) measure(change *report.HistoryChange, size float64, before, after []point) bool {
	change.Ratio = jmh.Number(math.Exp(size))
	if !c.isAllocation() {
		return true
	}
	base, head := typical(before), typical(after)
	change.Bytes = head.score - base.score
	if change.Ratio = jmh.Number(1 + change.Bytes/base.score); min(base.score, head.score) < 1 {
		change.Ratio = jmh.Unknown()
	}
	return change.Bytes*size > 0 && gateSeesAllocation(base, head)
}

func typical(points []point) point {
	return slices.SortedFunc(slices.Values(points), func(a, b point) int { return cmp.Compare(a.score, b.score) })[len(points)/2]
}

// gateSeesAllocation asks the gate, which knows how many bytes JMH itself
// spreads over a slow benchmark's operations.
func gateSeesAllocation(base, head point) bool {
	alone := func(p point) jmh.Run {
		result := *p.result
		result.ID = head.result.ID
		return jmh.Run{Results: []jmh.Result{result}}
	}
	policy := compare.DefaultPolicy()
	policy.Threshold = 0
	return slices.ContainsFunc(compare.SameJob(alone(base), alone(head), policy).Rows, func(row compare.Row) bool {
		return row.Metric == compare.Allocation && row.Verdict != compare.Unchanged
	})
}

// draw fills in each series' scores, noise and bands, and returns the pooled noise.
func (c course) draw(series []report.HistorySeries) jmh.Number {
	// stretches holds, for each series, its points' indexes between one step and the next.
	stretches := make([][][]int, len(series))
	segment, latest := 1, make([]int, len(series))
	for i, p := range c.points {
		if segment <= len(c.steps) && c.steps[segment-1].At == i {
			segment++
		}
		if latest[p.series] != segment {
			latest[p.series], stretches[p.series] = segment, append(stretches[p.series], nil)
		}
		last := &stretches[p.series][len(stretches[p.series])-1]
		*last = append(*last, i)
		s := &series[p.series]
		s.Runs, s.Scores = append(s.Runs, p.run), append(s.Scores, p.score)
	}
	var pooled stats.Variance
	for i := range series {
		var variance stats.Variance
		for _, stretch := range stretches[i] {
			variance = variance.Pool(noise.Run(c.withoutCreep(stretch)))
		}
		pooled = pooled.Pool(variance)
		if series[i].Noise = jmh.Unknown(); len(series[i].Runs)-len(stretches[i]) < fewestForNoise {
			continue
		}
		series[i].Noise = jmh.Number(math.Sqrt(variance.Value))
		for _, stretch := range stretches[i] {
			series[i].Bands = append(series[i].Bands, c.bands(stretch, bandDeviations*float64(series[i].Noise))...)
		}
	}
	if !slices.ContainsFunc(series, func(s report.HistorySeries) bool { return s.Noise.Known() }) {
		return jmh.Unknown()
	}
	return jmh.Number(math.Sqrt(pooled.Value))
}

// crept returns how far the creep has raised the cost by a point.
func (c course) crept(point int) float64 {
	if c.creep == nil {
		return 0
	}
	return c.creep.Size * min(max(float64(point-c.creep.From)/float64(c.creep.To-c.creep.From), 0), 1)
}

func (c course) withoutCreep(points []int) []float64 {
	costs := make([]float64, len(points))
	for i, point := range points {
		costs[i] = c.readings[point].Value - c.crept(point)
	}
	return costs
}

// bands surrounds a stretch's median, and bends where the creep starts and ends.
func (c course) bands(stretch []int, margin float64) []report.HistoryBand {
	costs := c.withoutCreep(stretch)
	slices.Sort(costs)
	level := (costs[(len(costs)-1)/2] + costs[len(costs)/2]) / 2
	first, last := stretch[0], stretch[len(stretch)-1]
	knots := []int{first, last}
	if c.creep != nil && first < last {
		knots = slices.Compact([]int{first, min(max(c.creep.From, first), last), min(max(c.creep.To, first), last), last})
	}
	bands := make([]report.HistoryBand, len(knots)-1)
	for i := range bands {
		for end, point := range knots[i : i+2] {
			a, b := c.score(level+c.crept(point)-margin), c.score(level+c.crept(point)+margin)
			bands[i].Runs[end], bands[i].Low[end], bands[i].High[end] = c.points[point].run, min(a, b), max(a, b)
		}
	}
	return bands
}
