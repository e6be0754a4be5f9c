// Package noise says how much a benchmark's score varies when its code does
// not: from fork to fork, within a pair, and from job to job.
//
// It works on the log of cost per operation, where a standard deviation of
// 0.01 is 1% and higher is worse in every mode.
package noise

import (
	"math"
	"strings"

	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/stats"
)

// Direction says which way a metric gets worse. A log score times its
// Direction is a log cost.
type Direction float64

// The directions.
const (
	LowerIsBetter  Direction = 1
	HigherIsBetter Direction = -1
)

// DirectionOf returns the direction of a result's own score. The unit decides,
// because tools that imitate JMH have been seen to write the wrong mode.
func DirectionOf(r *jmh.Result) Direction {
	switch {
	case strings.HasPrefix(r.Primary.Unit, "ops/"):
		return HigherIsBetter
	case strings.HasSuffix(r.Primary.Unit, "/op"), r.Mode != jmh.Throughput:
		return LowerIsBetter
	}
	return HigherIsBetter
}

// Basis is what an input reveals about its own noise.
type Basis int

// The bases, from least to most.
const (
	ScoreAlone Basis = iota // a single number
	ErrorAlone              // JMH's error and count, without the values behind them
	RawValues               // iterations by fork
)

// Sample is what one job's measurements say about one metric.
type Sample struct {
	Basis Basis
	// Cost is the mean of the forks' log costs.
	Cost float64
	// Forks is the number of independent observations, which is 1 without raw values.
	Forks int
	// Between is the variance of the forks' log costs.
	Between stats.Variance
	// Within is the variance of a fork's log cost that its iterations predict.
	Within float64
	// Rounding is the variance that printing with few decimals added to Cost.
	Rounding float64
}

// mostCorrelated is how many iterations are assumed to share a fork, and to
// say no more than one of them, when the input does not group them.
const mostCorrelated = 10

// Usable reports whether m has a score whose log can be taken.
func Usable(m jmh.Metric) bool { return m.Score.Known() && m.Score > 0 }

// NewSample summarises m, which must be Usable, as if lower were better.
func NewSample(m jmh.Metric, form jmh.Form) Sample {
	s, ok := fromForks(m.Forks)
	if !ok {
		s = Sample{Cost: math.Log(float64(m.Score)), Forks: 1}
		if e := PooledError(m); e.DF > 0 {
			s.Basis = ErrorAlone
			s.Within = e.Value / square(float64(m.Score)) * float64(min(e.DF+1, mostCorrelated))
		}
	}
	s.Rounding = Rounding(m, form)
	return s
}

func fromForks(forks [][]float64) (Sample, bool) {
	if len(forks) == 0 {
		return Sample{}, false
	}
	s := Sample{Basis: RawValues, Forks: len(forks)}
	costs := make([]float64, len(forks))
	for i, fork := range forks {
		mean := stats.Mean(fork)
		costs[i] = math.Log(mean.Size)
		s.Within += Constants.Autocorrelation * mean.Variance.Value / mean.Size / mean.Size / float64(len(forks))
	}
	s.Cost, s.Between = stats.SampleVariance(costs)
	if len(forks) == 1 && len(forks[0]) == 1 {
		s.Basis = ScoreAlone
	}
	return s, jmh.Number(s.Cost + s.Within).Known()
}

// PooledError returns the squared standard error behind m's own interval,
// which treats all iterations as independent. Its DF is 0 when there is none.
func PooledError(m jmh.Metric) stats.Variance {
	if !m.Error.Known() || m.Error < 0 || m.Count < 2 {
		return stats.Variance{}
	}
	level := m.ErrorLevel
	if !(level > 0 && level < 1) {
		level = 0.999
	}
	unit := stats.Effect{Variance: stats.Variance{Value: 1, DF: float64(m.Count - 1)}}
	return unit.Variance.Times(square(float64(m.Error) / unit.Margin((1-level)/2)))
}

// Rounding returns the variance that printing added to the log of m's score.
// It tells 0.001 and 0.002 s/op from a doubling. m is in the unit of its input.
func Rounding(m jmh.Metric, form jmh.Form) float64 {
	step, printed := 1e-3, float64(m.Score)
	switch form {
	case jmh.FormCSV:
		step = 1e-6
	case jmh.FormLog, jmh.FormTable:
	default:
		return 0
	}
	if len(m.Forks) > 0 && len(m.Forks[0]) > 0 {
		printed = m.Forks[0][0]
	}
	if math.Abs(math.Remainder(printed/step, 1)) > 1e-6 {
		return 0 // printed with more decimals than JMH's default
	}
	return square(step/float64(m.Score)) / 12
}

func square(x float64) float64 { return x * x }
