package noise

import (
	"math"

	"github.com/jmhgate/jmhgate/stats"
)

// Fork returns the variance of one fork's log cost, from samples of one
// benchmark whose levels may differ. A few forks estimate it badly, so what they
// show is pooled with what their iterations predict.
func Fork(samples ...Sample) stats.Variance {
	var seen stats.Variance
	within, basis := 0.0, RawValues
	for _, s := range samples {
		seen = seen.Pool(s.Between)
		within += s.Within / float64(len(samples))
		basis = min(basis, s.Basis)
	}
	prior := Constants.LoneFork
	if seen.DF > 0 {
		prior = Constants.Forks
	} else if basis == ScoreAlone {
		prior = Constants.LoneScore
	}
	prior.Value += within
	return seen.Pool(prior)
}

// Fastest summarises the best iteration of each fork. Whatever disturbs a
// machine only ever slows it, so the best iteration is often far steadier than
// the mean. It reports false unless each fork has the same number of
// iterations, three or more, since the best of more is better by chance.
func Fastest(forks [][]float64, d Direction) (Sample, bool) {
	if len(forks) == 0 || len(forks[0]) < 3 {
		return Sample{}, false
	}
	s := Sample{Basis: RawValues, Forks: len(forks)}
	costs := make([]float64, len(forks))
	for i, fork := range forks {
		best, second := math.Inf(1), math.Inf(1)
		for _, value := range fork {
			value *= float64(d)
			best, second = min(best, value), min(second, max(best, value))
		}
		if len(fork) != len(forks[0]) || !(best*float64(d) > 0 && second*float64(d) > 0) {
			return Sample{}, false
		}
		costs[i] = float64(d) * math.Log(best*float64(d))
		// The gap to the runner-up shows how much luck there is in the best.
		s.Within += square(math.Log(second/best)) / float64(len(forks))
	}
	if len(forks) == 1 {
		s.Within *= Constants.Autocorrelation // no other fork shows whether a slow spell covered this one
	}
	s.Cost, s.Between = stats.SampleVariance(costs)
	return s, true
}
