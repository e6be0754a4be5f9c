package noise

import (
	"math"

	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/stats"
)

// The sequential test of a paired run. The job that measures and any job that
// judges both use it, so they agree.
const (
	// FewestPairs is when a benchmark may first stop as clearly fine.
	FewestPairs = 3
	// firstLook is when it may first stop as changed. Forks often fall into a
	// fast and a slow kind, and three pairs can all split the same way by luck.
	firstLook = 5
	// doubt is the chance, at each look, of passing a change of just the threshold.
	doubt = 0.1
)

// Looks returns the fork counts at which a change can be proven.
func Looks(maxForks int) []int {
	var looks []int
	for n := min(firstLook, maxForks); n <= maxForks; n++ {
		looks = append(looks, n)
	}
	return looks
}

// PairedChange is the log of head's cost over base's, as some pairs of forks estimate it.
type PairedChange struct {
	stats.Effect
	Pairs int
}

// MeasurePairs pairs the forks of one metric by position. It is false when they are
// not pairs, or hold a score that has no logarithm.
func MeasurePairs(base, head jmh.Metric, d Direction) (PairedChange, bool) {
	base, ok := base.Convert(head.Unit)
	pairs := len(head.Forks)
	if !ok || pairs == 0 || len(base.Forks) != pairs {
		return PairedChange{}, false
	}
	differences := make([]float64, pairs)
	// A few pairs estimate their variance badly, so it is pooled with a prior.
	prior := Constants.Pair.Times(2)
	for i := range pairs {
		b, h := logMean(base.Forks[i]), logMean(head.Forks[i])
		differences[i] = float64(d) * (h.Size - b.Size)
		prior.Value += (b.Variance.Value + h.Variance.Value) / float64(pairs)
	}
	mean, seen := stats.SampleVariance(differences)
	effect := stats.Effect{Size: mean, Variance: seen.Pool(prior).Times(1 / float64(pairs))}
	return PairedChange{effect, pairs}, jmh.Number(mean + prior.Value).Known()
}

// logMean returns the log of a fork's mean, which is the score that a report shows.
func logMean(iterations []float64) stats.Effect {
	mean := stats.Mean(iterations)
	return stats.Effect{Size: math.Log(mean.Size), Variance: mean.Variance.Times(1 / square(mean.Size))}
}

// StoppingRule decides when one benchmark has been measured enough.
type StoppingRule struct {
	// Level is the p-value at or below which a change is proven.
	Level       float64
	first, last int
}

// NewStoppingRule returns the rule that proves a false change with the chance alpha,
// over all its looks. There must be at least one.
func NewStoppingRule(looks []int, alpha float64) StoppingRule {
	return StoppingRule{stats.RepeatedLevel(alpha, looks), looks[0], looks[len(looks)-1]}
}

// MayProve reports whether so many pairs are enough to stop on a proven change.
func (r StoppingRule) MayProve(pairs int) bool { return pairs >= r.first }

// Settled reports whether to stop measuring. The threshold is a fraction.
func (r StoppingRule) Settled(c PairedChange, threshold float64) bool {
	smallest := math.Log1p(threshold)
	switch {
	case c.Pairs >= r.last:
		return true
	case c.Pairs < FewestPairs:
		return false
	case c.Size <= -smallest && !r.MayProve(c.Pairs):
		return false // a likely improvement is worth the forks that may prove it
	case r.MayProve(c.Pairs) && c.Size >= smallest && c.P() <= r.Level:
		return true
	}
	return c.Size+c.Margin(doubt) < max(smallest, r.withinReach(c))
}

// withinReach returns the smallest change that all the forks allowed could
// prove. Nothing is gained by chasing a smaller one through a noisy benchmark.
func (r StoppingRule) withinReach(c PairedChange) float64 {
	atLast := stats.Variance{Value: c.Variance.Value * float64(c.Pairs) / float64(r.last), DF: float64(r.last-1) + Constants.Pair.DF}
	return stats.Effect{Variance: atLast}.Margin(r.Level)
}
