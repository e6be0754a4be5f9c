package paired

import (
	"slices"
	"time"

	"github.com/jmhgate/jmhgate/internal/jvm"
	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/profile"
	"github.com/jmhgate/jmhgate/stats"
)

// side is base or head.
type side int

const (
	base side = iota
	head
)

var sides = [...]side{base, head}

func (s side) String() string { return [...]string{"base", "head"}[s] }

// benchmark is one identity and all that has been learnt about it.
type benchmark struct {
	jmh.Planned
	likelihood float64
	maxForks   int

	sides   [2]findings
	settled bool
	// lengthened counts how often its warm-up was made longer.
	lengthened int
	// forkTime is how long the last fork took, or is expected to take. longestBase
	// is the most that a fork of base has taken.
	forkTime, longestBase time.Duration
	warnings              []string
}

func newBenchmark(planned Benchmark, maxForks int) *benchmark {
	b := &benchmark{Planned: planned.Planned, likelihood: planned.Likelihood, maxForks: maxForks}
	b.sides[base].target, b.sides[head].target = planned.Base, planned.Head
	if planned.Head != nil {
		b.forkTime = planned.Head.Declared() + forkOverhead
	}
	return b
}

// change is false unless both sides have scores that can be compared.
func (b *benchmark) change() (noise.PairedChange, bool) {
	if !b.sides[base].works() || !b.sides[head].works() {
		return noise.PairedChange{}, false
	}
	before, after := b.sides[base].result(), b.sides[head].result()
	change, ok := noise.MeasurePairs(before.Primary, after.Primary, noise.DirectionOf(&after))
	return change, ok && before.Threads == after.Threads
}

// findings are those of one side.
type findings struct {
	// target is nil when this side lacks the benchmark.
	target *jvm.Target
	// forks holds one result for each fork.
	forks []jmh.Result
	// failure says why this side cannot be measured.
	failure  string
	profiles []profile.Profile
}

func (f *findings) works() bool { return f.target != nil && f.failure == "" }

// result joins the forks into what one JMH run of them all would have reported.
func (f *findings) result() jmh.Result {
	result := f.forks[0]
	result.Setup.Forks = len(f.forks)
	result.Primary = f.join(false, func(fork jmh.Result) jmh.Metric { return fork.Primary })
	result.Secondary = map[string]jmh.Metric{}
	for _, fork := range f.forks {
		for label, metric := range fork.Secondary {
			if _, joined := result.Secondary[label]; joined {
				continue
			}
			result.Secondary[label] = f.join(jmh.IsTotal(label, metric.Unit), func(fork jmh.Result) jmh.Metric {
				if own, ok := fork.Secondary[label]; ok {
					return own
				}
				// JMH leaves out what did not happen, such as gc.time without a collection.
				return jmh.Metric{Unit: metric.Unit}
			})
		}
	}
	return result
}

// join averages one metric over the forks, or adds it up if it is a total.
func (f *findings) join(isTotal bool, pick func(jmh.Result) jmh.Metric) jmh.Metric {
	const jmhTail = 0.0005
	joined := jmh.Metric{Error: jmh.Unknown()}
	for _, fork := range f.forks {
		m := pick(fork)
		joined.Unit = m.Unit
		joined.Score += m.Score
		joined.Count += m.Count
		switch {
		case len(m.Forks) > 0 && len(m.Forks[0]) > 0:
			joined.Forks = append(joined.Forks, m.Forks[0])
		case m.Score.Known(): // taken once for the whole fork
			joined.Forks = append(joined.Forks, []float64{float64(m.Score)})
		}
	}
	if !isTotal {
		joined.Score /= jmh.Number(len(f.forks))
		joined.Error = jmh.Number(stats.Mean(slices.Concat(joined.Forks...)).Margin(jmhTail))
	}
	return joined
}

// assemble returns what is known about the benchmarks, as head's run with base's and the plan inside it.
func assemble(benchmarks []*benchmark, pairing *jmh.Pairing) jmh.Run {
	var runs [2]jmh.Run
	plan := &jmh.Plan{}
	for _, b := range benchmarks {
		planned := b.Planned
		if planned.Omitted == "" && b.sides[head].works() && len(b.sides[head].forks) == 0 {
			planned.Omitted = jmh.OutOfBudget
		}
		plan.Benchmarks = append(plan.Benchmarks, planned)
		runs[head].Warnings = append(runs[head].Warnings, b.warnings...)
		for _, s := range sides {
			f, run := &b.sides[s], &runs[s]
			run.Profiles = append(run.Profiles, f.profiles...)
			switch {
			case f.failure != "":
				run.Failures = append(run.Failures, jmh.Failure{ID: b.ID, Message: f.failure})
			case len(f.forks) > 0:
				result := f.result()
				result.Pairing = pairing
				run.Results = append(run.Results, result)
			}
		}
	}
	runs[head].Base, runs[head].Plan = &runs[base], plan
	return runs[head]
}
