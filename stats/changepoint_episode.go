package stats

import (
	"math"
	"slices"
)

const (
	// longestEpisode is the most readings in an episode. A longer one is found as two steps.
	longestEpisode = 8
	// episodeDeviations is how far an episode must lie above its level.
	episodeDeviations = 6
)

// An episode is the readings t[from:to], which rose and soon came down again.
type episode struct {
	from, to   int
	rise, fall float64
}

// episodes finds the stretches that lie far above the readings around them, and
// twice as far as any lone spike. Two readings suffice if the cost doubled.
func (t track) episodes(minSize float64) (found []episode) {
	t = t.renumbered()
	heights := t.runningMedians(longestEpisode)
	for i, m := range t {
		heights[i] = m.value - heights[i]
	}
	high := func(i int) bool { return i < len(t) && heights[i] >= max(minSize, episodeDeviations*t[i].noise) }
	spike := 0.0
	for from, to := 0, 0; from < len(t); from = max(to, from+1) {
		for to = from; high(to); {
			to++
		}
		if to-from == 1 {
			spike = max(spike, heights[from])
		} else if to-from >= shortestLevel || to > from && slices.Min(heights[from:to]) >= math.Ln2 {
			found = append(found, t.measureEpisode(from, to))
		}
	}
	return slices.DeleteFunc(found, func(e episode) bool {
		height := slices.Min(heights[e.from:e.to])
		if !(height > 2*spike && min(e.rise, -e.fall) > height/2) {
			return true
		}
		// A high neighbour marks a piece of a longer level, which the search for steps finds.
		return max(heights[e.from-1], heights[e.to]) > height/2
	})
}

// measureEpisode holds each reading against its own series before and after.
// The sizes are NaN if no series ran on both sides.
func (t track) measureEpisode(from, to int) episode {
	groups := t.groups()
	before := t[max(from-longestEpisode, 0):from].medians(groups)
	after := t[to:min(to+longestEpisode, len(t))].medians(groups)
	var rises, falls []float64
	for _, m := range t[from:to] {
		if rise, fall := m.value-before[m.group], after[m.group]-m.value; !math.IsNaN(rise + fall) {
			rises, falls = append(rises, rise), append(falls, fall)
		}
	}
	return episode{from, to, Median(rises), Median(falls)}
}

// without returns the readings outside the episodes, with the index of each.
func without(readings []Reading, episodes []episode) (rest []Reading, indexes []int) {
	for i, r := range readings {
		if len(episodes) > 0 && i == episodes[0].to {
			episodes = episodes[1:]
		}
		if len(episodes) == 0 || i < episodes[0].from {
			rest, indexes = append(rest, r), append(indexes, i)
		}
	}
	return rest, indexes
}
