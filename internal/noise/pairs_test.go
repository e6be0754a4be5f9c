package noise

import (
	"math"
	"slices"
	"testing"

	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/stats"
)

func metric(unit string, forks ...[]float64) jmh.Metric { return jmh.Metric{Unit: unit, Forks: forks} }

func TestMeasureAgreesWithSciPy(t *testing.T) {
	base := metric("us/op", []float64{0.100, 0.104}, []float64{0.120, 0.118}, []float64{0.090, 0.095})
	head := metric("ns/op", []float64{110, 113}, []float64{135, 129}, []float64{99, 101})
	for direction, size := range map[Direction]float64{LowerIsBetter: 0.0902306, HigherIsBetter: -0.0902306} {
		change, ok := MeasurePairs(base, head, direction)
		if !ok || change.Pairs != 3 || math.Abs(change.Size-size) > 1e-6 || math.Abs(change.Margin(0.025)-0.0457257) > 1e-6 {
			t.Errorf("direction %v: got %+v with a margin of %g", direction, change, change.Margin(0.025))
		}
	}
}

func TestMeasureRefusesWhatIsNotPairs(t *testing.T) {
	one := []float64{1, 2}
	for name, base := range map[string]jmh.Metric{
		"a fork short":    metric("ns/op", one),
		"another unit":    metric("B/op", one, one),
		"a score of 0":    metric("ns/op", one, []float64{0, 0}),
		"a score below 0": metric("ns/op", one, []float64{-2, 1}),
		"an empty fork":   metric("ns/op", one, nil),
	} {
		if change, ok := MeasurePairs(base, metric("ns/op", one, one), LowerIsBetter); ok {
			t.Errorf("%s: got %+v", name, change)
		}
	}
}

func TestLooksEndAtTheMostForks(t *testing.T) {
	for most, want := range map[int][]int{1: {1}, 4: {4}, 5: {5}, 7: {5, 6, 7}} {
		if got := Looks(most); !slices.Equal(got, want) {
			t.Errorf("up to %d forks: %v, want %v", most, got, want)
		}
	}
}

func TestWhenABenchmarkIsSettled(t *testing.T) {
	rule := NewStoppingRule(Looks(40), 0.05/20)
	for _, test := range []struct {
		name string
		// size is the mean of the pairs' differences, and spread their deviation.
		size, spread float64
		pairs        int
		want         bool
	}{
		{"two quiet pairs are too few", 0, 0.001, 2, false},
		{"three are enough", 0, 0.02, 3, true},
		{"a change just under the threshold is in doubt", 0.04, 0.02, 3, false},
		{"a small change is fine once that is clear", 0.03, 0.02, 10, true},
		{"a large slowdown waits for the first look", 1, 0.01, 4, false},
		{"and stops there", 1, 0.01, 5, true},
		{"an improvement waits too", -1, 0.01, 4, false},
		{"but only that long, proven or not", -0.06, 0.08, 5, true},
		{"what one test would prove is not enough among many looks", 0.105, 0.1, 10, false},
		{"noise that all the forks could not see through is not chased", 0.01, 0.5, 8, true},
		{"unless the change may be large enough to prove", 0.3, 0.5, 8, false},
		{"the last fork ends any doubt", 0.3, 1, 40, true},
	} {
		variance := stats.Variance{Value: test.spread * test.spread / float64(test.pairs), DF: float64(test.pairs + 1)}
		if got := rule.Settled(PairedChange{stats.Effect{Size: test.size, Variance: variance}, test.pairs}, 0.05); got != test.want {
			t.Errorf("%s: settled is %v", test.name, got)
		}
	}
}
