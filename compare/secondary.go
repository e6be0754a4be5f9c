package compare

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/jmh"
)

// addSecondary makes a row for allocation and for each metric that the policy asks for.
func (j *judgement) addSecondary(head *jmh.Result, past []stored, t Treatment) {
	labels := slices.AppendSeq([]string{Allocation}, maps.Keys(head.Secondary))
	if len(past) > 0 {
		labels = slices.AppendSeq(labels, maps.Keys(past[len(past)-1].result.Secondary))
	}
	slices.Sort(labels)
	for _, label := range slices.Compact(labels) {
		if rule := j.policy.metricRule(head.ID, label); !rule.Ignore {
			own := Treatment{Threshold: t.Threshold, ReportOnly: t.ReportOnly || rule.ReportOnly}
			override(&own.Threshold, rule.Threshold)
			j.addMetric(head, past, label, rule.Better, own)
		}
	}
}

func (j *judgement) addMetric(head *jmh.Result, past []stored, label string, better Better, t Treatment) {
	pick := func(r *jmh.Result) (jmh.Metric, bool) { return secondary(r, label) }
	metric, ok := pick(head)
	if !ok {
		if len(past) > 0 && !t.ReportOnly {
			j.checkDropped(head.ID, past[len(past)-1].result, label)
		}
		return
	}
	direction, known := directionOf(head, label, better)
	s := &subject{label: label, direction: direction, row: len(j.rows)}
	s.read(head, past, pick)
	if len(s.past) == 0 && label == Allocation && len(past) == 0 {
		return // the benchmark's own row says why
	}
	row := newRow(head.ID, label, t)
	row.Unit, row.Head = metric.Unit, new(Summarise(metric))
	if len(s.past) == 0 {
		row.set(Added, Doubt{Code: NoBaseMetric})
		j.rows = append(j.rows, row)
		return
	}
	if !known {
		row.ReportOnly = true
		if !t.ReportOnly {
			j.warnings.add(head.ID, "Nothing says which way "+label+" is better, so it is only shown for ", ". Give it better: lower or better: higher in the policy.")
		}
	}
	j.rows = append(j.rows, row)
	reachesZero := !noise.Usable(metric) || slices.ContainsFunc(s.past, func(r reading) bool { return !noise.Usable(r.metric) })
	switch {
	case label == Allocation:
		j.record(s, new(testAllocation(s)))
	case reachesZero:
		j.record(s, new(testCount(s)))
	default:
		j.subjects[label] = append(j.subjects[label], s)
	}
	if !known {
		j.undirected = append(j.undirected, s.row)
	}
}

// secondary returns a metric in a form that two runs can be compared in.
func secondary(r *jmh.Result, label string) (jmh.Metric, bool) {
	m, ok := r.Secondary[label]
	if !ok {
		// JMH leaves allocation out when there was none.
		rate, profiled := r.Secondary["gc.alloc.rate"]
		return jmh.Metric{Unit: "B/op", Error: jmh.Unknown()}, label == Allocation && profiled && rate.Score < 0.01
	}
	if !m.Score.Known() || m.Score < 0 {
		return m, false
	}
	if jmh.IsTotal(label, m.Unit) {
		return perOperation(m, r)
	}
	return m, true
}

// perOperation turns a total, which grows with the length of the run and with
// the speed of the code, into an amount for each operation.
func perOperation(total jmh.Metric, r *jmh.Result) (jmh.Metric, bool) {
	each := operations(r)
	iterations := max(r.Primary.Count, 1)
	if r.Mode == jmh.SampleTime || len(r.Primary.Forks) > 0 {
		iterations = 0
		for _, fork := range r.Primary.Forks {
			iterations += int64(len(fork))
		}
	}
	m := jmh.Metric{Unit: total.Unit + "/op", Score: total.Score / jmh.Number(each*float64(iterations)), Error: jmh.Unknown()}
	if len(total.Forks) == len(r.Primary.Forks) {
		for i, fork := range total.Forks {
			// An iteration without a collection is left out of the raw values.
			values := make([]float64, max(len(fork), len(r.Primary.Forks[i])))
			for k, value := range fork {
				values[k] = value / each
			}
			m.Forks = append(m.Forks, values)
		}
	}
	return m, m.Score.Known()
}

// operations estimates how many operations one iteration ran.
func operations(r *jmh.Result) float64 {
	if r.Mode == jmh.SingleShot {
		return 1
	}
	// An unknown length is taken as short, which keeps the allocation floor high.
	seconds := r.Setup.IterationSeconds
	if seconds <= 0 {
		seconds = 1
	}
	score := jmh.Metric{Unit: r.Primary.Unit, Score: r.Primary.Score}
	if rate, ok := score.Convert("ops/s"); ok && noise.DirectionOf(r) == noise.HigherIsBetter && noise.Usable(rate) {
		return max(seconds*float64(rate.Score), 1)
	}
	if each, ok := score.Convert("s/op"); ok && noise.Usable(each) {
		return max(seconds*float64(max(r.Threads, 1))/float64(each.Score), 1)
	}
	return 1
}

var percentile = regexp.MustCompile(`p[01]\.\d+$`)

// directionOf returns which way a secondary metric is better, if that is known.
func directionOf(r *jmh.Result, label string, stated Better) (d noise.Direction, known bool) {
	unit := r.Secondary[label].Unit
	switch {
	case label == Allocation, stated == Lower:
		return noise.LowerIsBetter, true
	case stated == Higher, unit == "insns/clk", label == "IPC", strings.HasPrefix(unit, "ops/"):
		return noise.HigherIsBetter, true
	}
	known = strings.HasSuffix(unit, "/op") || unit == "clks/insn" || percentile.MatchString(label) ||
		label == "gc.count" || label == "gc.time" || strings.HasPrefix(label, "mempool.")
	return noise.LowerIsBetter, known
}

// withdrawVerdicts undoes the verdicts on metrics that have no better direction.
func (j *judgement) withdrawVerdicts() {
	for _, i := range j.undirected {
		if row := &j.rows[i]; row.Verdict == Regression || row.Verdict == Improvement {
			row.Verdict, row.Doubt = Inconclusive, Doubt{Code: NoDirection}
		}
	}
}
