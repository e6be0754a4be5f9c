package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// noiseQuantile measures noise. It ignores spikes, as a median would, but
	// unlike a median it sees a second mode that holds a fifth of the readings.
	noiseQuantile = 0.8
	// noiseQuantileInDeviations is that quantile of the size of a normal variable.
	noiseQuantileInDeviations = 1.2816
	// quietestNoise keeps identical readings from weighing infinitely.
	quietestNoise = 1e-3
	// borrowedMoves is the weight of all series' noise in the estimate for one.
	borrowedMoves = 4
	// spikeDeviations is how far a reading may pull a fit.
	spikeDeviations = 3
	// roundingResidue is what rounding may leave of a zero.
	roundingResidue = 1e-9
)

// A mark is a reading, prepared for fitting.
type mark struct {
	series int
	// group numbers, from zero, the sets of marks that share a level.
	group int
	value float64
	// noise is the standard deviation of the series from one reading to the next.
	noise float64
}

func (m mark) weight() float64 { return 1 / (m.noise * m.noise) }

// A track is a history, or a stretch of one.
type track []mark

func newTrack(readings []Reading) track {
	t := make(track, len(readings))
	latest, moves := map[int]float64{}, map[int][]float64{}
	var allMoves []float64
	for i, r := range readings {
		t[i] = mark{series: r.Series, value: r.Value}
		if before, ok := latest[r.Series]; ok {
			move := (r.Value - before) / math.Sqrt2
			moves[r.Series], allMoves = append(moves[r.Series], move), append(allMoves, move)
		}
		latest[r.Series] = r.Value
	}
	pooled, noise := typicalDeviation(allMoves), map[int]float64{}
	for series := range latest {
		own, n := typicalDeviation(moves[series]), float64(len(moves[series]))
		noise[series] = max(quietestNoise, (n*own+borrowedMoves*pooled)/(n+borrowedMoves))
	}
	for i := range t {
		t[i].noise = noise[t[i].series]
	}
	return t
}

// typicalDeviation estimates the standard deviation of errors around zero.
func typicalDeviation(errors []float64) float64 {
	if len(errors) == 0 {
		return 0
	}
	sizes := make([]float64, len(errors))
	for i, e := range errors {
		sizes[i] = math.Abs(e)
	}
	slices.Sort(sizes)
	return sizes[int(noiseQuantile*float64(len(sizes)-1)+0.5)] / noiseQuantileInDeviations
}

// renumbered returns a copy of t with one group for each series in it.
func (t track) renumbered() track {
	t = slices.Clone(t)
	groups := map[int]int{}
	for i, m := range t {
		group, ok := groups[m.series]
		if !ok {
			group = len(groups)
			groups[m.series] = group
		}
		t[i].group = group
	}
	return t
}

func (t track) groups() int {
	n := 0
	for _, m := range t {
		n = max(n, m.group+1)
	}
	return n
}

func (t track) values() []float64 {
	values := make([]float64, len(t))
	for i, m := range t {
		values[i] = m.value
	}
	return values
}

// medians returns each group's median, or NaN for a group with no mark in t.
func (t track) medians(groups int) []float64 {
	values := make([][]float64, groups)
	for _, m := range t {
		values[m.group] = append(values[m.group], m.value)
	}
	medians := make([]float64, len(values))
	for group, v := range values {
		medians[group] = Median(v)
	}
	return medians
}

// members returns the indexes of each group's marks.
func (t track) members() [][]int {
	members := make([][]int, t.groups())
	for i, m := range t {
		members[m.group] = append(members[m.group], i)
	}
	return members
}

// centred subtracts each group's mean from x, which holds a number for each mark.
func (t track) centred(x []float64) []float64 {
	groups := t.groups()
	sums, counts := make([]float64, groups), make([]float64, groups)
	for i, m := range t {
		sums[m.group] += x[i]
		counts[m.group]++
	}
	centred := make([]float64, len(x))
	for i, m := range t {
		centred[i] = x[i] - sums[m.group]/counts[m.group]
	}
	return centred
}

// dot is the inner product in which a noisy series counts for less.
func (t track) dot(x, y []float64) float64 {
	sum := 0.0
	for i, m := range t {
		sum += m.weight() * x[i] * y[i]
	}
	return sum
}

// reach returns how far from the fitted values a reading may lie before it
// counts as a spike, in units of its series' noise.
func (t track) reach(fitted []float64) float64 {
	errors := make([]float64, len(t))
	for i, m := range t {
		errors[i] = (m.value - fitted[i]) / m.noise
	}
	return spikeDeviations * max(1, typicalDeviation(errors))
}

// despiked returns the values, with each spike pulled in towards its fitted value.
func (t track) despiked(fitted []float64, reach float64) []float64 {
	values := t.values()
	for i, m := range t {
		values[i] = min(max(m.value, fitted[i]-reach*m.noise), fitted[i]+reach*m.noise)
	}
	return values
}

// rankP tests whether the values rise or fall with x, from their ranks within
// each group alone (van der Waerden's scores). The p-value is one-sided.
func (t track) rankP(x []float64) float64 {
	x = t.centred(x)
	var sum, variance float64
	for _, group := range t.members() {
		if len(group) < 2 {
			continue
		}
		slices.SortFunc(group, func(a, b int) int { return cmp.Compare(t[a].value, t[b].value) })
		var xSquares, scoreSquares float64
		for first, end := 0, 0; first < len(group); first = end {
			for end < len(group) && t[group[end]].value == t[group[first]].value {
				end++
			}
			score := distuv.UnitNormal.Quantile(float64(first+1+end) / float64(2*(len(group)+1)))
			for _, i := range group[first:end] {
				sum += score * x[i]
				xSquares += x[i] * x[i]
				scoreSquares += score * score
			}
		}
		variance += xSquares * scoreSquares / float64(len(group)-1)
	}
	if variance == 0 {
		return 1
	}
	return distuv.UnitNormal.Survival(math.Abs(sum) / math.Sqrt(variance))
}
