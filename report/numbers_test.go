package report

import (
	"math"
	"slices"
	"testing"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/jmh"
)

func TestEstimate(t *testing.T) {
	none := jmh.Unknown()
	for _, c := range []struct {
		score, low, high jmh.Number
		unit, want       string
	}{
		{328.2, 319.4, 337, "ns/op", "328 ± 9 ns/op"},
		{0.04, none, none, "ms/op", "0.0400 ms/op"},
		{4.12, -1.5, 9.74, "ns/op", "4.12 ± 5.62 ns/op"},
		{4.12, -1.5, 19, "ns/op", "4.12 (-1.50 to 19.00) ns/op"},
		{328, 250, 430, "ns/op", "328 (250–430) ns/op"},
		{100.004, 99.984, 100.024, "us/op", "100.00 ± 0.02 us/op"},
		{6743.18, 6654, 6832, "ns/op", "6,743 ± 89 ns/op"},
		{24.61e6, 24.3e6, 24.92e6, "ops/s", "24.6M ± 0.3M ops/s"},
		{4.2e-9, 4.1e-9, 4.3e-9, "s/op", "4.20e-9 ± 0.10e-9 s/op"},
		{0.00002, 0.00001, 0.00003, bytesPerOp, "0 B/op"},
		{6144.1, 6144.05, 6144.15, bytesPerOp, "6,144 B/op"},
		{-1234.5, none, none, "#", "-1,234 #"},
		{0, 0, 0, "ms", "0 ms"},
		{none, none, none, "s/op", "?"},
	} {
		if got := estimate(compare.Estimate{Score: c.score, Low: c.low, High: c.high}, c.unit, leastDigits); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestCloseScoresReadDifferently(t *testing.T) {
	for _, c := range []struct {
		base, head         float64
		wantBase, wantHead string
	}{{4.12, 4.45, "4.12 ns/op", "4.45 ns/op"}, {101.2, 101.4, "101.2 ns/op", "101.4 ns/op"}, {7, 7, "7.00 ns/op", "7.00 ns/op"}} {
		b := judged("A.b", compare.Unchanged, c.base, c.head)
		b.Base.Low, b.Head.Low = jmh.Unknown(), jmh.Unknown()
		if base, head := b.scores(); base != c.wantBase || head != c.wantHead {
			t.Errorf("%v and %v read %q and %q", c.base, c.head, base, head)
		}
	}
}

func TestTrendLine(t *testing.T) {
	for want, values := range map[string][]float64{
		"▁▂▃▄▅▆▇█": {0, 1, 2, 3, 4, 5, 6, 7},
		"▁▁▁▁":     {100, 101, 100.5, 100},
		"▁▁":       {0, math.NaN(), 0},
		"██▁":      {100, 101, 50},
		"":         nil,
	} {
		if got := trendLine(values); got != want {
			t.Errorf("%v draws %q, want %q", values, got, want)
		}
	}
}

func TestNamesStayDistinct(t *testing.T) {
	ids := []jmh.ID{
		{Name: "a.b.Alone.run", Params: map[string]string{"n": "1"}},
		{Name: "a.Twin.run"}, {Name: "b.Twin.run"},
		{Name: "a.Modes.run", Mode: jmh.Throughput}, {Name: "a.Modes.run", Mode: jmh.AverageTime},
		{Name: "a.Pool.run", Threads: 1}, {Name: "a.Pool.run", Threads: 8},
		{Name: "bare"},
	}
	want := []string{"Alone.run (n=1)", "a.Twin.run", "b.Twin.run", "Modes.run thrpt", "Modes.run avgt", "Pool.run 1 thread", "Pool.run 8 threads", "bare"}
	names := newNames(slices.Values(ids))
	for i, id := range ids {
		if got := names.of(id); got != want[i] {
			t.Errorf("got %q, want %q", got, want[i])
		}
	}
}

func TestShortMethod(t *testing.T) {
	for method, want := range map[string]string{
		"org.shop.Tax::net":                                     "Tax.net",
		"a.Outer$$Lambda.0x00007f::apply":                       "Outer$$Lambda.0x00007f.apply",
		"a.jmh_generated.B_run_it_jmhTest::run_it_avgt_jmhStub": "run_it (JMH loop)",
		"G1Allocator::attempt":                                  "G1Allocator::attempt",
		"memcpy.part.0":                                         "memcpy.part.0",
	} {
		if got := shortMethod(method); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
