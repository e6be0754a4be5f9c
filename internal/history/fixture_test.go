package history

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/git"
	"github.com/jmhgate/jmhgate/internal/store"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/report"
)

func commitOf(run int) string { return fmt.Sprintf("%07x%033d", 0xa000000+run, 0) }

// measured is an average time in three forks that agree to within 1%.
func measured(name, machine string, score float64) jmh.Result {
	forks := make([][]float64, 3)
	for i := range forks {
		mean := score * (0.995 + 0.005*float64(i))
		forks[i] = []float64{mean * 0.999, mean, mean * 1.001}
	}
	return jmh.Result{
		ID:      jmh.ID{Name: "org.example.Bench." + name, Mode: jmh.AverageTime, Threads: 1},
		Primary: jmh.Metric{Unit: "ns/op", Score: jmh.Number(score), Error: jmh.Unknown(), Forks: forks},
		Setup:   jmh.Setup{JDK: "21.0.4", IterationSeconds: 1}, Machine: machine, Form: jmh.FormJSON,
	}
}

// nightly makes n runs, a day and a commit apart. Each call of jitter returns a factor with 1% of noise.
func nightly(n int, results func(run int, jitter func() float64) []jmh.Result) []jmh.Run {
	r, runs := rand.New(rand.NewPCG(1, 2)), make([]jmh.Run, n)
	for i := range runs {
		runs[i] = jmh.Run{Suite: store.DefaultSuite, Commit: commitOf(i), Time: time.Date(2026, 1, 1+i, 2, 0, 0, 0, time.UTC),
			Results: results(i, func() float64 { return math.Exp(0.01 * r.NormFloat64()) })}
	}
	return runs
}

func steadyRuns(n int) []jmh.Run {
	return nightly(n, func(_ int, jitter func() float64) []jmh.Result {
		return []jmh.Result{measured("a", "cpu", 100*jitter())}
	})
}

// from is before up to a run, and after from then on.
func from[T any](run, at int, before, after T) T {
	if run < at {
		return before
	}
	return after
}

func analysed(t testing.TB, runs []jmh.Run, withBacktest bool) report.HistorySuite {
	t.Helper()
	return analysedUnder(t, Options{Policy: compare.DefaultPolicy(), Backtest: withBacktest}, runs)
}

func analysedUnder(t testing.TB, o Options, runs []jmh.Run) report.HistorySuite {
	t.Helper()
	h, err := Build(t.Context(), storeOf(t, t.TempDir(), runs...), o)
	if err != nil {
		t.Fatal(err)
	}
	return append(h.Suites, report.HistorySuite{})[0]
}

func writeEveryView(t testing.TB, w io.Writer, suite report.HistorySuite) {
	t.Helper()
	for _, format := range []report.Format{report.Text, report.Markdown, report.JSON, report.HTML} {
		if err := (report.History{Suites: []report.HistorySuite{suite}}).Write(w, report.Options{Format: format}); err != nil {
			t.Fatalf("%s: %v", format, err)
		}
	}
}

// storeOf keeps the runs in a new directory, seen from checkout, which need not be one.
func storeOf(t testing.TB, checkout string, runs ...jmh.Run) *store.Store {
	t.Helper()
	repo, err := git.Open(t.Context(), git.Options{Dir: checkout})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	st, err := store.Open(t.Context(), t.TempDir(), repo)
	if err == nil {
		_, err = st.Add(t.Context(), runs...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return st
}

func near(got jmh.Number, want, tolerance float64) bool {
	return math.Abs(float64(got)/want-1) <= tolerance
}
