package gate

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
	"github.com/jmhgate/jmhgate/internal/jvm"
	"github.com/jmhgate/jmhgate/internal/jvm/jvmtest"
	"github.com/jmhgate/jmhgate/internal/plain"
	"github.com/jmhgate/jmhgate/internal/policy"
	"github.com/jmhgate/jmhgate/internal/read"
	"github.com/jmhgate/jmhgate/jmh"
)

func TestMain(m *testing.M) { os.Exit(jvmtest.Main(m)) }

type (
	method  = jvmtest.Method
	methods = jvmtest.Methods
)

func fakeJar(t *testing.T, side string, contents methods) string {
	return jvmtest.Jar(t, side, jvmtest.Files(t, contents, nil))
}

func jarRequest(t *testing.T, base, head string) Request {
	return Request{
		Sides: Sides{BaseClassPath: base, HeadClassPath: head}, Measuring: Measuring{Out: t.TempDir()},
		Policy: policy.Settings{Policy: compare.DefaultPolicy()}, Labels: Labels{Machine: "test rig"},
	}
}

func options(t *testing.T, before, after methods) Request {
	return jarRequest(t, fakeJar(t, "base", before), fakeJar(t, "head", after))
}

func mustRun(ctx context.Context, t *testing.T, r Request) (jmh.Run, compare.Comparison) {
	t.Helper()
	judged, err := Run(ctx, r)
	must(t, err)
	return judged.head, judged.Comparison
}

type verdictsByName map[string]compare.Verdict

func wantVerdicts(t *testing.T, c compare.Comparison, outcome compare.Outcome, want verdictsByName) {
	t.Helper()
	got := verdictsByName{}
	for _, row := range c.Rows {
		got[strings.TrimSuffix(strings.TrimPrefix(row.Name, "a.B.")+" "+row.Metric, " primary")] = row.Verdict
	}
	if diff := cmp.Diff(want, got); diff != "" || c.Outcome != outcome {
		t.Errorf("the outcome is %s, want %s; verdicts (-want +got):\n%s", c.Outcome, outcome, diff)
	}
}

func TestEachKindOfBenchmarkGetsItsVerdict(t *testing.T) {
	machine := jvmtest.NewMachine(t)
	fine := method{Nanos: 10}
	o := options(t,
		methods{"get": fine, "getAll": fine, "faster": fine, "throws": fine, "exits": fine, "gone": fine, "mended": {Fault: "throws"}, "left": fine, "broken": {Fault: "exits"}},
		methods{"get": fine, "getAll": {Nanos: 20}, "faster": {Nanos: 5}, "throws": {Fault: "throws"}, "exits": {Fault: "exits"}, "new": fine, "mended": fine, "left": fine, "broken": {Fault: "exits"}})
	var log strings.Builder
	o.Measuring.JMHArgs, o.Measuring.Progress = []string{"-e", "left", "-f1"}, plain.NewProgress(&log)
	run, judged := mustRun(t.Context(), t, o)

	wantVerdicts(t, judged, compare.Fail, verdictsByName{
		"get": compare.Unchanged, "getAll": compare.Regression, "faster": compare.Improvement, "throws": compare.Failed,
		"exits": compare.Failed, "gone": compare.Missing, "new": compare.Added, "mended": compare.Inconclusive, "broken": compare.Failed,
	})
	for fork, want := range map[string]int{
		"base a.B.get": 3, "head a.B.get": 3, "head a.B.getAll": 5, "head a.B.throws": 1, "base a.B.mended": 1,
		"base a.B.gone": 0, "head a.B.getAll jfr": 1, "head a.B.faster jfr": 1,
	} {
		if got := machine.Forks(fork); got != want {
			t.Errorf("%d forks of %s, want %d", got, fork, want)
		}
	}
	text := fmt.Sprint(run.Failures, judged.Warnings, run.Warnings, run.Results[0].Machine, log.String())
	for _, want := range []string{"IllegalStateException: boom", "ignored -f", "test rig", "B.getAll avgt: cost +100.0% after fork 5, settled\n"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestALaterJobJudgesShardsAsOneRun(t *testing.T) {
	jvmtest.NewMachine(t)
	o := options(t, methods{"a": {Nanos: 10}, "b": {Nanos: 10}, "c": {Nanos: 10}}, methods{"a": {Nanos: 10}, "b": {Nanos: 10.9}, "c": {Nanos: 10}})
	_, whole := mustRun(t.Context(), t, o)
	var files []string
	for i, want := range []compare.Outcome{compare.Pass, compare.Fail, compare.Pass, compare.Unverified} {
		o.Measuring.Shard, o.Measuring.Out = fmt.Sprintf("%d/4", i+1), t.TempDir()
		if _, own := mustRun(t.Context(), t, o); own.Outcome != want {
			t.Errorf("shard %s on its own: %s, want %s", o.Measuring.Shard, own.Outcome, want)
		}
		files = append(files, filepath.Join(o.Measuring.Out, fmt.Sprintf("run-%d-of-4.json", i+1)))
	}
	merged, err := read.Run(files)
	must(t, err)
	sameNumber := cmp.Comparer(func(a, b jmh.Number) bool { return a == b || !a.Known() && !b.Known() })
	if diff := cmp.Diff(whole.Rows, compare.Paired(merged, o.Policy.Policy).Rows, sameNumber); diff != "" {
		t.Errorf("one run against its shards:\n%s", diff)
	}

	partial, err := read.Run([]string{files[0], files[2]})
	must(t, err)
	if judged := compare.Paired(partial, o.Policy.Policy); !judged.Blocked || judged.Outcome != compare.Unverified {
		t.Errorf("without the shard that regressed: %s, blocked %v", judged.Outcome, judged.Blocked)
	}
}

func TestResumingRepeatsOnlyBrokenPairs(t *testing.T) {
	machine := jvmtest.NewMachine(t)
	o := options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 10}})
	mustRun(t.Context(), t, o)
	second, _ := filepath.Glob(filepath.Join(o.Measuring.Out, "forks-*", "head", "*-02.json"))
	must(t, os.Truncate(second[0], 0))
	mustRun(t.Context(), t, o)
	if got := machine.Record("forks")[6:]; !slices.Equal(got, []string{"head a.B.m", "base a.B.m"}) {
		t.Errorf("resuming ran %q, want the second pair again", got)
	}

	o.Sides.HeadClassPath = fakeJar(t, "head", methods{"m": {Nanos: 30}})
	_, judged := mustRun(t.Context(), t, o)
	wantVerdicts(t, judged, compare.Fail, verdictsByName{"m": compare.Regression})
	before := len(machine.Record("forks"))
	o.Measuring.JMHArgs = []string{"-t", "2"}
	if mustRun(t.Context(), t, o); len(machine.Record("forks")) < before+10 {
		t.Error("forks that were measured with other options were used again")
	}
}

func TestAHungHeadFailsAndTheRestGoOn(t *testing.T) {
	machine := jvmtest.NewMachine(t)
	defer func(old time.Duration) { jvm.StartUp = old }(jvm.StartUp)
	jvm.StartUp = 2 * time.Second
	o := options(t, methods{"m": {Nanos: 10}, "stuck": {Nanos: 10}}, methods{"m": {Nanos: 10}, "stuck": {Fault: "hangs"}})
	_, judged := mustRun(t.Context(), t, o)
	wantVerdicts(t, judged, compare.Fail, verdictsByName{"m": compare.Unchanged, "stuck": compare.Failed})
	wantNoSpinner(t, machine)
}

// wantNoSpinner checks, where /proc can tell, that the hung fork's own process is gone.
func wantNoSpinner(t *testing.T, machine jvmtest.Machine) {
	pid, err := os.ReadFile(filepath.Join(machine.Dir, "spinning"))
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
	machine := jvmtest.NewMachine(t)
	o := options(t, methods{"stuck": {Nanos: 10}}, methods{"stuck": {Fault: "hangs"}})
	o.Policy.FailOn = nil
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			if pid, _ := os.ReadFile(filepath.Join(machine.Dir, "spinning")); len(pid) > 0 {
				interrupt()
			}
		}
	}()
	mustRun(ctx, t, o)
	wantNoSpinner(t, machine)
	saved, err := read.Run([]string{filepath.Join(o.Measuring.Out, "run.json")})
	must(t, err)
	judged := compare.Paired(saved, o.Policy.Policy)
	wantVerdicts(t, judged, compare.Unverified, verdictsByName{"stuck": compare.Inconclusive})
	if !judged.Blocked {
		t.Error("an interrupted run does not block")
	}
}

func TestTheBudgetNamesWhatItLeftOut(t *testing.T) {
	jvmtest.NewMachine(t)
	o := options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 10}})
	o.Measuring.Budget = time.Nanosecond
	run, judged := mustRun(t.Context(), t, o)
	wantVerdicts(t, judged, compare.Unverified, verdictsByName{"m": compare.Inconclusive})
	if run.Interrupted || judged.Blocked || !strings.Contains(fmt.Sprint(run.Warnings), "budget") {
		t.Errorf("interrupted %v, blocked %v, warnings %q", run.Interrupted, judged.Blocked, run.Warnings)
	}
}

func TestNewAllocationBlocksAndIsProfiled(t *testing.T) {
	machine := jvmtest.NewMachine(t)
	o := options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 10, Bytes: 64}})
	o.Measuring.JMHArgs = []string{"-prof", "gc"}
	_, judged := mustRun(t.Context(), t, o)
	wantVerdicts(t, judged, compare.Fail, verdictsByName{"m": compare.Unchanged, "m gc.alloc.rate.norm": compare.Regression})
	if !slices.Contains(machine.Record("forks"), "head a.B.m jfr") {
		t.Errorf("no profile among %q", machine.Record("forks"))
	}
	if got := machine.Forks("head a.B.m gc"); got != 5 {
		t.Errorf("it stopped after %d forks, and the first look is at 5", got)
	}
}

func TestCredentialsNeverReachTheJVM(t *testing.T) {
	machine := jvmtest.NewMachine(t)
	for _, name := range []string{"GITHUB_TOKEN", "GH_TOKEN", "INPUT_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_URL", "AWS_SECRET_ACCESS_KEY", "npm_authToken", "PGPASSWORD", "GITHUB_ENV", "GIT_ASKPASS", "GIT_CONFIG_VALUE_0"} {
		t.Setenv(name, "hunter2")
	}
	t.Setenv("TOKENIZERS_PARALLELISM", "kept")
	mustRun(t.Context(), t, options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 10}}))
	seen, err := os.ReadFile(filepath.Join(machine.Dir, "environment"))
	must(t, err)
	if strings.Contains(string(seen), "hunter2") || !strings.Contains(string(seen), "TOKENIZERS_PARALLELISM=kept") {
		t.Error("the JVM saw a credential, or lost an ordinary variable")
	}
}

func TestWhatCannotRunIsAnError(t *testing.T) {
	for want, spoil := range map[string]func(*testing.T, *Request){
		"no java on the PATH":                    func(t *testing.T, _ *Request) { t.Setenv("PATH", "") },
		"Another JMH instance might be running.": func(t *testing.T, _ *Request) { t.Setenv("FAKE_JAVA_LOCKED", "yes") },
		"absent.jar":                             func(_ *testing.T, o *Request) { o.Sides.BaseClassPath = "absent.jar" },
		"gate.go is not a jar":                   func(_ *testing.T, o *Request) { o.Sides.HeadClassPath = "gate.go" },
		"app.jar holds no JMH benchmarks":        func(t *testing.T, o *Request) { o.Sides.HeadClassPath = jvmtest.Jar(t, "app", nil) },
		"BenchmarkList:1 is damaged": func(t *testing.T, o *Request) {
			o.Sides.HeadClassPath = jvmtest.Jar(t, "x", map[string]string{"META-INF/BenchmarkList": "JMH S 9 a"})
		},
		"x.jar holds benchmarks but not JMH": func(t *testing.T, o *Request) {
			o.Sides.HeadClassPath = jvmtest.Jar(t, "x", map[string]string{"META-INF/BenchmarkList": ""})
		},
		`matches the patterns ["typo"]`: func(_ *testing.T, o *Request) { o.Measuring.JMHArgs = []string{"typo"} },
		`"-forks" is not a JMH option`:  func(_ *testing.T, o *Request) { o.Measuring.JMHArgs = []string{"-forks", "2"} },
		`"-wi" needs a value`:           func(_ *testing.T, o *Request) { o.Measuring.JMHArgs = []string{"-wi"} },
		`the shard "0/2"`:               func(_ *testing.T, o *Request) { o.Measuring.Shard = "0/2" },
		"max-forks is -1":               func(_ *testing.T, o *Request) { o.Measuring.MaxForks = -1 },
	} {
		t.Run(want, func(t *testing.T) {
			jvmtest.NewMachine(t)
			o := options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 10}})
			spoil(t, &o)
			if _, err := Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got the error %v", err)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAJMHWithoutJFRIsNamed(t *testing.T) {
	jvmtest.NewMachine(t)
	t.Setenv("FAKE_JAVA_OLD_JMH", "yes")
	run, judged := mustRun(t.Context(), t, options(t, methods{"m": {Nanos: 10}}, methods{"m": {Nanos: 20}}))
	if judged.Outcome != compare.Fail || !strings.Contains(fmt.Sprint(run.Warnings), "JFR needs JMH 1.25 or later") {
		t.Errorf("%s, with the warnings %q", judged.Outcome, run.Warnings)
	}
}
