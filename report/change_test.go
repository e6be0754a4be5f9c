package report

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/jmh"
)

func TestChange(t *testing.T) {
	none := jmh.Unknown()
	for _, c := range []struct {
		metric           string
		base, head       float64
		ratio, low, high jmh.Number
		want             string
	}{
		{compare.Primary, 100, 121, 1.21, 1.15, 1.27, "21% slower (15–27%)"},
		{compare.Primary, 100, 231, 2.31, 2.1, 2.5, "2.31× slower (2.10–2.50×)"},
		{compare.Primary, 100, 25, 0.25, 0.2, 0.3125, "4.00× faster (3.20–5.00×)"},
		{compare.Primary, 100, 101.2, 1.012, 0.98, 1.044, "1.2% slower (-2.0 to 4.4%)"},
		{compare.Primary, 100, 80, 0.8, none, none, "25% faster"},
		{compare.Primary, 100, 100, 1, 0.98, 1.02, "no change (-2.0 to 2.0%)"},
		{compare.Primary, 100, 103, 1.03, 1e-7, 1e7, "3.0% slower (very wide)"},
		{compare.Allocation, 800, 440, 0.55, 0.5, 0.6, "45% less (40–50%)"},
		{compare.Allocation, 440, 800, 1.818, 1.7, 1.9, "82% more (70–90%)"},
		{compare.Allocation, 40_000, 16, 0.0004, 0, 0.001, "99.96% less (99.90–100.00%)"},
		{compare.Allocation, 64, 0, 0, none, none, "-64 B/op"},
		{"IPC", 2, 1.6, 1.25, 1.0, 2, "20% lower (0–50%)"},
		{"cycles", 800, 440, 0.55, none, none, "45% lower"},
	} {
		b := judged("A.b", compare.Unchanged, c.base, c.head)
		b.Metric, b.Change = c.metric, &compare.Change{Ratio: c.ratio, Low: c.low, High: c.high}
		if c.metric == compare.Allocation {
			b.Unit = bytesPerOp
		}
		if got := b.changeCell("").String(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestDetectsStaysMeaningful(t *testing.T) {
	for detectable, want := range map[jmh.Number]string{0.062: "6.2%", 0.5: "50%", 2.5: "3.50×", 22.9e6: "over 10×", jmh.Number(math.Inf(1)): "over 10×"} {
		b := judged("A.b", compare.Unchanged, 1, 1)
		if b.Detectable = detectable; b.detectableCell().String() != want {
			t.Errorf("%v reads %q, want %q", detectable, b.detectableCell(), want)
		}
	}
}

var changeWords = regexp.MustCompile(`([\d.,]+)([%×]) (slower|faster|more|less|higher|lower)(?: \((?:95% CI )?(-?[\d.,]+)(?:–| to )([\d.,]+)[%×]\))?`)

// means reports whether a reader who applies the words to base's score can arrive at
// head's, given the digits that are written. A throughput rises when it gets faster.
func means(number, mark, word string, throughput bool, headOverBase float64) bool {
	value, _ := strconv.ParseFloat(strings.ReplaceAll(number, ",", ""), 64)
	_, decimals, _ := strings.Cut(number, ".")
	rounding := 0.501 * math.Pow10(-len(decimals))
	factor := headOverBase
	if word == "faster" && !throughput || word == "slower" && throughput {
		factor = 1 / factor
	}
	switch {
	case mark == "×":
		return word != "less" && word != "lower" && math.Abs(factor-value) <= rounding
	case word == "less" || word == "lower":
		return math.Abs(100*(1-factor)-value) <= rounding
	}
	return math.Abs(100*(factor-1)-value) <= rounding
}

func TestEveryWordedChangeAgreesWithTheScores(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// The forks of both sides scatter alike, so that every kind of mean gives the same ratio.
	measured := func(unit string, score float64) jmh.Metric {
		return jmh.Metric{Unit: unit, Score: jmh.Number(score), Forks: [][]float64{{score * 0.99}, {score}, {score * 1.01}}}
	}
	for range 100 {
		base := math.Pow(10, 3+3*random.Float64())
		ratio := math.Exp(math.Copysign(math.Pow(10, 2.8*random.Float64()-2), random.Float64()-0.5))
		throughput := random.IntN(2) == 0
		run := func(score float64) jmh.Run {
			r := jmh.Result{ID: jmh.ID{Name: "a.B.c", Mode: jmh.AverageTime}, Primary: measured("ns/op", score), Secondary: map[string]jmh.Metric{
				compare.Allocation: measured(bytesPerOp, score), "cycles": measured("#/op", score), "IPC": measured("insns/clk", score), "heap": measured("MB", score),
			}}
			if throughput {
				r.Mode, r.Primary.Unit = jmh.Throughput, "ops/s"
			}
			return jmh.Run{Results: []jmh.Result{r}}
		}
		policy := compare.DefaultPolicy()
		policy.Metrics = []compare.MetricRule{{Name: "cycles"}, {Name: "IPC"}, {Name: "heap"}}
		rows := compare.SameJob(run(base), run(base*ratio), policy).Rows
		if len(rows) != 5 {
			t.Fatalf("got %d rows", len(rows))
		}
		for _, row := range rows {
			checkWording(t, row, throughput, ratio)
		}
	}
}

// checkWording reads the row's change back from every view that words it.
func checkWording(t *testing.T, row compare.Row, throughput bool, headOverBase float64) {
	t.Helper()
	b := Benchmark{Row: row}
	confirmed := b
	confirmed.FirstLook = &compare.FirstLook{Base: row.Base, Head: row.Head, Change: row.Change}
	views := map[string]string{
		"summary":   b.Summary(),
		"text":      render(t, reportOf(compare.Fail, confirmed), Options{}),
		"markdown":  strings.NewReplacer("*", "", noBreakSpace, " ", "<br><sub>", " ").Replace(render(t, reportOf(compare.Fail, confirmed), Options{Format: Markdown})),
		"bisection": render(t, Bisection{Change: &row}, Options{}),
	}
	if b.primary() {
		views["html"] = parseHTML(t, render(t, reportOf(compare.Fail, confirmed), Options{Format: HTML})).all
		views["history"] = HistoryChange{Ratio: row.Change.Ratio}.size().String()
	}
	// The ends of the interval, as head's score over base's.
	low, high := float64(row.Change.Low), float64(row.Change.High)
	if row.Metric == "IPC" || b.primary() && throughput {
		low, high = 1/high, 1/low
	}
	if headOverBase < 1 {
		low, high = high, low
	}
	for name, view := range views {
		found := changeWords.FindAllStringSubmatch(view, -1)
		if len(found) == 0 {
			t.Fatalf("the %s of %s words no change:\n%s", name, row.Metric, view)
		}
		for _, m := range found {
			if !means(m[1], m[2], m[3], throughput, headOverBase) {
				t.Fatalf("the %s words %s from %v to %v %s as %q", name, row.Metric, row.Base.Score, row.Head.Score, row.Unit, m[0])
			}
			if m[4] != "" && (!means(m[4], m[2], m[3], throughput, low) || !means(m[5], m[2], m[3], throughput, high)) {
				t.Fatalf("the %s words the interval of %s from %v to %v as %q", name, row.Metric, low, high, m[0])
			}
		}
	}
}
