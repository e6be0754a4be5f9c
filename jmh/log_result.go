package jmh

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// finalResult joins the scores that JMH printed with the iterations behind them.
func (s *section) finalResult() (Result, bool) {
	r := s.result
	if !s.isFinished() || r.Mode == "" {
		return Result{}, false
	}
	if s.row != nil {
		r.Profiled = r.Profiled || s.row.Profiled
		if !s.scored {
			r.Primary = s.row.Primary
		}
		for label, m := range s.row.Secondary {
			if _, ok := r.Secondary[label]; !ok {
				r.addSecondary(label, m)
			}
		}
	}
	primary, secondary := s.series()
	if r.Primary.Unit == "" && primary.unit == "" {
		return Result{}, false
	}
	r.Primary = primary.behind(r.Primary, r.Mode == SampleTime)
	if !addsUp(r.Primary, max(cmp.Or(s.step, printedStep), primary.step), r.Mode == SampleTime) {
		r.Primary.Forks, r.Primary.Count = nil, 0
	}
	if r.Primary.Count == 0 && s.row != nil {
		r.Primary.Count = s.row.Primary.Count
	}
	for label, values := range secondary {
		printed := r.Secondary[label]
		if printed.Unit == "" && IsTotal(label, values.unit) {
			printed = Metric{Unit: values.unit, Score: finite(floats.Sum(slices.Concat(values.forks...))), Error: Unknown()}
		}
		r.addSecondary(label, values.behind(printed, false))
	}
	return r, true
}

// series is one metric's values by fork.
type series struct {
	unit  string
	forks [][]float64
	// fork is the place in the section of the last of forks.
	fork int
	// step is the place value of the coarsest last digit.
	step float64
	// spoilt is true when a value has no digits, or another unit.
	spoilt bool
}

func (v *series) add(fork int, m Metric) {
	if v.forks == nil || v.fork != fork {
		v.forks, v.fork = append(v.forks, nil), fork
	}
	v.unit = cmp.Or(v.unit, m.Unit)
	v.spoilt = v.spoilt || !m.Score.Known() || m.Unit != v.unit
	last := &v.forks[len(v.forks)-1]
	*last = append(*last, float64(m.Score))
}

func (s *section) series() (primary series, secondary map[string]*series) {
	secondary = map[string]*series{}
	labels := map[string]string{}
	for i, f := range s.forks {
		for _, it := range f.iterations {
			if f.warmup || it.primary.unit == "" {
				continue
			}
			primary.add(i, it.primary.metric())
			primary.step = max(primary.step, it.primary.step)
			for _, value := range it.secondary {
				label, ok := labels[value.label]
				if !ok {
					label = standardLabel(s.result.Name, value.label)
					labels[value.label] = label
				}
				if secondary[label] == nil {
					secondary[label] = &series{}
				}
				secondary[label].add(i, value.metric)
			}
		}
	}
	return primary, secondary
}

// behind puts the values behind the printed metric, and works out a score that was not printed.
func (v *series) behind(printed Metric, sampled bool) Metric {
	if printed.Unit == "" {
		printed = Metric{Unit: v.unit, Score: Unknown(), Error: Unknown()}
	}
	if v.forks == nil || v.spoilt || v.unit != printed.Unit {
		return printed
	}
	values := slices.Concat(v.forks...)
	if !printed.Score.Known() {
		mean, deviation := stat.MeanStdDev(values, nil)
		printed.Score = finite(mean)
		if !sampled {
			printed.Error = finite(deviation * errorFactor(float64(len(values)), 0))
		}
	}
	if printed.Score.Known() {
		printed.Forks = v.forks
	}
	if !sampled {
		printed.Count = int64(len(values))
	}
	return printed
}

// addsUp reports whether the iterations explain the score. They do not when a
// line was lost, or when the benchmark's own digits ran into a value.
func addsUp(m Metric, step float64, weighted bool) bool {
	if m.Forks == nil {
		return true
	}
	low, high, sum, count := math.Inf(1), math.Inf(-1), 0.0, 0
	for _, fork := range m.Forks {
		sum, count = sum+floats.Sum(fork), count+len(fork)
		if weighted {
			low, high = min(low, slices.Min(fork)), max(high, slices.Max(fork))
		}
	}
	if !weighted {
		low, high = sum/float64(count), sum/float64(count)
	}
	score := float64(m.Score)
	slack := 1.01*step + 1e-9*math.Abs(score)
	return low-slack <= score && score <= high+slack
}
