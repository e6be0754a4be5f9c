//go:build linux

package speed_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/jmhgate/jmhgate/internal/git"
	"github.com/jmhgate/jmhgate/internal/git/gittest"
	"github.com/jmhgate/jmhgate/internal/store"
	"github.com/jmhgate/jmhgate/jmh"
)

// filledStore returns a directory with ten runs a day of the suite that asJSON writes.
func filledStore(b *testing.B, benchmarks, runs int) string {
	dir := b.TempDir()
	repo, err := git.Open(b.Context(), git.Options{Dir: dir})
	if err != nil {
		b.Fatal(err)
	}
	st, err := store.Open(b.Context(), dir, repo)
	for n := 0; n < runs && err == nil; n++ {
		run := jmh.Run{Time: time.Date(2025, 1, 1, 0, 144*n, 0, 0, time.UTC), Commit: fmt.Sprintf("%07x", 1<<24+n)}
		suite(benchmarks, uint64(3+n), 1, func(i int, forks [][]float64) {
			run.Results = append(run.Results, jmh.Result{
				ID: jmh.ID{
					Name: fmt.Sprintf("com.example.Suite%d.method%d", i/40, i/4), Mode: jmh.AverageTime,
					Params: map[string]string{"size": fmt.Sprint(i % 4)}, Threads: 1,
				},
				Primary: jmh.Metric{Unit: "ns/op", Score: jmh.Number(stat.Mean(slices.Concat(forks...), nil)), Count: 50, Forks: forks},
				Setup:   jmh.Setup{JDK: "21.0.4", IterationSeconds: 1}, Machine: "one", Form: jmh.FormJSON,
			})
		})
		_, err = st.Add(b.Context(), run)
	}
	if err != nil {
		b.Fatal(err)
	}
	return dir
}

// BenchmarkGrowth gives each command ten times the work, which may cost at most
// twelve times the time. The largest history must fit in 300 MiB.
func BenchmarkGrowth(b *testing.B) {
	binary := build(b)
	b.Chdir(b.TempDir()) // outside a checkout, every stored run counts
	for _, count := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint("compare/benchmarks=", count), func(b *testing.B) {
			measure(b, 0, binary, "compare", asJSON(b, count, false), asJSON(b, count, true), "--format", "markdown", "--fail-on", "none")
		})
		b.Run(fmt.Sprint("record/benchmarks=", count), func(b *testing.B) {
			measure(b, 0, binary, "record", asJSON(b, count, false), "--store", b.TempDir())
		})
	}
	for _, count := range []int{48, 480} {
		b.Run(fmt.Sprint("check/runs=100/benchmarks=", count), func(b *testing.B) {
			measure(b, 0, binary, "check", asJSON(b, count, true), "--store", filledStore(b, count, 100), "--machine", "one", "--fail-on", "none")
		})
	}
	for _, runs := range []int{200, 2000} {
		b.Run(fmt.Sprint("history/benchmarks=48/runs=", runs), func(b *testing.B) {
			measure(b, 0, binary, "history", "--store", filledStore(b, 48, runs))
		})
	}
}

// BenchmarkStoredSize reports what one real run adds to a packed repository, for docs/store.md.
func BenchmarkStoredSize(b *testing.B) {
	const benchmarks = 8
	binary := build(b)
	ledger, err := filepath.Abs("../../testdata/ledger/base")
	if err != nil {
		b.Fatal(err)
	}
	for name, input := range map[string]string{"scores": filepath.Join(ledger, "results.json"), "assembly": ledger} {
		b.Run(name, func(b *testing.B) {
			var size int64
			for b.Loop() {
				origin, checkout := b.TempDir(), b.TempDir()
				gittest.Git(b, origin, "init", "--bare")
				gittest.Git(b, checkout, "clone", origin, ".")
				record := exec.CommandContext(b.Context(), binary, "record", input, "--store", "git:refs/jmhgate/data")
				record.Dir = checkout
				if out, err := record.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, out)
				}
				gittest.Git(b, origin, "gc")
				packs, _ := filepath.Glob(filepath.Join(origin, "objects", "pack", "*.pack"))
				info, err := os.Stat(packs[0])
				if err != nil {
					b.Fatal(err)
				}
				size = info.Size()
			}
			b.ReportMetric(float64(size)/benchmarks, "bytes/benchmark")
		})
	}
}
