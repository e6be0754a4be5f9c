//go:build linux

// Package speed_test times the built command as a whole process, for docs/performance.md.
package speed_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
)

func build(b *testing.B) string {
	binary := filepath.Join(b.TempDir(), "jmhgate")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", binary, "../../cmd/jmhgate").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return binary
}

// create streams to a file, because a child's peak memory includes this process's.
func create(b *testing.B, write func(io.Writer)) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "input"))
	if err != nil {
		b.Fatal(err)
	}
	buffered := bufio.NewWriter(file)
	write(buffered)
	if err := errors.Join(buffered.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}

// measure reports a command's processor time and peak memory beside its wall time.
func measure(b *testing.B, wantStatus int, program string, args ...string) {
	var busy time.Duration
	var peakKiB int64
	for b.Loop() {
		cmd := exec.CommandContext(b.Context(), program, args...)
		var stderr strings.Builder
		cmd.Stderr = &stderr
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != wantStatus {
			b.Fatalf("got %v, want exit status %d: %s", err, wantStatus, &stderr)
		}
		busy += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		peakKiB = max(peakKiB, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	b.ReportMetric(busy.Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
}

// side yields the suite of base or of head, in which one benchmark in twenty is 10% slower.
func side(count int, head bool, yield func(i int, forks [][]float64)) {
	if head {
		suite(count, 2, 1.1, yield)
	} else {
		suite(count, 1, 1, yield)
	}
}

// suite yields five forks of ten iterations for each benchmark, and slows one in twenty.
func suite(count int, seed uint64, slowdown float64, yield func(i int, forks [][]float64)) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range count {
		level := float64(10 + i%990)
		if i%20 == 0 {
			level *= slowdown
		}
		forks := make([][]float64, 5)
		for f := range forks {
			mean := level * (1 + 0.02*random.NormFloat64())
			for range 10 {
				forks[f] = append(forks[f], mean*(1+0.01*random.NormFloat64()))
			}
		}
		yield(i, forks)
	}
}

const jsonResult = `
    {
        "jmhVersion" : "1.37",
        "benchmark" : "com.example.Suite%d.method%d",
        "mode" : "avgt",
        "threads" : 1,
        "forks" : 5,
        "jvm" : "/usr/bin/java",
        "jvmArgs" : [
        ],
        "jdkVersion" : "21.0.4",
        "vmName" : "OpenJDK 64-Bit Server VM",
        "vmVersion" : "21.0.4+7",
        "warmupIterations" : 5,
        "warmupTime" : "1 s",
        "warmupBatchSize" : 1,
        "measurementIterations" : 10,
        "measurementTime" : "1 s",
        "measurementBatchSize" : 1,
        "params" : {
            "size" : "%d"
        },
        "primaryMetric" : %s,
        "secondaryMetrics" : {
        }
    }`

type jsonMetric struct {
	Score       float64            `json:"score"`
	Error       float64            `json:"scoreError"`
	Confidence  [2]float64         `json:"scoreConfidence"`
	Percentiles map[string]float64 `json:"scorePercentiles"`
	Unit        string             `json:"scoreUnit"`
	Raw         [][]float64        `json:"rawData"`
}

func asJSON(b *testing.B, count int, head bool) string {
	return create(b, func(w io.Writer) {
		separator := "["
		side(count, head, func(i int, forks [][]float64) {
			score := stat.Mean(slices.Concat(forks...), nil)
			m := jsonMetric{score, score / 100, [2]float64{score * 0.99, score * 1.01}, map[string]float64{}, "ns/op", forks}
			for rank := range strings.FieldsSeq("0.0 50.0 90.0 95.0 99.0 99.9 99.99 99.999 99.9999 100.0") {
				m.Percentiles[rank] = score
			}
			metric, _ := json.MarshalIndent(m, "        ", "    ")
			fmt.Fprintf(w, separator+jsonResult, i/40, i/4, i%4, metric)
			separator = ","
		})
		fmt.Fprintln(w, "\n]")
	})
}

// asGoBenchmarks writes only the fork means, which is all that benchstat needs.
func asGoBenchmarks(b *testing.B, count int, head bool) string {
	return create(b, func(w io.Writer) {
		side(count, head, func(i int, forks [][]float64) {
			for _, fork := range forks {
				fmt.Fprintf(w, "BenchmarkMethod%d/size=%d 1 %v ns/op\n", i/4, i%4, stat.Mean(fork, nil))
			}
		})
	})
}

// BenchmarkCompare should show 1.5 times benchstat's speed within 100 MiB at 10,000 benchmarks, and no less than its speed at 1,000.
func BenchmarkCompare(b *testing.B) {
	binary := build(b)
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint("jmhgate/", count), func(b *testing.B) {
			measure(b, 1, binary, "compare", asJSON(b, count, false), asJSON(b, count, true), "--format", "markdown")
		})
		b.Run(fmt.Sprint("benchstat/", count), func(b *testing.B) {
			if _, err := exec.LookPath("benchstat"); err != nil {
				b.Skip(err)
			}
			measure(b, 0, "benchstat", asGoBenchmarks(b, count, false), asGoBenchmarks(b, count, true))
		})
	}
}

// BenchmarkPerfasmLog repeats a real log under new package names, so that no profile is a copy.
func BenchmarkPerfasmLog(b *testing.B) {
	log, err := os.ReadFile("../../testdata/ledger/head/perfasm.log")
	if err != nil {
		b.Fatal(err)
	}
	binary := build(b)
	path := create(b, func(w io.Writer) {
		for i := range 1 + 100_000_000/len(log) {
			fmt.Fprint(w, strings.ReplaceAll(string(log), "org.example", fmt.Sprintf("org.x%06d", i)))
		}
	})
	for _, format := range []string{"text", "markdown", "json"} {
		b.Run(format, func(b *testing.B) { measure(b, 0, binary, "show", path, "--format", format) })
	}
	b.Run("record", func(b *testing.B) { measure(b, 0, binary, "record", path, "--store", b.TempDir()) })
}
