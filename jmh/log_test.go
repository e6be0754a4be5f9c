package jmh_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jmhgate/jmhgate/jmh"
)

// changed is a whole log of a.B.c with some of its text replaced.
func changed(oldNew ...string) string {
	return strings.NewReplacer(oldNew...).Replace(logSection("a.B.c")) + runComplete
}

const (
	cleanScore = "a.B.c" + sectionScore
	thrown     = "<failure>\n\njava.lang.IllegalStateException: no ledger\n\tat a.B.c(B.java:9)\n"
	cutShort   = `warning: ends before JMH's "Run complete"`
)

var (
	firstFork = logFork(1, "10.000 ns/op", "11.000 ns/op")

	logReadings = []reading{
		{"a warm-up fork", changed("# Fork: 1", "# Warmup Fork: 1 of 1\nIteration   1: 50.000 ns/op\n# Fork: 1"), []string{cleanScore}},
		{"decimal commas", changed(".000", ",000", ".500", ",500", "8.342", "8,342", "99.9", "99,9"), []string{cleanScore}},
		{"an error for each iteration", changed("10.000", "10.000 ±(99.9%) 3.000"), []string{cleanScore}},
		{"printing before a value", changed("10.000", "Loaded 5 rows in 3 ms\nResult: fine\n# of rows: 5\n10.000"), []string{cleanScore}},
		{"printing on a value's line", changed("10.000", "rows: 5 10.000"), []string{cleanScore}},
		{"printing that looks like a value", changed("10.000", "took 77.000 ns/op\n10.000"), []string{cleanScore}},
		{"printing of the word failure", changed("10.000", "ERROR: failure to connect, Exception\n10.000"), []string{cleanScore}},
		{"digits that run into a value", changed("10.000", "710.000"), []string{"a.B.c avgt 11.5 ± 8.342 ns/op", "warning: do not add up"}},
		{"a progress bar over a value", changed("10.000 ns/op", "10.000 ns/opUTING [1m 5s]"), []string{cleanScore}},
		{
			"a time limit", changed("10.000", "(benchmark timed out, interrupted 2 times) 10.000"),
			[]string{cleanScore, "warning: Raise the limit with -to"},
		},
		{
			"params that hold commas and equals signs", changed("# Benchmark: a.B.c\n", "# Benchmark: a.B.c\n# Parameters: (n = , s = x, b = (1), t = 2)\n"),
			[]string{"a.B.c (n=, s=x, b = (1), t=2)" + sectionScore},
		},
		{
			// The error is scipy.stats.t.ppf(0.9995, 3) * scipy.stats.sem([10, 11, 12, 13]).
			"a score without digits comes from the iterations", changed("11.500 ±(99.9%) 8.342", "≈ 10⁻⁴"), []string{cleanScore},
		},
		{
			"no digits anywhere", changed("11.500 ±(99.9%) 8.342", "≈ 10⁻⁴", "10.000", "≈ 10⁻⁴"),
			[]string{"a.B.c avgt NaN ns/op", "warning: no usable score"},
		},
		{
			"secondary values", changed(".000 ns/op\n", ".000 ns/op\n                 ·gc.alloc.rate.norm: 24.000 B/op\n"),
			[]string{cleanScore, "  gc.alloc.rate.norm 24 ± 0 B/op [[24 24] [24 24]]"},
		},
		{
			"a label with blanks", changed(".000 ns/op\n", ".000 ns/op\n                 lock wait: 2.000 ns/op\n"),
			[]string{cleanScore, "  lock wait 2 ± 0 ns/op [[2 2] [2 2]]"},
		},
		{"its table adds no result", changed() + tableHeader + "B.c  avgt  4  11.500 ± 8.342  ns/op\n", []string{cleanScore}},
		{
			"a row whose section was cut off", changed() + tableHeader + "B.a  avgt  4  3.000 ± 1.000  ns/op\nB.c  avgt  4  11.500 ± 8.342  ns/op\n",
			[]string{cleanScore, "B.a avgt 3 ± 1 ns/op"},
		},
		{"two runs", changed() + logSection("a.B.d") + runComplete, []string{cleanScore, "a.B.d" + sectionScore}},
		{
			"the header after each fork, as in 2014",
			"# Fork: 1 of 2\n# Benchmark mode: Throughput, ops/time\n# Benchmark: a.B.c\nIteration   1: 10.000 ops/ms\n\nResult : 10.000 ops/ms\n" +
				"# Fork: 2 of 2\n# Benchmark mode: Throughput, ops/time\n# Benchmark: a.B.c\nIteration   1: 12.000 ops/ms\n\nResult : 12.000 ops/ms\n" + runComplete,
			[]string{"a.B.c thrpt 11 ops/ms [[10] [12]]"},
		},
		{
			"a single shot without /op, as early releases print it",
			changed("Average time, time/op", "Single shot invocation time", "ns/op", "ms"), []string{"a.B.c ss 11.5 ± 8.342 ms/op [[10 11] [12 13]]"},
		},
		{
			"sampled iterations of the earliest releases",
			"# Benchmark mode: Sampling time\n# Benchmark: a.B.c\n# Fork: 1 of 1\nIteration   1: n = 9, mean = 14 us/op, p{0.00, 1.00} = 1, 90 us/op\n" +
				"Run result : \n    samples = 9\n        max = 90.000 us/op\n" + runComplete,
			[]string{"a.B.c sample 14 us/op [[14]]"},
		},
		{"only the block of the result", logResult("a.B.c", "11.500 ±(99.9%) 8.342 ns/op"), []string{"a.B.c avgt 11.5 ± 8.342 ns/op", "warning: only the score is used"}},
		{"line breaks lost", flatten(changed()), []string{cleanScore}},

		{
			"an exception in every fork", logHeader("a.B.d") + logFork(1, thrown) + logFork(2, thrown) + changed(),
			[]string{cleanScore, "failed: a.B.d: java.lang.IllegalStateException: no ledger"},
		},
		{
			"an exception in one fork", logHeader("a.B.c") + firstFork + logFork(2, thrown) + logResult("a.B.c", "10.500 ns/op") + runComplete,
			[]string{"a.B.c avgt 10.5 ns/op [[10 11]]", "failed: a.B.c: java.lang.IllegalStateException: no ledger"},
		},
		{
			"a JVM that dies takes all forks", logHeader("a.B.d") + firstFork + logFork(2, "<forked VM failed with exit code 134>") + changed(),
			[]string{cleanScore, "failed: a.B.d: forked VM failed with exit code 134"},
		},
		{
			"killed in a fork", logSection("a.B.c") + logHeader("a.B.d") + firstFork + logFork(2, "12.000 ns/op") + "Iteration   2: ",
			[]string{cleanScore, "failed: a.B.d: the log stops in fork 2 of 2: JMH was killed, or the log is truncated", cutShort},
		},
		{
			"killed between forks", logHeader("a.B.d") + firstFork,
			[]string{"failed: a.B.d: the log stops in fork 1 of 2: JMH was killed, or the log is truncated", cutShort},
		},
		{"killed between benchmarks", logSection("a.B.c"), []string{cleanScore, cutShort}},
		{
			"killed, and another run appended", logHeader("a.B.d") + logFork(1) + "Iteration   1: " + changed(),
			[]string{cleanScore, "failed: a.B.d: the log stops in fork 1 of 2: JMH was killed, or the log is truncated"},
		},
		{
			"other digits", changed(".000", "٫٠٠٠", ".500", "٫٥٠٠", "8.342", "٨٫٣٤٢"),
			[]string{"failed: a.B.c: the log holds no score for it; if JMH printed one in other digits than 0 to 9, run it with -Duser.language=en"},
		},
		{
			"a profiler that did not start", "Profilers failed to initialize, exiting.\nUnsupported event: cycles\n",
			[]string{"warning: did not start: Unsupported event: cycles"},
		},
	}
)

func TestLogs(t *testing.T) { checkReadings(t, logReadings) }

var logRefusals = []refusal{
	{"cut before the first benchmark", logHeader("a.B.c")[:90], "in", "was JMH killed?"},
	{"nothing matched", "> Task :jmh\nNo matching benchmarks. Miss-spelled regexp?\n", "in:2", "JMH ran no benchmark"},
}

func TestBadLogs(t *testing.T) { checkRefusals(t, logRefusals) }

func perfasmSection(code string) string {
	return `Secondary result "a.B.c:asm":
PrintAssembly processed: 1000 total address lines.
Perf output processed (skipped 1.000 seconds):
 Column 1: cycles (2000 events)

Hottest code regions (>10.00% "cycles" events):

....[Hottest Region 1]..............................................................................
c2, level 4, a.B::c, version 2, compile id 561

` + code + `
....................................................................................................
  90.00%  <total for region 1>

....[Hottest Regions]...............................................................................
  90.00%         c2, level 4  a.B::c, version 2, compile id 561
....................................................................................................
  90.00%  <totals>

....[Hottest Methods (after inlining)]..............................................................
  90.00%         c2, level 4  a.B::c, version 2, compile id 561
....................................................................................................
  90.00%  <totals>

`
}

const twoInstructions = "  30.00%    0x00007f0000000010:   mov    0xc(%rsi),%eax\n  60.00%    0x00007f0000000013:   idiv   %ecx"

func TestAProfileBelongsToItsBenchmark(t *testing.T) {
	log := logSection("a.B.b") + strings.Replace(logSection("a.B.c"), "a.B.c\n", "a.B.c\n# Parameters: (n = 1)\n", 1) +
		perfasmSection(twoInstructions) + logSection("a.B.d") + runComplete
	for name, text := range map[string]string{
		"clean":            log,
		"sbt":              replacing(`(?m)^`, "[info] ")(log),
		"line breaks lost": flatten(log),
		"both":             flatten(replacing(`(?m)^`, "[info] ")(log)),
	} {
		t.Run(name, func(t *testing.T) {
			run := merge(t, text, text)
			check(t, run, "a.B.b"+sectionScore, "a.B.c (n=1)"+sectionScore, "a.B.d"+sectionScore)
			if len(run.Profiles) != 1 || len(run.Profiles[0].Regions) != 1 {
				t.Fatalf("got %+v, want one profile with one region", run.Profiles)
			}
			p := run.Profiles[0]
			if region := p.Regions[0]; region.Method != "a.B::c" || len(region.Instructions) != 2 {
				t.Errorf("got the region %+v", region)
			}
			var described, profiled []bool
			for _, r := range run.Results {
				described, profiled = append(described, r.Describes(p)), append(profiled, r.Profiled)
			}
			if want := []bool{false, true, false}; !cmp.Equal(described, want) || !cmp.Equal(profiled, want) {
				t.Errorf("described %v and profiled %v, want %v", described, profiled, want)
			}
		})
	}
}

func TestAProfileWithoutADisassembler(t *testing.T) {
	hex := "  30.00%    0x00007f0000000010: 8b46 0c99 | f7f9 4883 | c410 5d49 | 3ba7 4003\n  60.00%    0x00007f0000000020: 0000 0f87 | 0100 0000 | c349 ba22 | 0000 0000"
	run := merge(t, logSection("a.B.c")+perfasmSection(hex)+runComplete)
	check(t, run, cleanScore, "warning: hsdis")
	if got := run.Profiles[0].HotMethods; len(got) != 1 || got[0].Method != "a.B::c" {
		t.Errorf("got the hot methods %+v", got)
	}
}

func TestWarmupAndOptionsAreKeptForMeasuringAgain(t *testing.T) {
	for _, text := range []string{
		changed("<none>", "-Xmx1g -Dname=a b", "1 iterations, 1 s", "3 iterations, 200 ms"),
		withMembers(`"jvmArgs": ["-Xmx1g", "-Dname=a b"], "warmupIterations": 3, "warmupTime": "200 ms",`, nanos(2, "[[2]]")),
	} {
		setup := read(t, text).Results[0].Setup
		if diff := cmp.Diff([]string{"-Xmx1g", "-Dname=a b"}, setup.Options) + cmp.Diff(&jmh.Warmup{Iterations: 3, Seconds: 0.2}, setup.Warmup); diff != "" {
			t.Error(diff)
		}
	}
}
