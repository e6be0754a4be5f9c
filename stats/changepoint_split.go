package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// plausibleLoss is how much worse, in variances, another place for a step may
	// fit and stay in its range: the 95% point for a change point's likelihood ratio.
	plausibleLoss = 7.35
	// clearTerm is the squared t value from which a step or a slope is beyond doubt.
	clearTerm = 16
	// extraTerm is the price, in squared t, of one more fitted number (Akaike's).
	extraTerm = 2
	// strayShare is the part of a step's size from which a reading has left its
	// level. It is under a half, so that a level midway between two modes has strays.
	strayShare = 0.4
)

// A split is a stretch of a history, fitted as one step that all its series share.
type split struct {
	from, at int
	marks    track
	// before and after are each group's median on the two sides, or NaN.
	before, after []float64
	// side is 0 before the cut and 1 from it on, and tamed holds the values
	// without spikes. Both are centred within each series.
	side, tamed []float64
	// size is the step, gain the sum of squares that it explains, and variance what is left.
	size, gain, variance float64
	// reach is how far from its level a reading counts, in units of its noise.
	reach float64
}

// fit splits t[from:to] before the index at.
func (t track) fit(from, at, to int) split {
	marks := t[from:to].renumbered()
	groups := marks.groups()
	s := split{from: from, at: at, marks: marks, before: marks[:at-from].medians(groups), after: marks[at-from:].medians(groups)}
	fitted, side := make([]float64, len(marks)), make([]float64, len(marks))
	for i, m := range marks {
		fitted[i] = s.before[m.group]
		if from+i >= at {
			fitted[i], side[i] = s.after[m.group], 1
		}
	}
	s.reach = marks.reach(fitted)
	s.side, s.tamed = marks.centred(side), marks.centred(marks.despiked(fitted, s.reach))
	if information := marks.dot(s.side, s.side); information > 0 {
		s.size = marks.dot(s.side, s.tamed) / information
		s.gain = s.size * s.size * information
	}
	s.variance = s.varianceLeft(s.tamed, s.gain)
	return s
}

func (s split) freedom() float64 { return float64(len(s.marks) - len(s.before) - 1) }

func (s split) varianceLeft(centred []float64, explained float64) float64 {
	return max(roundingResidue, s.marks.dot(centred, centred)-explained) / max(1, s.freedom())
}

// witness reports whether a group was measured on both sides.
func (s split) witness(group int) bool { return !math.IsNaN(s.after[group] - s.before[group]) }

func (s split) rankP() float64 { return s.marks.rankP(s.side) }

// studentP is the one-sided p-value of the step, if the noise is normal.
func (s split) studentP() float64 {
	if s.freedom() < 1 {
		return 1
	}
	return distuv.StudentsT{Sigma: 1, Nu: s.freedom()}.Survival(math.Sqrt(s.gain / s.variance))
}

// surelyBelow reports whether the step is under size by two standard errors.
func (s split) surelyBelow(size float64) bool {
	return math.Abs(s.size)+2*math.Sqrt(s.variance/s.marks.dot(s.side, s.side)) < size
}

// cleanBreak reports whether the readings that bear the step out, on its shorter
// side, outnumber those of the whole history that strayed from their level by
// about half as much. Two-mode noise fails this, for it strays all the time.
func (s split) cleanBreak(history track, distances []float64) bool {
	var before, after, strays int
	witnesses := map[int]bool{}
	far, direction := strayShare*math.Abs(s.size), math.Copysign(1, s.size)
	for i, m := range s.marks {
		witnesses[m.series] = s.witness(m.group)
		early := s.from+i < s.at
		switch {
		case !s.witness(m.group), distances[s.from+i] >= far: // the strays are counted below
		case early && direction*(s.after[m.group]-m.value) >= far:
			before++
		case !early && direction*(m.value-s.before[m.group]) >= far:
			after++
		default:
			strays++
		}
	}
	for i, m := range history {
		if distances[i] >= far && witnesses[m.series] {
			strays++
		}
	}
	return min(before, after) >= shortestLevel+strays
}

// held returns the centred values, each kept near the two levels of its series.
// Unlike tamed, they do not depend on the side of the cut that a reading is on.
func (s split) held(margin float64) []float64 {
	values := s.marks.values()
	for i, m := range s.marks {
		before, after := s.before[m.group], s.after[m.group]
		switch {
		case math.IsNaN(before):
			before = after - s.size
		case math.IsNaN(after):
			after = before + s.size
		}
		spread := max(math.Abs(after-before), math.Abs(s.size))/2 + margin*m.noise
		values[i] = min(max(m.value, (before+after)/2-spread), (before+after)/2+spread)
	}
	return s.marks.centred(values)
}

// gains returns the sum of squares that a cut before each mark would explain,
// and the variance that the present cut leaves.
func (s split) gains() (gains []float64, variance float64) {
	values := s.held(s.reach / spikeDeviations)
	totals, passed := make([]float64, len(s.before)), make([]float64, len(s.before))
	for _, m := range s.marks {
		totals[m.group]++
	}
	gains = make([]float64, len(values))
	var sum, information float64
	for i, m := range s.marks {
		if i >= shortestLevel && len(values)-i >= shortestLevel && information > 1e-6*m.weight() {
			gains[i] = sum * sum / information
		}
		// A series with n readings before the cut adds n(total-n)/total to the information.
		information += m.weight() * (totals[m.group] - 2*passed[m.group] - 1) / totals[m.group]
		sum += m.weight() * values[i]
		passed[m.group]++
	}
	return gains, s.varianceLeft(values, gains[s.at-s.from])
}

// bestCut returns the index before which a step fits best.
func (s split) bestCut() int {
	gains, _ := s.gains()
	best := s.at - s.from
	for i, gain := range gains {
		if gain > gains[best] {
			best = i
		}
	}
	return s.from + best
}

// plausibleCuts returns the first and last index before which the step may lie.
func (s split) plausibleCuts() (earliest, latest int) {
	gains, variance := s.gains()
	earliest, latest = s.at, s.at
	for i, gain := range gains {
		if gain > 0 && gain >= gains[s.at-s.from]-plausibleLoss*variance {
			earliest, latest = min(earliest, s.from+i), max(latest, s.from+i)
		}
	}
	return earliest, latest
}

// explains reports whether the cut that s lacks, before the index at, would add
// nothing clear to it.
func (s split) explains(at int) bool {
	other := make([]float64, len(s.marks))
	for i := at - s.from; i < len(other); i++ {
		other[i] = 1
	}
	_, _, otherT2 := s.beside(other)
	return otherT2 < plausibleLoss
}

// againstSlope reports whether the change is abrupt, rather than a steady slope
// through the stretch, and its size apart from any slope that is beyond doubt.
func (s split) againstSlope() (size float64, abrupt bool) {
	size, stepT2, slopeT2 := s.beside(rampOver(len(s.marks), 0, len(s.marks)-1))
	if slopeT2 < clearTerm {
		size = s.size
	}
	// The step chose its place, and the slope chose nothing.
	return size, stepT2 >= min(slopeT2+extraTerm, clearTerm)
}

// beatsRamp reports whether the change is abrupt, rather than a slope through
// any part of the stretch.
func (s split) beatsRamp() bool {
	ramp := s.marks.bestRamp(s.held(s.reach), math.Copysign(1, s.size))
	if ramp.Size == 0 {
		return true
	}
	_, stepT2, rampT2 := s.beside(rampOver(len(s.marks), ramp.From, ramp.To))
	// The ramp chose two places, and the step one.
	return stepT2 >= min(rampT2-extraTerm, clearTerm)
}

// beside fits the step together with a rival shape. It returns the step's size,
// and for each of the two the squared t value of what it adds to the other.
func (s split) beside(rival []float64) (size, stepT2, rivalT2 float64) {
	rival = s.marks.centred(rival)
	values, dot := s.held(s.reach), s.marks.dot
	ss, sr, rr := dot(s.side, s.side), dot(s.side, rival), dot(rival, rival)
	sy, ry := dot(s.side, values), dot(rival, values)
	determinant := ss*rr - sr*sr
	if determinant <= roundingResidue*ss*rr {
		return s.size, clearTerm, 0
	}
	size, rivalSize := (rr*sy-sr*ry)/determinant, (ss*ry-sr*sy)/determinant
	variance := s.varianceLeft(values, size*sy+rivalSize*ry)
	return size, size * size * determinant / rr / variance, rivalSize * rivalSize * determinant / ss / variance
}
