package report

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/profile"
)

// These bound a report from elsewhere to what our own would hold.
const maxCauses, maxSourceLines = 3, 61

// writeCauses gives each cause as a sentence, and then its place in the source.
func (r Report) writeCauses(d *document, b *Benchmark) {
	if len(b.Causes) == 0 {
		return
	}
	proof := b.Causes[0].Proof
	lead := "Likely cause:"
	switch {
	case proof != nil:
		lead = "Proven cause:"
	case b.Verdict != compare.Regression && b.Verdict != compare.Improvement:
		lead = "If it is real, the likely cause:"
	}
	cause := r.cause(b.Causes[0])
	if proof != nil && proof.Partial {
		cause = join(cause, text(" The experiments ended early, so fewer of these classes may be to blame."))
	}
	d.paragraph(strong(lead), text(" "), cause)
	if proof != nil && proof.Diff != "" {
		d.codeBlock("diff", first(strings.Split(strings.ReplaceAll(proof.Diff, "\t", "    "), "\n"), maxSourceLines))
	}
	var others []phrase
	for _, cause := range first(b.Causes, maxCauses)[1:] {
		if cause.File == b.Causes[0].File && cause.Line == b.Causes[0].Line {
			cause.File = "" // the reader has just been sent there
		}
		others = append(others, join(text("Also: "), r.cause(cause)))
	}
	d.list(others)
}

func (r Report) cause(cause profile.Cause) phrase {
	if cause.File == "" {
		return sentence(cause.Text)
	}
	place := clip(path.Base(cause.File), maxName)
	if cause.Line > 0 {
		place += ":" + strconv.Itoa(cause.Line)
	}
	link := code(place).linked(sourceURL(r.Repository, r.Commit, cause.Path, cause.Line))
	return join(sentence(strings.TrimSuffix(cause.Text, ".")), text(". See "), link, text("."))
}

// withAllocationExplained lends a benchmark's explanation, which its primary row
// holds, to its allocation row when only that one needs attention.
func (r Report) withAllocationExplained() Report {
	growing, names := map[string]int{}, map[string]bool{}
	for i := range r.Benchmarks {
		if b := &r.Benchmarks[i]; b.Metric == compare.Allocation && b.needsAttention() {
			growing[b.Key()], names[b.Name] = i, true
		}
	}
	lenders := r.pick(func(b *Benchmark) bool { return names[b.Name] && b.primary() && !b.needsAttention() && b.hasEvidence() })
	if len(lenders) > 0 {
		r.Benchmarks = slices.Clone(r.Benchmarks)
	}
	for _, lender := range lenders {
		if i, found := growing[lender.Key()]; found {
			b := &r.Benchmarks[i]
			b.Causes = slices.DeleteFunc(slices.Clone(lender.Causes), func(c profile.Cause) bool { return c.Kind != profile.CauseAllocation })
			b.Evidence = lender.Evidence
			b.Evidence.Stacks = nil // they are weighed by time, which did not change
		}
	}
	return r
}
