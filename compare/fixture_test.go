package compare_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/jmh"
)

var defaults = compare.DefaultPolicy()

func metricOf(unit string, forks ...[]float64) jmh.Metric {
	m := jmh.Metric{Unit: unit, Error: jmh.Unknown(), Forks: forks}
	values := slices.Concat(forks...)
	for _, value := range values {
		m.Score += jmh.Number(value / float64(len(values)))
	}
	m.Count = int64(len(values))
	return m
}

// steady has three forks of three iterations, all within 1% of score.
func steady(unit string, score float64) jmh.Metric {
	var forks [][]float64
	for _, fork := range []float64{0.995, 1, 1.005} {
		forks = append(forks, []float64{score * fork * 1.002, score * fork * 0.998, score * fork})
	}
	return metricOf(unit, forks...)
}

// resultOf is the benchmark a.B.name, in the mode that fits its unit.
func resultOf(name string, m jmh.Metric) jmh.Result {
	r := jmh.Result{
		ID: jmh.ID{Name: "a.B." + name, Mode: jmh.AverageTime, Threads: 1}, Primary: m, Form: jmh.FormJSON,
		Machine: "epyc", Setup: jmh.Setup{JMH: "1.37", JDK: "21.0.4", IterationSeconds: 1},
	}
	if strings.HasPrefix(m.Unit, "ops/") {
		r.Mode = jmh.Throughput
	}
	return r
}

func runOf(results ...jmh.Result) jmh.Run { return jmh.Run{Results: results} }

// single is a run of the benchmark a.B.m, after some edits.
func single(m jmh.Metric, edits ...func(*jmh.Result)) jmh.Run {
	r := resultOf("m", m)
	for _, edit := range edits {
		edit(&r)
	}
	return runOf(r)
}

func taking(nanos float64, edits ...func(*jmh.Result)) jmh.Run {
	return single(steady("ns/op", nanos), edits...)
}

func on(machine string) func(*jmh.Result) { return func(r *jmh.Result) { r.Machine = machine } }

func under(jdk string, flags ...string) func(*jmh.Result) {
	return func(r *jmh.Result) { r.Setup.JDK, r.Setup.Flags = jdk, flags }
}

func having(label string, m jmh.Metric) func(*jmh.Result) {
	return func(r *jmh.Result) {
		if r.Secondary == nil {
			r.Secondary = map[string]jmh.Metric{}
		}
		r.Secondary[label] = m
	}
}

// padded adds benchmarks that each take the given time on the machine of the first.
func padded(run jmh.Run, size int, nanos float64) jmh.Run {
	run.Results = slices.Clone(run.Results)
	for i := len(run.Results); i < size; i++ {
		other := resultOf(fmt.Sprint("other", i), steady("ns/op", nanos))
		other.Machine = run.Results[0].Machine
		run.Results = append(run.Results, other)
	}
	return run
}

// wantVerdict checks and returns the row of one of a.B.m's metrics.
func wantVerdict(t *testing.T, c compare.Comparison, metric string, want compare.Verdict) compare.Row {
	t.Helper()
	i := slices.IndexFunc(c.Rows, func(r compare.Row) bool { return r.Name == "a.B.m" && r.Metric == metric })
	if i < 0 {
		t.Fatalf("no row for %s among %+v", metric, c.Rows)
	}
	row := c.Rows[i]
	if row.Verdict != want {
		t.Errorf("%s is %s, want %s (change %+v, p %v, doubt %+v)", metric, row.Verdict, want, row.Change, row.P, row.Doubt)
	}
	return row
}

func wantDoubt(t *testing.T, row compare.Row, want compare.Reason) compare.Doubt {
	t.Helper()
	if row.Doubt.Code != want {
		t.Errorf("the doubt about %v is %+v, want %s", row.ID, row.Doubt, want)
	}
	return row.Doubt
}

func wantOutcome(t *testing.T, c compare.Comparison, want compare.Outcome) {
	t.Helper()
	if c.Outcome != want || c.Blocked != (want == compare.Fail) {
		t.Errorf("the outcome is %s (blocked: %v), want %s; the first row is %+v", c.Outcome, c.Blocked, want, c.Rows[:min(1, len(c.Rows))])
	}
}

func wantNoBlock(t *testing.T, c compare.Comparison) {
	t.Helper()
	if c.Blocked {
		t.Errorf("the gate fails; the first row is %s %+v", c.Rows[0].Verdict, c.Rows[0].Change)
	}
}

// wantText checks that one of texts holds all the parts.
func wantText(t *testing.T, texts []string, parts ...string) {
	t.Helper()
	if !slices.ContainsFunc(texts, func(text string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
	}) {
		t.Errorf("none of %q holds %q", texts, parts)
	}
}

func wantNear(t *testing.T, what string, got jmh.Number, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)/want-1) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// methods are the ways to judge against one base run.
var methods = map[string]func(base, head jmh.Run, p compare.Policy) compare.Comparison{
	"same job":      compare.SameJob,
	"separate jobs": compare.SeparateJobs,
	"history": func(base, head jmh.Run, p compare.Policy) compare.Comparison {
		return compare.History(slices.Repeat([]jmh.Run{base}, 4), head, p)
	},
}
