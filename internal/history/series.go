package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/report"
)

// A sighting is a result, with the index of its run.
type sighting struct {
	result *jmh.Result
	run    int
}

// A benchmark is every result of one identity, oldest first.
type benchmark struct {
	id        jmh.ID
	sightings []sighting
}

// benchmarksOf follows each benchmark through the runs, under the identity
// that it has in the newest. They come ordered by name.
func benchmarksOf(runs []jmh.Run) []benchmark {
	var benchmarks []benchmark
	var known []jmh.ID
	var partners []int
	for r := len(runs) - 1; r >= 0; r-- {
		results := runs[r].Results
		// Most runs list the same benchmarks as the next.
		if r == len(runs)-1 || !slices.EqualFunc(results, runs[r+1].Results, listedAlike) {
			partners = partnersOf(results, known)
		}
		for i := range results {
			if partners[i] < 0 {
				partners[i] = len(known)
				known, benchmarks = append(known, results[i].ID), append(benchmarks, benchmark{id: results[i].ID})
			}
			b := &benchmarks[partners[i]]
			b.sightings = append(b.sightings, sighting{&results[i], r})
		}
	}
	for _, b := range benchmarks {
		slices.Reverse(b.sightings)
	}
	slices.SortStableFunc(benchmarks, func(a, b benchmark) int { return strings.Compare(a.id.Name, b.id.Name) })
	return benchmarks
}

func partnersOf(results []jmh.Result, known []jmh.ID) []int {
	timeModes := map[string]jmh.Mode{}
	for _, id := range known {
		if id.Mode != jmh.Throughput && timeModes[id.Name] != jmh.AverageTime {
			timeModes[id.Name] = id.Mode
		}
	}
	ids := make([]jmh.ID, len(results))
	for i, r := range results {
		// An imported time's mode is a guess, which later runs correct.
		if ids[i] = r.ID; r.Form == jmh.FormImported && r.Mode == jmh.AverageTime {
			ids[i].Mode = cmp.Or(timeModes[r.Name], r.Mode)
		}
	}
	partners, _ := jmh.Match(ids, known) // what is ambiguous gets a series of its own
	return partners
}

func listedAlike(a, b jmh.Result) bool {
	return a.Name == b.Name && a.Mode == b.Mode && a.Threads == b.Threads && a.Form == b.Form && maps.Equal(a.Params, b.Params)
}

// A metric is one benchmark's time or allocation, ready to be analysed.
type metric struct {
	report.HistoryBenchmark
	points []point
	// threshold is the smallest change to point out, as a fraction.
	threshold float64
}

// A point is one score, in the metric's unit.
type point struct {
	sighting
	series int
	score  float64
}

func metricsOf(benchmarks []benchmark, policy compare.Policy) []*metric {
	var metrics []*metric
	for _, b := range benchmarks {
		treatment := policy.For(b.id)
		if treatment.Ignore {
			continue
		}
		for _, m := range []*metric{b.time(), b.allocation()} {
			if len(m.points) > 0 {
				// A rule that spares a noisy benchmark the gate should not hide its proven changes.
				m.threshold = min(policy.Threshold, treatment.Threshold)
				metrics = append(metrics, m)
			}
		}
	}
	return metrics
}

// time has a series for each machine and setup, in the newest result's unit.
func (b benchmark) time() *metric {
	newest := b.sightings[len(b.sightings)-1].result
	m := &metric{HistoryBenchmark: report.HistoryBenchmark{ID: b.id, Metric: compare.Primary, Unit: newest.Primary.Unit,
		HigherIsBetter: noise.DirectionOf(newest) == noise.HigherIsBetter}}
	// setups holds each series' setup, and onMachine the series of each machine.
	var setups []jmh.Setup
	onMachine := map[origin][]int{}
	for _, s := range b.sightings {
		score, ok := jmh.Metric{Unit: s.result.Primary.Unit, Score: s.result.Primary.Score}, true
		if score.Unit != m.Unit {
			score, ok = score.Convert(m.Unit)
		}
		if !ok || !noise.Usable(score) {
			continue
		}
		from := origin{s.result.Machine, s.result.Form == jmh.FormImported}
		place := slices.IndexFunc(onMachine[from], func(series int) bool { return setups[series].Difference(s.result.Setup) == "" })
		if place < 0 {
			place, onMachine[from] = len(onMachine[from]), append(onMachine[from], len(setups))
			setups, m.Series = append(setups, s.result.Setup), append(m.Series, report.HistorySeries{Machine: from.machine, Imported: from.imported})
		}
		series := onMachine[from][place]
		// A setup that was not stated fits any other, but only the first that is.
		if setups[series].JDK == "" {
			setups[series] = s.result.Setup
		}
		m.points = append(m.points, point{s, series, float64(score.Score)})
	}
	for i := range setups {
		m.Series[i].Setup = setups[i].Describe()
	}
	return m
}

// An origin is where a score was measured. Imported scores may be from anywhere.
type origin struct {
	machine  string
	imported bool
}

// allocation has one series, since bytes per operation hardly depend on the machine.
func (b benchmark) allocation() *metric {
	m := &metric{HistoryBenchmark: report.HistoryBenchmark{ID: b.id, Metric: compare.Allocation, Series: []report.HistorySeries{{}}}}
	for _, s := range b.sightings {
		if bytes, ok := s.result.Secondary[compare.Allocation]; ok && bytes.Score.Known() {
			m.Unit = cmp.Or(m.Unit, bytes.Unit)
			m.points = append(m.points, point{s, 0, max(0, float64(bytes.Score))})
		}
	}
	return m
}
