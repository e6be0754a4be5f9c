package report

import (
	"math"
	"slices"
	"strings"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/plain"
)

// A look is how the views show a verdict.
type look struct {
	emoji string
	tone  tone
	// tally follows a count, as in "2 regressed".
	tally string
}

var looks = map[compare.Verdict]look{
	compare.Regression:   {"🔴", bad, "regressed"},
	compare.Failed:       {"💥", bad, "failed"},
	compare.Missing:      {"❓", bad, "missing"},
	compare.Inconclusive: {"🟡", caution, "inconclusive"},
	compare.Improvement:  {"🟢", good, "improved"},
	compare.Added:        {"🆕", "", "new"},
	compare.Unchanged:    {"⚪", "", "unchanged"},
	compare.Unaffected:   {"⚪", "", "unaffected"},
}

// verdictOrder lists the verdicts worst first.
var verdictOrder = []compare.Verdict{
	compare.Regression, compare.Failed, compare.Missing, compare.Inconclusive,
	compare.Improvement, compare.Added, compare.Unchanged, compare.Unaffected,
}

// maxMetric is the most bytes of a metric's label that a view shows.
const maxMetric = 80

// Summary says in one plain sentence what happened to the benchmark.
// It is safe to print in a terminal or a workflow's log.
func (b Benchmark) Summary() string {
	subject := names{}.of(b.ID)
	if b.Metric == compare.Allocation {
		subject = "Allocation in " + subject
	} else if !b.primary() {
		subject = clip(b.Metric, maxMetric) + " in " + subject
	}
	note := strings.TrimSuffix(inert(b.note("")), ".")
	if note != "" {
		note = ": " + note
	}
	var s string
	base, head := b.scores()
	switch change, bounds := b.change(); {
	case b.Verdict == compare.Failed:
		s = subject + " failed" + note
	case b.Verdict == compare.Missing:
		s = subject + " is in the baseline but not in this run"
	case b.Verdict == compare.Added:
		s = subject + " is new, at " + head
	case b.Verdict == compare.Unaffected:
		s = subject + " was not measured, because the change cannot reach it"
	case change == "":
		s = subject + " could not be compared" + note
	default:
		if bounds != "" {
			change += " (95% CI " + bounds + ")"
		}
		s = subject + changeVerb(b.Verdict) + change + ", from " + base + " to " + head
	}
	if excuse := b.excuse(); excuse != "" {
		s += " (" + excuse + ")"
	}
	return plain.Line(s + ".")
}

func changeVerb(v compare.Verdict) string {
	switch v {
	case compare.Regression:
		return " regressed: "
	case compare.Improvement:
		return " improved: "
	case compare.Unchanged:
		return " is unchanged: "
	}
	return " is inconclusive: "
}

func (b *Benchmark) primary() bool { return b.Metric == compare.Primary || b.Metric == "" }

// label names the row within its suite.
func (b *Benchmark) label(n names) phrase {
	switch {
	case b.primary():
		return code(n.of(b.ID))
	case b.Metric == compare.Allocation:
		return join(code(n.of(b.ID)), text(" allocation"))
	}
	return join(code(n.of(b.ID)), text(" "), code(clip(b.Metric, maxMetric)))
}

// alarming is true for the verdicts that block by default.
func (b *Benchmark) alarming() bool { return looks[b.Verdict].tone == bad }

// needsAttention is true for a row that a reader should not have to unfold.
func (b *Benchmark) needsAttention() bool {
	return b.Blocks || b.Accepted || b.alarming() || b.Verdict == compare.Inconclusive && b.Change != nil
}

// allocatesNothing is true for an allocation row that has only zeros to show.
func (b *Benchmark) allocatesNothing() bool {
	return b.Metric == compare.Allocation && b.Verdict == compare.Unchanged && !b.needsAttention() &&
		b.Base != nil && b.Head != nil && max(b.Base.Score, b.Head.Score) < 0.5
}

// excuse says why an alarming row does not block.
func (b *Benchmark) excuse() string {
	switch {
	case b.Accepted:
		return "accepted"
	case b.ReportOnly:
		return "report only"
	case b.alarming() && !b.Blocks:
		return "not blocking"
	}
	return ""
}

func (b *Benchmark) tone() tone {
	switch {
	case b.Blocks:
		return bad
	case b.alarming():
		return caution
	}
	return looks[b.Verdict].tone
}

// status is the verdict with whatever qualifies it.
func (b *Benchmark) status() string {
	if excuse := b.excuse(); excuse != "" {
		return string(b.Verdict) + ", " + excuse
	}
	if b.Blocks && !b.alarming() {
		return string(b.Verdict) + ", blocking"
	}
	return string(b.Verdict)
}

// scores writes both sides, with enough digits to tell them apart. A side without a score is empty.
func (b *Benchmark) scores() (base, head string) {
	digits := leastDigits
	if b.Base != nil && b.Head != nil {
		digits = digitsApart(float64(b.Base.Score), float64(b.Head.Score))
	}
	if b.Base != nil {
		base = estimate(*b.Base, b.Unit, digits)
	}
	if b.Head != nil {
		head = estimate(*b.Head, b.Unit, digits)
	}
	return base, head
}

// hasRatio is false when there is no ratio, or when it would only compare with noise around zero bytes.
func (b *Benchmark) hasRatio() bool {
	if b.Change == nil || !b.Change.Ratio.Known() || b.Change.Ratio <= 0 {
		return false
	}
	return b.Unit != bytesPerOp || b.Base == nil || b.Head == nil || min(b.Base.Score, b.Head.Score) >= 1
}

// change words the change and its interval, in the direction of the change:
// "21% slower" and "15–27%". Either is empty when unknown.
func (b *Benchmark) change() (change, bounds string) {
	if !b.hasRatio() {
		return b.difference(), ""
	}
	worse, better := "worse", "better"
	switch {
	case b.primary():
		worse, better = "slower", "faster"
	case b.Metric == compare.Allocation:
		worse, better = "more", "less"
	}
	ratio, low, high := float64(b.Change.Ratio), float64(b.Change.Low), float64(b.Change.High)
	change = direction(ratio, worse, better)
	if strings.HasPrefix(change, "0.0%") {
		change = "no change"
	}
	if ratio < 1 {
		ratio, low, high = 1/ratio, 1/high, 1/low
	}
	if low > 0 && low < high && !math.IsInf(high, 0) {
		bounds = interval(strings.TrimRight(growthLike(low, ratio), "%×"), growthLike(high, ratio))
	}
	return change, bounds
}

// difference is the change as a subtraction, such as "+64 B/op".
func (b *Benchmark) difference() string {
	if b.Change == nil || b.Base == nil || b.Head == nil {
		return ""
	}
	gap := compare.Estimate{Score: b.Head.Score - b.Base.Score}
	gap.Low, gap.High = gap.Score, gap.Score
	s := estimate(gap, b.Unit, leastDigits)
	switch {
	case !gap.Score.Known():
		return ""
	case s == "0" || strings.HasPrefix(s, "0 "):
		return "no change"
	case gap.Score > 0:
		return "+" + s
	}
	return s
}

// changeCell is the change, stressed when it is proven, then remark, then the interval.
func (b *Benchmark) changeCell(remark string) phrase {
	change, bounds := b.change()
	if change == "" {
		return cell(remark)
	}
	words := text(change)
	if b.Verdict == compare.Regression || b.Verdict == compare.Improvement {
		words = strong(change)
	}
	words = words.toned(b.tone()).unbroken()
	if remark != "" {
		words = join(words, text(", "+remark))
	}
	if bounds != "" {
		words = append(words, span{text: " (" + bounds + ")", tone: muted, whole: true, footing: true})
	}
	return words
}

// detectableCell is the smallest change that these measurements would prove.
func (b *Benchmark) detectableCell() phrase {
	if !b.Detectable.Known() || b.Detectable <= 0 || !b.hasRatio() {
		return nil
	}
	return text(growth(1 + float64(b.Detectable)))
}

// trendRuns is how many stored runs a trend line shows before head.
const trendRuns = 8

// trendCell draws the stored runs and then head, in the score's own direction.
func (b *Benchmark) trendCell() phrase {
	if b.Base == nil || b.Head == nil || b.Base.Runs < 2 || !b.Head.Score.Known() {
		return nil
	}
	runs := b.Base.Points[max(len(b.Base.Points)-trendRuns, 0):]
	return text(trendLine(append(slices.Clone(runs), float64(b.Head.Score))))
}

func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }
