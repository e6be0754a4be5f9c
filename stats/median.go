package stats

import (
	"math"
	"slices"
)

// Median returns the median of values, or NaN if there are none. It sorts values.
func Median(values []float64) float64 {
	n := len(values)
	if n == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return (values[(n-1)/2] + values[n/2]) / 2
}
