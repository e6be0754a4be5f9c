package report

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/profile"
)

// The reports in this file are invented, to hold every kind of row and evidence.

// view is a Report, a History or any other value that can be rendered.
type view interface {
	Write(w io.Writer, o Options) error
}

func render(t testing.TB, r view, o Options) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// around is a score whose interval and five forks spread 2% each way.
func around(score float64) *compare.Estimate {
	return &compare.Estimate{
		Score: jmh.Number(score), Low: jmh.Number(score * 0.98), High: jmh.Number(score * 1.02), JMHError: jmh.Unknown(),
		Forks: 5, Points: []float64{score * 0.98, score * 1.01, score, score * 1.02, score * 0.99},
	}
}

func judged(name string, verdict compare.Verdict, base, head float64) Benchmark {
	ratio := jmh.Number(head / base)
	b := Benchmark{Row: compare.Row{
		ID:     jmh.ID{Name: "org.shop.bench." + name, Mode: jmh.AverageTime, Threads: 1},
		Metric: compare.Primary, Unit: "ns/op", Base: around(base), Head: around(head),
		Change: &compare.Change{Ratio: ratio, Low: ratio / 1.04, High: ratio * 1.04},
		P:      0.0002, Verdict: verdict, Threshold: 0.05, Detectable: 0.062,
	}}
	b.Blocks = b.alarming()
	switch verdict {
	case compare.Added:
		b.Base, b.Change = nil, nil
	case compare.Failed, compare.Missing:
		b.Head, b.Change = nil, nil
	case compare.Unaffected:
		b.Base, b.Head, b.Change, b.Unit = nil, nil, nil, ""
	}
	return b
}

// unjudged is a benchmark whose time went unjudged for the given reason.
func unjudged(name string, reason compare.Reason) Benchmark {
	b := judged(name, compare.Inconclusive, 100, 112)
	b.Unjudged, b.Doubt.Code, b.Detectable = true, reason, 0.9
	b.Change.Low, b.Change.High = 0.7, 1.8
	switch reason {
	case compare.NotMeasured:
		b.Base, b.Head, b.Change = nil, nil, nil
	case compare.OtherMachine:
		b.Base, b.Change = nil, nil
	}
	return b
}

func reportOf(verdict compare.Outcome, rows ...Benchmark) Report {
	return Report{Schema: Schema, Verdict: verdict, Blocked: verdict == compare.Fail, Baseline: Baseline{Kind: SameJob}, Benchmarks: rows}
}

func edited(b Benchmark, edit func(*Benchmark)) Benchmark {
	edit(&b)
	return b
}

func failingReport() Report {
	r := reportOf(compare.Fail,
		edited(judged("Cart.total", compare.Regression, 328, 758), func(b *Benchmark) {
			b.Params = map[string]string{"items": "100"}
			b.Causes = []profile.Cause{
				{Kind: profile.CauseDivision, Method: "org.shop.Tax::net", File: "org/shop/Tax.java", Line: 8,
					Path: "src/main/java/org/shop/Tax.java", Text: "`Tax.net` now divides, which takes 61% of the samples."},
				{Kind: profile.CauseHotspot, Method: "org.shop.Cart::total", File: "org/shop/Cart.java", Text: "`Cart.total` costs 12% more."},
			}
			b.Evidence = someEvidence()
			b.Profiles = []profile.Profile{asmProfile(), cpuProfile()}
		}),
		edited(judged("Cart.total", compare.Regression, 0.001, 64), func(b *Benchmark) {
			b.Params, b.Metric, b.Unit = map[string]string{"items": "100"}, compare.Allocation, bytesPerOp
			b.Change = &compare.Change{Ratio: jmh.Unknown(), Low: jmh.Unknown(), High: jmh.Unknown()}
		}),
		edited(judged("Search.query", compare.Regression, 24.6e6, 20.1e6), func(b *Benchmark) {
			b.Mode, b.Unit, b.Blocks, b.Accepted = jmh.Throughput, "ops/s", false, true
			b.Change = &compare.Change{Ratio: 1.224, Low: 1.17, High: 1.28}
			b.Profiles = []profile.Profile{undecodedProfile()}
		}),
		edited(judged("Search.index", compare.Regression, 0.04, 0.052), func(b *Benchmark) { b.Unit, b.Blocks, b.ReportOnly = "ms/op", false, true }),
		edited(judged("Stock.reserve", compare.Failed, 51, 0), func(b *Benchmark) { b.Note = "java.lang.IllegalStateException: no stock" }),
		judged("Stock.release", compare.Missing, 48, 0),
		edited(judged("Price.format", compare.Inconclusive, 4.12, 4.45), func(b *Benchmark) {
			b.Change.Low, b.Change.High, b.Detectable, b.Note = 0.97, 1.2, 0.19, "About 12 forks would settle it."
		}),
		judged("Price.parse", compare.Improvement, 1530, 410),
		judged("Price.round", compare.Added, 0, 2.5),
		edited(judged("Cart.add", compare.Unchanged, 17.01, 17.04), func(b *Benchmark) { b.Profiles = []profile.Profile{asmProfile()} }),
	)
	for _, b := range r.pick(func(b *Benchmark) bool { return b.Base != nil && b.primary() }) {
		b.Base.Runs = len(b.Base.Points)
	}
	r.Suite, r.AcceptLabel = "jdk21", "perf-accepted"
	r.Repository, r.Commit = "https://git.example/shop/app", strings.Repeat("9f8e7d6c5b", 4)
	r.Baseline = Baseline{Kind: Stored, Branch: "main", Commit: strings.Repeat("a1b2c3d4e5", 4), Behind: 2, Runs: 12,
		Machines: []string{"AMD EPYC 7763, 4 cores, linux/amd64"}, JDKs: []string{"21.0.4"}}
	r.Notices = []string{"This pull request changes `.github/jmhgate.yml`."}
	r.Warnings = []string{"Scores of 2 benchmarks still drift: warm up for longer."}
	return r
}

func someEvidence() profile.Evidence {
	loop := profile.Frame{Method: "org.shop.Cart::total", Line: 17}
	net := profile.Frame{Method: "org.shop.Tax::net", Line: 8}
	cold := func(n int) (lines []profile.AssemblyLine) {
		for range n {
			lines = append(lines, profile.AssemblyLine{Edit: profile.Kept, Base: "nop", Head: "nop", Frame: loop})
		}
		return lines
	}
	lines := append(cold(40),
		profile.AssemblyLine{Edit: profile.Kept, Base: "mov 0x10(%r8),%rax", Head: "mov 0x10(%r9),%rax", BasePercent: 30, HeadPercent: 12, Frame: loop},
		profile.AssemblyLine{Edit: profile.Removed, Base: "sar $0x3,%rax", BasePercent: 55, Frame: net},
		profile.AssemblyLine{Edit: profile.Added, Head: "cqto", Frame: net},
		profile.AssemblyLine{Edit: profile.Added, Head: "idiv %rcx", HeadPercent: 61, Frame: net})
	lines = append(append(lines, cold(3)...),
		profile.AssemblyLine{Edit: profile.Kept, Base: "jl L1", Head: "jl L1", BasePercent: 9, HeadPercent: 21, Frame: loop})
	stack := func(base, head float64, methods ...string) profile.StackDiff {
		return profile.StackDiff{Methods: append([]string{"java.lang.Thread::run", "org.shop.bench.Cart::total"}, methods...), BasePercent: base, HeadPercent: head}
	}
	return profile.Evidence{
		Assembly: []profile.AssemblyDiff{{Method: "org.shop.Cart::total", BasePercent: 94, HeadPercent: 94, Lines: lines}},
		Mix:      []profile.Shift{{Name: "division", HeadPercent: 61, Growth: 141}, {Name: "scalar arithmetic", BasePercent: 55, Growth: -55}},
		Bytecode: []profile.BytecodeDiff{{Method: "org.shop.Tax::net", BaseSize: 21, HeadSize: 40, Crossed: "MaxInlineSize (35 bytes)", Lines: []profile.BytecodeLine{
			{Edit: profile.Kept, Op: profile.Op{BCI: 0, Line: 8, Name: "lload_0"}},
			{Edit: profile.Removed, Op: profile.Op{BCI: 1, Line: 8, Name: "lshr"}},
			{Edit: profile.Added, Op: profile.Op{BCI: 1, Line: 8, Name: "getstatic", Operands: "org.shop.Tax.rate"}},
			{Edit: profile.Added, Op: profile.Op{BCI: 4, Line: 8, Name: "ldiv"}},
		}}},
		Growth: []profile.Growth{{Kind: profile.CPU, Methods: []profile.Shift{{Name: "org.shop.Tax::net", BasePercent: 20, HeadPercent: 70, Growth: 142}}}},
		Stacks: []profile.StackDiff{
			stack(50, 25, "org.shop.Cart::total"),
			stack(20, 70, "org.shop.Cart::total", "org.shop.Tax::net"),
			stack(30, 5, "org.shop.Cart::size"),
		},
	}
}

func asmProfile() profile.Profile {
	instructions := make([]profile.Instruction, 200)
	for i := range instructions {
		instructions[i] = profile.Instruction{Address: 0x7f0000001000 + uint64(4*i), Text: fmt.Sprintf("add $%#x,%%rax", i)}
	}
	instructions[100].Percents, instructions[110].Percents = []float64{70}, []float64{20}
	instructions[110].Text = "imul %rcx,%rax"
	instructions[101].Frames = []profile.Frame{{Method: "org.shop.Cart::add", BCI: 4, Line: 31}}
	instructions[160].Frames = []profile.Frame{{Method: "java.util.ArrayList::grow", BCI: 9, Line: 237}}
	return profile.Profile{Kind: profile.Asm, Benchmark: "org.shop.bench.Cart.add", Assembly: profile.Assembly{
		Events:     []profile.Event{{Name: "cycles", Count: 9000}},
		Regions:    []profile.Region{{Method: "org.shop.Cart::add", Source: "c2, level 4", Percent: 90, Instructions: instructions}},
		HotMethods: []profile.Share{{Source: "c2, level 4", Method: "org.shop.Cart::add", Percents: []float64{90}}},
	}}
}

func undecodedProfile() profile.Profile {
	p := asmProfile()
	p.Undecoded = true
	return p
}

func cpuProfile() profile.Profile {
	return profile.Profile{Kind: profile.CPU, Samples: profile.Samples{Unit: "samples", Total: 200, Count: 200,
		Methods: []profile.MethodWeight{{Method: "org.shop.Tax::net", Self: 140, Total: 140}, {Method: "org.shop.Cart::total", Self: 50, Total: 190}}}}
}

// suiteOf has n benchmarks, of which every step-th regressed.
func suiteOf(n, step int) Report {
	r := reportOf(compare.Fail)
	for i := range n {
		b := judged(fmt.Sprintf("Suite%d.method%d", i/40, i), compare.Unchanged, float64(10+i), float64(10+i)*1.01)
		if i < n/step {
			b = judged(b.Short().Name, compare.Regression, float64(10+i), float64(10+i)*1.3)
		}
		r.Benchmarks = append(r.Benchmarks, b)
	}
	return r
}

// hostileTexts each try to become something other than text. "evil" marks what must stay inert.
var hostileTexts = []string{
	"a | evil | b", `a \| evil \\| b\`, "`evil` `` ``` @evil", "`", "``a``@evil`b`", "```\n@evil\n```", "~~~\nevil",
	"</details></summary></table><h1>evil</h1>", "<script>window.evil=1</script><img src=evil onerror=window.evil=1>",
	`"><svg onload=window.evil=1>' onfocus='window.evil=1`, "</title></style></script><!-- evil",
	"@evil @org/evil", "#12 GH-12 org/evil#12", "https://evil.invalid www.evil.invalid evil@evil.invalid",
	"[evil](https://evil.invalid) ![evil](x) [evil]: x", "javascript:window.evil=1", "../../evil) [x](y",
	"**evil** _evil_ ~~evil~~ $evil$ :evil: &commat;evil", "# evil", "- evil", "1. evil", "> evil", "---", "    evil",
	"a\n::error::evil\r\n##[error]evil", "::error::evil", "##`[error]evil`", "\x1b[2Jevil\u202e\x00\xff",
}

// poisoned returns value with every free string replaced, map keys too. With
// enums, it also replaces the strings that have a type of their own.
func poisoned[T any](value T, hostile string, enums bool) T {
	var visit func(v reflect.Value)
	visit = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.String:
			if enums || v.Type() == reflect.TypeFor[string]() {
				v.SetString(hostile)
			}
		case reflect.Map:
			v.Set(reflect.ValueOf(map[string]string{hostile: hostile}))
		case reflect.Pointer:
			visit(v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				visit(v.Index(i))
			}
		case reflect.Struct:
			for i := range v.NumField() {
				visit(v.Field(i))
			}
		}
	}
	visit(reflect.ValueOf(&value).Elem())
	return value
}
