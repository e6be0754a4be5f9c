package jmh

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Runs of one benchmark are pooled only while they could be runs of the same
// code. Otherwise a file left over from an earlier run would hide a slowdown.
const (
	// pooledGap is the default threshold of a regression.
	pooledGap = 0.05
	// pooledErrors is how many standard errors two runs of the same code may lie apart.
	pooledErrors = 3
	// forkNoise is the least relative error of a score that does not show how its forks differ.
	forkNoise = 0.02
	// pooledBytes is the size of the smallest object.
	pooledBytes = 16

	allocation = "gc.alloc.rate.norm"
)

// disagreement returns the conflict in a pool whose runs differ by more than noise, or nil.
func disagreement(pool []Result) error {
	if len(pool) < 2 || pool[0].Profiled {
		return nil // profilers slow a benchmark by different amounts
	}
	speed := func(r Result) Metric {
		m, _ := r.Primary.Convert(pool[0].Primary.Unit)
		return m
	}
	if low, high := extremes(pool, speed); differ(speed(low), speed(high)) {
		return disagreementError(low, high, speed)
	}
	bytes := func(r Result) Metric { return r.Secondary[allocation] }
	counted := slices.DeleteFunc(slices.Clone(pool), func(r Result) bool { return bytes(r).Unit == "" })
	if len(counted) < 2 {
		return nil
	}
	if low, high := extremes(counted, bytes); bytes(high).Score-bytes(low).Score >= pooledBytes/2 && differ(bytes(low), bytes(high)) {
		return disagreementError(low, high, bytes)
	}
	return nil
}

func extremes(runs []Result, metric func(Result) Metric) (low, high Result) {
	byScore := func(a, b Result) int { return cmp.Compare(metric(a).Score, metric(b).Score) }
	return slices.MinFunc(runs, byScore), slices.MaxFunc(runs, byScore)
}

func differ(low, high Metric) bool {
	gap := float64(high.Score - low.Score)
	return gap > pooledGap*float64(low.Score) && gap > pooledErrors*math.Hypot(low.standardError(), high.standardError())
}

func (m Metric) standardError() float64 {
	if len(m.Forks) > 2 {
		means := make([]float64, len(m.Forks))
		for i, fork := range m.Forks {
			means[i] = stat.Mean(fork, nil)
		}
		return stat.StdErr(stat.StdDev(means, nil), float64(len(means)))
	}
	n, least := float64(m.Count), forkNoise*math.Abs(float64(m.Score))
	if ofIterations := math.Sqrt(m.spread() / (n - 1) / n); ofIterations > least {
		return ofIterations
	}
	return least
}

func disagreementError(low, high Result, metric func(Result) Metric) error {
	return fmt.Errorf("%v is in %s and in %s, %w: they measure %.4g and %.4g %s, which is too far apart for the same code; "+
		"remove the one that is left over from another run, or keep them as separate suites",
		low.ID, low.origin(), high.origin(), ErrConflict, metric(low).Score, metric(high).Score, metric(low).Unit)
}

// pooledSources notes which inputs were pooled, for one warning about each pair of files.
type pooledSources struct {
	examples [][]Result
	counts   map[[2]string]int
}

func filesOf(pool []Result) [2]string { return [2]string{pool[0].File, pool[len(pool)-1].File} }

func (p *pooledSources) add(pool []Result) {
	if p.counts == nil {
		p.counts = map[[2]string]int{}
	}
	if p.counts[filesOf(pool)]++; p.counts[filesOf(pool)] == 1 {
		p.examples = append(p.examples, pool)
	}
}

func (p *pooledSources) warn(run *Run) {
	for _, pool := range p.examples {
		what, runs := pool[0].String(), ""
		if others := p.counts[filesOf(pool)] - 1; others > 0 {
			what += fmt.Sprintf(" and %d more", others)
		}
		if len(pool) > 2 {
			runs = fmt.Sprintf(", with %d other runs,", len(pool)-2)
		}
		run.warn("The runs of %s in %s and in %s%s were pooled. If one is left over from another run, remove it.",
			what, pool[0].origin(), pool[len(pool)-1].origin(), runs)
	}
}
