package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// RepeatedLevel returns the level at which to test a growing sample at each of
// the sizes in looks, so that a true null hypothesis is rejected at any of them
// with a chance of about alpha. This is Pocock's boundary, one-sided.
// The sizes must be positive and ascending.
func RepeatedLevel(alpha float64, looks []int) float64 {
	if len(looks) < 2 {
		return alpha
	}
	// The answer lies between Bonferroni's level and that of a single look.
	low, high := alpha/float64(len(looks)), alpha
	for high > low*1.001 {
		if level := math.Sqrt(low * high); crossing(level, looks) > alpha {
			high = level
		} else {
			low = level
		}
	}
	return low
}

// crossing returns the chance that the mean of normal noise reaches the level
// at some look, by the approximation of Siegmund, Sequential Analysis (1985).
func crossing(level float64, looks []int) float64 {
	z := -distuv.UnitNormal.Quantile(level)
	chance := level
	for i := 1; i < len(looks); i++ {
		gap := math.Log(float64(looks[i]) / float64(looks[i-1]))
		chance += z * distuv.UnitNormal.Prob(z) * gap / 2 * overshoot(z*math.Sqrt(gap))
	}
	return chance
}

// overshoot is the share of a continuous path's crossings that separate looks see.
func overshoot(x float64) float64 {
	half := x / 2
	below := distuv.UnitNormal.CDF(half)
	return (below - 0.5) / half / (half*below + distuv.UnitNormal.Prob(half))
}
