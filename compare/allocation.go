package compare

import (
	"math"

	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/stats"
)

const (
	// leastBytes is the JVM's smallest step in the size of an object, less a
	// hair so that a step from 24.001 to 32.000 counts.
	leastBytes = 7.99
	// harnessBytes bounds what JMH itself allocates in an iteration, which it
	// spreads over that iteration's operations.
	harnessBytes = 16 << 10
	// allocationNoise is how much bytes per operation vary between jobs and CPUs.
	allocationNoise = 0.005
	// countNoise is assumed for other metrics that reach zero.
	countNoise = 0.1
	// assumedDF is the weight of those two assumptions.
	assumedDF = 30
	// leastFlips is how often the base branch must have come back from an amount
	// for that to be the JIT's luck. Once is a regression that was fixed.
	leastFlips = 2
)

// amounts are the two sides of a metric that can be zero, and so has no log.
type amounts struct {
	base, head float64
	direction  noise.Direction
	// floor is the smallest difference that counts.
	floor float64
}

// ratio returns the cost ratio when head is worse than base by size.
func (a *amounts) ratio(size float64) jmh.Number {
	if a.base <= 0 || a.base < a.floor {
		return jmh.Unknown()
	}
	return jmh.Number(math.Pow(max(1+float64(a.direction)*size/a.base, 0), float64(a.direction)))
}

func (a *amounts) reaches(size, threshold float64) bool {
	size = math.Abs(size)
	return size > 0 && size >= a.floor && size >= threshold*min(a.base, a.head)*(1-1e-9)
}

// testAllocation judges bytes per operation. They hardly depend on the machine,
// so the baseline is the newest reading from any.
func testAllocation(s *subject) finding {
	floor := max(leastBytes, harnessBytes/min(operations(s.head.result), operations(s.newest().result)))
	return testAmounts(s, floor, allocationNoise)
}

// testCount judges a metric that is zero in some run.
func testCount(s *subject) finding { return testAmounts(s, 0, countNoise) }

func testAmounts(s *subject, floor, relativeNoise float64) finding {
	base, head := s.newest().metric, s.head.metric
	a := &amounts{base: float64(base.Score), head: float64(head.Score), direction: s.direction, floor: floor}

	// Forks disagree when only some of them manage to remove an allocation, and
	// then so do runs, most of all runs of one fork.
	recent := s.past[max(len(s.past)-noise.Window, 0):]
	var seen stats.Variance
	scores := make([]float64, len(recent))
	for i, r := range recent {
		_, v := stats.SampleVariance(forkMeans(r.metric))
		seen, scores[i] = seen.Pool(v), float64(r.metric.Score)
	}
	_, v := stats.SampleVariance(forkMeans(head))
	forks := seen.Pool(v).Times(1/float64(max(len(base.Forks), 1)) + 1/float64(max(len(head.Forks), 1)))
	if forks.DF == 0 {
		forks = loneVariance(base).Plus(loneVariance(head))
	}
	observed := forks
	if runs := noise.Run(scores).Times(2); runs.DF > 2 && runs.Value > forks.Value {
		observed = runs
	}
	assumed := stats.Variance{Value: square(relativeNoise * max(a.base, a.head)), DF: assumedDF}

	f := finding{amounts: a, forks: len(head.Forks), assumed: observed.DF == 0}
	f.effect = stats.Effect{Size: float64(s.direction) * (a.head - a.base), Variance: observed.Plus(assumed)}
	if forks.Value > 0 {
		f.forkShare = forks.Value / f.effect.Variance.Value
	}
	if f.forkShare < 0.5 {
		f.doubt = Doubt{Code: JobNoise}
	}
	if a.returns(scores) >= leastFlips {
		f.slack = math.Abs(f.effect.Size)
		f.doubt = Doubt{Code: Flips}
	}
	return f
}

// returns counts how often scores came back from head's side to base's.
func (a *amounts) returns(scores []float64) (count int) {
	nearHead := func(score float64) bool { return math.Abs(score-a.head) < math.Abs(score-a.base) }
	for i := 1; i < len(scores); i++ {
		if nearHead(scores[i-1]) && !nearHead(scores[i]) {
			count++
		}
	}
	return count
}

// loneVariance returns what a metric with at most one fork shows of its noise.
func loneVariance(m jmh.Metric) stats.Variance {
	if len(m.Forks) == 1 {
		return stats.Mean(m.Forks[0]).Variance
	}
	return noise.PooledError(m)
}

func square(x float64) float64 { return x * x }
