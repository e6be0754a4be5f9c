package gate

import (
	"slices"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/report"
)

// Judgement is a judged run that has not been explained yet. Rows may still be
// accepted before Report is called.
type Judgement struct {
	compare.Comparison
	Baseline report.Baseline

	head jmh.Run
	// bases are the runs whose profiles explain head, in order of preference.
	bases []jmh.Run
	// second is the second look of a confirmation, if there was one.
	second *Judgement
	// notices stand beside the verdict.
	notices []string
}

// judgeAgainst judges head against one run of the same job, or of a separate one.
func judgeAgainst(base, head jmh.Run, separateJobs bool, policy compare.Policy) Judgement {
	kind, judge := report.SameJob, compare.SameJob
	if separateJobs {
		kind, judge = report.SeparateJob, compare.SeparateJobs
	}
	// What a broken base lacks would pass as added.
	head.Interrupted = head.Interrupted || base.Interrupted
	j := newJudgement(kind, judge(base, head, policy), head, base.Warnings)
	j.Baseline.Commit, j.bases = base.Commit, []jmh.Run{base}
	return j
}

// judgePaired judges a run against its own Base.
func judgePaired(head jmh.Run, policy compare.Policy) Judgement {
	j := newJudgement(report.Paired, compare.Paired(head, policy), head, head.Base.Warnings)
	j.Baseline.Commit, j.bases = head.Base.Commit, []jmh.Run{*head.Base}
	return j
}

func newJudgement(kind report.BaselineKind, c compare.Comparison, head jmh.Run, baselineWarnings []string) Judgement {
	c.Warnings = distinct(slices.Concat(baselineWarnings, head.Warnings, c.Warnings))
	var machines, jdks []string
	for _, result := range head.Results {
		machines, jdks = append(machines, result.Machine), append(jdks, result.Setup.JDK)
	}
	return Judgement{Comparison: c, Baseline: report.Baseline{Kind: kind, Machines: distinct(machines), JDKs: distinct(jdks)}, head: head}
}

// distinct drops repeated and empty texts, and keeps the order.
func distinct(texts []string) []string {
	seen := map[string]bool{"": true}
	return slices.Clip(slices.DeleteFunc(texts, func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	}))
}
