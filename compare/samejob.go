package compare

import (
	"math"

	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/stats"
)

// jobDrift is how far a machine's speed may wander between the two sides. The
// forks of one side run together, so they do not show it.
const jobDrift = 0.02

// driftPerSpread raises that on a restless machine, to this share of the
// suite's usual deviation from fork to fork.
const driftPerSpread = 0.5

// SameJob judges head against a base that was measured just before or after it,
// on the same machine. The noise is then that from fork to fork.
func SameJob(base, head jmh.Run, p Policy) Comparison {
	return judge([]jmh.Run{base}, head, p, method{test: testForks})
}

func testForks(subjects []*subject) []finding {
	findings := make([]finding, len(subjects))
	restless := max(driftPerSpread*usualSpread(subjects)-jobDrift, 0)
	for i, s := range subjects {
		base, head := s.newest(), &s.head
		if a, b := base.result.Machine, head.result.Machine; a != b && a != "" && b != "" {
			findings[i] = otherMachine(s)
			continue
		}
		f := finding{
			effect: forkEffect(base.sample, head.sample), drift: jobDrift, second: fastestLook(s),
			forks: min(base.sample.Forks, head.sample.Forks), forkShare: 1,
		}
		if min(base.sample.Basis, head.sample.Basis) != noise.RawValues {
			// A bare score is a plain mean, which lies above the mean of the forks' logs.
			f.effect.Size = float64(s.direction) * (math.Log(float64(head.metric.Score)) - math.Log(float64(base.metric.Score)))
		}
		for look := &f; look != nil; look = look.second {
			look.slack = restless
		}
		f.allowFor(base.sample, head.sample)
		findings[i] = f
	}
	return findings
}

// usualSpread returns the median deviation between forks, or 0 if too few benchmarks show one.
func usualSpread(subjects []*subject) float64 {
	var spreads []float64
	for _, s := range subjects {
		if v := s.newest().sample.Between.Pool(s.head.sample.Between); v.DF > 0 {
			spreads = append(spreads, math.Sqrt(v.Value))
		}
	}
	if len(spreads) < leastHostBenchmarks {
		return 0
	}
	return median(spreads)
}

func forkEffect(base, head noise.Sample) stats.Effect {
	variance := noise.Fork(base, head).Times(1/float64(base.Forks) + 1/float64(head.Forks))
	variance.Value += base.Rounding + head.Rounding
	return stats.Effect{Size: head.Cost - base.Cost, Variance: variance}
}

// fastestLook compares the best iterations, if both sides had the same chances.
func fastestLook(s *subject) *finding {
	past := s.newest()
	base, baseOK := noise.Fastest(past.metric.Forks, s.direction)
	head, headOK := noise.Fastest(s.head.metric.Forks, s.direction)
	if !baseOK || !headOK || len(past.metric.Forks[0]) != len(s.head.metric.Forks[0]) ||
		past.result.Setup.IterationSeconds != s.head.result.Setup.IterationSeconds {
		return nil
	}
	base.Rounding, head.Rounding = past.sample.Rounding, s.head.sample.Rounding
	return &finding{effect: forkEffect(base, head), remark: Doubt{Code: BestIterations}}
}

// allowFor adapts f to input that shows less than its forks.
func (f *finding) allowFor(base, head noise.Sample) {
	f.assumed = max(base.Basis, head.Basis) == noise.ScoreAlone
	if base.Rounding+head.Rounding > f.effect.Variance.Value/2 {
		f.doubt = Doubt{Code: FewDigits}
	} else if head.Basis == noise.ErrorAlone || base.Basis == noise.ErrorAlone {
		f.doubt = Doubt{Code: NoRawValues}
	}
}

func otherMachine(s *subject) finding {
	return finding{untested: Doubt{Code: OtherMachine, Detail: s.newest().result.Machine}}
}
