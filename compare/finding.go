package compare

import (
	"math"

	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/stats"
)

// A finding is what a test says about one subject, before the policy and the
// size of the suite have their say.
type finding struct {
	// effect is the log of head's cost over base's, unless amounts is set.
	effect stats.Effect
	// amounts is set when effect is a difference in the metric's own unit.
	amounts *amounts
	// base is the baseline to show. When nil, it is the newest past reading.
	base *Estimate
	// untested says why there is no effect.
	untested Doubt
	// assumed is true when the input shows no spread at all, so that an
	// interval would be invented.
	assumed bool

	// slack is how much of effect may be bias that the variance does not cover.
	// Only what lies beyond it counts as proof.
	slack float64
	// drift is slack for a machine whose speed wanders. A low threshold lessens it.
	drift float64
	// looks multiplies the p-value, to pay for having looked more than once.
	// Zero means 1.
	looks float64
	// second is another look at the same change, which may prove an effect that
	// reaches the threshold. Its remark then explains the row.
	second *finding
	remark Doubt

	// forks is the number behind effect, and forkShare the share of effect's
	// variance that shrinks as they grow. The rest lies between jobs.
	forks     int
	forkShare float64
	// doubt, if set, replaces the advice on forks.
	doubt Doubt
	// tooFew is true when there are too few forks to rule a change out.
	tooFew bool
}

// p returns the one-sided p-value in the direction of the effect.
func (f *finding) p() float64 {
	e := f.effect
	e.Size = math.Abs(e.Size) - f.slack
	return min(e.P()*max(f.looks, 1), 1)
}

// margin returns the size of effect whose p-value would be level.
func (f *finding) margin(level float64) float64 {
	return f.effect.Margin(level/max(f.looks, 1)) + f.slack
}

// ratio turns a size of effect into head's cost over base's.
func (f *finding) ratio(size float64) jmh.Number {
	if f.amounts != nil {
		return f.amounts.ratio(size)
	}
	return jmh.Number(math.Exp(size))
}

// reaches reports whether the effect, in either direction, is as large as threshold.
func (f *finding) reaches(threshold float64) bool {
	if f.amounts != nil {
		return f.amounts.reaches(f.effect.Size, threshold)
	}
	// The allowance keeps a change of exactly the threshold from rounding away.
	size := math.Abs(f.effect.Size)
	return size > 1e-9 && size >= math.Log1p(threshold)-1e-9
}

func (f *finding) change() *Change {
	c := &Change{Ratio: f.ratio(f.effect.Size), Low: jmh.Unknown(), High: jmh.Unknown()}
	if !f.assumed {
		// A second look does not widen the first's interval, but stopping early does.
		tail := intervalTail / max(f.looks, 1)
		if f.second != nil {
			tail = intervalTail
		}
		margin := f.effect.Margin(tail)
		c.Low, c.High = f.ratio(f.effect.Size-margin), f.ratio(f.effect.Size+margin)
	}
	return c
}

// detectable returns the smallest slowdown that would be proven at level.
func (f *finding) detectable(level float64) jmh.Number {
	size := f.margin(level)
	if f.second != nil {
		size = min(size, f.second.margin(level))
	}
	if f.amounts != nil {
		size = max(size, f.amounts.floor)
	}
	return f.ratio(size) - 1
}

var forkCounts = []int{2, 3, 5, 8, 10, 15, 20, 30, 50}

// settle says what would prove an effect of that size at level.
func (f *finding) settle(size, level float64) Doubt {
	if f.doubt.Code != "" {
		return f.doubt
	}
	for _, forks := range forkCounts {
		if forks <= f.forks {
			continue
		}
		more, gain := *f, float64(forks)/float64(max(f.forks, 1))
		more.effect.Variance.Value *= 1 - f.forkShare + f.forkShare/gain
		if f.forkShare == 1 {
			more.effect.Variance.DF += 2 * float64(forks-f.forks)
		}
		// Clearing the margin by a fifth makes it likely, not just as likely as not.
		if 1.2*more.margin(level) <= size {
			return Doubt{Code: FewForks, Forks: forks}
		}
	}
	if f.forkShare < 1 {
		return Doubt{Code: JobNoise}
	}
	return Doubt{Code: Unsteady, Forks: max(f.forks, forkCounts[len(forkCounts)-1])}
}
