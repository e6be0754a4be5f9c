package jmh

import (
	"strconv"
	"strings"
)

// nanoseconds is the length of each of JMH's time units.
var nanoseconds = map[string]float64{"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "min": 60e9, "hr": 3600e9, "day": 86400e9}

// otherSpellings are those of early JMH releases and of kotlinx-benchmark.
var otherSpellings = map[string]string{"nsec": "ns", "usec": "us", "µs": "us", "μs": "us", "msec": "ms", "sec": "s"}

func timeUnit(text string) (string, bool) {
	text = strings.ToLower(text)
	if unit, ok := otherSpellings[text]; ok {
		return unit, true
	}
	_, ok := nanoseconds[text]
	return text, ok
}

// speedUnit splits a unit of time per operation, or of operations per time (a rate).
func speedUnit(unit string) (time string, rate, ok bool) {
	above, below, _ := strings.Cut(unit, "/")
	switch {
	case strings.EqualFold(above, "ops"):
		time, ok = timeUnit(below)
		return time, true, ok
	case strings.EqualFold(below, "op"):
		time, ok = timeUnit(above)
	}
	return time, false, ok
}

func isSpeed(unit string) bool {
	_, _, ok := speedUnit(unit)
	return ok
}

// standardUnit spells a unit of speed as JMH does today, and leaves others alone.
func standardUnit(unit string) string {
	switch time, rate, ok := speedUnit(unit); {
	case !ok, rate && unit == "ops/"+time, !rate && unit == time+"/op":
		return unit
	case rate:
		return "ops/" + time
	default:
		return time + "/op"
	}
}

// primaryUnit completes the unit of a single shot, which early releases print without "/op".
func primaryUnit(mode Mode, unit string) string {
	if mode == SingleShot {
		if time, ok := timeUnit(unit); ok {
			return time + "/op"
		}
	}
	return unit
}

// seconds reads an iteration's length, such as "200 ms". It is 0 for "single-shot".
func seconds(text string) float64 {
	count, unit, _ := strings.Cut(text, " ")
	unit, _ = timeUnit(unit)
	n, err := strconv.ParseUint(count, 10, 63)
	if err != nil {
		return 0
	}
	return float64(n) * nanoseconds[unit] / 1e9
}

// Convert returns m in another unit of the same kind, such as us/op for ns/op.
// It reports false when the units measure different things. That includes a
// rate and a time, because the mean of one is not the inverse of the other's.
func (m Metric) Convert(unit string) (Metric, bool) {
	if unit == m.Unit {
		return m, true
	}
	from, fromRate, fromOK := speedUnit(m.Unit)
	to, toRate, toOK := speedUnit(unit)
	if !fromOK || !toOK || fromRate != toRate {
		return m, false
	}
	times, over := nanoseconds[from], nanoseconds[to]
	if toRate {
		times, over = over, times
	}
	m.Unit = unit
	m.Score = m.Score * Number(times) / Number(over)
	m.Error = m.Error * Number(times) / Number(over)
	forks := m.Forks
	m.Forks = nil
	for _, fork := range forks {
		scaled := make([]float64, len(fork))
		for i, value := range fork {
			scaled[i] = value * times / over
		}
		m.Forks = append(m.Forks, scaled)
	}
	return m, true
}
