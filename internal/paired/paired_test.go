package paired

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/read"
	"github.com/jmhgate/jmhgate/jmh"
)

func options(t *testing.T, before, after methods) Options {
	return Options{
		BaseJar: fakeJar(t, base, before), HeadJar: fakeJar(t, head, after),
		Out: t.TempDir(), Policy: compare.DefaultPolicy(), Machine: "test rig",
	}
}

func mustRun(ctx context.Context, t *testing.T, o Options) (jmh.Run, compare.Comparison) {
	t.Helper()
	run, err := Run(ctx, o)
	must(t, err)
	return run, compare.Paired(run, o.Policy)
}

type verdicts map[string]compare.Verdict

func wantVerdicts(t *testing.T, c compare.Comparison, outcome compare.Outcome, want verdicts) {
	t.Helper()
	got := verdicts{}
	for _, row := range c.Rows {
		got[strings.TrimSuffix(strings.TrimPrefix(row.Name, "a.B.")+" "+row.Metric, " primary")] = row.Verdict
	}
	if diff := cmp.Diff(want, got); diff != "" || c.Outcome != outcome {
		t.Errorf("the outcome is %s, want %s; verdicts (-want +got):\n%s", c.Outcome, outcome, diff)
	}
}

func count(forks []string, fork string) int {
	return len(slices.DeleteFunc(slices.Clone(forks), func(f string) bool { return f != fork }))
}

func TestEachKindOfBenchmarkGetsItsVerdict(t *testing.T) {
	records := machineWithJava(t)
	fine := method{Nanos: 10}
	o := options(t,
		methods{"get": fine, "getAll": fine, "faster": fine, "throws": fine, "exits": fine, "gone": fine, "mended": {Fault: "throws"}, "left": fine, "broken": {Fault: "exits"}},
		methods{"get": fine, "getAll": {Nanos: 20}, "faster": {Nanos: 5}, "throws": {Fault: "throws"}, "exits": {Fault: "exits"}, "new": fine, "mended": fine, "left": fine, "broken": {Fault: "exits"}})
	var log strings.Builder
	o.JMHArgs, o.Progress = []string{"-e", "left", "-f1"}, &log
	run, judged := mustRun(t.Context(), t, o)

	wantVerdicts(t, judged, compare.Fail, verdicts{
		"get": compare.Unchanged, "getAll": compare.Regression, "faster": compare.Improvement, "throws": compare.Failed,
		"exits": compare.Failed, "gone": compare.Missing, "new": compare.Added, "mended": compare.Inconclusive, "broken": compare.Failed,
	})
	for fork, want := range map[string]int{
		"base a.B.get": 3, "head a.B.get": 3, "head a.B.getAll": 5, "head a.B.throws": 1, "base a.B.mended": 1,
		"base a.B.gone": 0, "head a.B.getAll jfr": 1, "head a.B.faster jfr": 0,
	} {
		if got := count(forksRun(records), fork); got != want {
			t.Errorf("%d forks of %s, want %d", got, fork, want)
		}
	}
	text := fmt.Sprint(run.Failures[0].Message, judged.Warnings, run.Warnings, run.Results[0].Machine, log.String())
	for _, want := range []string{"IllegalStateException: boom", "without a usable score for it. (base fails too)", "ignored -f", "test rig", "B.getAll avgt: cost +100.0% after fork 5, settled\n"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestALaterJobJudgesShardsAsOneRun(t *testing.T) {
	machineWithJava(t)
	o := options(t, methods{"a": {Nanos: 10}, "b": {Nanos: 10}, "c": {Nanos: 10}}, methods{"a": {Nanos: 10}, "b": {Nanos: 10.9}, "c": {Nanos: 10}})
	_, whole := mustRun(t.Context(), t, o)
	var files []string
	for i, want := range []compare.Outcome{compare.Pass, compare.Fail, compare.Pass, compare.Unverified} {
		o.Shard, o.Out = fmt.Sprintf("%d/4", i+1), t.TempDir()
		if _, own := mustRun(t.Context(), t, o); own.Outcome != want {
			t.Errorf("shard %s on its own: %s, want %s", o.Shard, own.Outcome, want)
		}
		files = append(files, filepath.Join(o.Out, fmt.Sprintf("run-%d-of-4.json", i+1)))
	}
	merged, err := read.Run(files)
	must(t, err)
	sameNumber := cmp.Comparer(func(a, b jmh.Number) bool { return a == b || !a.Known() && !b.Known() })
	if diff := cmp.Diff(whole.Rows, compare.Paired(merged, o.Policy).Rows, sameNumber); diff != "" {
		t.Errorf("one run against its shards:\n%s", diff)
	}

	partial, err := read.Run([]string{files[0], files[2]})
	must(t, err)
	if judged := compare.Paired(partial, o.Policy); !judged.Blocked || judged.Outcome != compare.Unverified {
		t.Errorf("without the shard that regressed: %s, blocked %v", judged.Outcome, judged.Blocked)
	}
}

func TestResumingRepeatsOnlyBrokenPairs(t *testing.T) {
	records := machineWithJava(t)
	o := options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 10}})
	mustRun(t.Context(), t, o)
	second, _ := filepath.Glob(filepath.Join(o.Out, "forks-*", "head", "*-02.json"))
	must(t, os.Truncate(second[0], 0))
	mustRun(t.Context(), t, o)
	if got := forksRun(records)[6:]; !slices.Equal(got, []string{"head a.B.m", "base a.B.m"}) {
		t.Errorf("resuming ran %q, want the second pair again", got)
	}

	o.HeadJar = fakeJar(t, head, methods{"m": {Nanos: 30}})
	_, judged := mustRun(t.Context(), t, o)
	wantVerdicts(t, judged, compare.Fail, verdicts{"m": compare.Regression})
	before := len(forksRun(records))
	o.JMHArgs = []string{"-t", "2"}
	if mustRun(t.Context(), t, o); len(forksRun(records)) < before+10 {
		t.Error("forks that were measured with other options were used again")
	}
}

func TestAHungHeadFailsAndTheRestGoOn(t *testing.T) {
	records := machineWithJava(t)
	defer func(old time.Duration) { startUp = old }(startUp)
	startUp = 2 * time.Second
	o := options(t, methods{"m": {Nanos: 10}, "stuck": {Nanos: 10}}, methods{"m": {Nanos: 10}, "stuck": {Fault: "hangs"}})
	_, judged := mustRun(t.Context(), t, o)
	wantVerdicts(t, judged, compare.Fail, verdicts{"m": compare.Unchanged, "stuck": compare.Failed})
	wantNoSpinner(t, records)
}

// wantNoSpinner checks, where /proc can tell, that the hung fork's own process is gone.
func wantNoSpinner(t *testing.T, records string) {
	pid, err := os.ReadFile(filepath.Join(records, "spinning"))
	must(t, err)
	for range 500 {
		// A process that has ended but is not yet reaped has no command line.
		if command, _ := os.ReadFile(filepath.Join("/proc", strings.TrimSpace(string(pid)), "cmdline")); len(command) == 0 {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("the forked JVM outlived JMH")
}

func TestAnInterruptIsNeverAPass(t *testing.T) {
	records := machineWithJava(t)
	o := options(t, methods{"stuck": {Nanos: 10}}, methods{"stuck": {Fault: "hangs"}})
	o.Policy.FailOn = nil
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			if pid, _ := os.ReadFile(filepath.Join(records, "spinning")); len(pid) > 0 {
				interrupt()
			}
		}
	}()
	mustRun(ctx, t, o)
	wantNoSpinner(t, records)
	saved, err := read.Run([]string{filepath.Join(o.Out, "run.json")})
	must(t, err)
	judged := compare.Paired(saved, o.Policy)
	wantVerdicts(t, judged, compare.Unverified, verdicts{"stuck": compare.Inconclusive})
	if !judged.Blocked {
		t.Error("an interrupted run does not block")
	}
}

func TestTheBudgetNamesWhatItLeftOut(t *testing.T) {
	machineWithJava(t)
	o := options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 10}})
	o.Budget = time.Nanosecond
	run, judged := mustRun(t.Context(), t, o)
	wantVerdicts(t, judged, compare.Unverified, verdicts{"m": compare.Inconclusive})
	if run.Interrupted || judged.Blocked || !strings.Contains(fmt.Sprint(run.Warnings), "budget") {
		t.Errorf("interrupted %v, blocked %v, warnings %q", run.Interrupted, judged.Blocked, run.Warnings)
	}
}

func TestNewAllocationBlocksAndIsProfiled(t *testing.T) {
	records := machineWithJava(t)
	o := options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 10, Bytes: 64}})
	o.JMHArgs = []string{"-prof", "gc"}
	_, judged := mustRun(t.Context(), t, o)
	wantVerdicts(t, judged, compare.Fail, verdicts{"m": compare.Unchanged, "m gc.alloc.rate.norm": compare.Regression})
	if !slices.Contains(forksRun(records), "head a.B.m jfr") {
		t.Errorf("no profile among %q", forksRun(records))
	}
	if got := count(forksRun(records), "head a.B.m gc"); got != 5 {
		t.Errorf("it stopped after %d forks, and the first look is at 5", got)
	}
}

func TestForksAreJoinedAsJMHWould(t *testing.T) {
	once := func(unit string, score float64) jmh.Metric {
		return jmh.Metric{Unit: unit, Score: jmh.Number(score), Forks: [][]float64{{score}}}
	}
	joined := (&findings{forks: []jmh.Result{
		{Primary: once("ns/op", 10), Secondary: map[string]jmh.Metric{"gc.count": once("counts", 0)}},
		{Primary: once("ns/op", 20), Secondary: map[string]jmh.Metric{"gc.count": once("counts", 3), "gc.time": once("ms", 8)}},
	}}).result()
	got := fmt.Sprint(joined.Primary.Score, joined.Secondary["gc.count"].Score, joined.Secondary["gc.time"].Score, joined.Secondary["gc.time"].Forks)
	if want := "15 3 8 [[0] [8]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestProfilersAreTriedBestFirst(t *testing.T) {
	const clock = "a.B.m perfasm:events=cpu-clock"
	for instruction, want := range map[string][]string{
		"idiv   %r9d":           {"head a.B.m perfasm", "head " + clock, "base " + clock},
		"41f7 fa3b | d50f 831d": {"head a.B.m perfasm", "head " + clock, "head a.B.m jfr"},
	} {
		records := machineWithJava(t)
		t.Setenv("FAKE_JAVA_INSTRUCTION", instruction)
		must(t, os.WriteFile(filepath.Join(records, "perf"), nil, 0o777))
		run, _ := mustRun(t.Context(), t, options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 20}}))
		if got := forksRun(records)[10:]; !slices.Equal(got, want) {
			t.Errorf("%s: ran %q, want %q", instruction, got, want)
		}
		decoded := strings.HasPrefix(instruction, "idiv")
		if profiled := len(run.Profiles) == 1 && len(run.Base.Profiles) == 1; profiled != decoded {
			t.Errorf("%s: %d and %d profiles; warnings %q", instruction, len(run.Base.Profiles), len(run.Profiles), run.Warnings)
		}
	}
}

func TestAProfilerThatCannotWorkIsTriedOnce(t *testing.T) {
	records := machineWithJava(t)
	t.Setenv("FAKE_JAVA_INSTRUCTION", "41f7 fa3b | d50f 831d")
	must(t, os.WriteFile(filepath.Join(records, "perf"), nil, 0o777))
	mustRun(t.Context(), t, options(t, methods{"m": {Nanos: 10}, "n": {Nanos: 10}}, methods{"m": {Nanos: 20}, "n": {Nanos: 20}}))
	if forks := fmt.Sprint(forksRun(records)); strings.Count(forks, "perfasm") != 2 || strings.Count(forks, "jfr") != 2 {
		t.Errorf("want each kind of perfasm once, and JFR for both benchmarks: %s", forks)
	}
}

func TestCredentialsNeverReachTheJVM(t *testing.T) {
	records := machineWithJava(t)
	for _, name := range []string{"GITHUB_TOKEN", "GH_TOKEN", "INPUT_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_URL", "AWS_SECRET_ACCESS_KEY", "npm_authToken", "PGPASSWORD", "GITHUB_ENV"} {
		t.Setenv(name, "hunter2")
	}
	t.Setenv("TOKENIZERS_PARALLELISM", "kept")
	mustRun(t.Context(), t, options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 10}}))
	seen, err := os.ReadFile(filepath.Join(records, "environment"))
	must(t, err)
	if strings.Contains(string(seen), "hunter2") || !strings.Contains(string(seen), "TOKENIZERS_PARALLELISM=kept") {
		t.Error("the JVM saw a credential, or lost an ordinary variable")
	}
}

func TestWhatCannotRunIsAnError(t *testing.T) {
	for want, spoil := range map[string]func(*testing.T, *Options){
		"no java on the PATH":                    func(t *testing.T, _ *Options) { t.Setenv("PATH", "") },
		"Another JMH instance might be running.": func(t *testing.T, _ *Options) { t.Setenv("FAKE_JAVA_LOCKED", "yes") },
		"absent.jar":                             func(_ *testing.T, o *Options) { o.BaseJar = "absent.jar" },
		"paired.go is not a jar":                 func(_ *testing.T, o *Options) { o.HeadJar = "paired.go" },
		"app.jar holds no JMH benchmarks":        func(t *testing.T, o *Options) { o.HeadJar = writeZip(t, "app.jar", nil) },
		"BenchmarkList:1 is damaged": func(t *testing.T, o *Options) {
			o.HeadJar = writeZip(t, "x.jar", map[string]string{listPath: "JMH S 9 a"})
		},
		"x.jar holds benchmarks but not JMH": func(t *testing.T, o *Options) { o.HeadJar = writeZip(t, "x.jar", map[string]string{listPath: ""}) },
		`matches the patterns ["typo"]`:      func(_ *testing.T, o *Options) { o.JMHArgs = []string{"typo"} },
		`"-forks" is not a JMH option`:       func(_ *testing.T, o *Options) { o.JMHArgs = []string{"-forks", "2"} },
		`"-wi" needs a value`:                func(_ *testing.T, o *Options) { o.JMHArgs = []string{"-wi"} },
		`the shard "0/2"`:                    func(_ *testing.T, o *Options) { o.Shard = "0/2" },
		"max-forks is -1":                    func(_ *testing.T, o *Options) { o.MaxForks = -1 },
	} {
		t.Run(want, func(t *testing.T) {
			machineWithJava(t)
			o := options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 10}})
			spoil(t, &o)
			if _, err := Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got the error %v", err)
			}
		})
	}
}
