// Package stats holds the statistics behind a verdict: variances that know how
// well they are estimated, Student's t on top of them, corrections for many
// tests and for repeated looks, and change points.
//
// It sees floats only. What counts as one observation, and which noise to
// assume, is the caller's decision.
package stats

import "gonum.org/v1/gonum/stat"

// Variance is an estimated variance.
type Variance struct {
	Value float64
	// DF is the estimate's degrees of freedom. Zero means that there is no
	// estimate, and +Inf that Value is exact.
	DF float64
}

// SampleVariance returns the mean and the unbiased variance of xs.
// Fewer than two values give the zero Variance.
func SampleVariance(xs []float64) (mean float64, v Variance) {
	if len(xs) < 2 {
		return stat.Mean(xs, nil), Variance{}
	}
	mean, value := stat.MeanVariance(xs, nil)
	return mean, Variance{value, float64(len(xs) - 1)}
}

// Times returns v scaled by k, as for the mean of 1/k observations.
func (v Variance) Times(k float64) Variance { return Variance{v.Value * k, v.DF} }

// Pool combines v with w, an independent estimate of the same variance.
// A prior belief is an estimate like any other. Neither may be exact.
func (v Variance) Pool(w Variance) Variance {
	df := v.DF + w.DF
	if df == 0 {
		return Variance{}
	}
	return Variance{(v.Value*v.DF + w.Value*w.DF) / df, df}
}

// Plus returns the variance of the sum of two independent quantities, with
// the Welch–Satterthwaite degrees of freedom.
func (v Variance) Plus(w Variance) Variance {
	switch {
	case w.Value == 0:
		return v
	case v.Value == 0:
		return w
	}
	sum := v.Value + w.Value
	a, b := v.Value/sum, w.Value/sum
	return Variance{sum, 1 / (a*a/v.DF + b*b/w.DF)}
}
