package jmh

import (
	"fmt"
	"regexp"
	"strings"
)

// modeNames maps the lower-case spellings of result files, logs and Java to modes.
var modeNames = map[string]Mode{
	"thrpt": Throughput, "throughput": Throughput,
	"avgt": AverageTime, "averagetime": AverageTime, "average time": AverageTime,
	"sample": SampleTime, "sampletime": SampleTime, "sampling time": SampleTime,
	"ss": SingleShot, "singleshottime": SingleShot, "single shot invocation time": SingleShot,
}

func parseMode(text string) (Mode, bool) {
	mode, ok := modeNames[strings.ToLower(strings.TrimSpace(text))]
	return mode, ok
}

func modeError(mode string) error {
	return fmt.Errorf("the mode %.40q is none of thrpt, avgt, sample and ss", mode)
}

// Up to JMH 1.36 a middle dot opens a profiler's label and joins a percentile
// to its method. A console may turn it into "?" or any other character.
var (
	profilerDot   = regexp.MustCompile(`^(?:[^\x00-\x7f]|\?){1,3}([a-z])`)
	percentileDot = regexp.MustCompile(`^(.+?)(?:[^\x00-\x7f]|\?){1,3}(p[01]\.\d+)$`)
)

// standardLabel spells a secondary metric's label as JMH 1.37 does.
func standardLabel(benchmark, label string) string {
	if !strings.ContainsFunc(label, mayBeGarbled) {
		return label
	}
	if parts := percentileDot.FindStringSubmatch(label); parts != nil {
		if strings.HasSuffix(benchmark, "."+parts[1]) {
			return parts[2]
		}
		return parts[1] + ":" + parts[2]
	}
	return profilerDot.ReplaceAllString(label, "$1")
}

func mayBeGarbled(r rune) bool { return r == '?' || r > 0x7f }

// textOnly is the unit of a profiler's result that has no number.
const textOnly = "---"

// addSecondary files a metric under its standard label. A profiler that only
// prints text leaves no metric, but may show that the run was slowed.
func (r *Result) addSecondary(label string, m Metric) {
	label = standardLabel(r.Name, label)
	if m.Unit == textOnly {
		r.Profiled = r.Profiled || label == "asm" || label == "jfr" || label == "stack" || strings.HasPrefix(label, "async")
		return
	}
	if r.Secondary == nil {
		r.Secondary = map[string]Metric{}
	}
	r.Secondary[label] = m
}
