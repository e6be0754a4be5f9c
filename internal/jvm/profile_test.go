package jvm

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/internal/jvm/jvmtest"
)

func TestMain(m *testing.M) { os.Exit(jvmtest.Main(m)) }

// fakeTarget returns the one benchmark of a jar of the stand-in for java.
func fakeTarget(t *testing.T, side string) *Target {
	java, err := Find(t.Context())
	must(t, err)
	m, err := java.Open(Source{ClassPath: []string{jvmtest.Jar(t, side, jvmtest.Files(t, jvmtest.Methods{"m": {Nanos: 10}}, nil))}}, Arguments{})
	must(t, err)
	t.Cleanup(func() { m.Code.Close() })
	targets, err := m.Targets(t.Context())
	must(t, err)
	return targets[0]
}

func TestProfilersAreTriedBestFirstAndOnce(t *testing.T) {
	const clock = "a.B.m perfasm:events=cpu-clock"
	for instruction, want := range map[string][]string{
		"idiv   %r9d":           {"head a.B.m perfasm", "head " + clock, "base " + clock, "head " + clock, "base " + clock},
		"41f7 fa3b | d50f 831d": {"head a.B.m perfasm", "head " + clock, "head a.B.m jfr", "head a.B.m jfr"},
	} {
		machine := jvmtest.NewMachine(t)
		t.Setenv("FAKE_JAVA_INSTRUCTION", instruction)
		must(t, os.WriteFile(filepath.Join(machine.Dir, "perf"), nil, 0o777))
		profilers, err := NewProfilers("", nil)
		must(t, err)
		for range 2 {
			base, head, err := profilers.Profile(t.Context(), t.TempDir(), fakeTarget(t, "base"), fakeTarget(t, "head"))
			if profiled := len(base) == 1 && len(head) == 1; profiled != strings.HasPrefix(instruction, "idiv") {
				t.Errorf("%s: %d and %d profiles: %v", instruction, len(base), len(head), err)
			}
		}
		if got := machine.Record("forks"); !slices.Equal(got, want) {
			t.Errorf("%s: ran %q, want %q", instruction, got, want)
		}
	}
}

// JMH hands the recording's path to jcmd unquoted.
func TestARecordingNeverLiesOnAPathWithABlank(t *testing.T) {
	machine := jvmtest.NewMachine(t)
	dir := filepath.Join(t.TempDir(), "my runs")
	must(t, os.Mkdir(dir, 0o777))
	profilers, err := NewProfilers("jfr", nil)
	must(t, err)
	base, head := fakeTarget(t, "base"), fakeTarget(t, "head")
	t.Setenv("TMPDIR", dir)
	_, _, _ = profilers.Profile(t.Context(), dir, base, head)
	if arguments := fmt.Sprint(machine.Record("arguments")); !strings.Contains(arguments, "jfr:dir=") || strings.Contains(arguments, "my runs") {
		t.Errorf("JMH got %s", arguments)
	}
}
